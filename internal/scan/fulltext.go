package scan

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/document"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

const (
	// One scan starts on no more links after so many items, so long, or so many bytes of text. The next goes on.
	maxOpened     = 30
	maxOpenedTime = time.Minute
	maxOpenedText = 4 << 20
	// maxAttachments is how many of one page's files are read.
	maxAttachments = 20
)

// openPauses come before the further tries at links that failed for a cause which often passes, since the next scan may be a day away.
var openPauses = []time.Duration{time.Second, 4 * time.Second}

// opening is the reading of one item's link.
type opening struct {
	radar.Unread
	linkedText
	link string
	// stored is set for an item of an earlier scan.
	stored *store.Item
	// grew is true once something more was read, and soon if a failure may pass within seconds.
	grew, soon bool
}

// opener reads links within the limits of one scan.
type opener struct {
	*run
	until     time.Time
	textBytes int
	siteFiles func() []string
}

// openItems reads the text behind the items that are seen for the first time, and what earlier scans left unread.
func (r *run) openItems(ctx context.Context) error {
	items, err := r.newOpenings(ctx)
	if err != nil {
		return err
	}
	again, err := r.dueOpenings(ctx)
	if err != nil {
		return err
	}
	items = append(items, again...)
	switch {
	case r.opened != nil:
		for i, item := range items {
			items[i] = cmp.Or(r.opened[item.Item], item)
		}
		r.noteOpened(items)
	case len(items) > 0 && r.Claim.HasTurn(): // slow links must not hold up the scans that wait for one
		return &readAgain{links: items}
	default:
		if err := r.openLinks(ctx, items); err != nil {
			return err
		}
	}
	return r.keepUnread(ctx, items)
}

// openLinks takes a turn only for each large file.
func (r *run) openLinks(ctx context.Context, items []*opening) error {
	o := &opener{run: r, until: time.Now().Add(maxOpenedTime)}
	o.siteFiles = sync.OnceValue(func() []string { return r.siteFiles(ctx) })
	r.noteOpened(items)
	return o.openAll(ctx, slices.Clone(items[:min(len(items), maxOpened)]))
}

func (r *run) noteOpened(items []*opening) {
	r.opened = map[string]*opening{}
	for _, item := range items {
		r.opened[item.Item] = item
	}
}

func (r *run) newOpenings(ctx context.Context) (items []*opening, err error) {
	for _, e := range r.diff.Events {
		if !isArrival(e) || e.URL == "" {
			continue
		}
		_, known, err := r.Store.ItemByKey(ctx, r.Target.ID, e.Item)
		if err != nil {
			return nil, err
		}
		if !known {
			unread := radar.Unread{Item: e.Item, Title: describe.Clip(e.Title, maxUnreadTitle), Since: r.at, Waiting: noTurnYet}
			items = append(items, &opening{Unread: unread, link: e.URL})
		}
	}
	return items, nil
}

func (r *run) siteFiles(ctx context.Context) []string {
	if r.Claim.Read(ctx, 0) != nil {
		return nil // the scan has ended
	}
	defer r.Claim.EndTurn()
	list := r.reply
	if len(list.Body) == 0 {
		list = r.lastReply(ctx)
	}
	r.readers <- struct{}{}
	defer func() { <-r.readers }()
	return r.Target.Extractor.SiteFiles(list, r.Target.Rules.Encoding)
}

func (o *opener) isSpent() bool { return o.textBytes >= maxOpenedText || time.Now().After(o.until) }

func (o *opener) openAll(ctx context.Context, items []*opening) error {
	for round := 0; ; round++ {
		for _, item := range items {
			if o.isSpent() || ctx.Err() != nil {
				return ctx.Err()
			}
			if err := o.open(ctx, item); err != nil {
				return err
			}
			if round == 0 {
				item.Tries++
				item.TriedAt = o.at
			}
		}
		items = slices.DeleteFunc(items, func(item *opening) bool { return !item.soon || item.stored != nil })
		if len(items) == 0 || round == len(openPauses) {
			return ctx.Err()
		}
		select {
		case <-ctx.Done():
		case <-time.After(openPauses[round]):
		}
	}
}

// open reads an item's link and the files that it still lacks. The page is read each time, since
// links to files are often signed for minutes. A link's failure is the item's, and not the scan's.
func (o *opener) open(ctx context.Context, item *opening) error {
	item.Waiting, item.soon = radar.Phrase{}, false
	request := o.Target.Request.Follow(item.link)
	itsLink := radar.Say("its link", "其链接")
	page, address, err := o.readLink(ctx, request)
	if err != nil {
		return item.failed(itsLink, err)
	}
	if item.content == "" && page.Text != "" {
		item.content, item.grew = page.Text, true
		o.took(item, itsLink, page)
	}
	if page.IsFile {
		item.files = []radar.Attachment{{Name: extract.FileName("", address), URL: item.link}}
		return nil
	}
	files := slices.DeleteFunc(page.Files, func(file extract.FileLink) bool {
		return !file.InArticle && slices.Contains(o.siteFiles(), file.URL)
	})
	if len(files) == 0 && !page.Unseen.IsZero() {
		item.lose(page.Unseen)
	}
	if len(files) > maxAttachments {
		files = files[:maxAttachments]
		item.lose(radar.Say("the attachments after the first %d", "前 %d 个以外的附件", maxAttachments))
	}
	// By way of the page, so that one on another host cannot have the user's login sent anywhere.
	request = request.Follow(address)
	for _, file := range files {
		switch {
		case item.has(file, files):
		case o.isSpent():
			item.Waiting = radar.Join(item.Waiting, noTurnYet)
			return nil
		default:
			if err := o.attach(ctx, item, file, fileRequest(request, address, file.URL)); err != nil {
				return err
			}
		}
	}
	return nil
}

// fileRequest names the page to its own site, whose download scripts often refuse those who come from elsewhere.
func fileRequest(page fetch.Request, address, link string) fetch.Request {
	request := page.Follow(link)
	request.Browser = false
	if request.Host() == page.Host() {
		headers := map[string]radar.Secret{"Referer": radar.Secret(address)}
		maps.Copy(headers, request.Headers)
		request.Headers = headers
	}
	return request
}

// has reports whether a file was dealt with before: under its address, or under a name that no other on the page has.
func (item *opening) has(file extract.FileLink, all []extract.FileLink) bool {
	isShared := slices.ContainsFunc(all, func(other extract.FileLink) bool { return other.Name == file.Name && other.URL != file.URL })
	return slices.ContainsFunc(item.files, func(read radar.Attachment) bool {
		return read.URL == file.URL || read.Name == file.Name && !isShared
	})
}

func (o *opener) attach(ctx context.Context, item *opening, link extract.FileLink, request fetch.Request) error {
	file, _, err := o.readLink(ctx, request)
	if err == nil && !file.IsFile {
		if !link.IsCertain {
			return nil // it only looked like a download
		}
		err = radar.Say("a web page came in place of the file", "返回的是网页而不是文件").Err()
	}
	name := radar.Verbatim(link.Name)
	if err == nil || isLasting(err) {
		item.files, item.grew = append(item.files, radar.Attachment{Name: link.Name, URL: link.URL, Text: file.Text}), true
	}
	if err != nil {
		return item.failed(name, err)
	}
	o.took(item, name, file)
	return nil
}

func (o *opener) took(item *opening, name radar.Phrase, read extract.Linked) {
	o.textBytes += len(read.Text)
	if !read.Scanned.IsZero() {
		item.lose(radar.Say("%s of %s", "%[2]s 中的 %[1]s", read.Scanned, name))
	}
	if read.IsCut {
		item.lose(radar.Say("%s past its first %s characters", "%s 前 %s 字以后的部分", name, grouped(extract.MaxLinkedText)))
	}
}

// readLink also returns the address that it came to. It refuses a login wall or a challenge,
// whose words would be scored as the item's and make all such items one story.
func (o *opener) readLink(ctx context.Context, request fetch.Request) (read extract.Linked, address string, err error) {
	path, _, _ := strings.Cut(request.URL.Reveal(), "?")
	request.Browser = request.Browser && !radar.NamesFile(path)
	defer o.Claim.EndTurn()
	doc, err := o.followRequest(ctx, request)
	if err != nil {
		return read, "", err
	}
	o.readers <- struct{}{}
	defer func() { <-o.readers }()
	if obstacle := suggest.Obstacle(doc); !obstacle.IsZero() {
		return read, "", obstacle.Err()
	}
	if len(doc.Body) == 0 {
		return read, "", radar.Say("the reply is empty", "响应为空").Err()
	}
	if read, err = extract.ReadLinked(doc, o.Target.Rules.Encoding); err != nil {
		return read, "", &fetch.Error{Cause: radar.Explain(err), Lasting: !document.MayMend(err)}
	}
	return read, doc.URL, nil
}

func isLasting(err error) bool {
	refusal, _ := errors.AsType[*fetch.Error](err)
	return refusal != nil && refusal.Lasting
}

// failed notes why a part of the item was not read. It hands back a panic.
func (item *opening) failed(part radar.Phrase, err error) error {
	if panics.Caught(err) {
		return err
	}
	// The advice after a cause is for the address of a target.
	cause := radar.Explain(err)
	cause.EN, _, _ = strings.Cut(cause.EN, "; ")
	cause.ZH, _, _ = strings.Cut(cause.ZH, "；")
	what := radar.Say("%s (%s)", "%s（%s）", part, cause)
	if isLasting(err) {
		item.lose(what)
		return nil
	}
	refusal, _ := errors.AsType[*fetch.Error](err)
	item.soon = item.soon || refusal != nil && refusal.Temporary
	item.Waiting = radar.Join(item.Waiting, what)
	return nil
}

func (item *opening) lose(what radar.Phrase) {
	if !strings.Contains(item.Lost.EN, what.EN) {
		item.Lost, item.Told = radar.Join(item.Lost, what), false
	}
}

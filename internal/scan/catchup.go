package scan

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

const (
	// Catching up ends after so many further pages, or so long.
	maxCatchUpPages = 10
	maxCatchUpTime  = time.Minute
	// fullPage is the fewest rows that count as a page of a longer list. Shorter ones are replaced whole as a matter of course.
	fullPage = 5
)

// catchUp reads on where all of a list's rows are new, until it meets known ones, and says so if it cannot.
func (r *run) catchUp(ctx context.Context) error {
	overrun := r.diff.Overrun
	search := isSearch(r.reply.URL)
	if overrun == nil || search && !overrun.Dated {
		return nil
	}
	shown := len(r.diff.Next.Items)
	pages, obstacle := r.furtherPages(ctx, overrun)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if len(pages) > 0 {
		r.takePages(overrun, pages, shown)
	}
	habits := &r.state.Snapshot.Habits
	// A list that shows all there is, such as a day's new papers, has no steady length.
	isPage := shown >= fullPage && 10*max(shown-overrun.Before, overrun.Before-shown) <= overrun.Before
	isGap := !obstacle.IsZero() && !search && (len(pages) > 0 || isPage)
	if isGap && !habits.Behind {
		why := radar.Say("the whole list turned over since the last scan, so some items may have passed unseen: %s; a shorter interval helps",
			"自上次扫描以来整个列表都已更新，可能有条目被漏掉：%s；可以缩短扫描间隔", obstacle)
		r.health = append(r.health, radar.Event{Type: radar.Gap, Reason: why})
	}
	habits.Behind = isGap || habits.Behind && !obstacle.IsZero()
	return nil
}

// furtherPages follows the list up to the page with a known row. The obstacle says why it did not get there.
func (r *run) furtherPages(ctx context.Context, overrun *diff.Overrun) (pages []radar.Document, obstacle radar.Phrase) {
	if !overrun.NewestFirst {
		return nil, radar.Say("it has no page of older items", "没有可以查看更早条目的页面")
	}
	ctx, cancel := context.WithTimeout(ctx, maxCatchUpTime)
	defer cancel()
	read := append([]radar.Document{r.reply}, r.more...)
	page := read[len(read)-1]
	var seen []string
	for _, doc := range read {
		seen = append(seen, doc.URL)
	}
	for range maxCatchUpPages {
		number := len(read) + len(pages) + 1
		link := r.nextLink(page, number)
		if link == "" || slices.Contains(seen, link) {
			return pages, radar.Say("page %d has no link to a next one", "第 %d 页没有“下一页”链接", number-1)
		}
		var err error
		page, err = r.followPage(ctx, link)
		if err != nil {
			return pages, radar.Say("page %d: %s", "第 %d 页：%s", number, radar.Explain(err))
		}
		rows := r.rowsOf(page)
		if len(rows) == 0 {
			return pages, radar.Say("page %d has no items", "第 %d 页没有条目", number)
		}
		seen, pages = append(seen, link), append(pages, page)
		if _, met := overrun.Meets(r.withoutShown(rows), 0); met {
			return pages, radar.Phrase{}
		}
	}
	return pages, radar.Say("%d further pages had no known item", "又读了 %d 页仍没有已知的条目", maxCatchUpPages)
}

func (r *run) nextLink(page radar.Document, number int) string {
	r.readers <- struct{}{}
	defer func() { <-r.readers }()
	link := r.Target.Extractor.NextPage(page)
	if link != "" || r.Target.Rules.Next != "" {
		return link
	}
	if link = r.nextOf[page.URL]; link != "" || r.state.Shape.Kind == radar.KindFeed {
		return link
	}
	return suggest.NextLink(page, r.Target.Rules.Encoding, number)
}

func (r *run) noteNext(reply fetch.Reply) {
	if reply.Next == "" {
		return
	}
	if r.nextOf == nil {
		r.nextOf = map[string]string{}
	}
	r.nextOf[reply.URL] = reply.Next
}

func (r *run) rowsOf(page radar.Document) []radar.Item {
	r.readers <- struct{}{}
	defer func() { <-r.readers }()
	return r.Target.Extractor.Extract(page, r.at).Snapshot.Items
}

// withoutShown drops the rows that the first page has too, since pinned ones stand on every page.
func (r *run) withoutShown(rows []radar.Item) []radar.Item {
	shown := make(map[string]bool, len(r.diff.Next.Items))
	for _, item := range r.diff.Next.Items {
		shown[item.Key], shown[item.Alias] = true, true
	}
	return slices.DeleteFunc(rows, func(row radar.Item) bool { return shown[row.Key] })
}

// takePages compares again, with the new rows of further pages after the ones that were shown.
func (r *run) takePages(overrun *diff.Overrun, pages []radar.Document, shown int) {
	r.readers <- struct{}{}
	defer func() { <-r.readers }()
	whole := r.Target.Extractor.Extract(r.reply, r.at, slices.Concat(r.more, pages)...)
	if len(whole.Snapshot.Items) < shown {
		return
	}
	end, _ := overrun.Meets(whole.Snapshot.Items, shown)
	whole.Snapshot.Items = whole.Snapshot.Items[:end]
	r.diff, r.raw = overrun.Extended(whole.Snapshot, shown), whole.Raw
	r.state.Snapshot, r.status.Memory.Items = r.diff.Next, end
}

// isSearch reports whether an address asks for search results, whose order is seldom that of time.
func isSearch(address string) bool {
	u, err := url.Parse(strings.ToLower(address))
	if err != nil {
		return false
	}
	query := u.Query()
	asks := func(name string) bool { return query.Get(name) != "" }
	return strings.Contains(u.Host+u.Path+"/", "/search") || strings.HasPrefix(u.Host, "search.") ||
		slices.ContainsFunc([]string{"q", "k", "kw", "wd", "query", "keyword", "keywords", "search", "searchword", "term"}, asks)
}

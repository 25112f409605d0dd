package scan

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// The links of one scan's new items are opened up to these bounds; the rest keep what the list says of them.
const (
	maxOpened     = 30
	maxOpenedTime = time.Minute
	summaryLength = 200
)

// follow fetches a link that the radar found by itself. The user's headers and
// trust go along only on the target's own host, and robots.txt is obeyed.
func (r *run) follow(ctx context.Context, link string) (radar.Document, error) {
	request := r.Target.Request.Follow(link)
	if err := r.obeyRobots(ctx, request); err != nil {
		return radar.Document{}, err
	}
	reply, err := r.get(ctx, request, fetch.Turn{})
	r.log.Bytes += len(reply.Body)
	return reply.Document, err
}

// turnPages reads the pages after the first. One that fails fails the scan, or its rows would look withdrawn.
func (r *run) turnPages(ctx context.Context, page radar.Document) error {
	seen := []string{page.URL}
	for len(seen) < r.Target.Pages {
		link := r.Target.Extractor.NextPage(page)
		if link == "" || slices.Contains(seen, link) {
			return nil
		}
		var err error
		if page, err = r.follow(ctx, link); err != nil {
			return radar.Say("page %d: %s", "第 %d 页：%s", len(seen)+1, radar.Explain(err)).Err()
		}
		seen, r.more = append(seen, link), append(r.more, page)
	}
	return nil
}

// openItems reads the main text behind each item that is seen for the first time.
func (r *run) openItems(ctx context.Context) error {
	r.bodies = map[string]string{}
	limited, cancel := context.WithTimeout(ctx, maxOpenedTime)
	defer cancel()
	opened := 0
	for i, e := range r.diff.Events {
		if e.Type != radar.Added || !e.IsWholeItem() || e.URL == "" {
			continue
		}
		stored, known, err := r.Store.ItemByKey(ctx, r.Target.ID, e.Item)
		if err != nil {
			return err
		}
		body := stored.Fields.Get(radar.FieldContent).String()
		if !known && opened < maxOpened && limited.Err() == nil {
			opened++
			if page, err := r.follow(limited, e.URL); err == nil {
				body = extract.MainText(page, r.Target.Rules.Encoding)
			} else if ctx.Err() == nil {
				r.Log.Warn("cannot open an item's link, so it keeps what the list says", "target", r.Target.ID, "cause", err)
			}
		}
		r.bodies[e.Item], r.diff.Events[i].New = body, radar.Object(withBody(e.New.Object(), body))
	}
	return ctx.Err()
}

// withBody gives an item the text behind its link. That text is no part of the snapshot, since it is read only once.
func withBody(fields radar.Fields, body string) radar.Fields {
	if len(body) <= len(fields.Get(radar.FieldContent).String()) {
		return fields
	}
	fields = slices.Clone(fields)
	fields.Set(radar.FieldContent, radar.Text(body))
	if characters := []rune(body); fields.Get(radar.FieldSummary).IsNull() {
		fields.Set(radar.FieldSummary, radar.Text(string(characters[:min(len(characters), summaryLength)])))
	}
	return fields
}

// completed adds to an item's fields the text behind its link, as read now or before.
func (c *commit) completed(ctx context.Context, key string, fields radar.Fields) (radar.Fields, error) {
	body, read := c.bodies[key]
	if !c.Target.FullText || read || key == "" {
		return withBody(fields, body), nil
	}
	stored, _, err := c.tx.ItemByKey(ctx, c.Target.ID, key)
	return withBody(fields, stored.Fields.Get(radar.FieldContent).String()), err
}

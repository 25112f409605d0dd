package scan

import (
	"context"
	"errors"
	"slices"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/suggest"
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
	if err := r.permit(ctx, link); err != nil {
		return radar.Document{}, err
	}
	reply, err := r.get(ctx, r.Target.Request.Follow(link), fetch.Turn{Permit: r.permit})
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
			failure := &fetch.Error{Cause: radar.Say("page %d: %s", "第 %d 页：%s", len(seen)+1, radar.Explain(err))}
			if refusal, ok := errors.AsType[*fetch.Error](err); ok {
				failure.Status, failure.RetryAt = refusal.Status, refusal.RetryAt
			}
			return failure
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
	opened, passed := 0, 0
	for i, e := range r.diff.Events {
		if e.Type != radar.Added || !e.IsWholeItem() || e.URL == "" {
			continue
		}
		stored, known, err := r.Store.ItemByKey(ctx, r.Target.ID, e.Item)
		if err != nil {
			return err
		}
		body := stored.Fields.Get(radar.FieldContent).String()
		switch {
		case known:
		case opened == maxOpened || limited.Err() != nil:
			passed++
		default:
			opened++
			if body, err = r.mainText(limited, e.URL); err != nil && ctx.Err() == nil {
				r.Log.Warn("cannot open an item's link, so it keeps what the list says", "target", r.Target.ID, "cause", err)
			}
		}
		r.bodies[e.Item], r.diff.Events[i].New = body, radar.Object(withBody(e.New.Object(), body))
	}
	if passed > 0 && ctx.Err() == nil {
		r.Log.Warn("too many new items to open in one scan, so some keep what the list says", "target", r.Target.ID, "unopened", passed)
	}
	return ctx.Err()
}

// mainText refuses a login wall or a challenge, whose words would be scored as the item's and make all such items one story.
func (r *run) mainText(ctx context.Context, link string) (string, error) {
	page, err := r.follow(ctx, link)
	if err != nil {
		return "", err
	}
	r.readers <- struct{}{}
	defer func() { <-r.readers }()
	if obstacle := suggest.Obstacle(page); !obstacle.IsZero() {
		return "", obstacle.Err()
	}
	return extract.MainText(page, r.Target.Rules.Encoding), nil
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

package scan

import (
	"context"
	"errors"
	"slices"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
)

// The links of one scan's new items are opened up to these bounds; the rest keep what the list says of them.
const (
	maxOpened     = 30
	maxOpenedTime = time.Minute
	summaryLength = 200
)

// openPauses come before each round of tries at the links. An item is judged once, when it
// arrives, so a link that failed for a temporary cause is tried again within the same scan.
var openPauses = []time.Duration{0, time.Second, 4 * time.Second}

// openItems reads the main text behind each item that is seen for the first time.
func (r *run) openItems(ctx context.Context) error {
	r.bodies = map[string]string{}
	var unseen []radar.Event
	for _, e := range r.diff.Events {
		if !leadsOn(e) {
			continue
		}
		stored, known, err := r.Store.ItemByKey(ctx, r.Target.ID, e.Item)
		if err != nil {
			return err
		}
		if r.bodies[e.Item] = stored.Fields.Get(radar.FieldContent).String(); !known {
			unseen = append(unseen, e)
		}
	}
	if len(unseen) > maxOpened {
		r.Log.Warn("too many new items to open in one scan, so some keep what the list says", "target", r.Target.ID, "limit", maxOpened, "unopened", len(unseen)-maxOpened)
		unseen = unseen[:maxOpened]
	}
	if err := r.openLinks(ctx, unseen); err != nil {
		return err
	}
	for i, e := range r.diff.Events {
		if leadsOn(e) {
			r.diff.Events[i].New = radar.Object(withBody(e.New.Object(), r.bodies[e.Item]))
		}
	}
	return nil
}

// leadsOn reports whether an event is the arrival of an item with a link.
func leadsOn(e radar.Event) bool { return e.Type == radar.Added && e.IsWholeItem() && e.URL != "" }

// openLinks puts the text behind each item's link in bodies. A link's failure is not the scan's.
func (r *run) openLinks(ctx context.Context, items []radar.Event) error {
	limited, cancel := context.WithTimeout(ctx, maxOpenedTime)
	defer cancel()
	for round := 0; len(items) > 0; round++ {
		select {
		case <-limited.Done():
			if ctx.Err() == nil {
				r.Log.Warn("opening new items takes too long, so some keep what the list says", "target", r.Target.ID, "limit", maxOpenedTime, "unopened", len(items))
			}
			return ctx.Err()
		case <-time.After(openPauses[round]):
		}
		var again []radar.Event
		for _, e := range items {
			body, err := r.mainText(limited, e.URL)
			switch refusal, _ := errors.AsType[*fetch.Error](err); {
			case err == nil:
				r.bodies[e.Item] = body
			case panics.Caught(err):
				return err
			case round+1 < len(openPauses) && (limited.Err() != nil || refusal != nil && refusal.Temporary):
				again = append(again, e)
			default:
				r.Log.Warn("cannot open an item's link, so it keeps what the list says", "target", r.Target.ID, "cause", err)
			}
		}
		items = again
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
	if body == "" || len(body) <= len(fields.Get(radar.FieldContent).String()) {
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
	stored, _, err := c.Store.ItemByKey(ctx, c.Target.ID, key)
	return withBody(fields, stored.Fields.Get(radar.FieldContent).String()), err
}

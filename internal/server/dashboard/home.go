package dashboard

import (
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

const (
	homeEvents, homeAlerts  = 30, 8
	homeCurves, homeLeaders = 3, 4
	// homeCandidates bounds how many targets are searched for something to draw.
	homeCandidates = 30
	homeAiling     = 5
)

type homePage struct {
	Plan      *config.Plan
	Attention attention
	Filter    eventFilter
	Stream    stream
	Feed      string
	// Newest is the id of the newest unread event that the filter selects, or 0.
	Newest int64
	Period period
	Curves []curve
	Alerts []radar.Alert
}

func (v *visit) home() error {
	f, q, err := v.eventFilter()
	if err != nil {
		return err
	}
	page := homePage{Plan: v.plan, Filter: f, Feed: v.feedLink(f.Target, f.Group)}
	if page.Period, err = v.period("24h", shortLengths); err != nil {
		return err
	}
	statuses, err := v.Store.Statuses(v.ctx)
	if err != nil {
		return err
	}
	if page.Attention, err = v.attention(statuses); err != nil {
		return err
	}
	if page.Newest, err = v.newestUnread(q); err != nil {
		return err
	}
	if page.Stream, err = v.stream(q, homeEvents); err != nil {
		return err
	}
	if page.Curves, err = v.trends(f, statuses, page.Period); err != nil {
		return err
	}
	if page.Alerts, err = v.Store.LatestAlerts(v.ctx, homeAlerts); err != nil {
		return err
	}
	return v.render("home", page)
}

func (v *visit) newestUnread(q store.EventQuery) (int64, error) {
	q.Unread, q.Limit = true, 1
	unread, err := v.Store.Browse(v.ctx, q)
	if len(unread) == 0 {
		return 0, err
	}
	return unread[0].ID, err
}

// attention is everything that is not well.
type attention struct {
	Refused      string
	Model        radar.Phrase
	Targets      []standing
	MoreTargets  int
	Channels     []store.Channel
	FailedAlerts int
}

// Any reports whether there is something to show.
func (a attention) Any() bool {
	return a.Refused != "" || !a.Model.IsZero() || len(a.Targets)+len(a.Channels)+a.FailedAlerts > 0
}

func (v *visit) attention(statuses map[string]radar.Status) (a attention, err error) {
	if refused := v.RefusedFor(v.user()); refused != nil {
		a.Refused = radar.Explain(refused).In(v.Language)
	}
	model, err := v.View(v.ctx, v.user()).Model(v.ctx, v.now)
	if err != nil {
		return a, err
	}
	if model != nil {
		a.Model = model.Trouble()
	}
	for _, t := range v.plan.Targets() {
		switch s := statuses[t.ID]; {
		case !ailing(t, s) || s.Health == radar.HealthRetrying: // one failed fetch is not news
		case len(a.Targets) < homeAiling:
			a.Targets = append(a.Targets, v.standing(t, s))
		default:
			a.MoreTargets++
		}
	}
	channels, err := v.Store.Channels(v.ctx)
	if err != nil {
		return a, err
	}
	for _, c := range v.plan.Channels {
		if !channels[c.ID].Error.IsZero() {
			a.Channels = append(a.Channels, channels[c.ID])
		}
	}
	a.FailedAlerts, err = v.Store.CountFailedAlerts(v.ctx)
	return a, err
}

// trends draws the targets that changed last. They keep the plan's order, so that they do not swap places as changes arrive.
func (v *visit) trends(f eventFilter, statuses map[string]radar.Status, p period) (curves []curve, err error) {
	candidates := slices.DeleteFunc(slices.Clone(v.plan.Targets()), func(t *config.Target) bool {
		return t.Kind() == radar.KindList || t.Kind() == radar.KindFeed || t.Extractor.Shape().WholePage ||
			f.Target != "" && t.ID != f.Target || !t.InGroup(f.Group)
	})
	recent := slices.Clone(candidates)
	slices.SortStableFunc(recent, func(a, b *config.Target) int { return statuses[b.ID].ChangedAt.Compare(statuses[a.ID].ChangedAt) })
	drawn := map[*config.Target]curve{}
	for _, t := range recent[:min(len(recent), homeCandidates)] {
		c, err := v.mainCurve(t, statuses[t.ID], p)
		if err != nil {
			return nil, err
		}
		if len(c.Chart.Lines) > 0 {
			drawn[t] = c
		}
		if len(drawn) == homeCurves {
			break
		}
	}
	for _, t := range candidates {
		if c, ok := drawn[t]; ok {
			c.Title, c.URL = t.Name+" · "+c.Title, v.pages.URL(v.r, ui.Path("/targets/%s", t.ID))
			curves = append(curves, c)
		}
	}
	return curves, nil
}

// mainCurve draws a ranking's leaders, or another target's first number.
func (v *visit) mainCurve(t *config.Target, s radar.Status, p period) (curve, error) {
	numbers, err := v.numbers(t, firstNumbers)
	if err != nil || len(numbers) == 0 && t.Kind() != radar.KindRank {
		return curve{}, err
	}
	state, _, err := v.Store.State(v.ctx, s.Row)
	switch {
	case err != nil:
		return curve{}, err
	case t.Kind() == radar.KindRank:
		return v.leaders(t.ID, state.Snapshot.Items, homeLeaders, p)
	default:
		return v.curve(store.SeriesID{Target: t.ID, Field: numbers[0]}, unitOf(state.Shape.Fields, state.Snapshot.Record, numbers[0]), p)
	}
}

// pulse tells live.js whether the page is worth fetching again.
func (v *visit) pulse() error {
	pulse, err := v.Store.Pulse(v.ctx)
	if err == nil {
		v.send("text/plain", pulse)
	}
	return err
}

// markRead goes by the newest event that the page knew of, so that one arriving meanwhile stays unread.
func (v *visit) markRead() error {
	f, q, err := v.eventFilter()
	if err != nil {
		return err
	}
	scope := store.ReadScope{Target: f.Target, Group: f.Group, Level: q.Level}
	if err := v.manage.MarkRead(v.ctx, v.user(), scope, number(v.param("up_to"))); err != nil {
		return err
	}
	return v.done("/", radar.Phrase{})
}

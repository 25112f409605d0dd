package dashboard

import (
	"cmp"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// row is an event as a list shows it.
type row struct {
	radar.Event
	Change     describe.Change
	TargetName string
	// Clock is the time of day, and Day the date unless it is today.
	Clock, Day string
	// Ranked is true for an entry of a ranking, whose own page says more than its link.
	Ranked                       bool
	Unread, Dismissed, CanIgnore bool
	Spark                        *spark
	Fates                        []fate
	Judgements                   []judgement
	// Joined holds the other events of its story.
	Joined []row
	// Folded holds the target's low events when the row stands for them all.
	Folded []row
	// FoldedAll leads to the target's events of every level, and FoldedMore is set if Folded may lack some.
	FoldedAll  string
	FoldedMore bool
}

// fate is what became of an event on one channel.
type fate struct {
	store.Fate
	Badge badge
}

// Why says what held the event back, if anything did.
func (f fate) Why() radar.Phrase { return cmp.Or(f.AlertError, f.Note) }

const (
	rowPassages = 3
	// foldedAtMost is how many low events one page folds away.
	foldedAtMost = 60
)

// briefRow describes an event without reading anything more.
func (v *visit) briefRow(e radar.Event, passages int) row {
	at := e.At.In(v.Zone)
	r := row{Event: e, Change: v.Event(e, passages), TargetName: v.plan.Name(e.Target), Clock: at.Format("15:04")}
	if day := at.Format("2006-01-02"); day != v.now.In(v.Zone).Format("2006-01-02") {
		r.Day = day[len("2006-"):]
	}
	if t := v.plan.Target(e.Target); t != nil {
		r.Ranked = t.Kind() == radar.KindRank && e.Item != ""
		r.Judgements = judgements(t, e.Beliefs)
		r.CanIgnore = e.Field != "" && !t.Extractor.Shape().WholePage
	}
	return r
}

func (v *visit) fullRow(e radar.Event, passages int) (row, error) {
	r := v.briefRow(e, passages)
	fates, err := v.Store.Fates(v.ctx, e.ID)
	if err != nil {
		return r, err
	}
	for _, f := range fates {
		r.Fates = append(r.Fates, fate{f, fateBadge(f)})
	}
	said, err := v.Store.Feedback(v.ctx, e.ID)
	if r.Dismissed = slices.Contains(said, store.Dismissed); err != nil || e.New.Kind() != radar.NumberValue {
		return r, err
	}
	r.Spark, err = v.spark(store.SeriesID{Target: e.Target, Item: e.Item, Field: e.Field}, e.At)
	return r, err
}

func (v *visit) rows(events []radar.Event, group string) ([]row, error) {
	rows := make([]row, len(events))
	for i, e := range events {
		r, err := v.fullRow(e, rowPassages)
		if err != nil {
			return nil, err
		}
		if r.Unread, err = v.Store.IsUnread(v.ctx, e.ID); err != nil {
			return nil, err
		}
		r.Fates = slices.DeleteFunc(r.Fates, func(f fate) bool { return !v.concerns(f, group, e.Level) })
		rows[i] = r
	}
	return rows, nil
}

// concerns reports whether a delivery belongs to a group's view of an event. Groups that share a channel share one delivery.
func (v *visit) concerns(f fate, group string, level radar.Level) bool {
	if group == "" || f.Group == group {
		return true
	}
	g := v.plan.Group(group)
	return g != nil && level > radar.Low && slices.Contains(g.Channels, v.plan.Channel(f.Channel))
}

// stream is one page of events.
type stream struct {
	Rows  []row
	Pager pager
}

// HasEvents is true also of a later page whose events all stand beneath the rows of earlier ones.
func (s stream) HasEvents() bool { return len(s.Rows) > 0 || s.Pager.First != "" }

// leaveOutTarget is for a page whose heading names the target.
func (s stream) leaveOutTarget() {
	for i := range s.Rows {
		s.Rows[i].TargetName = ""
	}
}

// stream reads the page of events that the parameter "before" names. A query
// without a level gets each target's low events folded into one row, so that a
// ranking's comings and goings do not push everything else off the page.
func (v *visit) stream(q store.EventQuery, size int) (s stream, err error) {
	q.Before, q.Limit = number(v.param("before")), size+1
	fold := q.Level == 0
	q.Level = cmp.Or(q.Level, radar.Normal)
	events, err := v.Store.BrowseJudged(v.ctx, q)
	if err == nil && fold && len(events) == 0 {
		fold, q.Level = false, radar.Low // there is nothing for them to drown
		events, err = v.Store.BrowseJudged(v.ctx, q)
	}
	if err != nil {
		return s, err
	}
	events, s.Pager = paged(v, events, size, "before", func(e radar.Event) int64 { return e.ID })
	var joined storyRows
	if q.Item == "" { // an item's own page lists all that happened to it
		joined = storyRows{}
	}
	leaders := joined.lead(events)
	rowLevel := q.Level
	if fold {
		q.Level = radar.Low
	}
	isPaged := q.Before != 0 || s.Pager.Next != ""
	gathers := isPaged && joined != nil && q.Text == "" // a search lists what it finds
	if gathers {
		if leaders, err = v.acrossPages(q, rowLevel, leaders, joined); err != nil {
			return s, err
		}
	}
	if s.Rows, err = v.rows(leaders, q.Group); err != nil || !fold {
		v.addJoined(s.Rows, joined)
		return s, err
	}
	q.Limit = foldedAtMost
	low, err := v.Store.BrowseJudged(v.ctx, q)
	more := len(low) == foldedAtMost && (s.Pager.Next == "" || low[len(low)-1].ID > events[len(events)-1].ID)
	low = slices.DeleteFunc(low, func(e radar.Event) bool {
		return slices.ContainsFunc(events, func(shown radar.Event) bool { return shown.ID == e.ID }) ||
			s.Pager.Next != "" && e.ID < events[len(events)-1].ID
	})
	low = slices.DeleteFunc(low, joined.join)
	if gathers && err == nil {
		low, err = v.acrossPages(q, rowLevel, low, joined)
	}
	v.addJoined(s.Rows, joined)
	for _, ofTarget := range radar.GroupBy(low, func(e radar.Event) string { return e.Target }) {
		if onlyMadeRoom(ofTarget, events) {
			continue
		}
		folded := v.briefRow(leading(ofTarget), 1)
		folded.FoldedAll, folded.FoldedMore = v.pages.URL(v.r, ui.Path("/?level=low&target=%s", folded.Target)), more
		for _, e := range ofTarget {
			folded.Folded = append(folded.Folded, v.briefRow(e, 1))
		}
		s.Rows = append(s.Rows, folded)
	}
	slices.SortFunc(s.Rows, func(a, b row) int { return cmp.Compare(b.ID, a.ID) })
	return s, err
}

// onlyMadeRoom reports whether a target's low events are just the old rows that its shown ones pushed off its list.
// On a page of many boards, those would take every other line.
func onlyMadeRoom(low, shown []radar.Event) bool {
	isShown := slices.ContainsFunc(shown, func(e radar.Event) bool { return e.Target == low[0].Target })
	return isShown && !slices.ContainsFunc(low, func(e radar.Event) bool { return e.Type != radar.Expired })
}

// leading returns the first event of the highest level. What came says more than what went to make room for it.
func leading(events []radar.Event) radar.Event {
	weight := func(e radar.Event) int {
		if e.Type == radar.Removed || e.Type == radar.Expired {
			return 2 * int(e.Level)
		}
		return 2*int(e.Level) + 1
	}
	return slices.MaxFunc(events, func(a, b radar.Event) int { return weight(a) - weight(b) })
}

// IsSummary reports whether the row stands for more changes than were listed.
func (r row) IsSummary() bool { return r.Type == radar.Summary }

// ReasonIsSubject reports whether the change itself is told in the words of the reason.
func (r row) ReasonIsSubject() bool { return r.Type.IsHealth() || r.IsSummary() }

// CanDismiss is false where "not interesting" would count for nothing: a low event makes no alert as it is.
func (r row) CanDismiss() bool { return r.Level > radar.Low && !r.Type.IsHealth() }

// Tone is the class of the badge that says what happened to an item or a target.
func (r row) Tone() string {
	switch r.Type {
	case radar.Added, radar.Spreading, radar.Climbing:
		return "accent"
	case radar.Failing, radar.Broken:
		return "bad"
	case radar.Stale, radar.Gap:
		return "warn"
	case radar.Recovered:
		return "ok"
	default:
		return ""
	}
}

package dashboard

import (
	"net/url"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/values"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

const targetEvents, targetCurves, targetMarkers, maxNumbers = 20, 3, 150, 1000

// header is the top of each of a target's pages.
type header struct {
	standing
	Tabs []choice
	Feed string
	// PushTo is where a push target takes its documents.
	PushTo string
}

func (v *visit) header(tab string) (header, error) {
	t := v.plan.Target(v.r.PathValue("id"))
	if t == nil {
		return header{}, errNotFound
	}
	status, _, err := v.Store.Status(v.ctx, t.ID)
	h := header{standing: v.standing(t, status), Feed: v.feedLink(t.ID, "")}
	if t.Kind() == radar.KindPush {
		h.PushTo = v.gate.Base(v.r) + ui.Path("/push/%s", t.ID)
	}
	items, hasItems := v.Say("All items", "全部条目"), len(t.Extractor.Shape().ItemFields) > 0
	if t.Extractor.Shape().Kind == radar.KindProduct {
		items, hasItems = v.Say("Variants", "款式"), status.Memory.Items > 0
	}
	for _, c := range []choice{
		{Name: v.Say("Overview", "概览")}, {Name: items, URL: "/items"},
		{Name: v.Say("Compare", "对比"), URL: "/compare"}, {Name: v.Say("Scan log", "扫描日志"), URL: "/scans"},
	} {
		if c.URL != "/items" || hasItems {
			h.Tabs = append(h.Tabs, choice{c.Name, v.pages.URL(v.r, ui.Path("/targets/%s", t.ID)+c.URL), c.URL == tab})
		}
	}
	return h, err
}

type targetPage struct {
	header
	// Goal is the target price, and Shops counts those that sell the same.
	Goal  string
	Shops int
	// Apart is why the `same_as` does not hold, as after a change of accounts.
	Apart   radar.Phrase
	Repair  manage.Repair
	Muted   []radar.Belief
	Period  period
	Curves  []curve
	Numbers numberChoice
	Fields  facts
	List    listing
	Stream  stream
}

// AwaitsScan reports whether a scan has been asked for under rules that have not yet read the page well, as after a repair.
func (p targetPage) AwaitsScan() bool {
	return p.Status.DueAt.IsZero() && p.Status.Memory.Rules != p.Fingerprint
}

// IsPast reports whether the target has been read since the period ended.
func (p targetPage) IsPast() bool { return p.Period.Custom && p.Period.Until.Before(p.Status.ReadAt) }

// numberChoice lets the reader choose one number to draw where there are more than fit.
type numberChoice struct {
	Fields []string
	Chosen string
	// More is set if the target has others still.
	More bool
	Kept url.Values
}

func (v *visit) target() (err error) {
	if id := v.r.PathValue("id"); v.plan.Target(id) == nil {
		return v.removedTarget(id)
	}
	var page targetPage
	if page.header, err = v.header(""); err != nil {
		return err
	}
	usual := "7d"
	if page.Kind() == radar.KindRank {
		usual = "6h"
	}
	if page.Period, err = v.period(usual, longLengths); err != nil {
		return err
	}
	state, _, err := v.Store.State(v.ctx, page.Status.Row)
	if err != nil {
		return err
	}
	var goal radar.Goal
	if quote := state.Quote(); !quote.Price.IsNull() || quote.SoldOut {
		product, err := values.ProductOf(v.ctx, v.Store, v.plan, page.ID)
		if err != nil {
			return err
		}
		page.Shops, goal = len(product), product.SharedGoal(quote.Currency)
	}
	if other := v.plan.Target(page.SameAs); other != nil {
		circles, err := config.ReadCircles(v.ctx, v.Store)
		if err != nil {
			return err
		}
		page.Apart = circles.WhyApart(v.plan.Target(page.ID), other)
	}
	if !page.Judging.Goal.Price.IsNull() {
		goal = page.Judging.Aim(state)
	}
	if !goal.Price.IsNull() {
		page.Goal = v.Value(goal.Price, radar.TypePrice, goal.Currency)
	}
	if page.LearnNoise {
		page.Muted = noise.Held(state, page.Status.Memory.Reads, page.Status.ScannedAt, page.Judging.Overruled)
	}
	if page.Status.Health == radar.HealthBroken {
		if page.Repair, err = v.manage.ProposeRepair(v.ctx, v.user(), page.ID); err != nil {
			return err
		}
	}
	if page.IsPast() {
		then, _, err := v.Store.SnapshotAt(v.ctx, page.ID, page.Period.Until)
		if err != nil {
			return err
		}
		state.Snapshot = then.Snapshot
	}
	page.Fields = v.facts(state.Snapshot.Record, state.Shape.Fields)
	if err := v.drawTarget(&page, state); err != nil {
		return err
	}
	if page.List, err = v.listing(page.Target, state, page.Period); err != nil {
		return err
	}
	if page.Stream, err = v.stream(page.Period.narrow(store.EventQuery{Targets: []string{page.ID}}), targetEvents); err != nil {
		return err
	}
	page.Stream.leaveOutTarget()
	return v.render("target", page)
}

// removedTarget leads to the events of a target that has left the plan.
func (v *visit) removedTarget(id string) error {
	_, known, err := v.Store.Status(v.ctx, id)
	if err := found(known, err); err != nil {
		return err
	}
	v.pages.Redirect(v.w, v.r, ui.Path("/?target=%s", id),
		radar.Say("%s is no longer watched. These are its events.", "%s 已不再监测，以下是它的历史事件。", v.plan.Name(id)))
	return nil
}

func (v *visit) drawTarget(page *targetPage, state radar.State) error {
	p := page.Period
	numbers, err := v.numbers(page.Target, maxNumbers+1)
	if err != nil {
		return err
	}
	if len(numbers) > targetCurves {
		chosen := max(slices.Index(numbers, v.param("number")), 0)
		page.Numbers = numberChoice{numbers[:min(len(numbers), maxNumbers)], numbers[chosen], len(numbers) > maxNumbers, v.query("number")}
		numbers = numbers[chosen : chosen+1]
	}
	for _, field := range numbers {
		c, err := v.curve(store.SeriesID{Target: page.ID, Field: field}, unitOf(state.Shape.Fields, state.Snapshot.Record, field), p)
		if err != nil {
			return err
		}
		page.Curves = append(page.Curves, c)
	}
	if page.Kind() == radar.KindRank && !page.Status.ReadAt.IsZero() {
		c, err := v.leaders(page.ID, state.Snapshot.Items, targetLeaders, p)
		if err != nil {
			return err
		}
		page.Curves = append(page.Curves, c)
	}
	return v.mark(page.Curves, store.EventQuery{Targets: []string{page.ID}, Level: radar.Normal}, p)
}

// mark puts the period's latest events on the curves.
func (v *visit) mark(curves []curve, q store.EventQuery, p period) error {
	if len(curves) == 0 {
		return nil
	}
	q.Since, q.Until, q.Limit = p.Since, p.Until, targetMarkers+1
	events, err := v.Store.Browse(v.ctx, q)
	if len(events) == 0 {
		return err
	}
	marked := v.Say("events", "事件")
	if len(events) > targetMarkers {
		events, marked = events[:targetMarkers], v.Say("the latest %d events", "最近 %d 个事件", targetMarkers)
	}
	markers := v.markers(events)
	for i := range curves {
		curves[i].Chart.Markers, curves[i].Marked = markers, marked
	}
	return err
}

package manage

import (
	"context"
	"errors"
	"maps"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
)

// reading is what is stored of a target's page.
type reading struct {
	status radar.Status
	// last is the last good snapshot, if known is set.
	last  radar.Snapshot
	known bool
	// reply is the broken one for a broken target, and otherwise that of the last snapshot, if kept is set.
	reply store.Reply
	kept  bool
}

func (r reading) broken() bool { return r.status.Health == radar.HealthBroken }

func (m Manager) reading(ctx context.Context, t *config.Target) (r reading, err error) {
	s := m.engine.Store
	if r.status, _, err = s.Status(ctx, t.ID); err != nil {
		return r, err
	}
	state, known, err := s.State(ctx, r.status.Row)
	if err != nil {
		return r, err
	}
	r.last, r.known = state.Snapshot, known
	r.reply, r.kept, err = s.LatestReply(ctx, r.status.Row, r.broken())
	return r, err
}

// inTurn does work that parses the reply, taking turns with the scans of large ones. A panic is its error.
func (r reading) inTurn(ctx context.Context, work func()) error {
	end, err := fetch.AwaitTurn(ctx, r.reply.Body)
	if err != nil {
		return err
	}
	defer end()
	return panics.Catch(func() error { work(); return nil })
}

// Accept takes a broken target's latest reply as its new baseline.
func (m Manager) Accept(ctx context.Context, user radar.User, id string, consent Consent) (scan.Result, error) {
	if _, err := m.ownTargets(user, id); err != nil {
		return scan.Result{}, err
	}
	plan, t, err := m.target(user, id)
	if err != nil {
		return scan.Result{}, err
	}
	r, err := m.reading(ctx, t)
	if err != nil {
		return scan.Result{}, err
	}
	notBroken := refuse(Unfit, "it is not broken, so there is nothing to accept", "该目标没有损坏，无需接受")
	if !r.broken() || !r.kept {
		return scan.Result{}, notBroken
	}
	var consequences []radar.Phrase
	if err := r.inTurn(ctx, func() { consequences = r.blindSpots(t) }); err != nil {
		return scan.Result{}, err
	}
	if err := consent.check(consequences); err != nil {
		return scan.Result{}, err
	}
	record := func(ctx context.Context, tx store.Tx) error {
		return tx.AddAudit(ctx, user, m.now(), targetEntry(radar.Accepted, t))
	}
	result, err := m.engine.Scanner.Accept(ctx, scan.Job{Plan: plan, Target: t, Also: record})
	result.Target = t.ID
	switch {
	case errors.Is(err, scan.ErrNotBroken):
		return result, notBroken
	case errors.Is(err, scan.ErrNoBaseline):
		return result, refuse(Unfit, "the reply cannot be a baseline: %s", "这次的响应不能作为基线：%s", radar.Explain(err))
	case errors.Is(err, store.ErrConflict):
		return result, refuse(Unfit, "it was scanned meanwhile; look at it again", "该目标刚刚被重新扫描过，请再查看一次")
	default:
		return result, err
	}
}

// blindSpots tells what a target would show as healthy without reading, were its broken reply the baseline.
func (r reading) blindSpots(t *config.Target) (sentences []radar.Phrase) {
	fresh := t.Extractor.Extract(r.reply.Document, r.reply.At)
	if fresh.Unreadable {
		return nil // it cannot be accepted at all
	}
	for _, what := range r.unread(t, fresh.Snapshot) {
		sentences = append(sentences, about([]string{t.Name}, what))
	}
	if obstacle := suggest.Obstacle(r.reply.Document); !obstacle.IsZero() {
		sentences = append(sentences, about([]string{t.Name},
			radar.Say("what stands in front of the page will be watched in its place (%s)", "将改为监测挡在页面之前的内容（%s）", obstacle.Phrase)))
	}
	if sentences == nil && t.Extractor.Shape().WholePage {
		sentences = append(sentences, about([]string{t.Name},
			radar.Say("this reply will be watched in place of the page as it was (%s)", "将以这次的响应取代原来的页面进行监测（%s）", r.status.Error)))
	}
	return sentences
}

// unread tells what a target read before and a fresh snapshot lacks. Without a good scan, it goes by what the target was made for.
func (r reading) unread(t *config.Target, fresh radar.Snapshot) (effects []radar.Phrase) {
	shape := t.Extractor.Shape()
	lost := lostPaths("", r.last.Fields, fresh.Fields)
	for _, name := range slices.Sorted(maps.Keys(shape.Fields)) {
		madeFor := shape.Fields[name].Named || name == radar.FieldPrice
		if !r.known && madeFor && fresh.Fields.Get(name).IsNull() {
			lost = append(lost, name)
		}
	}
	hadRows := len(r.last.Items) > 0 || !r.known && hasRows(shape)
	if hadRows && len(fresh.Items) == 0 {
		effects = append(effects, rowsUnwatched)
	}
	for _, name := range slices.Sorted(maps.Keys(shape.ItemFields)) {
		if len(fresh.Items) > 0 && mostHave(r.last.Items, name) && !mostHave(fresh.Items, name) && !slices.Contains(lost, name) {
			lost = append(lost, name)
		}
	}
	lost = slices.DeleteFunc(lost, func(name string) bool {
		return t.Ignore.CoversPath(name) || shape.Fields[name].Derived || shape.ItemFields[name].Derived
	})
	if len(lost) > 0 {
		effects = append(effects, unwatched(lost))
	}
	return effects
}

// lostPaths returns the paths that had a value, and have none.
func lostPaths(parent string, old, fresh radar.Fields) (paths []string) {
	values := make(map[string]radar.Value, len(fresh))
	for _, f := range fresh {
		values[f.Name] = f.Value
	}
	for _, f := range old {
		if now := values[f.Name]; !now.IsNull() {
			paths = append(paths, lostPaths(parent+f.Name+".", f.Value.Object(), now.Object())...)
		} else if !f.Value.IsNull() {
			paths = append(paths, parent+f.Name)
		}
	}
	return paths
}

func mostHave(items []radar.Item, field string) bool {
	count := 0
	for _, item := range items {
		if !item.Fields.Get(field).IsNull() {
			count++
		}
	}
	return 2*count > len(items)
}

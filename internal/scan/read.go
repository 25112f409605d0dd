package scan

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"plfm-radar/internal/diff"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/judge"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/suggest"
)

// read works out what a reply means. It writes nothing.
func (r *run) read(ctx context.Context, reply fetch.Reply) error {
	memory := &r.status.Memory
	digest := memory.Digest
	if !reply.NotModified {
		digest = digestOf(append([]radar.Document{reply.Document}, r.more...))
	}
	identical := memory.Rules == r.Target.Fingerprint && digest == memory.Digest
	if !identical || memory.Unconfirmed {
		var known bool
		var err error
		if r.state, known, err = r.Store.State(ctx, r.status.Row); err != nil {
			return err
		}
		r.baseline = !known || r.accepting || r.state.Source != r.Target.Source
	}
	if !identical {
		if taken, err := r.compare(ctx, reply.Document); err != nil || !taken {
			return err
		}
	}
	if r.Target.FullText {
		if err := r.openItems(ctx); err != nil {
			return err
		}
	}
	memory.Rules, memory.Digest, memory.ETag, memory.LastModified = r.Target.Fingerprint, digest, reply.Validators.ETag, reply.Validators.LastModified
	memory.Shrunk = false
	memory.Reads++
	r.sift()
	r.succeeded()
	return nil
}

func digestOf(pages []radar.Document) string {
	hash := sha256.New()
	for _, page := range pages {
		hash.Write([]byte(page.ContentType))
		hash.Write(page.Body)
	}
	return base64.RawStdEncoding.EncodeToString(hash.Sum(nil)[:16])
}

// compare extracts a reply and compares it with the state. It reports whether the reply became the new state.
func (r *run) compare(ctx context.Context, doc radar.Document) (taken bool, err error) {
	r.readers <- struct{}{}
	defer func() { <-r.readers }()
	r.reply = doc
	fresh := r.extract(doc, r.at, r.more...)
	rules, err := r.rules(ctx)
	if err != nil {
		return false, err
	}
	if defect := r.defect(fresh, rules); !defect.IsZero() {
		// Looking for a repair is costly, and the answer seldom changes during an outage.
		if r.before.Health == radar.HealthBroken && strings.HasPrefix(r.before.Error.EN, defect.EN+"; ") && r.status.Memory.Rules == r.Target.Fingerprint {
			r.broken(r.before.Error)
		} else {
			r.broken(r.explain(defect))
		}
		return false, nil
	}
	var forgotten []string
	if r.Target.Push != nil && !rules.Edit.IsBaseline() {
		forgotten = r.keepUnmentioned(&fresh.Snapshot)
	}
	result := diff.Compare(r.state.Snapshot, fresh.Snapshot, rules)
	result.Left = append(result.Left, forgotten...)
	if r.suspiciouslyShort(result) {
		// The digest stays that of the longer list, so the next scan reads this one again.
		r.status.Memory.Shrunk = true
		r.succeeded()
		return false, nil
	}
	edited := r.status.Memory.Rules != r.Target.Fingerprint
	if r.baseline = rules.Edit.IsBaseline(); r.baseline {
		r.state = radar.State{}
	}
	if !slices.Equal(r.state.Ignored, rules.Ignore.Patterns()) && !r.baseline {
		result.Steps = append(result.Steps, diff.Unignored(result.Next, rules)...)
	}
	// A snapshot under new rules is stored too, so that the latest raw reply is always one that they can read.
	result.Changed = result.Changed || r.baseline || edited
	r.diff, r.raw, r.saveState = result, fresh.Raw, result.Dirty || result.Changed
	r.state.Snapshot, r.state.Source, r.state.Shape = result.Next, r.Target.Source, rules.Shape
	r.state.Ignored, r.state.Extractor = rules.Ignore.Patterns(), extract.Version
	r.status.Memory.Items, r.status.Memory.TTL = len(result.Next.Items), fresh.TTL
	return true, nil
}

// rules says how to compare, given what was edited or upgraded since the state was read.
func (r *run) rules(ctx context.Context) (diff.Rules, error) {
	rules := diff.Rules{Shape: r.Target.Judging.Shape, Ignore: r.Target.Ignore}
	switch {
	case r.baseline:
		rules.Edit = diff.Baseline()
		return rules, nil
	case r.status.Memory.Rules != r.Target.Fingerprint:
		repair := slices.Contains(r.status.Memory.Announced, radar.Broken)
		rules.Edit = diff.EditBetween(diff.Rules{Shape: r.state.Shape, Ignore: diff.NewIgnore(r.state.Ignored)}, rules, repair)
	}
	if r.state.Extractor == extract.Version || r.Target.Pages > 1 || r.Target.Push != nil { // there the stored reply is not the whole snapshot
		return rules, nil
	}
	// Read the old reply as this release does, so that our changes do not look like the site's.
	reply, found, err := r.Store.LatestReply(ctx, r.status.Row, false)
	if err != nil || !found {
		rules.Edit = diff.Baseline()
		return rules, err
	}
	if again := r.extract(reply.Document, reply.At); again.Defect.IsZero() {
		r.state.Snapshot = diff.Compare(r.state.Snapshot, again.Snapshot, rules).Next
	}
	return rules, nil
}

// defect says why a reply is a broken read, unless the user has accepted that very fault.
func (r *run) defect(fresh extract.Result, rules diff.Rules) radar.Phrase {
	memory := &r.status.Memory
	// A login wall has text like any page, so a whole page is checked for one when it changes.
	if fresh.Defect.IsZero() && rules.Shape.WholePage && (r.baseline || !fresh.Snapshot.Fields.Equal(r.state.Snapshot.Fields) || memory.Accepted != "") {
		fresh.Defect = suggest.Obstacle(r.reply)
	}
	if r.accepting && !fresh.Unreadable {
		memory.Accepted = fresh.Defect.EN
		return radar.Phrase{}
	}
	if !fresh.Defect.IsZero() && fresh.Defect.EN != memory.Accepted {
		return fresh.Defect
	}
	if lost := diff.Lost(r.state.Snapshot, fresh.Snapshot, rules); !lost.IsZero() && r.Target.Push == nil {
		return lost
	}
	memory.Accepted = fresh.Defect.EN
	return radar.Phrase{}
}

// suspiciouslyShort is true the first time that a list comes with under half its rows.
func (r *run) suspiciouslyShort(result diff.Result) bool {
	return !r.status.Memory.Shrunk && 2*len(result.Next.Items) < len(r.state.Snapshot.Items) &&
		slices.ContainsFunc(result.Events, func(e radar.Event) bool { return e.Type == radar.Removed && e.IsWholeItem() })
}

// sift turns the differences into the changes to judge: confirmed, and marked where they are noise.
func (r *run) sift() {
	r.changes = r.diff.Events
	for i := range r.changes {
		r.changes[i].At = r.at
	}
	if len(r.changes) > 0 && r.Target.LearnNoise {
		r.state.Churn = judge.Learn(r.state.Churn, r.status.Memory.Reads, r.state.Shape, r.changes)
	}
	if r.Target.Confirm > 1 && len(r.changes) > 0 || len(r.state.Pending) > 0 {
		r.unannounced = map[string]bool{}
		for _, p := range r.state.Pending {
			r.unannounced[p.Event.Item] = r.unannounced[p.Event.Item] || p.Event.Type == radar.Added && p.Event.Field == ""
		}
		r.changes, r.state.Pending = judge.Confirm(r.state.Pending, r.changes, r.Target.Confirm)
		r.saveState = true
	}
	r.status.Memory.Unconfirmed = len(r.state.Pending) > 0
	if r.saveState && r.state.Shape.WholePage {
		r.measureDrift()
	}
}

// measureDrift says how far a whole page has moved from its last reported text.
func (r *run) measureDrift() {
	tolerance := r.Target.Judging.Tolerance
	i := slices.IndexFunc(r.changes, func(e radar.Event) bool { return e.Type == radar.Modified })
	if tolerance == nil || i < 0 {
		if tolerance == nil || len(r.state.Pending) == 0 && r.diff.Changed && len(r.diff.Events) == 0 {
			r.state.Reported = nil // it is taken from the next change's old text
		}
		return
	}
	e := &r.changes[i]
	if r.state.Reported == nil {
		r.state.Reported = new(uint64(diff.Sketch(e.Old.String())))
	}
	sketch := diff.Sketch(e.New.String())
	if e.Distance = new(sketch.Distance(diff.SimHash(*r.state.Reported))); *e.Distance > *tolerance {
		r.state.Reported = new(uint64(sketch))
	}
}

// explain names an obstacle as what it is, or else adds the selectors that would mend a defect.
func (r *run) explain(defect radar.Phrase) radar.Phrase {
	if obstacle := suggest.Obstacle(r.reply); !obstacle.IsZero() {
		return obstacle
	}
	var fixes []string
	for _, fix := range suggest.Repair(r.reply, r.Target.Rules, r.state.Snapshot, r.at) {
		fixes = append(fixes, strings.Join(fix.Path, ".")+": "+fix.New)
	}
	if len(fixes) == 0 {
		return defect
	}
	how := radar.Say("apply it in the dashboard, or with `radar repair %s`", "可在网页中一键应用，或运行 `radar repair %s`", r.Target.ID)
	if r.Target.Origin == store.OriginFile {
		how = radar.Say("edit the configuration file; `radar repair %s` prints the lines", "请修改配置文件，`radar repair %s` 会列出要改的行", r.Target.ID)
	}
	return radar.Join(defect, radar.Say("proposed repair: %s (%s)", "建议修复为 %s（%s）", strings.Join(fixes, ", "), how))
}

package scan

import (
	"context"
	"encoding/base64"
	"errors"
	"hash"
	"slices"

	"github.com/cespare/xxhash/v2"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/document"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/store"
)

// read works out what a reply means. It writes nothing.
func (r *run) read(ctx context.Context, reply fetch.Reply) error {
	defer func() { r.parsed = nil }() // the wait for the writer may be long
	memory := &r.status.Memory
	digest := memory.Digest
	if !reply.NotModified {
		digest = r.digestOf(append([]radar.Document{reply.Document}, r.more...)...)
	}
	identical := memory.Rules == r.Target.Fingerprint && digest == memory.Digest
	willCompare := !identical && r.knownGist() == ""
	if willCompare || memory.Unconfirmed || memory.Flapping {
		if err := r.loadState(ctx); err != nil {
			return err
		}
	}
	r.asBefore = identical
	if !identical {
		if taken, err := r.compare(ctx, reply.Document); err != nil || !taken {
			return err
		}
	}
	if err := r.completeRows(ctx); err != nil {
		return err
	}
	if r.Target.FullText {
		if err := r.openItems(ctx); err != nil {
			return err
		}
	}
	memory.Rules, memory.Digest, memory.ETag, memory.LastModified = r.Target.Fingerprint, digest, reply.Validators.ETag, reply.Validators.LastModified
	memory.Shrunk = false
	memory.Reads++
	if err := r.sift(ctx); err != nil {
		return err
	}
	r.checkGist()
	r.warnIfBlank()
	r.succeeded()
	return nil
}

// loadState reads what the reply is compared with. If that is damaged, the latest snapshot stands in, so that no change is missed.
func (r *run) loadState(ctx context.Context) (err error) {
	var known bool
	if r.state, known, err = r.Store.State(ctx, r.status.Row); err != nil {
		return err
	}
	if !known && r.status.Memory.Rules == r.Target.Fingerprint {
		r.Log.Warn("the stored state is damaged, and is made again from the history", "target", r.Target.ID)
		last, found, err := r.Store.SnapshotAt(ctx, r.Target.ID, r.before.ScannedAt)
		if err != nil && !errors.Is(err, store.ErrDamaged) {
			return err
		}
		r.state = radar.State{
			Snapshot: last.Snapshot, Source: r.Target.Source, Shape: r.Target.Judging.Shape,
			Ignored: r.Target.Ignore.Patterns(), Extractor: extract.Version,
		}
		known = found
		r.saveState = found
	}
	r.baseline = !known || r.accepting || r.state.Source != r.Target.Source
	return nil
}

// digestOf covers what the rules read. It is compared with that of the scan before and no other, for which 64 bits are plenty.
// SHA-256 would be a fifth of a scan, and more on a Raspberry Pi.
func (r *run) digestOf(pages ...radar.Document) string {
	var sum hash.Hash = xxhash.New()
	for _, page := range pages {
		sum.Write([]byte(page.ContentType))
		for _, part := range r.Target.Extractor.Relevant(page.Body) {
			sum.Write(part)
		}
	}
	return base64.RawStdEncoding.EncodeToString(sum.Sum(nil))
}

// compare extracts a reply and compares it with the state. It reports whether the reply became the new state.
func (r *run) compare(ctx context.Context, doc radar.Document) (taken bool, err error) {
	r.readers <- struct{}{}
	defer func() { <-r.readers }()
	r.reply = doc
	fresh, err := r.extractReply(ctx)
	r.asBefore = fresh.Unchanged
	if err != nil || fresh.Unchanged {
		return fresh.Unchanged, err
	}
	r.parsed = fresh.Parsed
	rules, stored, upgraded := r.rules(), r.state, r.upgraded()
	if upgraded {
		if rules.Edit, err = r.reread(ctx, rules); err != nil {
			return false, err
		}
	}
	r.keepLineBreaks(&fresh.Snapshot)
	defect, err := r.defect(ctx, fresh, rules)
	if err != nil {
		return false, err
	}
	if !defect.IsZero() {
		r.broken(defect)
		return false, nil
	}
	var forgotten []string
	if r.Target.Push != nil && !rules.Edit.IsBaseline() {
		forgotten = r.keepUnmentioned(&fresh.Snapshot)
	}
	comparing, reread := rules, !upgraded && r.rereadEdited(ctx, rules)
	if reread {
		comparing.Edit = diff.Edit{}
	}
	result := diff.Compare(r.state.Snapshot, fresh.Snapshot, comparing)
	if upgraded || reread {
		result = result.Since(stored.Snapshot, rules)
		result.Events = r.withUnframed(result.Events)
	}
	result.Left = append(result.Left, forgotten...)
	if r.suspiciouslyShort(result) {
		// The digest stays that of the longer list, so the next scan reads this one again.
		r.status.Memory.Shrunk = true
		r.succeeded()
		return false, nil
	}
	edited := r.status.Memory.Rules != r.Target.Fingerprint
	if edited || upgraded {
		if err := r.findCorrections(ctx, stored, result.Steps, rules, upgraded); err != nil {
			return false, err
		}
	}
	for _, restart := range result.Restarts {
		restart.At = r.at
		r.restarts = append(r.restarts, restart)
	}
	r.state.Goal = r.Target.Judging.Aim(stored) // while the currency is still the one that the user saw
	if r.baseline = rules.Edit.IsBaseline(); r.baseline {
		r.state = radar.State{Churn: r.seeded()}
	}
	if !slices.Equal(r.state.Ignored, rules.Ignore.Patterns()) && !r.baseline {
		result.Steps = append(result.Steps, diff.Unignored(result.Next, rules)...)
	}
	// A snapshot under new rules is stored too, so that the latest raw reply is always one that they can read.
	result.Changed = result.Changed || r.baseline || edited
	r.diff, r.raw = result, fresh.Raw
	r.saveState = r.saveState || result.Dirty || result.Changed
	r.state.Snapshot, r.state.Source, r.state.Shape = result.Next, r.Target.Source, rules.Shape
	r.state.Ignored, r.state.Extractor = rules.Ignore.Patterns(), extract.Version
	r.state.Prints = fresh.Prints
	if fresh.GTIN != "" && fresh.GTIN != r.state.GTIN {
		r.state.GTIN, r.saveState = fresh.GTIN, true
	}
	r.noteBlank(edited)
	r.status.Memory.Gist = fresh.Gist
	r.status.Memory.Items, r.status.Memory.TTL = len(result.Next.Items), fresh.TTL
	return true, nil
}

// keepLineBreaks leaves a document's text as it stood, where it was only wrapped or paginated anew.
func (r *run) keepLineBreaks(fresh *radar.Snapshot) {
	if r.baseline || !r.Target.Judging.Shape.WholePage {
		return
	}
	old, now := r.state.Snapshot.Fields.Get(radar.FieldText), fresh.Fields.Get(radar.FieldText)
	isChangedText := now.Kind() == radar.TextValue && !old.Equal(now)
	if isChangedText && document.FormatOf(r.reply).Reading == document.Paragraphs {
		fresh.Fields.Set(radar.FieldText, radar.Text(document.WrappedAs(old.String(), now.String())))
	}
}

// rules says how to compare, given what was edited since the state was read.
func (r *run) rules() diff.Rules {
	rules := diff.Rules{
		Shape: r.Target.Judging.Shape, Ignore: r.Target.Ignore, Overruled: r.Target.Judging.Overruled,
		Pushed: r.Target.Push != nil, Now: r.at, Headline: noise.Headline, Bounded: true,
	}
	switch {
	case r.baseline:
		rules.Edit = diff.Baseline()
	case r.status.Memory.Rules != r.Target.Fingerprint:
		repair := slices.Contains(r.status.Memory.Announced, radar.Broken)
		rules.Edit = diff.EditBetween(diff.Rules{Shape: r.state.Shape, Ignore: diff.NewIgnore(r.state.Ignored)}, rules, repair)
	}
	return rules
}

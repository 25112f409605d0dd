// Package importer brings in what people watch with other tools. Each format's
// reader turns a file into drafts; the rest checks those, sets aside what is
// already there, and saves the others together. It fetches nothing and runs nothing.
package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/ids"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/heap"
	"plfm-radar/internal/store"
)

// File is what to import. An archive is read in place.
type File struct {
	Name    string
	Content io.ReaderAt
	Size    int64
}

// Options adjust one import.
type Options struct {
	// Format is one of Formats, or empty to recognise it.
	Format Format
	// Encoding names the character set of a text that is none of UTF-8, UTF-16 and GBK.
	Encoding string
	// Group is one more group for every target, and the one that takes keywords.
	Group string
	// Apprise is the address of an Apprise API server, without which notification addresses are left out.
	Apprise string
	DryRun  bool
	// Review, if set, must pass what is saved.
	Review config.Review
	// Member is set for an editor of only some groups. The import then sees no others, and makes none:
	// what has no folder of theirs goes into the group Home.
	Member *radar.User
	Home   string
}

// FileError says why a whole file cannot be imported. Nothing has been saved.
type FileError struct{ error }

func (e FileError) Unwrap() error { return e.error }

// Import adds what a file holds and the plan lacks. A bad entry is reported in the Result, and is no error.
func Import(ctx context.Context, e *engine.Engine, file File, options Options) (Result, error) {
	found, err := read(file, options)
	if err != nil {
		return Result{}, FileError{err}
	}
	// perEntry is a third more than what an entry, with its target, takes at the most.
	const large, perEntry = 20_000, 2800
	if entries := int64(len(found.drafts)); entries >= large {
		defer heap.Expect(entries * perEntry)()
	}
	groups, edits, err := propose(ctx, e, found, options)
	if err != nil {
		return Result{}, err
	}
	if err := save(ctx, e.Live, edits, options); err != nil {
		return Result{}, err
	}
	if err := remember(ctx, e.Store, found.drafts, options.DryRun); err != nil {
		return Result{}, err
	}
	if err := addHistory(ctx, e.Store, found.drafts, options.DryRun); err != nil {
		return Result{}, fmt.Errorf("the price history is incomplete, and importing again completes it: %w", err)
	}
	return found.result(groups, options.DryRun), nil
}

// propose settles what becomes of each entry, and returns the edits that add the new ones.
func propose(ctx context.Context, e *engine.Engine, found *contents, options Options) (*grouping, []config.Edit, error) {
	if err := e.Live.Refresh(ctx); err != nil {
		return nil, nil, err
	}
	plan := e.Plan()
	seen := plan
	if options.Member != nil {
		seen = plan.For(*options.Member)
	}
	check(plan, found.drafts, options.Member)
	imported, err := e.Store.ImportedAs(ctx)
	if err != nil {
		return nil, nil, err
	}
	match(seen, imported, found.drafts)
	spareShared(plan, options.Member, found.drafts)
	if err := name(ctx, e.Store, found.drafts, ids.PrefixOf(options.Home)); err != nil {
		return nil, nil, err
	}
	groupIDs, err := ids.Load(ctx, e.Store.Reader, store.KindGroup)
	if err != nil {
		return nil, nil, err
	}
	groups := newGrouping(seen, groupIDs, options.Home)
	if named := clean(options.Group); options.Member != nil && named != "" {
		if groups.home = groups.byName[groupKey(named)]; groups.home == "" {
			return nil, nil, FileError{radar.Say("you have no group %q", "你没有分组 %q", named).Err()}
		}
	}
	for _, d := range found.drafts {
		groups.place(d)
	}
	if err := groups.addKeywords(ctx, e.Store, found.keywordGroup, found.keywords); err != nil {
		return nil, nil, err
	}
	found.seen, found.home = seen, groups.home
	edits, err := found.addChannels(ctx, e.Live)
	if err != nil {
		return nil, nil, err
	}
	connections, err := found.connect(ctx, e.Store, plan, options.Member)
	if err != nil {
		return nil, nil, err
	}
	edits = slices.Concat(edits, connections, groups.edits())
	for _, d := range found.drafts {
		if d.Status == Added {
			edits = append(edits, d.edit(d.ID))
		}
		d.compiled, d.settings = nil, nil // a large import needs the room
	}
	for i := range edits {
		edits[i].Author = options.Member
	}
	return groups, edits, nil
}

// spareShared keeps a member's file from adding to the past of a target that others have too.
func spareShared(plan *config.Plan, member *radar.User, drafts []*draft) {
	for _, d := range drafts {
		if member != nil && d.existing != nil && plan.Share(*member, store.KindTarget, d.existing.ID) != config.AllTheirs {
			d.prices, d.digests = nil, nil
		}
	}
}

func save(ctx context.Context, live *config.Live, edits []config.Edit, options Options) (err error) {
	if len(edits) == 0 || options.DryRun {
		return nil
	}
	if _, err = live.SaveReviewed(ctx, options.Review, edits...); errors.Is(err, config.ErrExists) || errors.Is(err, config.ErrStale) {
		return FileError{radar.Say("the targets or groups changed during the import, so nothing was saved; import again", "导入期间目标或分组有变动，未保存任何内容；请重新导入").Err()}
	}
	return err
}

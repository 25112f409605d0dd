package manage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/ids"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// WithIDs gives an id to each new target of the kind auto that has none.
func (m Manager) WithIDs(ctx context.Context, user radar.User, changes ...Change) ([]Change, error) {
	if err := Allow(user, Edit); err != nil {
		return nil, err
	}
	idOf := func(c Change) string { return strings.TrimSpace(c.Settings.Get("id").String()) }
	lacksID := func(c Change) bool {
		isAuto := strings.EqualFold(strings.TrimSpace(c.Settings.Get("kind").String()), string(radar.KindAuto))
		return c.Kind == store.KindTarget && isAuto && idOf(c) == ""
	}
	if !slices.ContainsFunc(changes, lacksID) {
		return changes, nil
	}
	pool, err := m.freeIDs(ctx, user, store.KindTarget)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		pool.Reserve(idOf(c))
	}
	changes = slices.Clone(changes)
	for i, c := range changes {
		if lacksID(c) {
			id := radar.Text(pool.Take(ids.FromAddress(strings.TrimSpace(c.Settings.Get("url").String()))))
			changes[i].Settings = slices.Insert(tree.Without(c.Settings, "id"), 0, radar.Field{Name: "id", Value: id})
		}
	}
	return changes, nil
}

// previewAuto returns the best reading of a target's address, and what it reads now.
func (m Manager) previewAuto(ctx context.Context, user radar.User, t *config.Target) (*config.Target, extract.Result, error) {
	survey, err := m.Look(ctx, user, t.Request, "")
	if err != nil {
		return nil, extract.Result{}, err
	}
	best := survey.Proposals[0]
	if best.Request.URL == t.Request.URL {
		best.Result.Defect = cmp.Or(survey.Obstacle, best.Result.Defect)
	}
	if doubt := survey.Doubt(); !doubt.IsZero() {
		best.Result.Warnings = append(best.Result.Warnings, doubt)
	}
	read, err := m.engine.Plan().Alone(best.Settings, true) // it is never fetched
	return read, best.Result, err
}

// ConfirmGuess notes that a target reads what the user wants.
func (m Manager) ConfirmGuess(ctx context.Context, user radar.User, id string) error {
	targets, err := m.ownTargets(user, id)
	if err != nil {
		return err
	}
	confirm := func(ctx context.Context, tx store.Tx, id string) error { return markGuess(ctx, tx, id, "") }
	return m.steer(ctx, user, targets, radar.Confirmed, radar.Phrase{}, confirm)
}

// markGuess notes which rules of a target are a weak guess; none, if the fingerprint is empty.
func markGuess(ctx context.Context, tx store.Tx, id, fingerprint string) error {
	status, found, err := tx.Status(ctx, id)
	if err != nil || !found {
		return err
	}
	status.Memory.Guessed = fingerprint
	return tx.SaveStatus(ctx, status)
}

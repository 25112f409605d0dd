package manage

import (
	"context"
	"errors"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/importer"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Import adds what another tool's file holds and the plan lacks. A bad entry is reported in the result, and is no error.
func (m Manager) Import(ctx context.Context, user radar.User, file importer.File, options importer.Options) (importer.Result, error) {
	if err := allow(user, Edit); err != nil {
		return importer.Result{}, err
	}
	options.Review = func(ctx context.Context, tx store.Tx, r config.Revision) error { return m.review(ctx, tx, user, r) }
	result, err := importer.Import(ctx, m.engine, file, options)
	if errors.As(err, new(importer.FileError)) {
		return result, Refusal{Invalid, radar.Explain(err)}
	}
	return result, err
}

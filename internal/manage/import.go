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
	if err := Allow(user, Edit); err != nil {
		return importer.Result{}, err
	}
	options.Member, options.Home = author(user), m.Home(user)
	if options.Member != nil && options.Home == "" {
		return importer.Result{}, refuse(Forbidden, "you are in no group; ask an admin to put you in one", "你不属于任何分组；请联系管理员")
	}
	options.Review = func(ctx context.Context, tx store.Tx, r config.Revision) error { return m.review(ctx, tx, user, r) }
	result, err := importer.Import(ctx, m.engine, file, options)
	switch {
	case errors.As(err, new(importer.FileError)):
		return result, Refusal{Invalid, radar.Explain(err)}
	case err != nil || options.DryRun:
		return result, err
	default:
		return result, m.record(ctx, user, importEntry(options.Home, result))
	}
}

// importEntry sums an import up. What it defined has entries of its own; past prices have none.
func importEntry(home string, result importer.Result) radar.AuditEntry {
	entry := radar.AuditEntry{Action: radar.Imported, Kind: radar.OnTarget, Groups: []string{home}}
	entry.Detail = result.Summary()
	return entry
}

package manage

import (
	"context"
	"errors"

	"plfm-radar/internal/manage/importer"
	"plfm-radar/internal/radar"
)

// Import adds what another tool's file holds and the plan lacks. A bad entry is reported in the result, and is no error.
func (m Manager) Import(ctx context.Context, _ radar.User, file importer.File, options importer.Options) (importer.Result, error) {
	result, err := importer.Import(ctx, m.engine, file, options)
	if errors.As(err, new(importer.FileError)) {
		return result, Refusal{Invalid, radar.Explain(err)}
	}
	return result, err
}

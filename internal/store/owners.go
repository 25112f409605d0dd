package store

import (
	"context"

	"plfm-radar/internal/radar"
)

// LastOwners returns the groups that a definition had when it was last deleted; none, if the audit trail does not say.
// A later deletion of many targets at once names none of them, so its groups count too.
func (r Reader) LastOwners(ctx context.Context, kind DefinitionKind, id string) ([]string, error) {
	return all(ctx, r.statements, `WITH last AS (SELECT MAX(id) AS id FROM audit WHERE kind = $1 AND subject = $2 AND action = $3)
		SELECT DISTINCT g.group_name FROM audit a JOIN audit_groups g ON g.entry_id = a.id
		WHERE a.kind = $1 AND a.subject IN ($2, '') AND a.action = $3 AND a.id >= (SELECT id FROM last)`,
		list(kind, text(id), radar.Deleted), itself[string])
}

// WasUsed reports whether anything is kept under the id of a target or a channel.
func (r Reader) WasUsed(ctx context.Context, kind DefinitionKind, id string) (bool, error) {
	return r.one(ctx, `SELECT 1 FROM `+tableOf[kind]+` WHERE name = $1`, list(id), new(int))
}

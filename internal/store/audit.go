package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

// KeepUndo is how long a deleted definition's secrets are kept.
const KeepUndo = week

// AddAudit records that a user took some actions at one moment. It belongs in the transaction that carries them out.
func (tx Tx) AddAudit(ctx context.Context, by radar.User, at time.Time, entries ...radar.AuditEntry) error {
	for _, e := range entries {
		body, err := pack(e.AuditDetails)
		if err != nil {
			return err
		}
		if e.Action == radar.Created || e.Action == radar.Restored {
			if err := tx.endUndo(ctx, by, e); err != nil {
				return err
			}
		}
		err = tx.run(ctx, `INSERT INTO audit (at, user_id, user_name, token, via, action, kind, subject, body, undo)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
			millis(at), by.ID, text(by.Name), text(by.Token), by.Via, e.Action, e.Kind, text(e.Subject), body, e.Undo.Reveal())
		if err != nil {
			return err
		}
		// There is one writer, so the highest id is this entry's. Asking for it would cost PostgreSQL a round trip.
		for _, group := range slices.Compact(slices.Sorted(slices.Values(e.Groups))) {
			// What a member does to something shared changes nothing for the other groups, who must not learn their name.
			if by.ID != 0 && !by.Sees(group) {
				continue
			}
			err := tx.run(ctx, `INSERT INTO audit_groups (entry_id, group_name) VALUES ((SELECT MAX(id) FROM audit), $1)`, text(group))
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// endUndo forgets what was kept to undo a deletion, once the id is in use again. A group's
// members stay if it is the same group: one that was restored, or that left the file and is back in it.
func (tx Tx) endUndo(ctx context.Context, by radar.User, e radar.AuditEntry) error {
	err := tx.run(ctx, `UPDATE audit SET undo = '' WHERE kind = $1 AND subject = $2 AND undo <> ''`, e.Kind, text(e.Subject))
	if err != nil || e.Kind != radar.OnGroup || e.Action == radar.Restored {
		return err
	}
	var leftVia radar.Interface
	const latest = `SELECT via FROM audit WHERE kind = $1 AND subject = $2 AND action = $3 ORDER BY id DESC LIMIT 1`
	_, err = tx.one(ctx, latest, list(e.Kind, text(e.Subject), radar.Deleted), &leftVia)
	if err != nil || by.Via == radar.ViaFile && leftVia == radar.ViaFile {
		return err
	}
	return tx.run(ctx, `DELETE FROM members WHERE group_name = $1`, text(e.Subject))
}

// AuditQuery narrows a read of the audit trail. Zero fields narrow nothing.
type AuditQuery struct {
	ID      int64
	Kind    radar.SubjectKind
	Subject string
	Group   string
	// By is a user's name.
	By     string
	Action radar.AuditAction
	// Since is inclusive and Until is not.
	Since, Until time.Time
	// Before and After are ids, and are themselves left out.
	Before, After int64
	Limit         int
}

// Audit returns the entries that a user may see, newest first.
func (r Reader) Audit(ctx context.Context, user radar.User, q AuditQuery) ([]radar.AuditEntry, error) {
	const inGroup = `EXISTS (SELECT 1 FROM audit_groups g WHERE g.entry_id = a.id AND g.group_name `
	if user.Role == "" || q.Group != "" && !user.Sees(q.Group) {
		return nil, nil
	}
	var c conditions
	c.add(q.ID != 0, "id = ?", q.ID)
	c.add(q.Kind != "", "kind = ?", text(string(q.Kind)))
	// A search stands for its terms too, whose ids go on after a colon.
	c.add(q.Subject != "", "substr(subject || ':', 1, length(CAST(? AS TEXT))) = ?", text(q.Subject)+":")
	c.add(q.Group != "", inGroup+"= ?)", text(q.Group))
	c.add(q.By != "", "LOWER(user_name) = LOWER(?)", text(q.By))
	c.add(q.Action != "", "action = ?", text(string(q.Action)))
	c.add(!q.Since.IsZero(), "at >= ?", millis(q.Since))
	c.add(!q.Until.IsZero(), "at < ?", millis(q.Until))
	c.add(q.Before != 0, "id < ?", q.Before)
	c.add(q.After != 0, "id > ?", q.After)
	if user.Role != radar.Admin || !user.AllGroups {
		// The empty text keeps SQLite off the index by kind, through which it would read and sort the whole trail.
		watched := `kind || '' IN ('target', 'group', 'channel')`
		if !user.AllGroups {
			watched += " AND " + inGroup + "IN " + c.texts(user.Groups) + ")"
		}
		// What a former admin did to other accounts names other groups.
		const own = `(kind = 'token' OR kind = 'user' AND subject = user_name) AND user_id <> 0 AND user_id = ?`
		c.add(true, "("+watched+" OR "+own+")", user.ID)
	}
	query := `SELECT id, at, user_id, user_name, token, via, action, kind, subject, body, undo FROM audit a` + c.where() + ` ORDER BY id DESC`
	if q.Limit > 0 {
		query += ` LIMIT ` + c.arg(q.Limit)
	}
	// The conditions above keep it to the user, so a person's reader need not.
	return all(ctx, cmp.Or(r.whole, r.statements), query, c.args, func(e *radar.AuditEntry) []any {
		return list(&e.ID, moment(&e.At), &e.By.ID, &e.By.Name, &e.By.Token, &e.By.Via,
			&e.Action, &e.Kind, &e.Subject, packed(&e.AuditDetails), &e.Undo)
	})
}

// texts spells a list for IN, which may be empty.
func (c *conditions) texts(values []string) string {
	marks := []string{"NULL"}
	for _, value := range values {
		marks = append(marks, c.arg(value))
	}
	return "(" + strings.Join(marks, ", ") + ")"
}

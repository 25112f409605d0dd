package store

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

// Question is an event that the language model is yet to read for one group.
type Question struct {
	Event int64
	Group string
	// MayLower is false if the model is only to sum the event up or translate it.
	MayLower bool
	// Since is when it was stored, and LeasedUntil when it is free for another asker.
	Since, LeasedUntil time.Time

	// These are the event's. Level is the group's.
	Target string
	At     time.Time
	Level  radar.Level
}

// inQuestion is true of a delivery d that the model may yet lower.
const inQuestion = `d.status = 'waiting' AND EXISTS (SELECT 1 FROM questions q WHERE q.event_id = d.event_id AND q.group_name = d.group_name)`

// AddQuestion stores a question about an event of the same transaction.
func (tx Tx) AddQuestion(ctx context.Context, q Question) error {
	return tx.run(ctx, `INSERT INTO questions (event_id, group_name, level, may_lower, since) VALUES ($1, $2, $3, $4, $5)`,
		q.Event, q.Group, int(q.Level), q.MayLower, millis(q.Since))
}

// Questions returns the open ones, oldest first.
func (r Reader) Questions(ctx context.Context) ([]Question, error) {
	return all(ctx, r.statements, `SELECT q.event_id, q.group_name, q.may_lower, q.since, q.lease_until, t.name, e.at, q.level
		FROM questions q CROSS JOIN events e CROSS JOIN targets t WHERE e.id = q.event_id AND t.id = e.target_id
		ORDER BY q.event_id, q.group_name`, nil,
		func(q *Question) []any {
			return list(&q.Event, &q.Group, &q.MayLower, moment(&q.Since), moment(&q.LeasedUntil), &q.Target, moment(&q.At), &q.Level)
		})
}

// LeaseQuestion reserves a question until a moment, or frees it. It reports false if another asker has leased or closed it since it was read.
func (tx Tx) LeaseQuestion(ctx context.Context, q Question, until time.Time) (bool, error) {
	changed, err := tx.exec(ctx, `UPDATE questions SET lease_until = $4 WHERE event_id = $1 AND group_name = $2 AND lease_until = $3`,
		q.Event, q.Group, millis(q.LeasedUntil), millis(until))
	return changed > 0, err
}

// CloseQuestion deletes a question, and has the channels look at what it held back.
func (tx Tx) CloseQuestion(ctx context.Context, q Question) error {
	if err := tx.run(ctx, `DELETE FROM questions WHERE event_id = $1 AND group_name = $2`, q.Event, q.Group); err != nil {
		return err
	}
	return tx.run(ctx, `UPDATE channels SET revision = revision + 1`)
}

// DropQuestions deletes the open ones.
func (s *Store) DropQuestions(ctx context.Context) error {
	return s.WriteRoutine(ctx, func(ctx context.Context, tx Tx) error { return tx.run(ctx, `DELETE FROM questions`) })
}

// ReviseVerdicts stores the levels, reasons and notes of all of an event's verdicts.
// The event itself keeps to the highest of them.
func (tx Tx) ReviseVerdicts(ctx context.Context, views []Judged) error {
	var e radar.Event
	var target int64
	_, err := tx.one(ctx, selectEvent+`, t.id`+fromEvents+` WHERE e.id = $1`, list(views[0].ID), append(eventColumns(&e), &target)...)
	if err != nil {
		return err
	}
	verdicts := Verdicts(views)
	highest := slices.MaxFunc(verdicts, func(a, b radar.Verdict) int { return int(a.Level - b.Level) })
	stillHolds := func(v radar.Verdict) bool { return v.Level == highest.Level && v.Reason == e.Reason }
	if !slices.ContainsFunc(verdicts, stillHolds) {
		e.Reason = highest.Reason
	}
	e.Level = highest.Level
	body, err := eventBody(&e)
	if err != nil {
		return err
	}
	if err := tx.run(ctx, `UPDATE events SET level = $2, body = $3 WHERE id = $1`, e.ID, int(e.Level), body); err != nil {
		return err
	}
	if err := tx.run(ctx, `DELETE FROM verdicts WHERE event_id = $1`, e.ID); err != nil {
		return err
	}
	if err := tx.addVerdicts(ctx, target, &e, verdicts); err != nil {
		return err
	}
	if err := tx.dropEventWords(ctx, e.ID); err != nil {
		return err
	}
	return tx.addEventWords(ctx, e.ID, WordsOf(target, &e, verdicts))
}

// Verdicts returns what each group made of an event.
func Verdicts(views []Judged) []radar.Verdict {
	verdicts := make([]radar.Verdict, len(views))
	for i, j := range views {
		verdicts[i] = radar.Verdict{Group: j.Group, Level: j.Level, Score: j.Score, Tags: j.Tags, Reason: j.Reason, Model: j.Model}
	}
	return verdicts
}

func modelNote(n radar.ModelNotes) string {
	if n == (radar.ModelNotes{}) {
		return ""
	}
	spelled, _ := json.Marshal(n) // texts always encode
	return string(spelled)
}

// Reroute stores a waiting delivery's new group, level, hold and status. A low one ceases to tell its channel of its story.
func (tx Tx) Reroute(ctx context.Context, d radar.Delivery) error {
	if d.Level == radar.Low {
		if err := tx.run(ctx, `UPDATE deliveries SET story_id = NULL, about = 0 WHERE id = $1`, d.ID); err != nil {
			return err
		}
	}
	return tx.run(ctx, `UPDATE deliveries SET group_name = $2, level = $3, hold = $4, status = $5, note = $6 WHERE id = $1`,
		d.ID, d.Group, int(d.Level), millis(d.Hold), d.Status, phrase(d.Note))
}

// ModelStanding is the recent past of the language model, which all processes share.
type ModelStanding struct {
	// Spent counts the requests of Day, a date in the user's zone.
	Day   string `json:"day"`
	Spent int    `json:"spent"`
	// SpentBy counts them by group, and ShareTold has the groups that were told on Day that their share is used.
	SpentBy   map[string]int `json:"spent_by,omitempty"`
	ShareTold []string       `json:"share_told,omitempty"`
	// Failures counts the latest requests that failed in a row, and Error is why the last did.
	Failures    int          `json:"failures"`
	Error       radar.Phrase `json:"error,omitzero"`
	PausedUntil time.Time    `json:"paused_until,omitzero"`
	// Reported is true once people were told of these failures. The others are the days on which they were last told.
	Reported       bool   `json:"reported"`
	FailureToldDay string `json:"failure_told_day"`
	BudgetToldDay  string `json:"budget_told_day"`
}

// ModelStanding is zero until the model is first asked.
func (r Reader) ModelStanding(ctx context.Context) (s ModelStanding, err error) {
	_, err = r.one(ctx, `SELECT body FROM model_standing`, nil, packed(&s))
	return s, err
}

// SaveModelStanding replaces the standing.
func (tx Tx) SaveModelStanding(ctx context.Context, s ModelStanding) error {
	body, err := pack(s)
	if err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO model_standing (id, body) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET body = excluded.body`, body)
}

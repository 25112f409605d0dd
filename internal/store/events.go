package store

import (
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

const (
	selectEvent = `SELECT e.body, e.id, e.at, t.name, e.type, e.item, e.field, e.level`
	fromEvents  = ` FROM events e JOIN targets t ON t.id = e.target_id`
)

func eventColumns(e *radar.Event) []any {
	body := bodyColumn{packed((*radar.StoredEvent)(e)), e}
	return list(body, &e.ID, moment(&e.At), &e.Target, &e.Type, &e.Item, &e.Field, &e.Level)
}

// AddEvent records an event with each group's verdict, and sets its ID.
func (tx Tx) AddEvent(ctx context.Context, target int64, e *radar.Event, verdicts []radar.Verdict) error {
	return tx.AddIndexedEvent(ctx, target, e, verdicts, WordsOf(target, e, verdicts))
}

// EventWords are what a search finds an event by.
type EventWords string

// WordsOf cuts a judged event into words, which is work to do before the writer.
func WordsOf(target int64, e *radar.Event, verdicts []radar.Verdict) EventWords {
	return EventWords(strings.Join(eventWords(target, e, verdicts), " "))
}

// AddIndexedEvent is AddEvent for an event whose words are known.
func (tx Tx) AddIndexedEvent(ctx context.Context, target int64, e *radar.Event, verdicts []radar.Verdict, words EventWords) error {
	body, err := eventBody(e)
	if err != nil {
		return err
	}
	if _, err := tx.one(ctx, `INSERT INTO events (target_id, at, type, item, field, level, body) VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id`,
		list(target, millis(e.At), e.Type, text(e.Item), text(e.Field), int(e.Level), body), &e.ID); err != nil {
		return err
	}
	if err := tx.addVerdicts(ctx, target, e, verdicts); err != nil {
		return err
	}
	return tx.indexEvent(ctx, e, words)
}

// eventBody packs what has no column of its own.
func eventBody(e *radar.Event) ([]byte, error) {
	rest := radar.StoredEvent(*e)
	rest.Type, rest.Item, rest.Field = "", "", ""
	return pack(rest)
}

func (tx Tx) addVerdicts(ctx context.Context, target int64, e *radar.Event, verdicts []radar.Verdict) error {
	for _, v := range verdicts {
		if v.Reason == e.Reason {
			v.Reason = radar.Phrase{}
		}
		err := tx.run(ctx, `INSERT INTO verdicts (event_id, group_name, level, score, tags, reason, outline, model)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
			e.ID, v.Group, int(v.Level), digits(v.Score), radar.TextList(v.Tags).String(), phrase(v.Reason),
			outlineOf(target, e, v).spell(), modelNote(v.Model))
		if err != nil {
			return err
		}
	}
	return nil
}

// Events streams events, oldest first.
func (r Reader) Events(ctx context.Context, f Filter, visit func(radar.Event) error) error {
	key, err := r.storedKey(ctx, f.Target, f.Item)
	if err != nil {
		return err
	}
	c := f.on("e.at")
	c.add(key != "", "e.item = ?", key)
	c.add(f.Field != "", "e.field = ?", f.Field)
	return stream(ctx, r.statements, selectEvent+fromEvents+c.where()+` ORDER BY e.id`, c.args, eventColumns, visit)
}

// Judged is an event as one group sees it: its level, score, tags and reason are that group's.
type Judged struct {
	radar.Event
	Group string
}

const (
	verdictSelection = `, v.level, v.score, v.tags, v.reason, v.model`
	selectJudged     = selectEvent + verdictSelection + `, v.group_name`
	joinVerdicts     = ` JOIN verdicts v ON v.event_id = e.id`
)

// verdictColumns reads a verdict over its event; an empty reason leaves the event's.
func verdictColumns(e *radar.Event) []any {
	return list(&e.Level, decimal(&e.Score), packed(&e.Tags), packed(&e.Reason), packed(&e.Model))
}

func judgedColumns(j *Judged) []any {
	return slices.Concat(eventColumns(&j.Event), verdictColumns(&j.Event), list(&j.Group))
}

// Verdicts returns an event as each of its groups sees it.
func (r Reader) Verdicts(ctx context.Context, event int64) ([]Judged, error) {
	return all(ctx, r.statements, selectJudged+fromEvents+joinVerdicts+` WHERE e.id = $1 ORDER BY v.group_name`, list(event), judgedColumns)
}

// Event returns the event with an id.
func (r Reader) Event(ctx context.Context, id int64) (event radar.Event, found bool, err error) {
	found, err = r.one(ctx, selectEvent+fromEvents+` WHERE e.id = $1`, list(id), eventColumns(&event)...)
	if err != nil || !found {
		return event, false, err
	}
	marked := []radar.Event{event}
	err = r.addMarks(ctx, marked)
	return marked[0], true, err
}

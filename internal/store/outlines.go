package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

// Outline is what a report counts and ranks an event by, as one group sees it. It is
// stored beside the verdict, since reading and decoding the event takes ten times as long.
type Outline struct {
	ID int64
	At time.Time
	// Target is the target's Row.
	Target int64
	Type   radar.EventType
	Level  radar.Level
	Score  float64
	Story  int64
	// Keyword is a hash of the heaviest one that matched, or 0.
	Keyword int64
	// Repost is true if it first brings another item's story to its target.
	WholeItem, Repost, Returned bool
	// SetAside is true if the language model made it low.
	SetAside bool
	// Series tells a target's prices and stock states apart. It is 0 for anything else.
	Series int64
	// Price is zero unless a price moved from a known one in the same currency.
	Price PriceStep
}

// PriceStep is one move of a price.
type PriceStep struct {
	From, To radar.Value
	Currency string
}

func outlineOf(target int64, e *radar.Event, v radar.Verdict) Outline {
	score, _ := v.Score.Float()
	o := Outline{
		ID: e.ID, At: e.At, Target: target, Type: e.Type, Level: v.Level, Score: score, Story: e.Story,
		WholeItem: e.IsWholeItem(), Returned: e.Returned, SetAside: v.Model.Lowered != "",
		Repost: (e.DuplicateOf != nil || e.RelatedTo != nil) && !e.Returned,
	}
	if len(v.Tags) > 0 {
		o.Keyword = hash(v.Tags[0])
	}
	if e.Field != "" && (e.FieldType == radar.TypePrice || e.FieldType == radar.TypeStock) {
		o.Series = hash(text(e.Item)) ^ hash("."+text(e.Field))
	}
	if o.Series != 0 && e.Last.Kind() == radar.NumberValue && e.New.Kind() == radar.NumberValue {
		o.Price = PriceStep{e.Last, e.New, text(e.Currency)}
	}
	return o
}

// spell gives the stored form: words between spaces.
func (o Outline) spell() string {
	whole := func(n int64) string { return strconv.FormatInt(n, 10) }
	var marks string
	for i, set := range []bool{o.WholeItem, o.Repost, o.Returned, o.SetAside} {
		if set {
			marks += "wrbm"[i : i+1]
		}
	}
	if o.Keyword != 0 {
		marks += "=" + whole(o.Keyword)
	}
	score := strconv.FormatFloat(o.Score, 'g', -1, 64)
	words := []string{whole(millis(o.At)), whole(o.Target), string(o.Type), whole(int64(o.Level)), score, whole(o.Story), marks}
	if o.Series != 0 {
		words = append(words, whole(o.Series))
	}
	if p := o.Price; !p.To.IsNull() {
		words = append(words, p.From.String(), p.To.String(), p.Currency)
	}
	return strings.Join(words, " ")
}

func (o *Outline) read(spelled string) (err error) {
	rest := spelled
	word := func() (w string) {
		w, rest, _ = strings.Cut(rest, " ")
		return w
	}
	whole := func(digits string) int64 {
		n, bad := strconv.ParseInt(digits, 10, 64)
		err = errors.Join(err, bad)
		return n
	}
	o.At, o.Target = time.UnixMilli(whole(word())).UTC(), whole(word())
	o.Type, o.Level = radar.EventType(word()), radar.Level(whole(word()))
	score, bad := strconv.ParseFloat(word(), 64)
	o.Score, o.Story = score, whole(word())
	marks, keyword, matched := strings.Cut(word(), "=")
	o.WholeItem, o.Repost, o.Returned = strings.Contains(marks, "w"), strings.Contains(marks, "r"), strings.Contains(marks, "b")
	o.SetAside = strings.Contains(marks, "m")
	if matched {
		o.Keyword = whole(keyword)
	}
	if rest != "" {
		o.Series = whole(word())
	}
	if rest != "" {
		o.Price = PriceStep{From: radar.NumberLiteral(word()), To: radar.NumberLiteral(word())}
		o.Price.Currency = rest
	}
	if errors.Join(err, bad) != nil {
		return fmt.Errorf("the stored outline %q is damaged", spelled)
	}
	return nil
}

// Outlines hands over those of the events in a range that a group judged, oldest first.
// They come a page at a time, so that no connection is held for long, and visit may query.
func (r Reader) Outlines(ctx context.Context, group string, events EventRange, visit func([]Outline) error) error {
	const size = 500
	page := make([]Outline, 0, size)
	for after := events.After; ; after, page = page[size-1].ID, page[:0] {
		err := stream(ctx, r.statements, `SELECT event_id, outline FROM verdicts WHERE group_name = $1 AND event_id > $2 AND event_id <= $3 ORDER BY event_id LIMIT $4`,
			list(group, after, events.Last, size), func(o *Outline) []any { return list(&o.ID, column[string](o.read)) },
			func(o Outline) error { page = append(page, o); return nil })
		if err == nil {
			err = visit(slices.Clone(page))
		}
		if err != nil || len(page) < size {
			return err
		}
	}
}

// GroupEvents streams the events with some ids as a group sees them, in any order.
func (r Reader) GroupEvents(ctx context.Context, group string, ids []int64, visit func(radar.Event)) error {
	for some := range slices.Chunk(ids, keysAtOnce) {
		c := conditions{args: list(group)}
		query := selectJudged + fromEvents + joinVerdicts + ` WHERE v.group_name = $1 AND v.event_id IN ` + c.set(some)
		err := stream(ctx, r.statements, query, c.args, judgedColumns, func(j Judged) error { visit(j.Event); return nil })
		if err != nil {
			return err
		}
	}
	return nil
}

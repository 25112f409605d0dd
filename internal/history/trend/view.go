package trend

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const maxMovers = 10

// Query asks for the trends of a target's page, or of one of its items.
type Query struct {
	Target, Item string
	// Field, if set, is the only number looked at.
	Field        string
	Since, Until time.Time
	// Bucket, if set, is the width of the slices, and Zone where their days start.
	Bucket time.Duration
	Zone   *time.Location
}

// View answers a Query.
type View struct {
	Target string    `json:"target"`
	Item   string    `json:"item,omitempty"`
	Since  time.Time `json:"since"`
	Until  time.Time `json:"until"`
	Series []Course  `json:"series"`
	// Stay is set for an entry of a ranking.
	Stay *Stay `json:"ranking,omitempty"`
	// Risers and Fallers are the items of a list, by the Query's Field, or else by rank or price.
	Risers  []Move `json:"risers,omitempty"`
	Fallers []Move `json:"fallers,omitempty"`
}

// Course is one number's trend.
type Course struct {
	Field string `json:"field"`
	Summary
	Change  radar.Value `json:"change"`
	Percent *float64    `json:"percent"`
	Buckets []Bucket    `json:"buckets,omitempty"`
}

type badQuery struct{ error }

func (b badQuery) Unwrap() error { return b.error }

// IsBadQuery reports whether an error of Look is the asker's to mend.
func IsBadQuery(err error) bool { return errors.As(err, &badQuery{}) }

// Look reads all that a Query asks for.
func Look(ctx context.Context, r store.Reader, q Query) (View, error) {
	v := View{Target: q.Target, Item: q.Item, Since: q.Since.UTC(), Until: q.Until.UTC(), Series: []Course{}}
	fields, err := r.NumbersOf(ctx, q.Target, q.Item, 0)
	if err != nil {
		return v, err
	}
	for _, field := range fields {
		if q.Field == "" || field == q.Field {
			course, err := q.course(ctx, r, field)
			if err != nil {
				return v, err
			}
			v.Series = append(v.Series, course)
		}
	}
	var ofItems []string
	switch {
	case q.Item == "":
		ofItems, err = v.addMovers(ctx, r, q)
	case len(fields) == 0:
		err = badQuery{radar.Say("%s has no item %q with numbers; `radar export items` shows the keys", "%s 没有带数值的条目 %q；`radar export items` 可列出条目的键", q.Target, q.Item).Err()}
	case slices.Contains(fields, radar.FieldRank):
		v.Stay = &Stay{}
		*v.Stay, err = LoadStay(ctx, r, q.Target, q.Item, q.Until)
	}
	if known := slices.Concat(fields, ofItems); err == nil && q.Field != "" && !slices.Contains(known, q.Field) {
		err = badQuery{radar.Say("%q is not among the numbers, which are: %s", "%q 不是数值字段，可选的有：%s", q.Field,
			cmp.Or(strings.Join(known[:min(len(known), 20)], ", "), "—")).Err()}
	}
	return v, err
}

func (q Query) course(ctx context.Context, r store.Reader, field string) (Course, error) {
	series, err := Load(ctx, r, store.SeriesID{Target: q.Target, Item: q.Item, Field: field}, q.Since, q.Until)
	course := Course{Field: field, Summary: series.Summary, Change: series.Change()}
	course.LowAt, course.HighAt = course.LowAt.UTC(), course.HighAt.UTC()
	if percent, ok := series.Percent(); ok {
		course.Percent = &percent
	}
	if err == nil && q.Bucket != 0 {
		if course.Buckets, err = Buckets(series.Points, q.Since, q.Until, q.Bucket, q.Zone); err != nil {
			err = badQuery{err}
		}
	}
	return course, err
}

// addMovers returns the numbers that the target's items have.
func (v *View) addMovers(ctx context.Context, r store.Reader, q Query) (fields []string, err error) {
	items, err := listed(ctx, r, q.Target, q.Until)
	for _, item := range items {
		for _, field := range item.Fields {
			if field.Value.Kind() == radar.NumberValue && field.Name != radar.FieldID && !slices.Contains(fields, field.Name) {
				fields = append(fields, field.Name)
			}
		}
	}
	if err != nil || len(fields) == 0 {
		return nil, err
	}
	field := fields[0]
	for _, preferred := range []string{radar.FieldPrice, radar.FieldRank} {
		if slices.Contains(fields, preferred) {
			field = preferred
		}
	}
	v.Risers, v.Fallers, err = Movers(ctx, r, q.Target, cmp.Or(q.Field, field), q.Since, q.Until, maxMovers)
	return fields, err
}

// MarshalJSON gives the time on the list in seconds.
func (s Stay) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		FirstSeen time.Time   `json:"first_seen"`
		Peak      radar.Value `json:"peak"`
		PeakAt    time.Time   `json:"peak_at"`
		OnList    int64       `json:"seconds_on_list"`
		Rank      radar.Value `json:"rank"`
	}{s.FirstSeen, s.Peak, s.PeakAt, int64(s.OnList.Seconds()), s.Rank})
}

// MarshalJSON writes the move's public form.
func (m Move) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Target  string      `json:"target"`
		Item    string      `json:"item"`
		Field   string      `json:"field"`
		Title   string      `json:"title"`
		URL     string      `json:"url,omitempty"`
		From    radar.Value `json:"from"`
		To      radar.Value `json:"to"`
		Entered bool        `json:"entered"`
		Gain    float64     `json:"gain"`
	}{m.Target, m.Item, m.Field, m.Title, m.URL, m.From, m.To, m.Entered, m.Gain})
}

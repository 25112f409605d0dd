package radar

import (
	"bytes"
	"encoding/json"
	"time"
)

// EventRecord is an event as exports, the API and webhooks publish it.
type EventRecord struct {
	ID       int64     `json:"id"`
	At       time.Time `json:"at"`
	Target   string    `json:"target"`
	Type     EventType `json:"type" example:"modified"`
	Item     *string   `json:"item" doc:"The item's key."`
	Field    *string   `json:"field" doc:"Null for a whole item."`
	Old      Value     `json:"old"`
	New      Value     `json:"new"`
	Excerpt  bool      `json:"excerpt,omitempty" doc:"True if a long text in old or new is cut down. The snapshots hold the whole."`
	Level    string    `json:"level" enum:"low,normal,high"`
	Reason   string    `json:"reason"`
	Currency string    `json:"currency,omitempty"`
	Beliefs  []Belief  `json:"beliefs,omitempty" nullable:"false" doc:"What was taken for noise or for a known row, as overrule spells it."`
	// Model is a group's, so only an alert's events have it.
	Model   ModelNote `json:"model,omitzero" required:"false" doc:"What the language model said, if it was asked."`
	Handled []Mark    `json:"handled,omitempty" nullable:"false" doc:"Who has dealt with it, for the reader's groups."`
	// An added item has the rest even where they are null, but for its tags.
	Score       *Figure  `json:"score,omitempty" nullable:"true"`
	Tags        []string `json:"tags,omitempty" nullable:"false"`
	DuplicateOf *Value   `json:"duplicate_of,omitempty" doc:"Null, or the target and item that an added item repeats."`
	RelatedTo   *Value   `json:"related_to,omitempty" doc:"Null, or the target and item of an earlier headline on the same topic."`
	Returned    *bool    `json:"returned,omitempty"`
}

// Figure is a Value that is known to be a number or null.
type Figure struct{ Value }

// Public returns the event's record.
func (e Event) Public() EventRecord {
	record := EventRecord{
		ID: e.ID, At: Second(e.At), Target: e.Target, Type: e.Type, Item: OrNull(e.Item), Field: OrNull(e.Field),
		Old: e.Old, New: e.New, Level: e.Level.String(), Reason: e.Reason.EN, Currency: e.Currency, Beliefs: e.Beliefs, Tags: e.Tags,
		Excerpt: len(e.Excerpts) > 0, Model: e.Model.ModelNote, Handled: e.Handled,
	}
	addedItem := e.Type == Added && e.IsWholeItem()
	if addedItem || !e.Score.IsNull() {
		record.Score = &Figure{e.Score}
	}
	if addedItem {
		record.DuplicateOf = new(e.DuplicateOf.public())
		record.RelatedTo = new(e.RelatedTo.public())
		record.Returned = new(e.Returned)
	}
	return record
}

// MarshalJSON writes the event's record.
func (e Event) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(e.Public())
	return bytes.TrimSpace(out.Bytes()), err
}

// OrNull returns nil, which a record spells as null, for the zero value.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// Second is a time as records give it: in UTC, to the second.
func Second(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// SecondOrNull is Second for a time that may be the zero one.
func SecondOrNull(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(Second(t))
}

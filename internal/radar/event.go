package radar

import (
	"bytes"
	"fmt"
	"slices"
	"time"
)

// EventType says what happened.
type EventType string

// The types of event.
const (
	Modified  EventType = "modified"
	Added     EventType = "added"
	Removed   EventType = "removed"
	Expired   EventType = "expired"
	Spike     EventType = "spike"
	Failing   EventType = "failing"
	Broken    EventType = "broken"
	Stale     EventType = "stale"
	Recovered EventType = "recovered"
	Spreading EventType = "spreading"
)

// IsHealth reports whether the event is about the target rather than its content.
func (t EventType) IsHealth() bool {
	return t == Failing || t == Broken || t == Stale || t == Recovered
}

// Level says how urgent an event is. Levels are stored as these numbers.
type Level int

// The levels, in rising order.
const (
	Low Level = iota + 1
	Normal
	High
)

var levelNames = []string{"", "low", "normal", "high"}

func (l Level) String() string { return levelNames[l] }

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's name.
func (l *Level) UnmarshalText(text []byte) error {
	i := slices.Index(levelNames, string(bytes.ToLower(text)))
	if i < 1 {
		return fmt.Errorf("%q is not a level: use low, normal or high", text)
	}
	*l = Level(i)
	return nil
}

// ItemRef names an item on any target.
type ItemRef struct {
	Target string `json:"target"`
	Item   string `json:"item"`
}

// Event is one difference between two snapshots, or one change in a target's health.
type Event struct {
	ID     int64
	At     time.Time
	Target string
	Type   EventType
	// Item is the item's key, or empty.
	Item string
	// Field is a path such as data.skus[id=7].price; empty for a whole item, whose fields are in Old or New.
	Field    string
	Old, New Value
	Level    Level
	Reason   Phrase

	// Title and URL are the item's, so that a change of one field can name its row.
	Title, URL string
	// FieldType is the field's type, and Currency the ISO code of a price, where known.
	FieldType FieldType
	Currency  string
	// Last is what a price or stock state is judged against: Old, or the last
	// known value if Old is null. It is null across a change of currency.
	Last Value

	// Score is null without keywords; Tags are the keywords that matched.
	Score Value
	Tags  []string
	// DuplicateOf is the first item of the story that an added item repeats.
	DuplicateOf *ItemRef
	// Returned is true for an added item that was seen before.
	Returned bool
}

// IsWholeItem reports whether an item arrived or left.
func (e Event) IsWholeItem() bool {
	return e.Item != "" && e.Field == "" && (e.Type == Added || e.Type == Removed || e.Type == Expired)
}

// MarshalJSON writes the event as exports and webhooks publish it.
func (e Event) MarshalJSON() ([]byte, error) {
	out := Fields{
		{"id", Int(e.ID)}, {"at", Date(e.At)}, {"target", Text(e.Target)}, {"type", Text(string(e.Type))},
		{"item", TextOrNull(e.Item)}, {"field", TextOrNull(e.Field)}, {"old", e.Old}, {"new", e.New},
		{"level", Text(e.Level.String())}, {"reason", Text(e.Reason.EN)},
	}
	if e.Currency != "" {
		out.Set("currency", Text(e.Currency))
	}
	addedItem := e.Type == Added && e.IsWholeItem()
	if addedItem || !e.Score.IsNull() {
		out.Set("score", e.Score)
	}
	if len(e.Tags) > 0 {
		out.Set("tags", TextList(e.Tags))
	}
	if addedItem {
		var first Value
		if e.DuplicateOf != nil {
			first = Object(Fields{{"target", Text(e.DuplicateOf.Target)}, {"item", Text(e.DuplicateOf.Item)}})
		}
		out.Set("duplicate_of", first)
		out.Set("returned", Bool(e.Returned))
	}
	return out.MarshalJSON()
}

// TextOrNull returns null for the empty string.
func TextOrNull(s string) Value {
	if s == "" {
		return Value{}
	}
	return Text(s)
}

// TextList returns an array of texts.
func TextList(texts []string) Value {
	values := make([]Value, len(texts))
	for i, s := range texts {
		values[i] = Text(s)
	}
	return List(values)
}

package radar

import (
	"bytes"
	"math"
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
	Gap       EventType = "gap"
	Recovered EventType = "recovered"
	Spreading EventType = "spreading"
	// Summary stands for more changes than one scan lists.
	Summary  EventType = "summary"
	Climbing EventType = "climbing"
	Peaked   EventType = "peaked"
	// Cheapest is told of the shop that has become the cheapest for its product.
	Cheapest EventType = "cheapest"
)

// IsMilestone reports whether the event tells how a story fares. A group hears each of these once for a story.
func (t EventType) IsMilestone() bool { return t == Spreading || t == Climbing || t == Peaked }

// IsHealth reports whether the event is about the target rather than its content.
func (t EventType) IsHealth() bool {
	switch t {
	case Failing, Broken, Stale, Gap, Recovered:
		return true
	default:
		return false
	}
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

// Phrase names the level for people.
func (l Level) Phrase() Phrase {
	return Phrase{l.String(), [...]string{"", "低", "普通", "重要"}[l]}
}

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's name.
func (l *Level) UnmarshalText(text []byte) error {
	i := slices.Index(levelNames, string(bytes.ToLower(text)))
	if i < 1 {
		return Say("%q is not a level: use low, normal or high", "%q 不是有效的级别，请填 low、normal 或 high", text).Err()
	}
	*l = Level(i)
	return nil
}

// ItemRef names an item on any target.
type ItemRef struct {
	Target string `json:"target"`
	Item   string `json:"item"`
}

func (r *ItemRef) public() Value {
	if r == nil {
		return Value{}
	}
	return Object(Fields{{"target", Text(r.Target)}, {"item", Text(r.Item)}})
}

// Event is one difference between two snapshots, or one change in a target's health.
// Its JSON tags spell the stored form; MarshalJSON writes the public one.
type Event struct {
	ID     int64     `json:"-"`
	At     time.Time `json:"-"`
	Target string    `json:"-"`
	Type   EventType `json:"type,omitempty"`
	// Item is the item's key, or empty.
	Item string `json:"item,omitempty"`
	// Field is a path such as data.skus[id=7].price; empty for a whole item, whose fields are in Old or New.
	Field  string `json:"field,omitempty"`
	Old    Value  `json:"old,omitzero"`
	New    Value  `json:"new,omitzero"`
	Level  Level  `json:"-"`
	Reason Phrase `json:"reason,omitzero"`

	// Title and URL are the item's, so that a change of one field can name its row.
	Title string `json:"title,omitempty"`
	URL   string `json:"url,omitempty"`
	// FieldType is the field's type, and Currency the ISO code of a price, where known.
	FieldType FieldType `json:"field_type,omitempty"`
	Currency  string    `json:"currency,omitempty"`
	// Last is what a price or stock state is judged against: Old, or the last
	// known value if Old is null. It is null across a change of currency.
	Last Value `json:"last,omitzero"`
	// OldCurrency is set if Old was in another currency.
	OldCurrency string `json:"old_currency,omitempty"`
	// TargetPrice is set on the change that brought something down to the `target_price`.
	TargetPrice Value `json:"target_price,omitzero"`
	// Offer is what stood beside a price or stock state when it changed.
	Offer Offer `json:"offer,omitzero"`
	// Remark is the part of the Reason that a message tells, in words for a reader who did not set the target up.
	Remark Phrase `json:"remark,omitzero"`

	// Score is null without keywords; Tags are the keywords that matched.
	Score Value    `json:"score,omitzero"`
	Tags  []string `json:"tags,omitempty"`
	// Story is the id of the item's story, for an arrival or a milestone; otherwise 0.
	Story int64 `json:"story,omitempty"`
	// Sources are the first few targets that the story had reached by then, if it had more than one item.
	Sources []string `json:"sources,omitempty"`
	// Original is the id of the first copy of an added item, which may be the item itself. It is 0 if that is Story.
	Original int64 `json:"original,omitempty"`
	// DuplicateOf is the item that an added item repeats.
	DuplicateOf *ItemRef `json:"duplicate_of,omitempty"`
	// RelatedTo is an earlier item elsewhere with a headline on the same topic. It holds no alert back.
	RelatedTo *ItemRef `json:"related_to,omitempty"`
	// Overtaken is the target that was the cheapest before.
	Overtaken string `json:"overtaken,omitempty"`
	// Returned is true for an added item that was seen before, and Away is how long it was gone.
	Returned bool          `json:"returned,omitempty"`
	Away     time.Duration `json:"away,omitempty"`
	// Repeated is true for an added item whose headline was published before, with an earlier date.
	Repeated bool `json:"repeated,omitempty"`
	// Beliefs are what the radar decided by itself about the change. A target's `overrule` can reject each.
	Beliefs []Belief `json:"beliefs,omitempty"`
	// Noisy is true if all that changed is noise by one of the Beliefs.
	Noisy bool `json:"noisy,omitempty"`
	// NoisyLines are the sorted hashes of the lines that are noise beside a real change of a text.
	NoisyLines []uint32 `json:"noisy_lines,omitempty"`
	// Steadied respells the old lines that hold noise beside a real change, by their hashes, with the noise as it is in New.
	Steadied map[uint32]string `json:"steadied,omitempty"`
	Flap     FlapNews          `json:"flap,omitempty"`
	// Distance is how many bits of SimHash a whole page moved from its last reported text, where `tolerance` is set.
	Distance *int `json:"distance,omitempty"`
	// Excerpts maps the hash of each text in Old and New that is only an excerpt to that of the whole, which the snapshots hold.
	Excerpts map[uint32]uint32 `json:"excerpts,omitempty"`
	// Omitted counts the changed passages that found no room in the excerpts.
	Omitted int `json:"omitted,omitempty"`
	// Model is set on an event as one group sees it.
	Model ModelNotes `json:"-"`
	// Handled holds the marks that the reader may see. They are stored apart.
	Handled []Mark `json:"-"`
}

// Offer is a price with its stock state. Either may be null.
type Offer struct {
	Price    Value  `json:"price,omitzero"`
	Currency string `json:"currency,omitempty"`
	InStock  Value  `json:"in_stock,omitzero"`
}

// StoredEvent is an Event that encodes in its stored form.
type StoredEvent Event

// Verdict is what one group makes of an event. Targets in no group are judged under the empty name.
type Verdict struct {
	Group  string
	Level  Level
	Score  Value
	Tags   []string
	Reason Phrase
	// Topic is the field, or the heaviest keyword; high events of one topic are merged.
	Topic string
	// Asked is what singled the event out. It is not stored.
	Asked string
	Model ModelNotes
}

// IsWholeItem reports whether an item arrived or left.
func (e Event) IsWholeItem() bool {
	return e.Item != "" && e.Field == "" && (e.Type == Added || e.Type == Removed || e.Type == Expired)
}

// Change returns by how many percent a number moved. A price moves from the last known one in its currency.
func (e Event) Change() (percent float64, ok bool) {
	from := e.Old
	if e.FieldType == TypePrice {
		from = e.Last
	}
	old, wasNumber := from.Float()
	now, isNumber := e.New.Float()
	if !wasNumber || !isNumber || old == 0 {
		return 0, false
	}
	return (now - old) / math.Abs(old) * 100, true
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

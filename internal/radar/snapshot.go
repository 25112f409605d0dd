package radar

import "time"

// Kind says how a target's reply is read.
type Kind string

// The kinds of target.
const (
	KindPage    Kind = "page"
	KindProduct Kind = "product"
	KindJSON    Kind = "json"
	KindList    Kind = "list"
	KindRank    Kind = "rank"
	KindFeed    Kind = "feed"
	// KindPush has no address. Its documents are read as one of the other kinds.
	KindPush Kind = "push"
	// KindAuto lasts until a scan has worked out which of the others it is.
	KindAuto Kind = "auto"
)

// Names of fields that carry a meaning.
const (
	FieldID        = "id"
	FieldTitle     = "title"
	FieldURL       = "url"
	FieldText      = "text"
	FieldContent   = "content"
	FieldSummary   = "summary"
	FieldPublished = "published_at"
	FieldPrice     = "price"
	FieldCurrency  = "currency"
	FieldInStock   = "in_stock"
	FieldPromo     = "promo"
	FieldSpecs     = "specs"
	FieldRank      = "rank"
	FieldHot       = "hot"
	// FieldRoot holds a JSON document whose root is not an object.
	FieldRoot = "$"
)

// Document is a reply as it arrived, after decompression.
type Document struct {
	// URL is where it came from after redirects, without credentials; links resolve against it.
	URL         string
	ContentType string
	Body        []byte
}

// Snapshot is what a good scan extracted.
type Snapshot struct {
	Record
	Items []Item `json:"items,omitempty"`
	// Habits are handed on from one snapshot to the next.
	Habits Habits `json:"habits,omitzero"`
}

// Habits are what comparing has learned of how a source keeps its rows.
type Habits struct {
	// Varying names what changes while a row stays the same: a field, a part of the link, or the path of a JSON array or object.
	Varying []string `json:"varying,omitempty"`
	// Former holds rows that left, and that would come back under another key; the latest are last.
	Former []FormerRow `json:"former,omitempty"`
	// Entry is the end at which new rows have been seen to arrive.
	Entry End `json:"entry,omitempty"`
	// Behind is true after a gap, until a scan finds new rows beside known ones again.
	Behind bool `json:"behind,omitempty"`
}

// FormerRow is the key of a row that left, with a hash of what it is known by.
type FormerRow struct {
	Key   string `json:"key"`
	Print uint64 `json:"print"`
}

// End is where a list takes its new rows. The empty one is not known yet.
type End string

// The ends of a list. One that is not in order of time takes rows Anywhere.
const (
	Top      End = "top"
	Bottom   End = "bottom"
	Anywhere End = "anywhere"
)

// Item is one row of a list, ranking or feed.
type Item struct {
	// Key is the first that the row had, under which its history is kept. Alias is the one that it has now, if that differs.
	Key   string `json:"key"`
	Alias string `json:"alias,omitempty"`
	Record
	// Overflow is true for a row that was found on a further page while catching up.
	Overflow bool `json:"overflow,omitempty"`
	// Outlasted counts how often the row kept its place at the far end of the
	// list while its neighbour left, which is how a pinned row gives itself away.
	Outlasted int `json:"outlasted,omitempty"`
}

// Record is the fields of a page or of one item.
type Record struct {
	Fields Fields `json:"fields,omitempty"`
	// Notes, by field name, hold what comparing needs beyond the values.
	Notes map[string]Note `json:"notes,omitempty"`
}

// Note is what is known about a field beside its value.
type Note struct {
	// Currency is the ISO code of a price, where known.
	Currency string `json:"currency,omitempty"`
	// Last is the last known value of a price or stock state that is now null.
	Last Value `json:"last,omitzero"`
	// Date is set for a date that the source did not give to the minute and year.
	Date LooseDate `json:"date,omitzero"`
}

// LooseDate describes a date such as "3小时前", "Mar 5" or "2026-03-05".
type LooseDate struct {
	// Wording is the source's text if the date depends on when it is read
	// (it is relative or has no year), and otherwise empty.
	Wording string `json:"wording,omitempty"`
	// Relative is true for "3 hours ago" and "yesterday", and false for "Mar 5".
	Relative bool `json:"relative,omitempty"`
	// The moment meant is at or after From, and before To.
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// FieldType says how a field's text is read.
type FieldType string

// The types of field. The empty type keeps text as text and JSON as it is.
const (
	TypeText   FieldType = "text"
	TypeNumber FieldType = "number"
	TypePrice  FieldType = "price"
	TypeDate   FieldType = "date"
	TypeURL    FieldType = "url"
	TypeStock  FieldType = "stock"
)

// Shape describes what a target's extraction rules produce. It is stored with
// the current snapshot, so that an edit of the rules is not taken for a change.
type Shape struct {
	Kind Kind `json:"kind"`
	// WholePage is true when the one field is the page's visible text.
	WholePage bool `json:"whole_page,omitempty"`
	// WholeJSON is true when the fields are the members of a JSON document.
	WholeJSON bool `json:"whole_json,omitempty"`
	// Fields and ItemFields list every field that the rules can give, except under WholeJSON.
	Fields     map[string]Trait `json:"fields,omitempty"`
	ItemFields map[string]Trait `json:"item_fields,omitempty"`
	// Rows differs whenever other rules select the rows.
	Rows string `json:"rows,omitempty"`
	// Keys differs whenever another field, or other ignored parameters, make the keys.
	Keys string `json:"keys,omitempty"`
	// KeyFields are the item fields that keys are made from, first choice first.
	KeyFields []string `json:"key_fields,omitempty"`
}

// Trait describes one field.
type Trait struct {
	Type FieldType `json:"type,omitempty"`
	// Quiet numbers keep a series and make no event.
	Quiet bool `json:"quiet,omitempty"`
	// Named is true if the user wrote the field, false if the kind supplies it.
	Named bool `json:"named,omitempty"`
	// Derived fields, such as summary, follow another and make no event of their own.
	Derived bool `json:"derived,omitempty"`
	// Rule differs whenever a setting that affects the field's value does.
	Rule string `json:"rule,omitempty"`
}

// Point is one value of a series. A null value marks where the number or its item went away.
type Point struct {
	Item  string
	Field string
	At    time.Time
	Value Value
}

// Package extract turns a reply into a snapshot, by the rules of one target.
// It does no I/O, and uses the clock only to stop work that takes too long.
package extract

import (
	"time"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// Version is raised whenever the same reply and rules could give another snapshot.
const Version = 3

// Rules are a target's extraction settings, as the user wrote them.
type Rules struct {
	Kind radar.Kind
	// Fields are in the user's order.
	Fields []Field
	Items  *Items
	// Unwrap takes JSON out of a page: CSS for a script, or else the text before the JSON.
	Unwrap string
	// JQ reshapes the JSON before the selectors read it.
	JQ string
	// Next selects the link to the next page of a list, ranking or feed.
	Next string
	// Select narrows whole-page text to every match of a CSS or XPath selector.
	Select string
	// Exclude holds selectors for the parts to leave out of whole-page text.
	Exclude []string
	// Filters are the steps from the source to the text, in place of reading what the page shows.
	Filters []string
	// IgnoreLines holds regular expressions for the lines to drop from whole-page text.
	IgnoreLines []string
	// IgnoreParams are query parameters to remove from links, beside the usual tracking ones.
	IgnoreParams               []string
	Encoding, Locale, Currency string
	// Zone is for dates that name none; nil means UTC.
	Zone         *time.Location
	StockPhrases value.StockPhrases
	// AllowEmpty accepts a list, ranking or feed without items, and a filter that selects nothing.
	AllowEmpty bool
}

// Items says how to find the rows of a list and what to read from each.
type Items struct {
	Select, Key string
	Fields      []Field
}

// Field says how to read one value.
type Field struct {
	Name, Select             string
	Type                     radar.FieldType
	Exclude, Regex, Template string
	Required                 bool
	// Quiet is nil where the user left it to the default.
	Quiet *bool
}

// Result is what one reply gave.
type Result struct {
	// Snapshot holds whatever was read, even from a defective reply.
	Snapshot radar.Snapshot
	// Defect is set when the reply is broken by itself, whatever came before it.
	Defect Defect
	// Unreadable is true if the defect is that the reply could not be parsed at all.
	Unreadable bool
	// Warnings help whoever writes the rules; there is at most one for each field, and one on garbled text.
	Warnings []radar.Phrase
	// GTIN is a product's bar code as in radar.Quote, if the reply states one.
	GTIN string
	// TTL is how long an RSS feed asks to be left alone; 0 if it does not say.
	TTL time.Duration
	// Raw renders the source row of Snapshot.Items[item], up to 64 KiB. It is nil
	// without items, and keeps the whole parsed reply in memory.
	Raw func(item int) string
	// Prints go with a feed's items, for the next reading's Earlier. There may be none.
	Prints []uint64
	// Gist is for the next reading's Earlier, and may be "". Unchanged is true if it is that of this one's, and then nothing else is set.
	Gist      string
	Unchanged bool
	// Parsed is the markup that a whole page's text was read from; nil for any other result.
	Parsed *Parsed
}

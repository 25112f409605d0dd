package radar

import "time"

// Message is an alert in words, before a channel gives it its own markup.
// Every string is plain text that may come from a watched site, and every link
// may be malformed or of any scheme: a channel must escape and check them.
type Message struct {
	// ID is the alert's, the same on every try.
	ID       string    `json:"id"`
	At       time.Time `json:"at"`
	Level    Level     `json:"level"`
	Language Language  `json:"language"`
	Title    string    `json:"title"`
	Sections []Section `json:"sections,omitempty"`
	// Mentions are the people to notify, as the user named them for the channel or group.
	Mentions []string `json:"mentions,omitempty"`
	// Events are for channels that programs read, with their Sources by target and the address that lists them all.
	Events    []Event           `json:"-"`
	Sources   map[string]Source `json:"-"`
	EventsURL string            `json:"-"`
}

// Source is a target as people know it.
type Source struct{ Name, URL string }

// Section is the part of a message about one target or topic.
type Section struct {
	Heading string `json:"heading,omitempty"`
	Link    string `json:"link,omitempty"`
	Lines   []Line `json:"lines,omitempty"`
}

// Line is one event in a message.
type Line struct {
	Text string `json:"text"`
	Link string `json:"link,omitempty"`
	// Details are secondary lines: a summary, a score, changed lines of a page.
	Details []string `json:"details,omitempty"`
	// Actions are short links after the line, such as "not interesting".
	Actions []Action `json:"actions,omitempty"`
}

// Action is a labelled link.
type Action struct {
	Label string `json:"label"`
	Link  string `json:"link"`
}

// Rate allows Count messages in any span of Per.
type Rate struct {
	Count int
	Per   time.Duration
}

package radar

import "time"

// Message is an alert in words, before a channel gives it its own markup.
// Every string is plain text that may come from a watched site, and every link
// may be malformed or of any scheme: a channel must escape and check them.
type Message struct {
	// ID is the alert's, the same on every try.
	ID       string
	At       time.Time
	Level    Level
	Language Language
	Title    string
	Sections []Section
	// Mentions are the people to notify, as the user named them for the channel or group.
	Mentions []string
	// Events are for channels that programs read.
	Events []Event
}

// Section is the part of a message about one target or topic.
type Section struct {
	Heading string
	Link    string
	Lines   []Line
}

// Line is one event in a message.
type Line struct {
	Text string
	Link string
	// Details are secondary lines: a summary, a score, changed lines of a page.
	Details []string
	// Actions are short links after the line, such as "not interesting".
	Actions []Action
}

// Action is a labelled link.
type Action struct {
	Label string
	Link  string
}

// Rate allows Count messages in any span of Per.
type Rate struct {
	Count int
	Per   time.Duration
}

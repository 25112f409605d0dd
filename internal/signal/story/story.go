// Package story decides whether two items carry the same content: by their
// link, their body text or their title. Hiding real news is worse than showing
// a repost, so a doubtful pair is kept apart.
package story

import (
	"time"

	"plfm-radar/internal/radar"
)

// Window is how long an item can be found as the source of a repost.
const Window = 7 * 24 * time.Hour

// Match says what shows two items to be one story.
type Match uint8

// The kinds of Match, strongest first after NoMatch.
const (
	NoMatch Match = iota
	ByURL
	ByText
	ByTitle
)

// Print is what an item is recognised by. The zero Print matches nothing.
// It and its copies are for one goroutine at a time.
type Print struct {
	link  link
	title title
	body  text
	// ranked is true for an entry of a ranking.
	ranked bool
}

// Ranked reports whether the item is an entry of a ranking, where a title is all that there is to a story.
// Elsewhere it is not: each town publishes its own notice under the same headline.
func (p Print) Ranked() bool { return p.ranked }

// Of takes the print of an item's url, title and content, any of which may be
// null. An item that has a rank may be known by a title of a single word.
func Of(fields radar.Fields) Print {
	ranked := !fields.Get(radar.FieldRank).IsNull()
	return Print{
		ranked: ranked,
		link:   readLink(fields.Get(radar.FieldURL).String()),
		title:  readTitle(fields.Get(radar.FieldTitle).String(), ranked),
		body:   readBody(bodyOf(fields)),
	}
}

// bodyOf is an item's content, and then that of its attachments as far as texts are compared.
func bodyOf(fields radar.Fields) string {
	body := fields.Get(radar.FieldContent).String()
	for _, file := range fields.Attachments() {
		if len(body) < maxBytes {
			body += " " + file.Text
		}
	}
	return body
}

// Same reports whether p and q are one story, and how that is known. The order
// of the two does not matter.
func (p Print) Same(q Print) (how Match) {
	if p.body.longer(q.body) {
		p, q = q, p
	}
	pair := align(&p, &q)
	switch {
	case p.link.page != "" && p.link.page == q.link.page && pair.sameEntry():
		return ByURL
	case pair.sameText():
		return ByText
	case !pair.hasBodies() && p.title.names(q.title) && !pair.factsDiffer():
		return ByTitle
	}
	return NoMatch
}

// IsHeadline reports whether the title says enough to have a topic, unlike "Weekly update".
func (p Print) IsHeadline() bool { return p.title.distinct }

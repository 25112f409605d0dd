package dom

import (
	"strings"
	"sync"

	"golang.org/x/net/html/atom"
)

// trait is a set of facts about a tag.
type trait uint32

const (
	void trait = 1 << iota
	raw
	metadata // belongs in the head
	unknown  // has rules that are left to html.Parse
	ignored  // outside of its place
	block    // closes a paragraph, and its end tag closes whatever is open inside it
	heading
	formatting
	marker     // hides the formatting around it
	impliedEnd // may be closed without a tag
	special    // stops the search for the element of an inline end tag
	itemBound  // stops the search for an open list item
	scopeBound // stops the search for the element of any other end tag
	tableBound
	listItem
	definition
	list
	button
	tableFrame // holds parts of a table, and no text
	tablePart
	section
	cell
	foreign
	holdsHTML // within SVG
	leavesSVG
)

func (t trait) is(some trait) bool { return t&some != 0 }

func traitsOf(tag atom.Atom) trait { return traitTable()[tag] }

var traitTable = sync.OnceValue(func() map[atom.Atom]trait {
	const (
		headings = " h1 h2 h3 h4 h5 h6"
		bound    = special | itemBound
	)
	table := map[atom.Atom]trait{}
	for _, group := range []struct {
		traits trait
		names  string
	}{
		{void, "area base basefont bgsound br embed hr img input keygen link meta param source track wbr"},
		{raw, "iframe noembed noframes noscript script style textarea title"},
		{metadata, "base basefont bgsound link meta noframes script style template title"},
		{unknown, "frameset image math plaintext xmp"},
		{ignored, "frame head"},
		{block | bound, "article aside blockquote center dd details dir dl dt fieldset figcaption figure footer header hgroup " +
			"li listing main menu nav ol pre section summary ul" + headings},
		{block | special, "address div p"},
		{block, "dialog search"},
		{heading, headings},
		{formatting, "a b big code em font i nobr s small strike strong tt u"},
		{marker | scopeBound | bound, "applet caption marquee object td template th"},
		{scopeBound | bound, "html select table"},
		{bound, "body button colgroup form head tbody tfoot thead tr"},
		{impliedEnd, "dd dt li optgroup option p rb rp rt rtc"},
		{tableBound, "html table template"},
		{listItem, "li"},
		{definition, "dd dt"},
		{list, "ol ul"},
		{button, "button"},
		{tableFrame, "table tbody tfoot thead tr"},
		{tablePart | ignored, "caption col colgroup tbody td tfoot th thead tr"},
		{section, "tbody tfoot thead"},
		{cell, "td th"},
		{leavesSVG, "b big blockquote body br center code dd div dl dt em embed head hr i img li listing menu meta nobr " +
			"ol p pre ruby s small span strike strong sub sup table tt u ul var" + headings},
	} {
		for name := range strings.FieldsSeq(group.names) {
			table[atom.Lookup([]byte(name))] |= group.traits
		}
	}
	return table
})

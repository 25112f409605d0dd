package prune

import (
	"bytes"
	"strings"
)

// This file holds what the pruner knows of the HTML standard's rules for tree
// construction (section 13.2.6). Its methods return false for what it does not know.

// trait is a set of facts about a tag.
type trait uint64

const (
	void trait = 1 << iota
	rawText
	inHead  // does not start the body
	inTable // may stand between a table's rows
	ignored // opens and closes nothing
	unknown
	block // its end tag closes whatever is open inside it
	closesParagraph
	formatting
	marker    // hides the formatting around it
	unnesting // closes an open one of its own name
	impliedEnd
	special     // stops the search for an inline end tag's element
	transparent // special, but not to the search for an open list item
	scopeBound
	paragraph
	heading
	listItem
	definition
	list
	button
	form
	menu
	option
	ruby
	templateTag
	table
	section
	row
	cell
	caption
	columns
	column
	foreign
	holdsHTML // within SVG
	leavesSVG

	tableFrame = table | section | row | columns
	tablePart  = section | row | cell | caption | columns | column
	tableBound = table | templateTag
)

func (t trait) is(some trait) bool { return t&some != 0 }

var traits = func() map[string]trait {
	const (
		headings   = " h1 h2 h3 h4 h5 h6"
		containers = "address article aside blockquote center details dir div dl fieldset figcaption figure footer header hgroup listing main menu nav ol pre section summary ul"
	)
	byName := map[string]trait{}
	for _, group := range []struct {
		traits trait
		names  string
	}{
		{void, "area base basefont bgsound br col embed hr img input keygen link meta param source track wbr"},
		{rawText, "iframe noembed noframes noscript script style textarea title"},
		{inHead, "base basefont bgsound head html link meta"},
		{inTable, "script style"},
		{ignored | void, "body frame head html"},
		{unknown, "frameset image math plaintext xmp"},
		{block | closesParagraph | special, containers + " dd dt li p" + headings},
		{block | closesParagraph, "dialog search"},
		{closesParagraph, "form hr"},
		{formatting, "a b big code em font i nobr s small strike strong tt u"},
		{marker | scopeBound | special, "applet marquee object template"},
		{scopeBound | special, "caption select table td th"},
		{special, "button colgroup form tbody tfoot thead tr"},
		{unnesting, "a button nobr select"},
		{impliedEnd, "dd dt li optgroup option p rb rp rt rtc"},
		{transparent, "address div p"},
		{paragraph, "p"},
		{heading, headings},
		{listItem, "li"},
		{definition, "dd dt"},
		{list, "ol ul"},
		{button | block, "button"},
		{form, "form"},
		{menu | block, "select"},
		{option, "optgroup option"},
		{ruby, "rb rp rt rtc"},
		{templateTag, "template"},
		{table, "table"},
		{section, "tbody tfoot thead"},
		{row, "tr"},
		{cell, "td th"},
		{caption, "caption"},
		{columns, "colgroup"},
		{column, "col"},
		{foreign, "svg"},
		{holdsHTML, "desc foreignobject title"},
		{leavesSVG, "b big blockquote body br center code dd div dl dt em embed font head hr i img li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var" + headings},
	} {
		for name := range strings.FieldsSeq(group.names) {
			byName[name] |= group.traits
		}
	}
	return byName
}()

// makeRoom closes and opens what the start tag of e implies.
func (p *pruner) makeRoom(e *openElement) bool {
	t := e.traits
	switch {
	case t.is(tablePart):
		return p.makeRoomInTable(t)
	case t.is(unknown), p.top().is(tableFrame):
		return false
	case t.is(ignored):
		p.pin()
	case t.is(unnesting):
		return p.findName(e.name, 0) < 0
	case t.is(formatting):
		// The parser forgets the first of four that are alike.
		if p.findName(e.name, 0) >= 0 {
			p.pin()
		}
	case t.is(templateTag):
		return p.inBody
	case t.is(table): // whether it closes a paragraph depends on the doctype
		return p.find(paragraph, scopeBound|button) < 0
	case t.is(ruby):
		return !p.top().is(impliedEnd)
	case t.is(option):
		return p.makeRoomForOption(e.name)
	case string(e.name) == "input" || string(e.name) == "hr":
		return p.find(menu, 0) < 0 && (!t.is(closesParagraph) || p.closeParagraph())
	case t.is(form):
		return p.openForm(e)
	case t.is(listItem | definition):
		return p.closeItem(t&(listItem|definition)) && p.closeParagraph()
	case t.is(heading):
		return p.closeParagraph() && (!p.top().is(heading) || p.closeFrom(len(p.open)-1))
	case t.is(closesParagraph):
		return p.closeParagraph()
	}
	return true
}

func (p *pruner) closeParagraph() bool { return p.closeFrom(p.find(paragraph, scopeBound|button)) }

func (p *pruner) closeItem(kind trait) bool {
	for i := len(p.open) - 1; i >= 0; i-- {
		if t := p.open[i].traits; t.is(kind) {
			return p.closeFrom(i)
		} else if t.is(special) && !t.is(transparent) {
			break
		}
	}
	return true
}

func (p *pruner) makeRoomForOption(name []byte) bool {
	topIs := func(name string) bool { return len(p.open) > 0 && string(p.open[len(p.open)-1].name) == name }
	if topIs("option") && !p.closeFrom(len(p.open)-1) {
		return false
	}
	return !p.top().is(impliedEnd) || topIs("optgroup") && string(name) == "option"
}

func (p *pruner) openForm(e *openElement) bool {
	switch {
	case p.find(templateTag, 0) >= 0:
		return false
	case p.inForm:
		e.traits |= void
		p.pin()
		return true
	default:
		p.inForm = true
		return p.closeParagraph()
	}
}

func (p *pruner) makeRoomInTable(t trait) bool {
	if t.is(column) {
		return p.top().is(columns)
	}
	if p.find(table, templateTag|caption|columns) < 0 {
		return false
	}
	parents := table
	if t.is(cell) {
		parents = table | section | row
	} else if t.is(row) {
		parents = table | section
	}
	if inside := p.find(parents, 0) + 1; inside < len(p.open) && !p.closeFrom(inside) {
		return false
	}
	if t.is(row|cell) && p.top().is(table) {
		p.imply("tbody")
	}
	if t.is(cell) && p.top().is(section) {
		p.imply("tr")
	}
	return true
}

func (p *pruner) imply(name string) {
	p.pin()
	p.push(openElement{name: []byte(name), traits: traits[name], wanted: p.isWanted(&tag{name: []byte(name)})})
}

func (p *pruner) makeRoomInSVG(e *openElement) bool {
	// Whether <path d=1/> closes itself depends on its other attributes.
	doubtful := !p.tag.selfClosing && bytes.HasSuffix(p.token, []byte("/>"))
	if doubtful || e.traits.is(leavesSVG) || p.top().is(holdsHTML|tableFrame) {
		return false
	}
	if e.traits = foreign | e.traits&holdsHTML; p.tag.selfClosing {
		e.traits |= void
	}
	return true
}

// endTag closes what an end tag closes.
func (p *pruner) endTag() bool {
	if last := len(p.open) - 1; last >= 0 && bytes.Equal(p.open[last].name, p.tag.name) {
		p.inForm = p.inForm && !p.top().is(form)
		p.pinned = p.written > last
		p.keepIfPinned(p.token)
		p.popTo(last)
		return true
	}
	if p.top().is(foreign|columns) || !p.closeEarly(traits[string(p.tag.name)]) {
		return false
	}
	p.pinned = true
	p.keepIfPinned(p.token)
	return true
}

// closeEarly handles an end tag that is not the innermost open element's.
func (p *pruner) closeEarly(t trait) bool {
	name := p.tag.name
	switch {
	case t.is(table | tablePart):
		return p.find(caption, 0) < 0 && p.closeFrom(p.findName(name, tableBound))
	case t.is(formatting | marker):
		return p.findName(name, 0) < 0
	case t.is(form):
		p.inForm = false
		return p.find(form|templateTag, 0) < 0
	case t.is(heading):
		return p.closeFrom(p.find(heading, scopeBound))
	case t.is(paragraph):
		return p.closeParagraph()
	case t.is(listItem):
		return p.closeFrom(p.findName(name, scopeBound|list))
	case t.is(block):
		return p.closeFrom(p.findName(name, scopeBound))
	default:
		return p.closeFrom(p.findName(name, special))
	}
}

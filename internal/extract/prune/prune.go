// Package prune cuts from an HTML page the parts that hold no wanted element, so
// that the parser builds the wanted ones, and their ancestors, as it would have anyway.
package prune

import (
	"bytes"
	"slices"
)

// maxOpen is well under the parser's limit on nesting, so that it still meets a page past it.
const maxOpen = 256

// pruner copies a page without the parts that cannot matter. To know them it
// follows the parser's stack of open elements, by three rules:
//
//   - An element is dropped only if it opens and closes by its own tags, moves
//     nothing else, and holds nothing wanted: the parser is then left as it was.
//   - A tag with any other known effect is kept, with every element open around it.
//   - At a tag whose effect is not known, pruning stops and the rest is kept.
type pruner struct {
	wants []Want
	kept  []byte
	// token is the source of the token at hand, and tag its parts.
	token []byte
	tag   tag
	open  []openElement
	// written counts the open elements whose start tags are in kept.
	written int
	// wanted counts the open elements that may match; inside one, all is kept.
	wanted int
	// pinned is true if the token at hand must be kept.
	pinned bool
	// inBody is false while the page may be in its head, where any tag can imply others.
	inBody bool
	// inForm mirrors the parser's form pointer, which can outlive the element.
	inForm bool
}

type openElement struct {
	name, source []byte
	traits       trait
	wanted       bool
}

// Page returns what it keeps of the page's start, and the rest, which it could not prune.
// The page must hold no NUL. Wanting html, head or body does not keep what they hold.
func Page(page []byte, wants []Want) (kept, rest []byte) {
	p := &pruner{wants: wants, kept: make([]byte, 0, 1024), open: make([]openElement, 0, 16)}
	for i := 0; i < len(page); {
		end := p.step(page, i)
		if end < 0 {
			p.writeOpen()
			return p.kept, page[i:]
		}
		i = end
	}
	return p.kept, nil
}

// step handles the token at start and returns its end, or -1 to stop before it.
func (p *pruner) step(page []byte, start int) (end int) {
	p.pinned = !p.inBody || p.wanted > 0
	rest := page[start:]
	switch {
	case rest[0] != '<':
		if end = after(page, start, '<') - 1; end < 0 {
			end = len(page)
		}
	case len(rest) < len("<a>"):
		return -1
	case isLetter(rest[1]):
		return p.startTag(page, start)
	case rest[1] == '/' && isLetter(rest[2]):
		if end = p.tag.read(page, start+2); end < 0 {
			return -1
		}
		if p.token = page[start:end]; !p.endTag() {
			return -1
		}
		return end
	case rest[1] == '!' || rest[1] == '?' || rest[1] == '/':
		if end = commentEnd(page, start); end < 0 || rest[2] == '[' && p.top().is(foreign) { // CDATA
			return -1
		}
		p.keepIfPinned(page[start:end])
		return end
	default:
		end = start + 1
	}
	if p.top().is(columns) && skipWhile(page, start, space) < end { // text ends a colgroup
		return -1
	}
	p.keepIfPinned(page[start:end])
	return end
}

func (p *pruner) startTag(page []byte, start int) (end int) {
	if end = p.tag.read(page, start+1); end < 0 || len(p.open) > maxOpen {
		return -1
	}
	p.token = page[start:end]
	e := openElement{name: p.tag.name, source: p.token, traits: traits[string(p.tag.name)], wanted: p.isWanted(&p.tag)}
	if p.top().is(templateTag) { // its first tag decides how the rest of a template is read
		p.pin()
	}
	switch {
	case p.top().is(foreign) || e.traits.is(foreign):
		if !p.makeRoomInSVG(&e) {
			return -1
		}
	case e.traits.is(rawText):
		return p.rawElement(page, start, end, e)
	case !p.makeRoom(&e):
		return -1
	}
	p.inBody = p.inBody || !e.traits.is(inHead)
	p.pinned = p.pinned || e.wanted
	p.keepIfPinned(p.token)
	if !e.traits.is(void) {
		p.push(e)
	}
	return end
}

// rawElement handles an element that holds no tags, through its end tag.
func (p *pruner) rawElement(page []byte, start, textStart int, e openElement) (end int) {
	textEnd := rawTextEnd(page, textStart, e.name)
	if textEnd < 0 {
		return -1
	}
	if end = p.tag.read(page, textEnd+2); end < 0 || p.top().is(tableFrame) && !e.traits.is(inTable) || p.top().is(columns) {
		return -1
	}
	if e.wanted || p.wanted > 0 {
		p.pinned = true
		p.keepIfPinned(page[start:end])
	} else {
		p.keepIfPinned(page[start:textStart])
		p.keepIfPinned(page[textEnd:end])
	}
	return end
}

func (p *pruner) isWanted(t *tag) bool {
	for i := range p.wants {
		if p.wants[i].mayMatch(t) {
			return true
		}
	}
	return false
}

func (p *pruner) keepIfPinned(source []byte) {
	if p.pinned {
		p.writeOpen()
		p.kept = append(p.kept, source...)
	}
}

func (p *pruner) writeOpen() {
	for ; p.written < len(p.open); p.written++ {
		p.kept = append(p.kept, p.open[p.written].source...)
	}
}

// pin keeps the token at hand, and lets the parser meet it with the same elements open.
func (p *pruner) pin() {
	p.pinned = true
	p.writeOpen()
}

func (p *pruner) push(e openElement) {
	if p.open = append(p.open, e); p.pinned {
		p.written = len(p.open)
	}
	if e.wanted {
		p.wanted++
	}
}

// popTo leaves depth elements open.
func (p *pruner) popTo(depth int) {
	for _, e := range p.open[depth:] {
		if e.wanted {
			p.wanted--
		}
	}
	p.open, p.written = p.open[:depth], min(p.written, depth)
}

// closeFrom ends the open element at depth, if there is one, and those inside it.
// It refuses to end formatting, which the parser would reopen, except with its cell.
func (p *pruner) closeFrom(depth int) bool {
	if depth < 0 {
		return true
	}
	inCell := false
	for _, e := range p.open[depth:] {
		inCell = inCell || e.traits.is(cell)
		if e.traits.is(marker) || e.traits.is(formatting) && !inCell {
			return false
		}
	}
	p.pin()
	p.popTo(depth)
	return true
}

func (p *pruner) top() trait {
	if len(p.open) == 0 {
		return 0
	}
	return p.open[len(p.open)-1].traits
}

// find returns the depth of the innermost open element with a trait, not looking past one with a trait of bounds; -1 if none.
func (p *pruner) find(wanted, bounds trait) int {
	for i := len(p.open) - 1; i >= 0; i-- {
		if t := p.open[i].traits; t.is(wanted) {
			return i
		} else if t.is(bounds) {
			break
		}
	}
	return -1
}

// findName is find for an element's name.
func (p *pruner) findName(name []byte, bounds trait) int {
	for i, e := range slices.Backward(p.open) {
		if bytes.Equal(e.name, name) {
			return i
		} else if e.traits.is(bounds) {
			break
		}
	}
	return -1
}

package dom

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func (b *builder) inBody(t *token) bool {
	switch t.Type {
	case html.StartTagToken:
		b.startInBody(t)
	case html.EndTagToken:
		return b.endInBody(t)
	default:
		text := t.Data
		if top := b.top(); (top.tag == atom.Pre || top.tag == atom.Listing) && top.FirstChild == nil {
			text = withoutFirstBreak(text)
		}
		if text != "" {
			b.reopenFormatting()
			b.addText(text)
		}
	}
	return true
}

func (b *builder) startInBody(t *token) {
	switch {
	case t.is(block):
		b.addBlock(t)
	case t.is(formatting):
		b.addFormatting(t)
	case t.is(metadata | raw):
		b.addMetadata(t)
	case t.is(ignored | unknown):
		b.declineIf(t.is(unknown))
	default:
		b.addOther(t)
	}
}

func (b *builder) addBlock(t *token) {
	if t.is(listItem | definition) {
		b.closeFrom(b.findKind(t.trait&(listItem|definition), itemBound))
	}
	b.closeParagraph()
	if t.is(heading) && b.top().is(heading) {
		b.pop()
	}
	b.add(t)
}

func (b *builder) closeParagraph() bool { return b.closeFrom(b.find(atom.P, scopeBound|button)) }

// closeImplied closes the innermost elements that need no end tag, as far as one that is spared, if any.
func (b *builder) closeImplied(spared atom.Atom) {
	for b.top().is(impliedEnd) && b.top().tag != spared {
		b.pop()
	}
}

func (b *builder) addOther(t *token) {
	switch t.DataAtom {
	case atom.Html, atom.Body:
		b.repeatRoot(t)
	case atom.Form:
		b.addForm(t)
	case atom.Table:
		if !b.quirks {
			b.closeParagraph()
		}
		b.add(t).mode = inTable
	case atom.Hr:
		b.closeParagraph()
		if b.find(atom.Select, scopeBound) > 0 {
			b.closeImplied(0)
		}
		b.addVoid(t)
	case atom.Param, atom.Source, atom.Track:
		b.addVoid(t)
	case atom.Rb, atom.Rp, atom.Rt, atom.Rtc:
		b.declineIf(b.top().is(impliedEnd))
		b.add(t)
	case atom.Select:
		if !b.closeFrom(b.find(atom.Select, scopeBound)) {
			b.addInline(t)
		}
	case atom.Input:
		b.closeFrom(b.find(atom.Select, scopeBound))
		b.addInline(t)
	case atom.Button:
		b.closeFrom(b.find(atom.Button, scopeBound))
		b.addInline(t)
	case atom.Option, atom.Optgroup:
		b.closeOption(t)
		b.addInline(t)
	default:
		b.addInline(t)
	}
}

func (b *builder) addInline(t *token) {
	b.reopenFormatting()
	switch {
	case t.is(void):
		b.addVoid(t)
	case t.is(marker):
		b.addMarker(t)
	case t.starts(atom.Svg):
		b.addSVG(t)
	default:
		b.add(t)
	}
}

func (b *builder) closeOption(next *token) {
	inMenu := b.find(atom.Select, scopeBound) > 0
	switch {
	case inMenu && next.starts(atom.Option):
		b.closeImplied(atom.Optgroup)
	case inMenu:
		b.closeImplied(0)
	case b.top().tag == atom.Option:
		b.pop()
	}
}

func (b *builder) addForm(t *token) {
	inTemplate := b.find(atom.Template, 0) > 0
	if b.form != nil && !inTemplate {
		return
	}
	b.closeParagraph()
	if form := b.add(t); !inTemplate {
		b.form = form.Node
	}
}

func (b *builder) endInBody(t *token) bool {
	switch tag := t.DataAtom; {
	case t.is(formatting):
		b.closeFormatting(t)
	case t.is(heading):
		b.closeFrom(b.findKind(heading, scopeBound))
	case tag == atom.P:
		if !b.closeParagraph() {
			b.process(impliedTag(html.StartTagToken, atom.P))
			b.closeParagraph()
		}
	case tag == atom.Li:
		b.closeFrom(b.find(tag, scopeBound|list))
	case t.is(block), tag == atom.Button, tag == atom.Select:
		b.closeFrom(b.find(tag, scopeBound))
	case tag == atom.Template:
		b.closeMarker(b.find(tag, 0))
	case t.is(marker) && !t.is(tablePart):
		b.closeMarker(b.find(tag, scopeBound))
	case tag == atom.Form:
		b.closeForm()
	case tag == atom.Br:
		t.Type = html.StartTagToken
		return false
	case tag == atom.Body || tag == atom.Html:
		if b.find(atom.Body, scopeBound) > 0 {
			b.afterEnd = b.open[1].Node
			return tag == atom.Body
		}
	default:
		b.closeInline(t)
	}
	return true
}

func (b *builder) closeInline(t *token) {
	for i := len(b.open) - 1; i > 0; i-- {
		e := &b.open[i]
		if e.Data == t.Data && !e.is(foreign) {
			b.closeFrom(i)
			return
		}
		if e.is(special) {
			return
		}
	}
}

func (b *builder) closeForm() {
	depth := b.find(atom.Form, scopeBound)
	if b.find(atom.Template, 0) > 0 {
		b.closeFrom(depth)
		return
	}
	if b.open[depth].Node == b.form {
		b.closeImplied(0)
		b.forget(b.form)
	}
	b.form = nil
}

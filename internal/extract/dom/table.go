package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// inTable serves all the modes of a table.
func (b *builder) inTable(t *token) bool {
	mode := b.top().mode
	switch {
	case mode == inColumns:
		return b.inColumns(t)
	case t.Type == html.StartTagToken && t.is(tablePart):
		return b.addTablePart(t)
	case t.Type == html.EndTagToken && (t.is(tablePart) || t.ends(atom.Table)):
		return b.closeTablePart(t)
	case mode == inCell || mode == inCaption:
		return b.inBody(t)
	case t.Type == html.TextToken && b.top().is(tableFrame) && isBlank(t.Data):
		b.addText(t.Data)
	case t.starts(atom.Table):
		return !b.closeFrom(b.find(atom.Table, tableBound))
	case t.starts(atom.Script), t.starts(atom.Style), t.starts(atom.Template):
		b.addMetadata(t)
	case t.starts(atom.Input) && slices.ContainsFunc(t.Attr, isHiddenType):
		b.addVoid(t)
	case t.starts(atom.Form):
		if b.form == nil && b.find(atom.Template, 0) == 0 {
			b.form = b.add(t).Node
			b.pop()
		}
	default:
		b.fostering = true
		done := b.inBody(t)
		b.fostering = false
		return done
	}
	return true
}

func isHiddenType(a html.Attribute) bool {
	return a.Key == "type" && strings.EqualFold(a.Val, "hidden")
}

// currentPart is the depth of the innermost table, part of one, or template that stands for one.
func (b *builder) currentPart() int { return b.findKind(tablePart|tableBound, 0) }

// leavePart closes the current part, so that a token can be handled in the one around it.
func (b *builder) leavePart() {
	depth := b.currentPart()
	switch part := b.open[depth]; {
	case b.declineIf(part.tag == atom.Template):
	case part.is(marker):
		b.closeMarker(depth)
	default:
		b.closeFrom(depth)
	}
}

func (b *builder) addTablePart(t *token) bool {
	mode := b.top().mode
	fits := mode == inTable || mode == inSection && (t.is(cell) || t.starts(atom.Tr)) || mode == inRow && t.is(cell)
	if !fits {
		b.declineIf(mode == inCaption && t.starts(atom.Th)) // html.Parse ignores it
		b.leavePart()
		return false
	}
	b.open = b.open[:b.currentPart()+1]
	switch {
	case mode == inRow:
		b.addMarker(t).mode = inCell
	case mode == inSection:
		return b.addOrImply(t, atom.Tr, inRow)
	case t.starts(atom.Caption):
		b.addMarker(t).mode = inCaption
	case t.starts(atom.Colgroup), t.starts(atom.Col):
		return b.addOrImply(t, atom.Colgroup, inColumns)
	case t.is(section):
		b.add(t).mode = inSection
	default:
		return b.addOrImply(t, atom.Tbody, inSection)
	}
	return true
}

func (b *builder) closeTablePart(t *token) bool {
	depth := b.find(t.DataAtom, tableBound)
	if depth == 0 {
		b.declineIf(t.ends(atom.Table)) // in a template, it closes rows all the same
		return true
	}
	if b.top().mode == inCaption && !t.ends(atom.Caption) && !t.ends(atom.Table) {
		return true
	}
	b.leavePart()
	return len(b.open) == depth
}

func (b *builder) inColumns(t *token) bool {
	switch {
	case t.Type == html.TextToken && b.addSpace(t), t.ends(atom.Col):
	case t.starts(atom.Col):
		b.addVoid(t)
	case t.ends(atom.Colgroup):
		b.pop()
	default:
		b.declineIf(t.DataAtom == atom.Template || t.starts(atom.Html))
		b.pop()
		return false
	}
	return true
}

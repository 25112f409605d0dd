package extract

import (
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/html"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/product"
	"plfm-radar/internal/radar"
)

// Parsed is a reply that was parsed once, so that many rules can be tried on it.
type Parsed struct {
	reply   *reply
	in      scope
	model   *page.Page
	product *product.Product
}

// ParseMarkup reads a reply as HTML or XML, exactly as selectors see it.
func ParseMarkup(doc radar.Document, encoding string) (*Parsed, error) {
	return parseMarkup(newReply(doc, encoding))
}

// Study parses a reply as ParseMarkup does, and gives it to work. Both are held to the time limit of an extraction.
func Study[T any](doc radar.Document, encoding string, work func(*Parsed) T) (T, error) {
	return inTime(&deadline{limit: maxTime}, func(b *budget) (result T) {
		r := newReply(doc, encoding)
		r.budget = b
		parsed, err := parseMarkup(r)
		if err != nil {
			b.exceed(radar.Explain(err))
			return result
		}
		return work(parsed)
	})
}

// Abandoned reports whether the work of Study has passed a limit, so that it may as well stop.
func (p *Parsed) Abandoned() bool { return p.reply.budget.spent() }

func parseMarkup(r *reply) (*Parsed, error) {
	t, err := r.markup()
	if err != nil {
		return nil, err
	}
	return &Parsed{reply: r, in: scope{tree: t, node: t.root}}, nil
}

// ParseJSON reads a reply as JSON, exactly as selectors see it; ok is false if it is not.
func ParseJSON(doc radar.Document, encoding string) (parsed *Parsed, ok bool) {
	r := newReply(doc, encoding)
	if r.is("text/html") {
		return nil, false
	}
	text, err := r.text()
	if err != nil {
		return nil, false
	}
	root, err := parseJSON(text)
	return &Parsed{reply: r, in: scope{json: root}}, err == nil
}

// OfTree wraps an HTML tree whose reply is no longer at hand. Its links stay relative.
func OfTree(root *html.Node) *Parsed {
	return &Parsed{reply: newReply(radar.Document{ContentType: "text/html"}, ""), in: scope{tree: &tree{root: root}, node: root}}
}

// Root is the document node of markup.
func (p *Parsed) Root() *html.Node { return p.in.node }

// Page is the model of markup, which is built once.
func (p *Parsed) Page() *page.Page {
	if p.model == nil {
		p.model = page.New(p.Root())
	}
	return p.model
}

// JSON is the document as maps, slices and json.Number.
func (p *Parsed) JSON() any { return p.in.json }

// SaysJSON reports whether the server called the reply JSON.
func (p *Parsed) SaysJSON() bool { return strings.HasSuffix(p.reply.declared, "json") }

// Plain reports whether the reply is lines of text and not markup.
func (p *Parsed) Plain() bool { return p.reply.plain() }

// Base is what the reply's links resolve against; nil if there is nothing.
func (p *Parsed) Base() *url.URL {
	if p.in.tree == nil {
		return p.reply.address()
	}
	return p.in.tree.base(p.reply.address())
}

// CountItems says how many items a list's or ranking's rules give; 0 if they have mistakes, are
// for the other format or give a defect. Rows past the first few hundred are counted unread.
func (p *Parsed) CountItems(rules Rules, now time.Time) int {
	const read = 300
	x, _ := Compile(rules)
	if x == nil || x.items == nil || x.items.rows == nil || x.readsJSON != (p.in.tree == nil) {
		return 0
	}
	rd := x.newReading(p.reply, p.in.tree, now)
	from, err := rd.selectRows(x.items, p.in)
	if err != nil || from.count == 0 || from.count > maxRows {
		return 0
	}
	unread := max(0, from.count-read)
	from.count -= unread
	result, err := rd.items(x.items, from)
	if err != nil || !result.Defect.IsZero() {
		return 0
	}
	return len(result.Snapshot.Items) + unread
}

// Rows returns the elements that a selector matches; none if it is not valid or takes too long.
func (p *Parsed) Rows(selector string) []*html.Node {
	s, err := compileSelector(selector, false)
	if err != nil || s.jsonPath != nil || p.in.tree == nil {
		return nil
	}
	nodes, err := inTime(&deadline{limit: maxTime}, func(b *budget) []*html.Node {
		t := *p.in.tree
		t.budget = b
		nodes, _ := s.nodes(&t)
		return nodes
	})
	if err != nil {
		return nil
	}
	return nodes
}

// Probe reads one field from any row of a parsed reply.
type Probe struct {
	field   *field
	reading *reading
	tree    *tree
}

// Probe compiles a field under the conventions of rules; nil if it selects nothing or has a mistake.
func (p *Parsed) Probe(f Field, rules Rules, now time.Time) *Probe {
	c := &compiler{rules: rules, x: &Extractor{}}
	c.conventions()
	compiled := c.field(nil, f, true)
	if len(c.problems) > 0 || compiled.selector == nil {
		return nil
	}
	return &Probe{compiled, c.x.newReading(p.reply, p.in.tree, now), p.in.tree}
}

// Markup reads the field from a row of markup.
func (p *Probe) Markup(row *html.Node) radar.Value { return p.read(scope{tree: p.tree, node: row}) }

// JSON reads the field from a row of JSON.
func (p *Probe) JSON(row any) radar.Value { return p.read(scope{json: row}) }

func (p *Probe) read(in scope) radar.Value {
	if in.node == nil && p.field.selector.readsMarkup() {
		return radar.Value{}
	}
	v, _ := p.reading.convert(p.field, p.reading.narrow(p.field, p.reading.read(p.field, in)))
	return v
}

// Type is the field's type, stated or brought by its name.
func (p *Probe) Type() radar.FieldType { return p.field.Type }

// Finder compiles a selector for an element of an HTML row. The function that it
// returns gives the first match; that is always nil if the selector is not valid.
func Finder(selector string) func(row *html.Node) *html.Node {
	s, err := compileSelector(selector, true)
	return func(row *html.Node) *html.Node {
		if err != nil {
			return nil
		}
		m, _ := s.first(scope{tree: &tree{root: row}, node: row})
		return m.node
	}
}

// Text is what a field reads from an element.
func Text(n *html.Node) string { return matchText(n, nil) }

// VisibleText is what whole-page watching reads from an element.
func VisibleText(n *html.Node) string { return visibleText(n, nil) }

// Fold folds white space as fields do.
func Fold(text string) string { return fold(text) }

// NeverShown reports whether an element, such as a script, holds no text for readers.
func NeverShown(n *html.Node) bool { return page.NeverShown(n) }

// Hidden reports whether an element is hidden by an attribute or its inline style.
func Hidden(n *html.Node) bool { return page.Hidden(n) }

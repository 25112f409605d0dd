package extract

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/antchfx/htmlquery"
	"github.com/antchfx/xpath"
	"github.com/shopspring/decimal"
	"golang.org/x/net/html"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// xPath is a checked expression. It is compiled again for each evaluation,
// because a compiled one keeps state and cannot be shared.
type xPath struct {
	// branches are the sides of a union, which the library would merge in quadratic time.
	branches []xPathBranch
	// scalar is the kind of a result that is not a set of nodes.
	scalar radar.ValueKind
}

// xPathBranch is an expression, with a leading step such as following-sibling::tr[1]
// taken apart: the library would test every later sibling, for every row.
type xPathBranch struct {
	expression string
	sibling    string
	distance   int
	backwards  bool
}

var siblingStep = lazy.Regexp(`^(?:\./)?(following|preceding)-sibling::([\w-]+|\*)\[([1-9]\d{0,5})\](/.*)?$`)

// endStep finds a quotation, or a step that asks for the last child or for all but the first.
var endStep = lazy.Regexp(`"[^"]*"|'[^']*'|/([\w-]+|\*)\[\s*(last\(\)|position\(\)\s*>\s*1)\s*\](\[?)`)

// withoutCounting has such steps look for one sibling, where the library would count them all for each.
func withoutCounting(expression string) string {
	return endStep().ReplaceAllStringFunc(expression, func(found string) string {
		m := endStep().FindStringSubmatch(found)
		switch name, test, goesOn := m[1], m[2], m[3] != ""; {
		case test == "" || goesOn:
			return found
		case test == "last()":
			return "/" + name + "[not(following-sibling::" + name + ")]"
		default:
			return "/" + name + "[boolean(preceding-sibling::" + name + ")]"
		}
	})
}

func compileXPath(text string) (*xPath, error) {
	// The library ignores what follows a complete expression, unless it is inside brackets.
	_, err := xpath.Compile("(" + text + ")")
	branches, balanced := splitUnion(text)
	var result any
	if err == nil {
		err = evaluate(text, &tree{}, &html.Node{Type: html.DocumentNode}, func(v any) { result = v })
	}
	if err != nil || !balanced {
		return nil, radar.Say("%q is not valid XPath; check its brackets, quotes and function names, as in //span[@class='price']",
			"%q 不是有效的 XPath；请检查括号、引号和函数名，如 //span[@class='price']", text).Err()
	}
	p := &xPath{}
	switch result.(type) {
	case float64:
		p.scalar = radar.NumberValue
	case bool:
		p.scalar = radar.BoolValue
	case string:
		p.scalar = radar.TextValue
	}
	if p.scalar != radar.NullValue {
		p.branches = []xPathBranch{{expression: withoutCounting(text)}}
		return p, nil
	}
	for _, expression := range branches {
		branch := xPathBranch{expression: withoutCounting(expression)}
		if m := siblingStep().FindStringSubmatch(expression); m != nil {
			distance, _ := strconv.Atoi(m[3])
			branch = xPathBranch{expression: "." + m[4], sibling: m[2], distance: distance, backwards: m[1] == "preceding"}
		}
		p.branches = append(p.branches, branch)
	}
	return p, nil
}

// splitUnion cuts at each | outside quotes and brackets.
func splitUnion(text string) (branches []string, balanced bool) {
	var quote rune
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			if depth--; depth < 0 {
				return nil, false
			}
		case r == '|' && depth == 0:
			branches, start = append(branches, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(branches, strings.TrimSpace(text[start:])), depth == 0 && quote == 0
}

// start returns the node that the branch's expression is evaluated from, or nil.
func (b xPathBranch) start(n *html.Node) *html.Node {
	for left := b.distance; left > 0 && n != nil; {
		if b.backwards {
			n = n.PrevSibling
		} else {
			n = n.NextSibling
		}
		if n != nil && n.Type == html.ElementNode && (b.sibling == "*" || strings.EqualFold(b.sibling, n.Data)) {
			left--
		}
	}
	return n
}

// each yields the matches from scope, which is also the root that / and // start from.
func (p *xPath) each(t *tree, scope *html.Node, yield func(match) bool) error {
	more := true
	for _, branch := range p.branches {
		start := branch.start(scope)
		if start == nil || !more {
			continue
		}
		err := evaluate(branch.expression, t, start, func(result any) {
			nodes, ok := result.(*xpath.NodeIterator)
			if !ok {
				more = yield(match{value: scalarValue(result)})
			}
			for ok && more && nodes.MoveNext() {
				more = yield(matchAt(nodes.Current()))
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// evaluate turns the panics by which the library reports a bad argument into errors.
func evaluate(expression string, t *tree, start *html.Node, use func(result any)) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	compiled, err := xpath.Compile(expression)
	if err != nil {
		return err
	}
	use(compiled.Evaluate(&treeCursor{*htmlquery.CreateXPathNavigator(start), t}))
	return nil
}

func scalarValue(result any) radar.Value {
	switch result := result.(type) {
	case string:
		return textValue(result)
	case bool:
		return radar.Bool(result)
	case float64:
		if !math.IsNaN(result) && !math.IsInf(result, 0) {
			return radar.Number(decimal.NewFromFloat(result))
		}
	}
	return radar.Value{}
}

func matchAt(cursor xpath.NodeNavigator) match {
	if kind := cursor.NodeType(); kind == xpath.AttributeNode || kind == xpath.CommentNode {
		return match{value: textValue(cursor.Value())}
	}
	return match{node: cursor.(interface{ Current() *html.Node }).Current()}
}

// treeCursor shows XPath the names of an XML tree as they were written, and
// no more nodes once the budget is spent.
type treeCursor struct {
	htmlquery.NodeNavigator
	tree *tree
}

func (c *treeCursor) MoveToChild() bool {
	return !c.tree.budget.spent() && c.NodeNavigator.MoveToChild()
}

func (c *treeCursor) MoveToParent() bool {
	return !c.tree.budget.spent() && c.NodeNavigator.MoveToParent()
}

func (c *treeCursor) MoveToNext() bool { return !c.tree.budget.spent() && c.NodeNavigator.MoveToNext() }

func (c *treeCursor) MoveToPrevious() bool {
	return !c.tree.budget.spent() && c.NodeNavigator.MoveToPrevious()
}

func (c *treeCursor) name() (prefix, local string) {
	if !c.tree.isXML() {
		return c.NodeNavigator.Prefix(), c.NodeNavigator.LocalName()
	}
	local = c.Current().Namespace
	if c.NodeType() == xpath.AttributeNode {
		for _, a := range c.Current().Attr {
			if a.Key == c.NodeNavigator.LocalName() {
				local = a.Namespace
			}
		}
	}
	if before, after, ok := strings.Cut(local, ":"); ok {
		return before, after
	}
	return "", local
}

func (c *treeCursor) Prefix() string {
	prefix, _ := c.name()
	return prefix
}

func (c *treeCursor) LocalName() string {
	_, local := c.name()
	return local
}

func (c *treeCursor) Copy() xpath.NodeNavigator {
	clone := *c
	return &clone
}

func (c *treeCursor) MoveTo(other xpath.NodeNavigator) bool {
	cursor, ok := other.(*treeCursor)
	return ok && c.NodeNavigator.MoveTo(&cursor.NodeNavigator)
}

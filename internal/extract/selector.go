package extract

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"plfm-radar/internal/radar"
)

// selector is CSS, XPath or JSONPath. With none of the three, it is the row itself.
type selector struct {
	text      string
	css       cascadia.Matcher
	xpath     *xPath
	jsonPath  *jsonPath
	attribute string
	// source is the CSS as cascadia was given it.
	source string
	// scoped CSS names the row, as in "> a".
	scoped bool
}

// scope is where selectors start from: a whole reply or one row, in markup or in JSON.
type scope struct {
	tree *tree
	node *html.Node
	json any
	// budget is for JSON; a tree has its own.
	budget *budget
}

// match is a node whose text is yet to be read, or else a value.
type match struct {
	node  *html.Node
	value radar.Value
}

// scopeMark is the attribute that stands in for :scope, which cascadia lacks.
const scopeMark = "radar-scope"

var (
	// Besides paths, what could never be CSS: a function call or an axis.
	xPathStart      = regexp.MustCompile(`^(?:[/(]|\./|\.\.|[a-z-]+\(|(?:ancestor|descendant|following|preceding|parent|child|self)[a-z-]*::)`)
	attributeSuffix = regexp.MustCompile(`(^|[^\\])@([\pL_:][\pL\pN_:.-]*)$`)
	xPathAttribute  = regexp.MustCompile(`/@[\w:*-]+$`)
)

func compileSelector(text string, inRow bool) (*selector, error) {
	text = strings.TrimSpace(text)
	s := &selector{text: text}
	var err error
	switch {
	case text == "":
		err = errors.New("the selector is empty; write CSS (span.price), XPath (//h1) or JSONPath ($.price)")
	case inRow && text == "$", text == ".":
	case text[0] == '$':
		s.jsonPath, err = compileJSONPath(text)
	case xPathStart.MatchString(text):
		s.xpath, err = compileXPath(text)
	default:
		err = s.compileCSS(inRow)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *selector) compileCSS(inRow bool) (err error) {
	css := s.text
	if m := attributeSuffix.FindStringSubmatchIndex(css); m != nil {
		css, s.attribute = strings.TrimSpace(css[:m[3]]), css[m[4]:]
	}
	if css == "" || css == "." {
		if !inRow {
			return fmt.Errorf("%q reads a row's own attribute, and there is no row here; name the element too, as in a@%s", s.text, s.attribute)
		}
		return nil
	}
	if inRow && css[0] == '>' {
		css = ":scope " + css
	}
	if rest, ok := strings.CutPrefix(css, ":scope"); ok && inRow {
		css, s.scoped = "["+scopeMark+"]"+rest, true
	}
	s.source = css
	if s.css, err = cascadia.ParseGroup(css); err != nil {
		return fmt.Errorf("%q is not valid CSS (%w); %s", s.text, err, cssAdvice(css))
	}
	return nil
}

func cssAdvice(css string) string {
	_, balanced := splitUnion(css)
	switch {
	case !balanced:
		return "close its brackets and quotes"
	case strings.Contains(css, "::"):
		return "an element's text needs no suffix, and an attribute is read with @, as in a@href"
	case strings.Contains(css, "[@") || strings.Contains(css, "/"):
		return "XPath starts with / or ./, and an attribute value in CSS needs quotes"
	case strings.Contains(css, "[*]") || strings.Contains(css, "[0]"):
		return "JSONPath starts with $."
	case css[0] == '+' || css[0] == '~':
		return "reach a row's neighbour with XPath, as in ./following-sibling::tr[1]"
	case strings.ContainsAny(css, ":|"):
		return `a colon in a name is written \:, as in dc\:creator`
	default:
		return "write it like div.price > span or a@href"
	}
}

func (s *selector) readsMarkup() bool { return s.css != nil || s.xpath != nil || s.attribute != "" }

// givesElements is false for selectors that end in an attribute or compute a value.
func (s *selector) givesElements() bool {
	if s.xpath != nil {
		return s.xpath.scalar == radar.NullValue && !xPathAttribute.MatchString(s.text)
	}
	return s.attribute == ""
}

func (s *selector) first(in scope) (m match, err error) {
	switch {
	case s.jsonPath != nil:
		return jsonMatch(s.jsonPath.first(in.json, in.budget)), nil
	case in.node == nil:
		return jsonMatch(in.json), nil
	case s.xpath != nil:
		err = s.xpath.each(in.tree, in.node, func(found match) bool {
			m = found
			// The indentation between tags is not what text() is asked for.
			return m.node != nil && m.node.Type == html.TextNode && fold(m.node.Data) == ""
		})
		return m, err
	}
	n := s.query(in.node, in.tree.budget)
	if n != nil && s.attribute != "" {
		return match{value: textValue(attribute(n, s.attribute))}, nil
	}
	return match{node: n}, nil
}

func (s *selector) query(n *html.Node, b *budget) *html.Node {
	if s.css == nil {
		return n
	}
	if s.scoped {
		attributes := n.Attr
		n.Attr = append([]html.Attribute{{Key: scopeMark}}, attributes...)
		defer func() { n.Attr = attributes }()
	}
	return cascadia.Query(n, budgetedMatcher{s.css, b})
}

func jsonMatch(v any) match {
	if text, ok := v.(string); ok {
		return match{value: textValue(text)}
	}
	return match{value: jsonValue(v)}
}

// nodes returns every matching node once, in document order.
func (s *selector) nodes(t *tree) ([]*html.Node, error) {
	switch {
	case s.css != nil:
		return cascadia.QueryAll(t.root, budgetedMatcher{s.css, t.budget}), nil
	case s.xpath == nil:
		return []*html.Node{t.root}, nil
	}
	found := map[*html.Node]bool{}
	err := s.xpath.each(t, t.root, func(m match) bool {
		found[m.node] = true
		return true
	})
	if err != nil {
		return nil, s.failure(err).Err()
	}
	var nodes []*html.Node
	if found[t.root] {
		nodes = append(nodes, t.root)
	}
	for n := range t.root.Descendants() {
		if found[n] {
			nodes = append(nodes, n)
		}
	}
	return nodes, nil
}

func (s *selector) failure(err error) radar.Phrase {
	return radar.Say("%q cannot be evaluated on this reply: %v", "无法对此响应求值 %q：%v", s.text, err)
}

package extract

import (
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
	// column is set for CSS that only names a column of a sheet.
	column string
	// steps are set for CSS that looks inside an ancestor.
	steps []step
}

// scope is where selectors start from: a whole reply or one row, in markup or in JSON.
type scope struct {
	tree *tree
	node *html.Node
	json any
	// budget is for JSON; a tree has its own.
	budget *budget
	// cells are a row's by their columns, if any field is a column.
	cells map[string]*html.Node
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
		err = radar.Say("the selector is empty; write CSS (span.price), XPath (//h1) or JSONPath ($.price)",
			"选择器是空的；请填写 CSS（span.price）、XPath（//h1）或 JSONPath（$.price）").Err()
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
			return radar.Say("%q reads a row's own attribute, and there is no row here; name the element too, as in a@%s",
				"%q 读取的是行自身的属性，但这里没有行；请同时写明元素，如 a@%s", s.text, s.attribute).Err()
		}
		return nil
	}
	if inRow && css[0] == '>' {
		css = ":scope " + css
	}
	if rest, ok := strings.CutPrefix(css, ":scope"); ok && inRow {
		css, s.scoped = "["+scopeMark+"]"+rest, true
	}
	s.source, s.column = css, columnOf(css)
	if s.css, err = cascadia.ParseGroup(css); err != nil {
		return radar.Say("%q is not valid CSS (%v); %s", "%q 不是有效的 CSS 选择器（%v）；%s", s.text, err, cssAdvice(css)).Err()
	}
	s.steps = stepsOf(css)
	return nil
}

// matcher is for one search.
func (s *selector) matcher() cascadia.Matcher {
	if s.steps == nil {
		return s.css
	}
	return descent{s.steps, map[attempt]bool{}}
}

func cssAdvice(css string) radar.Phrase {
	_, balanced := splitUnion(css)
	switch {
	case !balanced:
		return radar.Say("close its brackets and quotes", "请补全括号和引号")
	case strings.Contains(css, "::"):
		return radar.Say("an element's text needs no suffix, and an attribute is read with @, as in a@href", "读取文字不用加后缀，读取属性请用 @，如 a@href")
	case strings.Contains(css, "[@") || strings.Contains(css, "/"):
		return radar.Say("XPath starts with / or ./, and an attribute value in CSS needs quotes", "XPath 要以 / 或 ./ 开头；CSS 中的属性值要加引号")
	case strings.Contains(css, "[*]") || strings.Contains(css, "[0]"):
		return radar.Say("JSONPath starts with $.", "JSONPath 要以 $. 开头")
	case css[0] == '+' || css[0] == '~':
		return radar.Say("reach a row's neighbour with XPath, as in ./following-sibling::tr[1]", "读取相邻的行请用 XPath，如 ./following-sibling::tr[1]")
	case strings.ContainsAny(css, ":|"):
		return radar.Say(`a colon in a name is written \:, as in dc\:creator`, `名称中的冒号要写成 \:，如 dc\:creator`)
	default:
		return radar.Say("write it like div.price > span or a@href", "请参照 div.price > span 或 a@href 的写法")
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
	var n *html.Node
	if s.column != "" && in.cells != nil {
		n = in.cells[s.column]
	} else {
		n = s.query(in.node, in.tree.budget)
	}
	if n != nil && s.attribute != "" {
		return match{value: textValue(attribute(n, s.attribute))}, nil
	}
	return match{node: n}, nil
}

func (s *selector) query(n *html.Node, b *budget) *html.Node {
	if s.css == nil {
		return n
	}
	return s.queryWith(n, budgetedMatcher{s.matcher(), b})
}

// queryWhere returns the first match of CSS that also passes a test.
func (s *selector) queryWhere(n *html.Node, b *budget, test func(*html.Node) bool) *html.Node {
	both := cascadia.Selector(func(n *html.Node) bool { return s.css.Match(n) && test(n) })
	return s.queryWith(n, budgetedMatcher{both, b})
}

func (s *selector) queryWith(n *html.Node, matcher cascadia.Matcher) *html.Node {
	if s.scoped {
		attributes := n.Attr
		n.Attr = append([]html.Attribute{{Key: scopeMark}}, attributes...)
		defer func() { n.Attr = attributes }()
	}
	return cascadia.Query(n, matcher)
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
		return cascadia.QueryAll(t.root, budgetedMatcher{s.matcher(), t.budget}), nil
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

package extract

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// maxProlog is how far into a reply its root element is looked for.
const maxProlog = 32 << 10

// xmlRoot names the root element of a reply that is XML, other than XHTML.
func (r *reply) xmlRoot(text []byte) (name string, ok bool) {
	saidXML := strings.HasSuffix(r.declared, "xml") && r.declared != "application/xhtml+xml"
	decoder := newXMLDecoder(bytes.NewReader(text[:min(len(text), maxProlog)]))
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return "", false
		}
		switch token := token.(type) {
		case xml.ProcInst:
			saidXML = saidXML || token.Target == "xml"
		case xml.Directive:
			if strings.HasPrefix(strings.ToLower(string(token)), "doctype html") {
				return "", false
			}
		case xml.StartElement:
			name = strings.ToLower(token.Name.Local)
			known := slices.Contains([]string{"rss", "feed", "rdf", "urlset", "sitemapindex"}, name)
			return qualified(token.Name), known || saidXML && name != "html"
		}
	}
}

func newXMLDecoder(text io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(text)
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	// The text is already decoded, whatever its declaration says.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return decoder
}

// xmlFaults finds what XML forbids and sites send, and CDATA, inside which a < is no fault.
var xmlFaults = lazy.Regexp(`(?s)<!\[CDATA\[.*?\]\]>|<+[^\pL_/!?<]|\]\]>|&#(?:[xX][[:xdigit:]]+|\d+);`)

// mendXML keeps one faulty character from costing the whole document.
func mendXML(text string) string {
	text = strings.Map(func(r rune) rune {
		if forbiddenInXML(r) {
			return ' '
		}
		return r
	}, text)
	return xmlFaults().ReplaceAllStringFunc(text, func(found string) string {
		switch {
		case strings.HasPrefix(found, "<![CDATA["):
			return found
		case found[0] != '&':
			return strings.ReplaceAll(strings.ReplaceAll(found, "<", "&lt;"), ">", "&gt;")
		}
		if r, _ := utf8.DecodeRuneInString(html.UnescapeString(found)); forbiddenInXML(r) || r == utf8.RuneError {
			return " "
		}
		return found
	})
}

func forbiddenInXML(r rune) bool { return isControl(r) || r == 0xfffe || r == 0xffff }

func parseXML(text string, b *budget) (*tree, error) {
	t, err := readXML(text, b)
	if err != nil && !errors.Is(err, errTooDeep) {
		return readXML(mendXML(text), b)
	}
	return t, err
}

func readXML(text string, b *budget) (*tree, error) {
	t := &tree{root: &html.Node{Type: html.DocumentNode}, sources: map[*html.Node]string{}, budget: b}
	decoder := newXMLDecoder(budgetedReader{strings.NewReader(text), b})
	parent := t.root
	var starts []int64 // of the open elements
	for {
		offset := decoder.InputOffset()
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			if parent == t.root {
				return t, nil
			}
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, radar.Say("the reply is not well-formed XML: %v", "响应不是格式正确的 XML：%v", err).Err()
		}
		switch token := token.(type) {
		case xml.StartElement:
			if starts = append(starts, offset); len(starts) > maxDepth {
				return nil, errTooDeep
			}
			parent.AppendChild(xmlElement(token))
			parent = parent.LastChild
		case xml.EndElement:
			// An end tag also closes what was left open inside it, such as <br>.
			for range levelsUpTo(parent, qualified(token.Name)) {
				t.sources[parent] = text[starts[len(starts)-1]:decoder.InputOffset()]
				parent, starts = parent.Parent, starts[:len(starts)-1]
			}
		case xml.CharData:
			parent.AppendChild(&html.Node{Type: html.TextNode, Data: string(token)})
		}
	}
}

func isControl(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }

// levelsUpTo counts the elements from n to the nearest one with this name; 0 if there is none.
func levelsUpTo(n *html.Node, name string) int {
	for levels := 1; n.Parent != nil; levels, n = levels+1, n.Parent {
		if strings.EqualFold(n.Data, name) {
			return levels
		}
	}
	return 0
}

func xmlElement(start xml.StartElement) *html.Node {
	name := qualified(start.Name)
	n := &html.Node{Type: html.ElementNode, Data: strings.ToLower(name), Namespace: name}
	for _, a := range start.Attr {
		name := qualified(a.Name)
		n.Attr = append(n.Attr, html.Attribute{Key: strings.ToLower(name), Namespace: name, Val: a.Value})
	}
	return n
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

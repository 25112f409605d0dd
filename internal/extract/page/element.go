package page

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Attr returns an attribute without its outer white space.
func Attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

// HasAttr reports whether an element has an attribute, even an empty one.
func HasAttr(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

// HasLetter reports whether a text has a letter of any script.
func HasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// Width is the length of a text as it is shown: a Chinese character counts as two letters, and a stretch of white space as one.
func Width(text string) (width int) {
	spaced := false
	for _, r := range text {
		space := r <= ' ' || r > unicode.MaxASCII && unicode.IsSpace(r)
		switch {
		case space && spaced:
		case space || r < 0x2e80:
			width++
		default:
			width += 2
		}
		spaced = space
	}
	return width
}

// NeverShown reports whether an element, such as a script, holds no text for readers.
func NeverShown(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Template:
		return Attr(n, "shadowrootmode") == ""
	case atom.Script, atom.Style, atom.Noscript, atom.Head, atom.Title, atom.Desc,
		atom.Iframe, atom.Noembed, atom.Noframes, atom.Datalist:
		return true
	default:
		return false
	}
}

// BreaksLine reports whether an element starts and ends a line of text.
func BreaksLine(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup,
		atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.Option, atom.P, atom.Pre,
		atom.Section, atom.Summary, atom.Table, atom.Textarea, atom.Tr, atom.Ul:
		return true
	default:
		return n.Data == "radar-frame" && n.Type == html.ElementNode || IsXML(n)
	}
}

// Hidden reports whether an element is hidden by an attribute or its inline style.
func Hidden(n *html.Node) bool {
	// A hidden body is only waiting for a script to show it.
	if n.DataAtom == atom.Html || n.DataAtom == atom.Body || IsXML(n) {
		return false
	}
	closed := n.DataAtom == atom.Dialog
	for _, a := range n.Attr {
		switch a.Key {
		case "hidden":
			return true
		case "style":
			if hidingStyle(a.Val) {
				return true
			}
		case "open":
			closed = false
		}
	}
	return closed
}

func hidingStyle(style string) bool {
	for rule := range strings.SplitSeq(strings.ToLower(style), ";") {
		property, setting, _ := strings.Cut(rule, ":")
		property, setting = strings.TrimSpace(property), strings.TrimSpace(setting)
		if property == "display" && strings.HasPrefix(setting, "none") {
			return true
		}
		if property == "visibility" && strings.HasPrefix(setting, "hidden") {
			return true
		}
	}
	return false
}

// isLink is false for the links of a table of contents, but true for a script's routes and placeholders.
func isLink(n *html.Node) bool {
	if n.DataAtom != atom.A {
		return false
	}
	href := Attr(n, "href")
	withinPage := len(href) > 1 && href[0] == '#' && !strings.ContainsAny(href[1:2], "/!#;")
	return !withinPage && (href != "" || Attr(n, "onclick") != "")
}

// Href is the address of a link that leads to another page without a script; "" for any other block.
func (b *Block) Href() string {
	if b.Link != b {
		return ""
	}
	href := b.Attr("href")
	if strings.HasPrefix(href, "#") || strings.HasPrefix(href, "javascript") {
		return ""
	}
	return href
}

// LeadsToCart reports whether the block is a link to a shop's cart, or one that puts something into it.
func (b *Block) LeadsToCart() bool {
	href := b.Href()
	return href != "" && slices.ContainsFunc(SplitName(href), func(word string) bool {
		switch word {
		case "cart", "addtocart", "shoppingcart", "basket", "checkout", "warenkorb", "panier", "carrito", "carrello", "winkelwagen":
			return true
		default:
			return false
		}
	})
}

// IsXML reports whether an element comes from XML, which keeps its written name in Namespace.
func IsXML(n *html.Node) bool {
	return n.DataAtom == 0 && n.Namespace != "" && strings.EqualFold(n.Namespace, n.Data)
}

package extract

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mmcdole/gofeed"
	ext "github.com/mmcdole/gofeed/extensions"
	jsonfeed "github.com/mmcdole/gofeed/json"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// entry is one item of a feed, as gofeed read it.
type entry struct {
	*gofeed.Item
	// node is its element, where the feed says things that gofeed loses; otherwise nil.
	node *html.Node
	// json is set in a JSON Feed.
	json *jsonfeed.Item
}

// saysMore reports whether an XML feed may have what gofeed loses, and so is worth a second parse.
func saysMore(isAtom bool, text []byte) bool {
	has := func(sign string) bool { return bytes.Contains(text, []byte(sign)) }
	if isAtom {
		return slices.ContainsFunc([]string{"xml:base", "base64", `"text"`, `'text'`, "text/plain", `type="application/`, `type="image/`}, has)
	}
	return has("xml:base") || has("body") && has("www.w3.org/1999/xhtml")
}

func (e entry) fields(address *url.URL) radar.Fields {
	title, link, content := e.title(), e.link(address), e.content()
	if title == "" && link == "" && e.GUID == "" {
		title = excerpt(content) // a short note is known by its words
	}
	var author string
	if len(e.Authors) > 0 && e.Authors[0] != nil {
		author = cmp.Or(e.Authors[0].Name, e.Authors[0].Email)
	}
	return radar.Fields{
		{Name: radar.FieldID, Value: textValue(e.GUID)},
		{Name: radar.FieldTitle, Value: nonEmpty(title)},
		{Name: radar.FieldURL, Value: textValue(link)},
		{Name: radar.FieldPublished, Value: textValue(cmp.Or(e.Published, e.Updated))},
		{Name: radar.FieldContent, Value: nonEmpty(content)},
		{Name: fieldAuthor, Value: textValue(author)},
		{Name: fieldAttachment, Value: textValue(e.attachment(link))},
	}
}

// styledTitle is markup that dresses a headline. Any other tag in one is there because the headline is about it.
var styledTitle = lazy.Regexp(`(?is)<[a-z][^<>]*>.*\S.*</[a-z][a-z0-9:]*\s*>|\S<br\s*/?>|<br\s*/>|<img\s[^<>]*src\s*=`)

func (e entry) title() string {
	if text, ok := typedText(e.element("title")); ok {
		return text
	}
	title := cmp.Or(e.Title, e.media("title"))
	if strings.Contains(title, "<") && e.json == nil && styledTitle().MatchString(title) {
		return plainText(title)
	}
	return fold(unescape(title))
}

func (e entry) content() string {
	if e.json != nil && e.json.ContentHTML == "" {
		return cmp.Or(fold(e.json.ContentText), fold(e.json.Summary))
	}
	if text := e.text("content", e.Content); text != "" {
		return text
	}
	if body := e.element("body"); body != nil {
		if text := xhtmlText(body); text != "" {
			return text
		}
	}
	if text := e.text("summary", e.Description); text != "" {
		return text
	}
	if text := plainText(e.media("description")); text != "" || e.ITunesExt == nil {
		return text
	}
	return plainText(e.ITunesExt.Subtitle)
}

// text reads an Atom element by its type, or else what gofeed made of it.
func (e entry) text(name, parsed string) string {
	if text, ok := typedText(e.element(name)); ok {
		return text
	}
	return plainText(parsed)
}

// typedText reads an Atom element that is plain text or base64; ok is false for any other.
func typedText(n *html.Node) (text string, ok bool) {
	if n == nil {
		return "", false
	}
	kind := strings.ToLower(attribute(n, "type"))
	plain := kind == "text" || kind == "text/plain"
	// RFC 4287 §4.1.3.3: a media type that is neither text nor XML comes in base64.
	binary := strings.Contains(kind, "/") && !strings.HasPrefix(kind, "text/") && !strings.HasSuffix(kind, "xml")
	if !binary && attribute(n, "mode") != "base64" {
		if !plain {
			return "", false
		}
		return unescape(matchText(n, nil)), true // some escape their text twice
	}
	raw, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(matchText(n, nil), " ", ""))
	switch {
	case err != nil:
		return "", false
	case !utf8.Valid(raw) || bytes.IndexByte(raw, 0) >= 0:
		return "", true
	case plain:
		return fold(string(raw)), true
	default:
		return plainText(string(raw)), true
	}
}

// xhtmlText reads HTML that is written as part of the XML.
func xhtmlText(body *html.Node) string {
	for n := range body.Descendants() {
		if n.Type == html.ElementNode {
			n.Data = localName(n)
			n.DataAtom, n.Namespace = atom.Lookup([]byte(n.Data)), ""
		}
	}
	return matchText(body, nil)
}

func localName(n *html.Node) string { return n.Data[strings.IndexByte(n.Data, ':')+1:] }

// element finds a child of the entry by its name without a prefix, other than those of Media RSS and iTunes.
func (e entry) element(name string) *html.Node {
	if e.node == nil {
		return nil
	}
	for n := range e.node.ChildNodes() {
		own := n.Data == name || n.Data == "atom:"+name || name == "body" && localName(n) == name
		if n.Type == html.ElementNode && own {
			return n
		}
	}
	return nil
}

// mediaElements are the Media RSS elements of a name, which may stand in the entry, a group or a content.
func mediaElements(in map[string][]ext.Extension, name string) []ext.Extension {
	found := slices.Clone(in[name])
	for _, holder := range slices.Concat(in["group"], in["content"]) {
		found = append(found, mediaElements(holder.Children, name)...)
	}
	return found
}

func (e entry) media(name string) string {
	for _, element := range mediaElements(e.Extensions["media"], name) {
		if element.Value != "" {
			return element.Value
		}
	}
	return ""
}

// link is the entry's own page, or else the file that it carries.
func (e entry) link(address *url.URL) string {
	if link := cmp.Or(e.basedLink(address), e.Link); link != "" {
		return link
	}
	if strings.HasPrefix(e.GUID, "http://") || strings.HasPrefix(e.GUID, "https://") {
		return e.GUID
	}
	if e.json != nil && e.json.ExternalURL != "" {
		return e.json.ExternalURL
	}
	if files := e.files(); len(files) > 0 {
		return files[0]
	}
	return ""
}

// basedLink resolves the link under each xml:base above it. gofeed takes a relative base to start at the site's root.
func (e entry) basedLink(address *url.URL) string {
	if e.node == nil || address == nil {
		return ""
	}
	for n := range e.node.ChildNodes() {
		if n.Type != html.ElementNode || n.Data != "link" || cmp.Or(attribute(n, "rel"), "alternate") != "alternate" {
			continue
		}
		written := cmp.Or(strings.TrimSpace(attribute(n, "href")), matchText(n, nil))
		base := xmlBase(n, address)
		if link, err := base.Parse(written); err == nil && written != "" && base != address {
			return link.String()
		}
		break
	}
	return ""
}

func xmlBase(n *html.Node, address *url.URL) *url.URL {
	if n == nil {
		return address
	}
	outer := xmlBase(n.Parent, address)
	if written, has := lookUpAttribute(n, "xml:base"); has {
		if base, err := outer.Parse(strings.TrimSpace(written)); err == nil {
			return base
		}
	}
	return outer
}

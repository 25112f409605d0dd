package extract

import (
	"bytes"
	"unicode/utf8"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"

	convert "plfm-radar/internal/extract/document"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

const (
	// MaxLinkedText is how many characters are kept of one page or file.
	MaxLinkedText = 200_000
	// maxArticleElements bounds the time, which grows faster than the page.
	maxArticleElements = 50_000
)

// Linked is what a link led to.
type Linked struct {
	// Text is an article without the page around it, or all of a file, on one line. IsCut says that it was longer.
	Text  string
	IsCut bool
	// IsFile is false for a web page, and Files are then those that are attached to it.
	IsFile bool
	Files  []FileLink
	// Scanned names the pages of a PDF that are pictures, if it has any.
	Scanned radar.Phrase
	// Unseen names what a web page shows in place of text, if it has hardly any.
	Unseen radar.Phrase
}

// ReadLinked reads a page or a file. An error says why it cannot be.
func ReadLinked(doc radar.Document, encoding string) (Linked, error) {
	r := newReply(doc, encoding)
	if r.unconverted != nil {
		return Linked{IsFile: true}, r.unconverted
	}
	if r.format.Reading == convert.Digest {
		return Linked{IsFile: true}, radar.Say("it is %s", "这是%s", r.format.Name).Err()
	}
	linked, err := inTime(&deadline{limit: maxTime}, func(b *budget) Linked {
		r.budget = b
		linked, err := r.linked()
		if err != nil {
			b.exceed(radar.Explain(err))
		}
		return linked
	})
	if firstRunes(linked.Text, MaxLinkedText) != linked.Text {
		linked.Text, linked.IsCut = firstRunes(linked.Text, MaxLinkedText-1)+cutMark, true
	}
	if r.format.Scans > 0 {
		linked.Scanned = r.format.ScannedPages()
	}
	return linked, err
}

func (r *reply) linked() (Linked, error) {
	if r.plain() && !r.is("text/html") {
		text, err := r.text()
		if r.is("application/json") {
			return Linked{}, nil
		}
		return Linked{Text: fold(text), IsFile: true}, err
	}
	t, err := r.markup()
	if err != nil || t.isXML() {
		return Linked{IsFile: r.format.IsBinary()}, err
	}
	// Many a .doc or .xls is a web page that Office saved.
	savedByOffice := r.plain() && bytes.Contains(r.Body, []byte("urn:schemas-microsoft-com:office"))
	if r.format.Reading != convert.AsServed || savedByOffice {
		return Linked{Text: matchText(t.root, nil), IsFile: true}, nil
	}
	parsed := &Parsed{reply: r, in: scope{tree: t, node: t.root}}
	linked := Linked{Files: attachedFiles(parsed), Unseen: inPlaceOfText(parsed.Page())}
	dropBreadcrumbs(t.root)
	parser := readability.NewParser()
	parser.MaxElemsToParse, parser.DisableJSONLD = maxArticleElements, true
	article, err := parser.ParseAndMutate(t.root, r.address())
	switch {
	case err != nil: // a keyword in a menu costs less than one that is missed
		linked.Text = fold(visibleText(t.root, nil))
	case article.Node != nil:
		linked.Text = matchText(article.Node, nil)
	}
	return linked, nil
}

var (
	breadcrumbsLead = lazy.Regexp(`(?i)^[\s\p{Z}]*(?:(?:[您你]的?)?(?:当前|當前|现在|現在|所在)的?位置|[您你]的位置|you are here)`)
	breadcrumbsStep = lazy.Regexp(`(?i)[>›»/→]|首[页頁]|\bhome\b`)
)

// dropBreadcrumbs takes out the line that says where on the site a page is. Beside a short notice it would pass for its
// text, and a keyword in the name of a section would then match every notice there.
func dropBreadcrumbs(root *html.Node) {
	const longest = 120
	for lead := range root.Descendants() {
		if lead.Type != html.TextNode || !breadcrumbsLead().MatchString(lead.Data) {
			continue
		}
		for line := lead.Parent; line.Parent != nil; line = line.Parent {
			text := matchText(line, nil)
			if utf8.RuneCountInString(text) > longest || !breadcrumbsLead().MatchString(text) {
				return
			}
			if breadcrumbsStep().MatchString(text) {
				line.Parent.RemoveChild(line)
				return
			}
		}
		return
	}
}

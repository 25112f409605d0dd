package extract

import (
	readability "codeberg.org/readeck/go-readability/v2"

	convert "plfm-radar/internal/extract/document"
	"plfm-radar/internal/radar"
)

const (
	maxArticleLength = 20_000
	// maxArticleElements bounds the time, which grows faster than the page.
	maxArticleElements = 50_000
)

// MainText returns an article's text without the page around it, or all of a document's,
// on one line and cut with a mark at 20,000 characters; "" if the reply is neither, or has no such text.
func MainText(doc radar.Document, encoding string) string {
	r := newReply(doc, encoding)
	text, err := inTime(&deadline{limit: maxTime}, func(b *budget) string {
		r.budget = b
		return r.mainText()
	})
	if err != nil {
		return ""
	}
	if firstRunes(text, maxArticleLength) != text {
		return firstRunes(text, maxArticleLength-1) + cutMark
	}
	return text
}

func (r *reply) mainText() string {
	if r.plain() || r.format.Reading == convert.Digest {
		return ""
	}
	t, err := r.markup()
	if err != nil || t.isXML() {
		return ""
	}
	if r.format.Reading != convert.AsServed {
		return matchText(t.root, nil)
	}
	parser := readability.NewParser()
	parser.MaxElemsToParse, parser.DisableJSONLD = maxArticleElements, true
	article, err := parser.ParseAndMutate(t.root, r.address())
	if err != nil || article.Node == nil {
		return ""
	}
	return matchText(article.Node, nil)
}

package extract

import (
	"bytes"
	"encoding/xml"
	"errors"
	"slices"
	"strings"

	"github.com/mmcdole/gofeed"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// feedStart finds the declaration and the root element of an XML feed, past comments and the warnings that scripts print.
var feedStart = lazy.Regexp(`(?is)^(?:[^<{]|</?(?:b|br|p|font)\b[^>]*>|<!--.*?-->|(<\?xml\s[^>]*>)|<[?!][^>]*>)*?(<(?:\w+:)?(?:rss|feed|rdf)[\s>])`)

// findFeed returns an XML feed's declaration, if any, and the feed from its root element on. Anything else comes back whole.
func findFeed(body []byte) (declaration, feed []byte, found bool) {
	m := feedStart().FindSubmatchIndex(body[:min(len(body), maxProlog)])
	switch {
	case m == nil:
		return nil, body, false
	case m[2] < 0:
		return nil, body[m[4]:], true
	default:
		return body[m[2]:m[3]], body[m[4]:], true
	}
}

// feedBody is what gofeed reads.
func (r *reply) feedBody() ([]byte, error) {
	text, err := r.decoded()
	_, feed, _ := findFeed(text) // the declaration would have the text decoded a second time
	return bytes.TrimLeft(feed, " \t\r\n"+byteOrderMark), err
}

var errNoFeed = errors.New("not a feed")

// readFeed returns errNoFeed for a body of another format, which takes a parse of it to describe.
func (r *reply) readFeed(body []byte) (*gofeed.Feed, error) {
	feed, err := r.parseFeed(body)
	if _, faulty := errors.AsType[*xml.SyntaxError](err); faulty {
		feed, err = r.parseFeed([]byte(mendXML(string(body))))
	}
	switch {
	case err == nil && isFeed(feed):
		return feed, nil
	case err == nil, errors.Is(err, gofeed.ErrFeedTypeNotDetected):
		return nil, errNoFeed
	case errors.Is(err, errTooDeep), errors.Is(err, errTooManyElements):
		return nil, err
	default:
		return nil, radar.Say("the feed cannot be read: %s", "无法解析订阅源：%s", firstRunes(fold(err.Error()), 200)).Err()
	}
}

func (r *reply) parseFeed(body []byte) (*gofeed.Feed, error) {
	if hasTooManyElements(body) {
		return nil, errTooManyElements
	}
	if bytes.HasPrefix(body, []byte("{")) && holdsMore(string(body), maxDecodedValues) {
		return nil, errTooManyValues
	}
	if feedTooDeep(body) {
		return nil, errTooDeep
	}
	parser := gofeed.NewParser()
	parser.KeepOriginalFeed = true // for its ttl, and the plain text of JSON
	parser.RSSTranslator = &gofeed.DefaultRSSTranslator{DisableContentImageScan: true}
	return parser.Parse(budgetedReader{bytes.NewReader(body), r.budget})
}

// FeedTitle returns the title of a reply that is a feed, and ok is false for any other. An XML feed
// that cannot be read counts as one, without a title; broken JSON is left to JSONFault.
func FeedTitle(doc radar.Document, encoding string) (title string, ok bool) {
	r := newReply(doc, encoding)
	body, err := r.feedBody()
	if err != nil {
		return "", false
	}
	if feed, err := r.readFeed(body); err == nil {
		return plainText(feed.Title), true
	}
	_, _, found := findFeed(body)
	return "", found
}

// feedTooDeep guards gofeed, which recurses without a limit, by reading the tags
// just as it does. A feed of few tags can do no harm, and is spared that.
func feedTooDeep(body []byte) bool {
	const fewTags = 10_000
	if bytes.Count(body, []byte("<")) < fewTags {
		return false
	}
	if kind := gofeed.DetectFeedType(bytes.NewReader(body[:min(len(body), maxProlog)])); kind != gofeed.FeedTypeRSS && kind != gofeed.FeedTypeAtom {
		return false
	}
	decoder := xml.NewDecoder(bytes.NewReader(slices.DeleteFunc(slices.Clone(body), func(c byte) bool { return isControl(rune(c)) && c != '\r' })))
	decoder.Strict = false
	for depth := 0; depth <= maxDepth; {
		token, err := decoder.Token()
		if err != nil {
			return false // gofeed stops here too
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
	}
	return true
}

// isFeed is needed because gofeed takes any JSON object for a JSON Feed.
func isFeed(feed *gofeed.Feed) bool {
	return feed.FeedType != "json" || strings.Contains(feed.FeedVersion, "jsonfeed")
}

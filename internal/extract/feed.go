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
	case errors.Is(err, errTooDeep), errors.Is(err, errTooManyElements), errors.Is(err, errTooManyNamespaces):
		return nil, err
	default:
		return nil, radar.Say("the feed cannot be read: %s", "无法解析订阅源：%s", firstRunes(fold(err.Error()), 200)).Err()
	}
}

func (r *reply) parseFeed(body []byte) (*gofeed.Feed, error) {
	if hasTooManyElements(body) {
		return nil, errTooManyElements
	}
	if bytes.HasPrefix(body, []byte("{")) {
		if err := checkJSONExtent(string(body)); err != nil {
			return nil, err
		}
	}
	if err := checkNesting(body); err != nil {
		return nil, err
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

// maxNamespaces is how many may be declared around one element of a feed.
const maxNamespaces = 100

var errTooManyNamespaces = radar.Say("the feed declares more than the limit of %d XML namespaces at once",
	"订阅源同时声明的 XML 命名空间超过 %d 个的上限", maxNamespaces).Err()

// checkNesting guards gofeed, which recurses without a limit and copies all namespaces for each element,
// by reading the tags just as it does. A feed of few tags can do no harm, and is spared that.
func checkNesting(body []byte) error {
	const fewTags, fewCopies = 10_000, 1_000_000
	tags := bytes.Count(body, []byte("<"))
	if tags < fewTags && bytes.Count(body, []byte("xmlns")) < fewCopies/(tags+1) {
		return nil
	}
	kind := gofeed.DetectFeedType(bytes.NewReader(body[:min(len(body), maxProlog)]))
	if kind != gofeed.FeedTypeRSS && kind != gofeed.FeedTypeAtom {
		return nil
	}
	cleaned := slices.DeleteFunc(slices.Clone(body), func(c byte) bool { return isControl(rune(c)) && c != '\r' })
	decoder := xml.NewDecoder(bytes.NewReader(cleaned))
	decoder.Strict = false
	declared := []int{0} // at each depth
	for len(declared) <= maxDepth+1 {
		token, err := decoder.Token()
		if err != nil {
			return nil //nolint:nilerr // gofeed stops here too, and says why
		}
		switch element := token.(type) {
		case xml.StartElement:
			count := declared[len(declared)-1] + namespacesOf(element)
			if count > maxNamespaces {
				return errTooManyNamespaces
			}
			declared = append(declared, count)
		case xml.EndElement:
			declared = declared[:len(declared)-1]
		}
	}
	return errTooDeep
}

func namespacesOf(element xml.StartElement) (count int) {
	for _, a := range element.Attr {
		if a.Name.Space == "xmlns" {
			count++
		}
	}
	return count
}

// isFeed is needed because gofeed takes any JSON object for a JSON Feed.
func isFeed(feed *gofeed.Feed) bool {
	return feed.FeedType != "json" || strings.Contains(feed.FeedVersion, "jsonfeed")
}

package extract

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/cascadia"
	"github.com/mmcdole/gofeed"
	jsonfeed "github.com/mmcdole/gofeed/json"
	"github.com/mmcdole/gofeed/rss"
	"golang.org/x/net/html"

	"plfm-radar/internal/radar"
)

const (
	fieldAuthor     = "author"
	fieldAttachment = "attachment"
)

var (
	feedFields = []string{radar.FieldID, radar.FieldTitle, radar.FieldURL, radar.FieldPublished,
		radar.FieldContent, radar.FieldSummary, fieldAuthor, fieldAttachment}
	feedTTL     = cascadia.MustCompile("rss > channel > ttl")
	feedEntries = cascadia.MustCompile(`channel > item, :root > item, :root > entry, :root > atom\:entry`)
)

func (rd *reading) feedRows(rules *itemRules) (rows, error) {
	body, err := rd.reply.feedBody()
	if err != nil {
		return rows{}, err
	}
	if from, ok := rd.outlinedRows(rules, body); ok {
		return from, nil
	}
	feed, err := rd.reply.readFeed(body)
	if errors.Is(err, errNoFeed) {
		err = radar.Say("expected an RSS, Atom or JSON feed but the reply is %s", "应为 RSS、Atom 或 JSON 订阅源，但响应是%s", rd.reply.describe()).Err()
	}
	if err != nil {
		return rows{}, err
	}
	// gofeed keeps no source, so the reply is gone through again if a raw row is asked for.
	sources := sync.OnceValue(func() []string { return rd.reply.feedSources(feed, body) })
	entries, address := rd.reply.entries(feed, body), rd.reply.address()
	return rows{
		ttl:    ttlOf(feed),
		count:  len(entries),
		record: func(i int) radar.Record { return rd.record(&rules.layout, scope{}, entries[i].fields(address)) },
		source: func(i int) string {
			if all := sources(); len(all) == len(feed.Items) {
				return all[i]
			}
			return ""
		},
	}, nil
}

func ttlOf(feed *gofeed.Feed) time.Duration {
	if original, ok := feed.OriginalFeed().(*rss.Feed); ok {
		return parseTTL(original.TTL)
	}
	return 0
}

// ttl is for a feed that is read with selectors.
func (t *tree) ttl() time.Duration {
	if t.isXML() {
		if n := cascadia.Query(t.root, feedTTL); n != nil {
			return parseTTL(matchText(n, nil))
		}
	}
	return 0
}

// parseTTL reads a count of minutes; anything else is no advice.
func parseTTL(text string) time.Duration {
	minutes, err := strconv.ParseUint(strings.TrimSpace(text), 10, 24)
	if err != nil {
		return 0
	}
	return time.Duration(minutes) * time.Minute
}

func (r *reply) entries(feed *gofeed.Feed, body []byte) []entry {
	var nodes []*html.Node
	if feed.FeedType != "json" && saysMore(feed.FeedType == "atom", body) {
		_, nodes = r.feedElements(body)
	}
	original, _ := feed.OriginalFeed().(*jsonfeed.Feed)
	entries := make([]entry, len(feed.Items))
	for i, item := range feed.Items {
		entries[i].Item = item
		if len(nodes) == len(entries) {
			entries[i].node = nodes[i]
		}
		if original != nil && len(original.Items) == len(entries) {
			entries[i].json = original.Items[i]
		}
	}
	return entries
}

// feedElements returns the entries of an XML feed as elements.
func (r *reply) feedElements(body []byte) (*tree, []*html.Node) {
	t, err := parseXML(string(body), r.budget)
	if err != nil {
		return nil, nil
	}
	return t, cascadia.QueryAll(t.root, feedEntries)
}

func (r *reply) feedSources(feed *gofeed.Feed, body []byte) (sources []string) {
	if feed.FeedType == "json" {
		root, _ := r.json()
		feed, _ := root.(map[string]any)
		for _, item := range children(feed["items"]) {
			sources = append(sources, jsonSource(item))
		}
		return sources
	}
	t, nodes := r.feedElements(body)
	for _, n := range nodes {
		sources = append(sources, t.source(n))
	}
	return sources
}

package server

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// The limits of the pages, as the manual states them.
const (
	maxQuery, searchResults  = 200, 25
	homeEvents, foldedAtMost = 30, 60
	maxFields, maxListed     = 40, 100
	maxDifferences           = 300
	targetMarkers            = 150
	maxNumbers               = 1000
)

// numbered joins n copies of a format, each with its number from 0.
func numbered(format string, n int) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}

func TestALongSearchIsRefusedWithTheLimit(t *testing.T) {
	r := newRig(t, "")
	r.get("/search?q=" + url.QueryEscape(strings.Repeat("长", maxQuery)))
	r.shows(r.parse(r.request(http.MethodGet, "/search?q="+strings.Repeat("a", maxQuery+1), nil), http.StatusBadRequest), "main", "200 characters")
}

func TestAPageSaysWhatItLeavesOut(t *testing.T) {
	r := newRig(t, "")
	document := "{" + numbered(`"n%d": 1`, maxNumbers+1) + "}"
	r.scan("news", document)
	r.scan("news", strings.Replace(document, ": 1", ": 2", maxDifferences+1))
	page := r.get("/targets/news")
	r.shows(page, "#now", fmt.Sprintf("and %d more fields", maxNumbers+1-maxFields))
	r.shows(page, "#curves", fmt.Sprintf("the latest %d events", targetMarkers))
	r.shows(page, "option[disabled]", "the others")
	r.shows(r.get("/targets/news/compare"), ".rows > :last-child", "and 1 more")

	r.dropPrice()
	r.scan("hot", "["+numbered(`{"word": "old %d"}`, maxListed+1)+"]")
	r.scan("hot", "["+numbered(`{"word": "new %d"}`, maxListed+1)+"]")
	r.shows(r.get("/targets/hot"), `#now [href$="/items"]`, "and 1 more")
	r.shows(r.get("/"), ".fold summary", fmt.Sprintf("at least %d low events", foldedAtMost))
}

func TestASearchLeadsToTheTargetsThatItLeavesOut(t *testing.T) {
	r := rigOf(t, nil, "language: en\ntargets: ["+numbered("{id: shop%d, url: https://shop.example/}", searchResults+1)+"]")
	more := r.get("/search?q=shop").Find(`main [href^="/targets?"]`)
	r.counts(r.get(more.AttrOr("href", "/")), "tbody tr", searchResults+1)
}

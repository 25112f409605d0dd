package server

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/store"
)

func TestHomeShowsATopicOnce(t *testing.T) {
	r := newRig(t, "")
	const first, reworded = "Harbour bridge closes for repairs until spring", "Repairs will close harbour bridge until spring"
	r.scan("hot", rankingPage("alpha"))
	r.scan("warm", rankingPage("omega"))
	r.scan("hot", rankingPage("alpha", first))
	r.scan("warm", rankingPage("omega", reworded))

	home := r.get("/")
	r.counts(home, "#events .event", 1)
	r.shows(home, "#events .change", reworded)
	r.shows(home, "#events .joined", "hot", first)
	r.shows(r.get("/stories"), ".spread", "firsthot", reworded)
}

func TestHomeDoesNotRepeatATopicOnItsNextPage(t *testing.T) {
	r := newRig(t, "")
	const first, reworded = "Harbour bridge closes for repairs until spring", "Repairs will close harbour bridge until spring"
	r.scan("hot", rankingPage("alpha"))
	r.scan("warm", rankingPage("omega"))
	rows := `{"title": "old"}`
	r.scan("wire", "["+rows+"]")
	r.scan("hot", rankingPage("alpha", first))
	for i := range 40 {
		rows = fmt.Sprintf(`{"title": "Notice %d"}, `, i) + rows
	}
	r.scan("wire", "["+rows+"]")
	r.scan("warm", rankingPage("omega", reworded))

	home := r.get("/?level=low")
	r.shows(home, "#events .joined", "hot", first)
	next := r.get(home.Find(`a[rel="next"]`).AttrOr("href", ""))
	if r.counts(next, "#events .event", 11); strings.Contains(words(next, "#events"), "bridge") {
		t.Errorf("the next page has %s", words(next, "#events"))
	}
}

func TestALaterHeadlineOutsideTheFilterTakesNoRowAway(t *testing.T) {
	r := newRig(t, "")
	const first, reworded = "Harbour bridge closes for repairs until spring", "Repairs will close harbour bridge until spring"
	r.scan("hot", rankingPage("alpha"))
	rows := `{"title": "old"}`
	r.scan("wire", "["+rows+"]")
	for i := range 60 {
		rows = fmt.Sprintf(`{"title": "Notice %d"}, `, i) + rows
	}
	r.scan("wire", "["+rows+"]")
	story := r.scan("wire", fmt.Sprintf(`[{"title": %q}, %s]`, first, rows))[0].Story
	r.scan("hot", rankingPage("alpha", reworded)) // a low event

	for _, page := range []string{"/", "/?level=normal", "/?level=low&target=wire", "/targets/wire"} {
		r.shows(r.get(page), "#events [data-event] .change", first)
	}
	if own, err := r.Store.Browse(t.Context(), store.EventQuery{Targets: []string{"wire"}, Story: story}); err != nil || len(own) != 1 {
		t.Errorf("one target has %d events of the story, %v", len(own), err)
	}
}

func TestALowHeadlineStandsBeneathItsTopicOnALaterPage(t *testing.T) {
	r := newRig(t, "")
	const first, reworded = "Harbour bridge closes for repairs until spring", "Repairs will close harbour bridge until spring"
	r.scan("hot", rankingPage("alpha"))
	r.scan("wire", `[{"title": "old"}]`)
	rows := fmt.Sprintf(`{"title": %q}, {"title": "old"}`, first)
	r.scan("wire", "["+rows+"]")
	for i := range 40 {
		rows = fmt.Sprintf(`{"title": "Notice %d"}, `, i) + rows
	}
	r.scan("wire", "["+rows+"]")
	r.scan("hot", rankingPage("alpha", reworded))

	home := r.get("/")
	if strings.Contains(words(home, "#events"), "bridge") {
		t.Errorf("the first page has %s", words(home, "#events"))
	}
	r.shows(r.get(home.Find(`a[rel="next"]`).AttrOr("href", "")), "#events .joined", "hot", reworded)
}

func TestALowHeadlineStandsBeneathItsTopicOnAnEarlierPage(t *testing.T) {
	r := newRig(t, "")
	const first, reworded = "Harbour bridge closes for repairs until spring", "Repairs will close harbour bridge until spring"
	r.scan("hot", rankingPage("alpha"))
	rows := `{"title": "old"}`
	r.scan("wire", "["+rows+"]")
	r.scan("hot", rankingPage("alpha", first))
	for i := range 40 {
		rows = fmt.Sprintf(`{"title": "Notice %d"}, `, i) + rows
	}
	r.scan("wire", "["+rows+"]")
	r.scan("wire", fmt.Sprintf(`[{"title": %q}, %s]`, reworded, rows))

	home := r.get("/")
	r.shows(home, "#events .joined", "hot", first)
	if next := r.get(home.Find(`a[rel="next"]`).AttrOr("href", "")); strings.Contains(words(next, "#events"), "bridge") {
		t.Errorf("the next page has %s", words(next, "#events"))
	}
}

func TestAnEarlierDaysLowEventsAreFoldedUnderTheirDate(t *testing.T) {
	r := newRig(t, "")
	r.clock = r.clock.Add(-72 * time.Hour)
	r.dropPrice()
	r.scan("hot", rankingPage("alpha"))
	entered := r.scan("hot", rankingPage("alpha", "beta", "gamma"))
	r.shows(r.get("/"), ".fold summary", entered[0].At.In(r.Plan().Zone).Format("01-02 15:04"))
}

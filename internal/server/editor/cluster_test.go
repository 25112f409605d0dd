package editor

import (
	"net/http"
	"strings"
	"testing"
)

// manyNodes is enough for each request of a test to meet one that has kept nothing.
const manyNodes = 8

func TestAnotherNodeFetchesAgainAndTakesTheSameWay(t *testing.T) {
	r := startNodes(t, loopback, manyNodes)
	p := r.get("/new-target").press("look", "url", "SITE/news").shows("#preview .rows", "Ferry timetable")
	ways := p.text(".ways")
	p = p.choose(len(p.all(".ways button"))-1).shows(".page-text", "Welder wanted").shows(".ways", ways)
	r.publish("/news", productPage(5))
	p.choose(0).shows("#preview", "page has changed").shows(".page-text", "Copper kettle")
}

func TestAnotherNodePicksTheSameThingOrNothing(t *testing.T) {
	shown := strings.Replace(productPage(199), "<h1>", "<p>Visitor COUNTER</p><h1>", 1)
	for name, c := range map[string]struct{ now, picked string }{
		"only a counter moved":     {shown, "¥149"},
		"another price came first": {strings.Replace(shown, "<p>Members", `<p>Students pay <b class="student">¥99</b></p><p>Members`, 1), "page has changed"},
		"the text is another":      {strings.Replace(shown, "¥149", "Log in", 1), "page has changed"},
	} {
		t.Run(name, func(t *testing.T) {
			r := startNodes(t, loopback, manyNodes)
			r.publish("/kettle", shown)
			p := r.get("/new-target").press("picker", "url", "SITE/kettle")
			p.frame().is(http.StatusNotFound)
			frame := p.press("frame").is(http.StatusOK)
			if policy := frame.header.Get("Content-Security-Policy"); policy != framePolicy {
				t.Errorf("the frame is not confined: %s", policy)
			}
			r.publish("/kettle", c.now)
			p = p.press("element:"+attribute(frame.all(".member")[0], markAttribute)).shows("#picked", c.picked)
			if took, outdated := p.values.Get("fields:select") != "", len(p.all("[data-outdated]")) > 0; took == outdated || took != (c.now == shown) {
				t.Errorf("took %q, and the frame is outdated: %t", p.values["fields:select"], outdated)
			}
		})
	}
}

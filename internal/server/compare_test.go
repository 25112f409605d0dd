package server

import (
	"net/url"
	"testing"
)

func TestCompareListsAllThatAnEventSumsUp(t *testing.T) {
	s := newSite(t)
	r := rigOf(t, s, "language: en\nfetch: {host_interval: 0s}\ntargets: [{id: j, kind: json, learn_noise: false, url: "+s.URL+"/j}]")
	r.scan("j", "{"+numbered(`"k%d": 1`, 650)+"}")
	moments := r.scan("j", "{"+numbered(`"k%d": 2`, 650)+"}")[0].New.Object()
	query := url.Values{"from": {moments.Get("from").String()}, "to": {moments.Get("to").String()}}
	next, listed := "/targets/j/compare?"+query.Encode(), 0
	for pages := 0; next != "" && pages < 5; pages++ {
		page := r.get(next)
		listed += page.Find("ol.rows > li:not(.muted)").Length()
		next = page.Find(`[rel="next"]`).AttrOr("href", "")
	}
	if listed != 650 {
		t.Errorf("%d differences are listed", listed)
	}
}

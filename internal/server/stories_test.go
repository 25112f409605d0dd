package server

import "testing"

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

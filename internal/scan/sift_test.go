package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

func posted(hours int, state string) string {
	return fmt.Sprintf("<p>Posted %d hours ago</p><p>The river is %s</p>", hours, state)
}

func TestNoiseSaysSoAndCanBeOverruled(t *testing.T) {
	r := newRig(t, wholePage)
	r.scan("w", posted(2, "low"))
	e := r.expect("w", posted(3, "low"), "low modified").Events[0]
	if e.Reason.EN != "taken for noise: how long ago something was" {
		t.Errorf("the reason is %q", e.Reason.EN)
	}
	news := r.expect("w", posted(4, "high"), "normal modified").Events[0]
	if shown := (describe.Reader{Language: radar.English}).Event(news, 1); shown.More > 0 || !strings.HasSuffix(shown.Line(), "is high") {
		t.Errorf("the alert shows %q and %d more", shown.Line(), shown.More)
	}
	for i, test := range [][2]string{
		{"overrule: [{kind: counter}]", "low"}, {"overrule: [{kind: age}]", "normal"}, {"learn_noise: false", "normal"},
		{fmt.Sprintf("overrule: [{place: %q}]", e.Beliefs[0].Place), "normal"},
	} {
		r.edit(with(wholePage, test[0]))
		r.expect("w", posted(5+i, "high"), test[1]+" modified")
	}
}

func TestAClockDoesNotKeepAChangeFromBeingConfirmed(t *testing.T) {
	r := newRig(t, with(wholePage, "confirm: 2"))
	r.scan("w", posted(2, "low"))
	r.expect("w", posted(3, "high"), "")
	r.expect("w", posted(4, "high"), "normal modified")
	r.expect("w", posted(5, "low"), "")
	r.expect("w", posted(6, "high"), "")
	r.expect("w", posted(7, "high"), "low modified")
}

func TestFlappingIsToldWhenItBeginsAndWhenItSettles(t *testing.T) {
	r := newRig(t, document)
	gate := func(state, want string) string {
		var reason string
		for _, e := range r.expect("w", fmt.Sprintf(`{"gate":%q}`, state), want).Events {
			reason = e.Reason.EN
		}
		return reason
	}
	gate("up", "")
	gate("down", "normal modified gate up>down")
	gate("up", "normal modified gate down>up")
	began := gate("down", "normal modified gate up>down")
	gate("up", "low modified gate down>up")
	for range 5 {
		gate("up", "")
	}
	settled := gate("up", "normal modified gate down>up")
	gate("up", "")
	if !strings.Contains(began, "is flapping") || !strings.Contains(settled, "settled") {
		t.Errorf("the reasons are %q and %q", began, settled)
	}
}

func TestASeedOutlastsTheBaselineAndKeepsTheCurve(t *testing.T) {
	r := newRig(t, document)
	if err := r.Scanner.Seed(t.Context(), []string{"depth"}, "w"); err != nil {
		t.Fatal(err)
	}
	r.expect("w", `{"depth":1}`, "")
	r.expect("w", `{"depth":2}`, "low modified depth 1>2")
	for range 3 {
		r.expect("w", `{"depth":2}`, "")
	}
	r.expect("w", `{"depth":3}`, "normal modified depth 2>3")
	if points := count(r, r.Store.Points); points != 3 {
		t.Errorf("%d points", points)
	}
}

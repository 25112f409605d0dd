package channel

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/redistest"
)

func TestRedisTakesAlertsAcrossARestart(t *testing.T) {
	server := redistest.Start(t)
	send := func(url string, trusted bool) Outcome {
		c, problems := New(Settings{Type: "redis", URL: radar.Secret(url), Stream: "alerts", MaxLen: 100})
		if len(problems) > 0 {
			t.Fatal(problems)
		}
		parts, err := c.Render(radar.Message{ID: "msg_1", Level: radar.High, Title: "降价"})
		if err != nil {
			t.Fatal(err)
		}
		return c.Send(t.Context(), nil, Attempt{AlertID: "msg_1", Parts: 1, Body: parts[0], Trusted: trusted})
	}
	server.Stop()
	if got := send(server.URL, true); got.Status != Temporary {
		t.Errorf("while it is down: %+v", got)
	}
	server.Resume()
	if got, entries := send(server.URL, true), fmt.Sprintf("%s", server.Do("XRANGE", "alerts", "-", "+")); got.Status != Delivered ||
		!strings.Contains(entries, `[id msg_1 data {"type":"radar.alert"`) || !strings.Contains(entries, "降价") {
		t.Errorf("got %+v, and the stream holds %s", got, entries)
	}
	if got := send(server.URL, false); got.Status == Delivered || !strings.Contains(got.Cause.EN, "allow_private") {
		t.Errorf("untrusted: %+v", got)
	}
	server.Do("CONFIG", "SET", "requirepass", "right")
	if got := send(strings.Replace(server.URL, "//", "//:wrong-one@", 1), true); got.Status != Permanent || strings.Contains(got.Cause.EN, "wrong-one") {
		t.Errorf("with a wrong password: %+v", got)
	}
}

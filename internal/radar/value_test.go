package radar_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

func parse(t *testing.T, text string) radar.Value {
	t.Helper()
	var v radar.Value
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestValueKeepsOrderAndDigitsThroughJSON(t *testing.T) {
	const text = `{"z":1234567890123456789012,"a":[true,null,"价\"<格>\n",0.1],"m":{}}`
	if got := parse(t, text).String(); got != text {
		t.Errorf("got %s, want %s", got, text)
	}
}

func TestValueEquality(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`1.50`, `15e-1`, true},
		{`-0`, `0.0`, true},
		{`1234567890123456789`, `1234567890123456788`, false},
		{`1`, `"1"`, false},
		{`{"a":1,"b":2}`, `{"b":2,"a":1}`, true},
		{`{"a":null}`, `{"b":null}`, false},
		{`[1,2]`, `[2,1]`, false},
		{`[]`, `{}`, false},
	} {
		if got := parse(t, c.a).Equal(parse(t, c.b)); got != c.want {
			t.Errorf("%s equal to %s: got %v", c.a, c.b, got)
		}
	}
}

func TestAbsurdNumberStaysText(t *testing.T) {
	if v := radar.NumberLiteral("1e999999999"); !v.Equal(radar.Text("1e999999999")) {
		t.Errorf("got kind %v", v.Kind())
	}
}

func TestEventJSON(t *testing.T) {
	event := radar.Event{
		ID: 7, At: time.Date(2026, 1, 5, 2, 10, 0, 0, time.UTC), Target: "news", Type: radar.Added, Item: "k",
		New: parse(t, `{"title":"t"}`), Level: radar.Normal, Reason: radar.Say("new item", "新条目"),
	}
	const want = `{"id":7,"at":"2026-01-05T02:10:00Z","target":"news","type":"added","item":"k","field":null,"old":null,` +
		`"new":{"title":"t"},"level":"normal","reason":"new item","score":null,"duplicate_of":null,"related_to":null,"returned":false}`
	if got, err := json.Marshal(event); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestPhraseSurvivesWrapping(t *testing.T) {
	phrase := radar.Say("held for %s", "暂缓 %s", radar.Count(2, "day", "days", "天"))
	got := radar.Explain(fmt.Errorf("outer: %w", phrase.Err()))
	if want := (radar.Phrase{EN: "held for 2 days", ZH: "暂缓 2 天"}); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestSecretDoesNotPrint(t *testing.T) {
	holder := struct{ Token radar.Secret }{"hunter2"}
	encoded, err := json.Marshal(holder)
	if shown := fmt.Sprintf("%v %#v %q %s", holder, holder, holder.Token, encoded); err != nil || strings.Contains(shown, "hunter2") {
		t.Errorf("got %s, %v", shown, err)
	}
}

package channel

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

type receivedData struct {
	Events []struct {
		ID       int64
		New      any
		Abridged bool
		Name     string `json:"target_name"`
		URL      string `json:"target_url"`
	}
	Count int    `json:"event_count"`
	URL   string `json:"events_url"`
}

func bodyOf(t *testing.T, m radar.Message, events ...radar.Event) receivedData {
	t.Helper()
	for i := range events {
		events[i].ID, events[i].Target = int64(i+1), "shop"
	}
	m.Events, m.EventsURL = events, "https://radar.example/rest"
	m.Sources = map[string]radar.Source{"shop": {Name: "Corner shop", URL: "https://shop.example/"}}
	body, err := standardBody(m)
	var got struct{ Data receivedData }
	if err != nil || json.Unmarshal([]byte(body), &got) != nil || len(body) > maxBody {
		t.Fatalf("%d bytes, %v", len(body), err)
	}
	return got.Data
}

func TestEventThatFitsIsWholeAndNamesItsTarget(t *testing.T) {
	text := strings.Repeat("a", 3*maxEvent)
	got := bodyOf(t, simple, radar.Event{New: radar.Text(text)})
	e := got.Events[0]
	if e.New != text || e.Abridged || e.Name != "Corner shop" || e.URL != "https://shop.example/" || got.Count != 1 || got.URL != "" {
		t.Errorf("got %.300v", got)
	}
}

func TestManyEventsAreCountedAndHighOnesKept(t *testing.T) {
	events, lines := make([]radar.Event, 3000), make([]string, 3000)
	for i := range events {
		events[i], lines[i] = radar.Event{Level: radar.Normal, New: radar.Int(7)}, strings.Repeat("<长>", 20)
	}
	events[2999].Level = radar.High
	got := bodyOf(t, message("many", section("", lines...)), events...)
	kept := len(got.Events)
	if kept < 200 || got.Events[0].ID != 1 || got.Events[kept-1].ID != 3000 || got.Count != 3000 || got.URL == "" {
		t.Errorf("%d of %d events, the rest at %q", kept, got.Count, got.URL)
	}
}

func TestHugeEventIsAbridged(t *testing.T) {
	long := radar.Text(strings.Repeat("<文", 200_000))
	wide := make(radar.Fields, 20_000)
	for i := range wide {
		wide[i] = radar.Field{Name: strconv.Itoa(i), Value: radar.Int(1)}
	}
	article := radar.Object(radar.Fields{{Name: "title", Value: radar.Text("Kept")}, {Name: "content", Value: long}})
	got := bodyOf(t, simple, radar.Event{New: article}, radar.Event{Old: long, New: long},
		radar.Event{Item: long.String(), New: radar.Object(wide)}, radar.Event{New: radar.Int(1)})
	if len(got.Events) != 4 || got.URL == "" || got.Events[0].New.(map[string]any)["title"] != "Kept" {
		t.Fatalf("got %.300v", got)
	}
	for i, e := range got.Events {
		if e.Abridged != (i < 3) {
			t.Errorf("event %d: abridged is %v", i, e.Abridged)
		}
	}
}

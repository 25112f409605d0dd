package channel

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

// The limits on a standard body, in bytes of JSON. Many web frameworks refuse a request over 100 KiB.
const (
	maxBody     = 100_000
	maxBodyText = 30_000
	// When the events do not all fit, one over maxEvent is abridged so as not to crowd out the others.
	maxEvent = 10_000
)

// An abridged event keeps this many characters of a text, and elements of an array.
const abridgedText, abridgedList = 1000, 10

// webhookBody is an alert as programs get it, from a webhook or a Redis stream.
type webhookBody struct {
	Type      string      `json:"type"`
	Timestamp string      `json:"timestamp"`
	Data      webhookData `json:"data"`
}

type webhookData struct {
	ID     string         `json:"id"`
	Level  radar.Level    `json:"level"`
	Title  string         `json:"title"`
	Text   string         `json:"text"`
	Events []webhookEvent `json:"events"`
	// EventCount counts those left out too. EventsURL is null unless something is left out or abridged.
	EventCount int     `json:"event_count"`
	EventsURL  *string `json:"events_url"`
}

type webhookEvent struct {
	radar.EventRecord
	TargetName string  `json:"target_name"`
	TargetURL  *string `json:"target_url"`
	Abridged   bool    `json:"abridged,omitempty"`
}

func standardBody(m radar.Message) (string, error) {
	l := layout{markup: plainText(), limit: unlimited, size: jsonSize}
	l.title = unchanged
	data := webhookData{
		ID: m.ID, Level: m.Level, Title: m.Title, Text: l.shorten(l.split(m)[0].body, maxBodyText, unchanged),
		EventCount: len(m.Events), EventsURL: &m.EventsURL,
	}
	body := webhookBody{Type: "radar.alert", Timestamp: m.At.UTC().Format(time.RFC3339), Data: data}
	room := maxBody - len(encode(body))

	body.Data.Events = eventsWithin(m, room, unlimited)
	if len(body.Data.Events) == len(m.Events) {
		body.Data.EventsURL = nil
	} else {
		body.Data.Events = eventsWithin(m, room, maxEvent)
	}
	encoded, err := json.Marshal(body)
	return string(encoded), err
}

// eventsWithin returns, oldest first, the events that fit the room. High ones have the first claim to it.
func eventsWithin(m radar.Message, room, largest int) []webhookEvent {
	byUrgency := slices.SortedStableFunc(slices.Values(m.Events), func(a, b radar.Event) int { return cmp.Compare(b.Level, a.Level) })
	events := []webhookEvent{}
	for _, e := range byUrgency {
		source := m.Sources[e.Target]
		event := webhookEvent{EventRecord: e.Public(), TargetName: source.Name, TargetURL: radar.OrNull(source.URL)}
		event.Model = e.Model.In(m.Language)
		if len(encode(event)) > largest {
			event.abridge(e)
		}
		room -= len(encode(event)) + len(",")
		if room < 0 {
			break
		}
		events = append(events, event)
	}
	slices.SortStableFunc(events, func(a, b webhookEvent) int { return cmp.Compare(a.ID, b.ID) })
	return events
}

func (w *webhookEvent) abridge(e radar.Event) {
	w.Abridged = true
	w.Item, w.Field = radar.OrNull(clip(e.Item, abridgedText)), radar.OrNull(clip(e.Field, abridgedText))
	w.Reason = clip(w.Reason, abridgedText)
	w.Old, w.New = abridged(e.Old), abridged(e.New)
	if len(encode(w)) > 2*maxEvent {
		w.Old, w.New, w.Beliefs = radar.Value{}, radar.Value{}, nil
	}
}

// abridged keeps a value's type and keys, which receivers and templates rely on.
func abridged(v radar.Value) radar.Value {
	if v.Kind() == radar.TextValue {
		return radar.Text(clip(v.String(), abridgedText))
	}
	if len(v.List()) > abridgedList {
		v = radar.List(v.List()[:abridgedList])
	}
	return v.Map(abridged)
}

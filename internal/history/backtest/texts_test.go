package backtest_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/historytest"
)

func clauses(from, to int) (text string) {
	for n := from; n < to; n++ {
		text += fmt.Sprintf("Clause %d stands as agreed.\n", n)
	}
	return text
}

func TestLongTextsAreJudgedWholeAndStoredShort(t *testing.T) {
	const yaml = `
channels: [{id: team, type: webhook, url: SITE/team}]
groups: [{id: legal, keywords: ["merger + /fine[sd]/"]}]
targets:
  - {id: terms, url: SITE/terms, kind: json, confirm: 2, when: [{if: 'old contains "Clause 5 " && new contains "Clause 9 "', level: high}]}
  - {id: wire, url: SITE/wire, kind: list, group: legal, items: {select: "$[*]", fields: {title: $.title, content: $.body}}}
`
	w := historytest.New(t, start, yaml)
	show := func(target string, document any) []radar.Event {
		page, err := json.Marshal(document)
		w.Must(err)
		defer w.Wait(time.Hour)
		return w.Show(target, string(page)).Events
	}
	type row = map[string]string
	var events []radar.Event
	for _, fee := range []string{"Fee 10.\n", "Fee 11.\n", "Fee 12.\n", "Fee 12.\n"} {
		events = append(events, show("terms", row{"text": clauses(0, 500) + fee + clauses(500, 1000)})...)
	}
	first := row{"title": "Opening", "body": "Welcome."}
	body := clauses(0, 400) + "A merger is planned. " + clauses(400, 800) + "Both were fined. " + clauses(800, 1200)
	show("wire", []row{first})
	events = append(events, show("wire", []row{{"title": "Ruling", "body": body}, first})...)
	if len(events) != 2 {
		t.Fatalf("%d events", len(events))
	}
	for i, want := range []struct {
		level    radar.Level
		passages []string
	}{{radar.High, []string{"Fee 10.", "Fee 12.", "Clause 499 "}}, {radar.Normal, []string{"A merger is planned.", "Both were fined."}}} {
		stored, _, err := w.Store.Event(t.Context(), events[i].ID)
		w.Must(err)
		text := stored.Old.String() + stored.New.String()
		if stored.Level != want.level || !stored.Public().Excerpt || len(text) > 8000 {
			t.Errorf("%s: %s, with %d bytes", stored.Target, stored.Level, len(text))
		}
		for _, passage := range want.passages {
			if !strings.Contains(text, passage) {
				t.Errorf("%s lacks %q", stored.Target, passage)
			}
		}
	}
	// No excerpt has what the condition or the other keyword looks for.
	for _, rules := range []string{yaml, strings.Replace(yaml, "merger + /fine[sd]/", "Clause 1199", 1)} {
		if r := run(t, w, rules, backtest.Options{}); r.Was.Alerts != 2 || r.Was != r.Would {
			t.Errorf("was %+v, would be %+v, with differences %+v", r.Was, r.Would, r.Differences)
		}
	}
}

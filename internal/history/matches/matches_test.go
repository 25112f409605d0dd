package matches_test

import (
	"strings"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/radar"
)

func TestLinesOfAPageAreSearchedUpToALimit(t *testing.T) {
	file, err := config.Parse("", []byte(`
groups: [{id: g, keywords: [ferry], exclude: [advert]}]
targets: [{id: in, url: "https://a.example/", group: g}, {id: out, url: "https://a.example/"}]`), func(string) (string, bool) { return "", false })
	if err != nil {
		t.Fatal(err)
	}
	page := func(text string) radar.Snapshot {
		return radar.Snapshot{Record: radar.Record{Fields: radar.Fields{{Name: radar.FieldText, Value: radar.Text(text)}}}}
	}
	in, few := file.Plan.Target("in"), page("Tides\nTwo ferries are late\nFerry advert")
	if m := matches.In(in, few); m.Count != 1 || m.Searched != 3 || m.Partial || m.First[0].Title != "Two ferries are late" {
		t.Errorf("found %+v", m)
	}
	if m := matches.In(file.Plan.Target("out"), few); m != nil {
		t.Errorf("without keywords, found %+v", m)
	}
	if m := matches.In(in, page(strings.Repeat("ferry\n", 10_001))); m.Count != 10_000 || len(m.First) != 20 || !m.Partial {
		t.Errorf("found %d, and listed %d; partial is %t", m.Count, len(m.First), m.Partial)
	}
}

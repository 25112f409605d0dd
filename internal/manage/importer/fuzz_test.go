package importer

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"plfm-radar/internal/radar"
)

// fuzz holds that whatever a file has in it, the import either says why it is unusable, or
// accounts for every entry and proposes exactly the added ones, in a form that the validator accepts.
func fuzz(f *testing.F, format Format, wrap func(testing.TB, string) string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	r := newRig(f, "")
	options := Options{Format: format, Apprise: r.site}
	f.Fuzz(func(t *testing.T, content string) {
		found, err := read(fileOf(wrap(t, content)), options)
		if err != nil {
			if why := radar.Explain(err); why.EN == why.ZH {
				t.Errorf("refused with a library's words: %v", err)
			}
			return
		}
		groups, edits, err := propose(t.Context(), r.Engine, found, options)
		if err != nil {
			t.Fatal(err)
		}
		plan, _, err := r.Live.Try(t.Context(), edits...)
		if err != nil {
			t.Fatalf("the validator refuses what is proposed: %v", err)
		}
		added := 0
		for _, e := range found.result(groups, true).Entries {
			switch refused := e.Status == Refused; {
			case refused == e.Reason.IsZero() || refused != (e.ID == "") || !utf8.ValidString(e.ID):
				t.Errorf("entry %+v", e)
			case refused:
			case e.Kind == KindChannel && plan.Channel(e.ID) != nil:
			case e.Kind != KindTarget && plan.Group(e.ID) == nil, e.Kind == KindTarget && plan.Target(e.ID) == nil:
				t.Errorf("the plan lacks %+v", e)
			case e.Kind == KindTarget && e.Status == Added:
				added++
				if request := plan.Target(e.ID).Request; request.Trusted || !strings.HasPrefix(request.URL.Reveal(), "http") {
					t.Errorf("%s asks for %s, trusted: %t", e.ID, request.URL.Reveal(), request.Trusted)
				}
			}
		}
		if added != plan.Count() {
			t.Errorf("%d are reported as added, and the plan gains %d", added, plan.Count())
		}
	})
}

func asItIs(_ testing.TB, content string) string { return content }

func FuzzOPML(f *testing.F)       { fuzz(f, "opml", asItIs, sample(f, "feeds.opml")) }
func FuzzAddresses(f *testing.F)  { fuzz(f, "urls", asItIs, sample(f, "addresses.txt")) }
func FuzzTable(f *testing.F)      { fuzz(f, "csv", asItIs, sample(f, "sheet.csv")) }
func FuzzJobs(f *testing.F)       { fuzz(f, "urlwatch", asItIs, sample(f, "jobs.yaml")) }
func FuzzTrendRadar(f *testing.F) { fuzz(f, "trendradar", asItIs, sample(f, "trendradar.yaml")) }
func FuzzKeywords(f *testing.F)   { fuzz(f, keywordFile, asItIs, sample(f, "words.txt")) }

func FuzzRecognition(f *testing.F) {
	seeds := []string{backups(f, "https://shop.example")["new"]}
	for _, s := range samples {
		seeds = append(seeds, sample(f, s.file))
	}
	fuzz(f, "", asItIs, seeds...)
}

func FuzzBackup(f *testing.F) {
	fuzz(f, changedetection, func(t testing.TB, watch string) string {
		return zipOf(t, map[string]string{"u/watch.json": watch, "u/history.txt": watch, "u/1.txt": "In Stock: True - Price: 5"})
	},
		`{"url": "https://a.example/", "processor": "restock_diff", "history": {"1700000000": "1.txt"}, "restock_settings": {"price_change_max": 9}}`,
		`{"url": "https://a.example/", "include_filters": ["xpath://a/@href"], "trigger_text": ["/a+/i"], "headers": {"A": "b"}, "time_between_check": {"days": 1}}`)
}

func FuzzAppriseAddresses(f *testing.F) {
	fuzz(f, changedetection, func(t testing.TB, lines string) string {
		addresses, _ := json.Marshal(strings.Split(lines, "\n"))
		return zipOf(t, map[string]string{"u/watch.json": `{"url": "https://a.example/", "notification_urls": ` + string(addresses) + "}"})
	}, "tgram://1:a/2\n mailtos://a:${b}@c.example?to=d, e\nposts://a.example\n# x://{{a}}")
}

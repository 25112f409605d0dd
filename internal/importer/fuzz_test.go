package importer

import (
	"errors"
	"testing"
)

// fuzz holds that whatever a file has in it, the import either says why it is unusable or accounts for every entry.
func fuzz(f *testing.F, format Format, wrap func(testing.TB, string) string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	r := newRig(f, "")
	f.Fuzz(func(t *testing.T, content string) {
		result, err := Import(t.Context(), r.Engine, fileOf(wrap(t, content)), Options{Format: format, DryRun: true})
		if _, unusable := errors.AsType[FileError](err); err != nil && !unusable {
			t.Fatal(err)
		}
		for _, e := range result.Entries {
			if refused := e.Status == Refused; refused == e.Reason.IsZero() || refused != (e.ID == "") {
				t.Errorf("entry %+v", e)
			}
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

package importer

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func squeezed(t testing.TB, text string) string {
	var out bytes.Buffer
	w := brotli.NewWriter(&out)
	fmt.Fprint(w, text)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// backups returns the same watches in each layout.
func backups(t testing.TB, site string) map[string]string {
	const (
		restock = `{"in_stock_processing": "in_stock_only", "price_change_min": 50, "price_change_threshold_percent": 5}`
		tag     = `{"title": "Kitchen", "ignore_text": ["Advert"]}`
		notices = `{"url": "https://city.example/", "title": "Notices", "date_created": 2, "paused": true, "tags": ["t"], "include_filters": ["#a", ".b"],
			"time_between_check_use_default": false, "time_between_check": {"hours": 1, "minutes": 30, "days": null}, "notification_urls": ["tgram://hunter2"],
			"time_schedule_limit": {"enabled": true, "monday": {"enabled": true, "start_time": "09:00", "duration": {"hours": "8", "minutes": "0"}}},
			"fetch_backend": "html_webdriver", "browser_steps": [{"operation": "Enter text in field", "selector": "#p", "optional_value": "hunter2"}, {"operation": "Wait for seconds"}]}`
	)
	kettle := func(more string) string {
		return `{"url": "` + site + `/kettle", "title": "Kettle", "date_created": 1, "processor": "restock_diff", "tags": ["t"], "time_between_check_use_default": true` + more + `}`
	}
	settings := func(tags string) string {
		return `"settings": {"requests": {"time_between_check": {"hours": 6}}, "application": {"global_subtractive_selectors": ["nav"], "tags": {` + tags + `}}}`
	}
	with := func(folder string, files map[string]string) string {
		files[folder+"k/1.txt"], files[folder+"k/2.txt"] = "In Stock: True - Price: 79.0", "In Stock: False - Price: 79.0"
		files[folder+"k/3.txt.br"], files[folder+"k/4.txt"] = squeezed(t, "In Stock: True - Price: 64.5"), "In Stock: False - Price: None"
		return zipOf(t, files)
	}
	const history = "1700000000,/datastore/k/1.txt\n1700003600,2.txt\n1700007200,3.txt.br\n1700010800,4.txt\n1700014400,gone.txt\n"
	return map[string]string{
		"old": with("", map[string]string{
			"url-watches.json": `{"watching": {"k": ` + kettle(`, "restock_settings": `+restock) + `, "n": ` + notices + `}, ` + settings(`"t": `+tag) + `}`,
			"k/history.txt":    history,
		}),
		"new": with("data/", map[string]string{
			"data/url-watches.json":     `{"watching": {"stale": {"url": "https://stale.example/"}}}`,
			"data/changedetection.json": "{" + settings("") + "}", "data/t/tag.json": tag, "data/n/watch.json": notices, "data/k/watch.json": kettle(""),
			"data/k/restock_diff.json": `{"restock_diff": ` + restock + `}`, "data/k/history-restock_diff.txt": history,
		}),
	}
}

func (r *rig) prices() (values []string) {
	err := r.Store.Points(r.Context(), store.Filter{}, func(p store.Point) error {
		values = append(values, p.Target+"."+p.Field+"="+p.Value.String())
		return nil
	})
	if err != nil {
		r.Fatal(err)
	}
	return values
}

func TestABackupsPricesAreContinuedByScans(t *testing.T) {
	for _, layout := range []string{"old", "new"} {
		t.Run(layout, func(t *testing.T) {
			r := newRig(t, "")
			backup := backups(t, r.site)[layout]
			if dry := r.take(backup, Options{DryRun: true}); dry.Points() != 2 || len(r.prices()) != 0 {
				t.Errorf("the dry run counts %d and stored %v", dry.Points(), r.prices())
			}
			result := r.take(backup, Options{})
			mustHold(t, remarks(result), "2 past prices; 1 snapshot is left out", "`browser_steps: Wait for seconds` is left out", "`notification_urls` is left out")
			mustHold(t, r.saved(), `"interval":"6h","kind":"product","alert_on":["price_drop","price_rise","restock"]`,
				`"enabled":false,"browser":true,"steps":[{"fill":"#p","text":"hunter2"}],"interval":"1h30m","active_hours":"mon 09:00-17:00",`+
					`"select":"#a, .b","exclude":["nav"],"learn_noise":false,"ignore_lines":["(?i)Advert"]}`)
			if again := r.take(backup, Options{}); again.Points()+again.Count(Added) != 0 || result.Count(Added) != 2 || r.requests.Load() != 0 {
				t.Errorf("%s, then %s, with %d requests", result.Summary().EN, again.Summary().EN, r.requests.Load())
			}

			for i, price := range []string{"60", "52", "45"} {
				events := r.scan("page", `<html><script type="application/ld+json">{"@type": "Product", "name": "Kettle", "offers": {"price": `+price+`, "priceCurrency": "EUR"}}</script>`)
				if len(events) != min(i, 1) || i > 0 && (events[0].Level == radar.Low) != (price == "52") {
					t.Errorf("at %s: %+v", price, events)
				}
			}
			r.take(backup, Options{})
			if got := strings.Join(r.prices(), " "); got != "page.price=79 page.price=64.5 page.price=60 page.price=52 page.price=45" {
				t.Errorf("the series is %s", got)
			}
		})
	}
}

func TestJSONFilters(t *testing.T) {
	r := newRig(t, "")
	for filter, want := range map[string]string{
		"json:shop.open":    `"kind":"json","fields":{"value":"$.shop.open"}`,
		"json:$.rows[*].id": `"filters":["select $.rows[*].id"]`,
		"jq:.rows | length": `"kind":"json","jq":".rows | length"`,
	} {
		r.take(fmt.Sprintf(`{"watching": {"u": {"url": "https://a.example/%d", "content_type": "application/json", "include_filters": [%q]}}}`, r.Plan().Count(), filter), Options{})
		mustHold(t, r.saved(), want)
	}
}

func TestAWatchOfAWholeFeedBecomesAFeed(t *testing.T) {
	for watch, want := range map[string]string{
		`"url": "https://a.example/feed"`:                                    `"kind":"feed"}`,
		`"url": "https://a.example/", "content-type": "application/rss+xml"`: `"kind":"feed"}`,
		`"url": "https://a.example/v.atom", "filter_text_removed": false`:    `"kind":"feed","alert_on":["new_item"]}`,
		`"url": "https://a.example/feed", "content-type": "text/html"`:       `"interval":"3h"}`,
		`"url": "https://a.example/feed", "include_filters": ["//title"]`:    `"select":"//title"`,
	} {
		r := newRig(t, "")
		r.take(`{"watching": {"u": {`+watch+`}}}`, Options{})
		mustHold(t, r.saved(), want)
	}
}

func TestEveryonesAddressIsRemarkedOnOnce(t *testing.T) {
	result := newRig(t, "").take(`{"watching": {"a": {"url": "https://a.example/"}, "b": {"url": "https://b.example/"}},
		"settings": {"application": {"notification_urls": ["posts://hooks.example/"]}}}`, Options{})
	if said := asJSON(result.JSON(radar.English)); strings.Count(said, "make a webhook channel") != 1 {
		t.Error(said)
	}
}

func TestArchiveLimits(t *testing.T) {
	const mib = 1 << 20
	large := strings.Repeat("0", mib)
	file := fileOf(zipOf(t, map[string]string{"fits": large, "large": large + "0", "large.br": squeezed(t, large+"0")}))
	for _, c := range []struct {
		limits archiveLimits
		read   []string
		want   string
	}{
		{archiveLimits{10, 3, mib, mib}, nil, "the archive is larger"},
		{archiveLimits{mib, 2, mib, mib}, nil, "limit of 2 files"},
		{archiveLimits{mib, 3, mib, 9 * mib}, []string{"fits", "large"}, "a file in the archive unpacks to more than the limit of 1 MiB"},
		{archiveLimits{mib, 3, mib, 9 * mib}, []string{"large.br"}, "a file in the archive unpacks"},
		{archiveLimits{mib, 3, mib, 2 * mib}, []string{"fits", "fits", "fits"}, "the archive unpacks to more than the limit of 2 MiB"},
	} {
		a, err := openArchive(file, c.limits)
		for _, name := range c.read {
			_, err = a.read(name)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

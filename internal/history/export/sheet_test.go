package export_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/historytest"
	"plfm-radar/internal/testkit/shops"
)

const watched = `
timezone: Asia/Shanghai
defaults: {link: "https://site.example/"}
targets:
  - {id: shop, name: "=Shop", url: SITE/shop, kind: product}
  - {id: api, url: SITE/api, kind: json, ignore_fields: [took]}
  - id: news
    name: 公告
    url: SITE/news
    kind: list
    fields: {title: $.title}
    items: {select: "$.rows[*]", key: title, fields: {title: $.t, url: $.u, published_at: $.d, hot: $.n}}
`

var evening = time.Date(2026, 12, 28, 17, 30, 0, 0, time.UTC)

func exported(t *testing.T, w *historytest.World, table, target string, format export.Format) string {
	t.Helper()
	var out strings.Builder
	w.Must(export.Write(t.Context(), &out, export.Source{Reader: w.Store.Reader, Plan: w.Plan()}, table, store.Filter{Target: target}, format))
	return out.String()
}

func news(heat int) string {
	return fmt.Sprintf(`{"title": "All", "rows": [{"t": "+1 day", "u": "https://site.example/1", "d": "2026-12-28", "n": %d}]}`, heat)
}

func TestValuesAreFlatCurrentAndWhole(t *testing.T) {
	historytest.Each(t, evening, watched, func(t *testing.T, w *historytest.World) {
		w.Show("news", news(5))
		w.Show("news", news(7))
		w.Show("api", `{"name": "n", "field_name": "f", "stale": 1, "took": 3, "=cmd": {"id": "0042"}}`)
		w.Show("shop", shops.Offered("", "S 89 EUR, M 85 EUR out"))
		w.Must(w.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error { return tx.Pause(ctx, "api", true) }))
		lines := strings.Split(exported(t, w, export.Values, "", export.JSONLines), "\n")
		for i, wanted := range [][]string{
			{`{"target":"api","name":"api",`, `"stale":true`, `"field_field_name":"n"`, `"field_name":"f"`, `"field_stale":1`},
			{`"url":"https://site.example/1"`, `"stale":false`, `"title":"+1 day"`, `"hot":7`, `"page_title":"All"`},
			{`"title":"M","price":85,"in_stock":false,"currency":"EUR"`},
			{`"title":"S","price":89,"in_stock":true,"currency":"EUR"`},
		} {
			for _, part := range wanted {
				if !strings.Contains(lines[i], part) || strings.Contains(lines[i], "took") {
					t.Errorf("record %d is %s, want %s and no ignored field", i, lines[i], part)
				}
			}
		}
		sheet := exported(t, w, export.Values, "", export.Excel)
		for _, part := range []string{",'=cmd.id,", ",'0042,", ",'=Shop,", ",2026-12-29 01:30:01,", ",2026-12-28,"} {
			if !strings.Contains(sheet, part) {
				t.Errorf("no %s in\n%s", part, sheet)
			}
		}
	})
}

func TestSpreadsheetsAreForPeopleAndKeepTheColumnsOfCSV(t *testing.T) {
	w := historytest.New(t, evening, watched)
	w.Show("news", news(5))
	want := "\uFEFFtarget,name,key,first_seen,left_at,id,story,title,url,published_at,hot\n" +
		"news,公告,'+1 day,2026-12-29 01:30:00,,1,1,'+1 day,https://site.example/1,2026-12-28,5\n"
	if got := exported(t, w, "items", "news", export.Spreadsheet); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, table := range []string{"events", "items", "series", "snapshots", "scans", "alerts"} {
		excel := strings.Split(strings.TrimPrefix(exported(t, w, table, "", export.Excel), "\uFEFF"), "\n")
		for i, line := range strings.Split(strings.TrimSpace(exported(t, w, table, "", export.CSV)), "\n") {
			if !strings.HasPrefix(excel[i], line+",") {
				t.Errorf("%s: %q does not start with %q", table, excel[i], line)
			}
		}
	}
}

func TestFieldsPastTheLastColumnShareOne(t *testing.T) {
	w := historytest.New(t, evening, watched)
	var members []string
	for i := range 502 {
		members = append(members, fmt.Sprintf(`"m%03d": %d`, i, i))
	}
	w.Show("api", "{"+strings.Join(members, ",")+"}")
	sheet := exported(t, w, export.Values, "api", export.CSV)
	if !strings.Contains(sheet, "m499,other_fields\n") || !strings.HasSuffix(sheet, `,499,"{""m500"":500,""m501"":501}"`+"\n") {
		t.Errorf("got %s", sheet)
	}
}

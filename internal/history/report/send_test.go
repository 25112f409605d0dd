package report_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/history/report"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/historytest"
)

// A Thursday.
var start = time.Date(2026, 3, 5, 8, 0, 0, 0, time.UTC)

func watching(zone, reports string) string {
	return historytest.Rows + `
timezone: ` + zone + `
language: en
channels: [{id: team, type: webhook, url: SITE/team}]
groups: [{id: news, report_only: true, report: ` + reports + `}]
targets: [{id: wire, url: SITE/wire, use: list, group: news}]
`
}

// Each step of a timeline is a time in UTC at which a new item is found and Send is called.
// One that ends in "!" must send a report, with just the items since the last.
func TestSchedule(t *testing.T) {
	for _, c := range []struct{ name, zone, reports, steps string }{
		{"the first is due after the group is seen", "UTC", `{weekly: off}`, "03-05 09:30, 03-06 08:59, 03-06 09:00!, 03-06 09:01, 03-07 09:00!"},
		{"local time", "Asia/Shanghai", `{weekly: off}`, "03-05 00:30, 03-05 00:59, 03-05 01:00!, 03-05 09:00"},
		{"one report after downtime", "UTC", `{weekly: off}`, "03-05 08:00, 03-09 03:00!, 03-09 03:01, 03-09 09:00!"},
		{"weekly", "UTC", `{daily: off, weekly: "mon 09:00"}`, "03-05 08:00, 03-08 09:00, 03-09 09:00!, 03-10 09:00, 03-30 10:00!, 03-30 11:00"},
		{"a skipped hour in the west", "America/New_York", `{daily: "02:30", weekly: off}`, "03-07 12:00, 03-08 06:30, 03-08 06:59, 03-08 07:00!, 03-08 07:30, 03-09 06:30!"},
		{"a skipped hour in the east", "Europe/Berlin", `{daily: "02:30", weekly: off}`, "03-28 12:00, 03-29 00:59, 03-29 01:00!, 03-29 01:30, 03-30 00:30!"},
		{"a skipped midnight", "America/Santiago", `{daily: "00:00", weekly: off}`, "09-05 12:00, 09-06 03:59, 09-06 04:00!, 09-06 05:00, 09-07 03:00!"},
		{"a repeated hour", "America/New_York", `{daily: "01:30", weekly: off}`, "10-31 12:00, 11-01 05:30!, 11-01 06:00, 11-01 06:30, 11-02 06:30!"},
		{"a clock set back", "UTC", `{weekly: off}`, "03-05 08:00, 03-05 09:10!, 03-05 07:00, 03-05 09:00, 03-05 09:20, 03-06 09:00!"},
		{"a clock that was months ahead", "UTC", `{weekly: off}`, "03-05 08:00, 11-20 10:00!, 03-05 10:00, 03-06 08:00, 03-06 09:00!"},
		{"both off", "UTC", `{daily: off, weekly: off}`, "03-05 08:00, 03-06 09:00, 03-16 09:00"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := historytest.New(t, start.AddDate(0, -1, 0), watching(c.zone, c.reports))
			titles := []string{"old"}
			w.List("wire", titles...)
			var unreported []string
			for step := range strings.SplitSeq(c.steps, ", ") {
				at, err := time.Parse("2006-01-02 15:04", "2026-"+strings.TrimSuffix(step, "!"))
				w.Must(err)
				w.Now, titles, unreported = at, append(titles, step), append(unreported, step)
				w.List("wire", titles...)
				w.Must(report.Send(t.Context(), w.Store, w.Plan(), at))
				var want []string
				if strings.HasSuffix(step, "!") {
					want, unreported = unreported, nil
				}
				if got := reported(t, w); !slices.Equal(got, want) {
					t.Errorf("at %s it reported %q, want %q", step, got, want)
				}
				w.Wait(time.Second)
			}
		})
	}
}

// outbox returns the reports that are not yet sent, by channel.
func outbox(t *testing.T, w *historytest.World) map[string][]radar.Message {
	alerts, err := w.Store.LatestAlerts(t.Context(), 1000)
	w.Must(err)
	messages := map[string][]radar.Message{}
	for _, a := range alerts {
		if a.Kind == radar.AlertReport && a.Status == radar.AlertPending {
			var letter store.Letter
			letter, err = w.Store.Letter(t.Context(), a.Row)
			w.Must(err)
			messages[a.Channel] = append(messages[a.Channel], letter.Message)
		}
	}
	return messages
}

func reported(t *testing.T, w *historytest.World) (lines []string) {
	for _, m := range outbox(t, w)["team"] {
		for _, line := range m.Sections[1].Lines {
			lines = append(lines, line.Text)
		}
	}
	return lines
}

func TestOnceFromManyCallersAndNeverEmpty(t *testing.T) {
	historytest.Each(t, start, watching("UTC", `{weekly: "fri 09:00"}`), func(t *testing.T, w *historytest.World) {
		send := func(days int) (titles []string) {
			var callers sync.WaitGroup
			for range 6 {
				callers.Go(func() {
					if err := report.Send(t.Context(), w.Store, w.Plan(), start.Add(time.Duration(days)*25*time.Hour)); err != nil {
						t.Error(err)
					}
				})
			}
			callers.Wait()
			for _, m := range outbox(t, w)["team"] {
				titles = append(titles, m.Title)
			}
			slices.Sort(titles)
			return titles
		}
		send(0)
		w.List("wire", "old")
		w.List("wire", "old", "fresh")
		_, err := report.Build(t.Context(), w.Store.Reader, w.Plan(), w.Plan().Group("news"), report.Options{Now: w.Now}) // printing moves no cursor
		w.Must(err)
		want := []string{"Daily report: news", "Weekly report: news"}
		for _, days := range []int{1, 2, 9} {
			if got := send(days); !slices.Equal(got, want) {
				t.Errorf("after %d days the outbox holds %q, want %q", days, got, want)
			}
		}
	})
}

func TestAChannelHearsOfItsOwnTargetsInItsOwnLanguage(t *testing.T) {
	w := historytest.New(t, start, historytest.Rows+`
timezone: UTC
channels:
  - {id: all, type: webhook, url: SITE/all, language: en}
  - {id: board, type: webhook, url: SITE/board, language: zh}
  - {id: unused, type: webhook, url: SITE/unused}
groups: [{id: news, keywords: {chip: 1}, channels: [all]}]
targets:
  - {id: wire, url: SITE/wire, use: list, group: news}
  - {id: paper, url: SITE/paper, use: list, group: news}
  - {id: insider, url: SITE/insider, use: list, group: news, channels: [board]}
`)
	const story = "Acme opens a chip factory in the north of the country"
	w.Must(report.Send(t.Context(), w.Store, w.Plan(), w.Now))
	for _, target := range []string{"insider", "wire", "paper"} {
		w.List(target, "old")
		w.List(target, story, "old")
	}
	w.Must(report.Send(t.Context(), w.Store, w.Plan(), start.Add(time.Hour)))
	messages := outbox(t, w)
	all, board := fmt.Sprint(messages["all"]), fmt.Sprint(messages["board"])
	if !strings.Contains(all, "2 sources: wire, paper") || strings.Count(all, story) != 1 || strings.Contains(all, "insider") {
		t.Errorf("all got %s", all)
	}
	if !strings.Contains(board, "日报：news") || !strings.Contains(board, story) || strings.Contains(board, "wire") {
		t.Errorf("board got %s", board)
	}
	if len(messages) != 2 {
		t.Errorf("%d channels got a report, want 2", len(messages))
	}
}

func TestABusyDayFitsThreeMessages(t *testing.T) {
	w := historytest.New(t, start, historytest.Rows+`
timezone: UTC
language: en
public_url: https://radar.example
channels:
  - {id: wecom, type: wecom, url: "SITE/send?key=k"}
  - {id: discord, type: discord, url: SITE/discord}
groups: [{id: news, keywords: {收购: 9, 合作: 1}, threshold: 9, report_only: true}]
targets: [{id: wire, url: SITE/wire, use: list, group: news}]
`)
	w.Must(report.Send(t.Context(), w.Store, w.Plan(), w.Now))
	titles := []string{"old"}
	w.List("wire", titles...)
	for i := range 1000 {
		titles = append(titles, fmt.Sprintf("第 %d 家公司宣布与另一家公司%s", i, []string{"合作", "见面"}[i%2]))
		if i%400 == 0 { // more in one scan would be summed up
			w.List("wire", titles...)
		}
	}
	w.List("wire", append(titles, "最后一条才是收购")...)
	w.Must(report.Send(t.Context(), w.Store, w.Plan(), start.Add(time.Hour)))
	for _, ch := range w.Plan().Channels {
		m := outbox(t, w)[ch.ID][0]
		if parts, err := ch.Render(m); err != nil || len(parts) != 3 {
			t.Errorf("%s: %d parts, %v", ch.ID, len(parts), err)
		}
		heavy, light, end := m.Sections[1], m.Sections[2], m.Sections[3].Lines[0]
		if heavy.Heading != "收购 (1)" || heavy.Lines[0].Text != "最后一条才是收购" {
			t.Errorf("%s starts with %v", ch.ID, heavy)
		}
		shown := len(light.Lines) - 1
		more := light.Lines[shown]
		if shown < 10 || more.Text != fmt.Sprintf("… and %d more", 500-shown) || !strings.HasPrefix(more.Link, end.Actions[0].Link+"#") {
			t.Errorf("%s has the matches %v", ch.ID, light)
		}
		if !slices.Equal(end.Details, []string{"Not listed here: Unmatched or minor (500)"}) {
			t.Errorf("%s ends with %v", ch.ID, end)
		}
	}
}

func TestWithoutALinkToTheRestAReportIsLonger(t *testing.T) {
	w := historytest.New(t, start, strings.Replace(watching("UTC", "{weekly: off}"), "webhook, url: SITE/team", `wecom, url: "SITE/send?key=k"`, 1))
	w.Must(report.Send(t.Context(), w.Store, w.Plan(), w.Now))
	titles := []string{"old"}
	w.List("wire", titles...)
	for i := range 400 {
		titles = append(titles, fmt.Sprintf("第 %d 家公司宣布与另一家公司合作", i))
	}
	w.List("wire", titles...)
	w.Must(report.Send(t.Context(), w.Store, w.Plan(), start.Add(time.Hour)))
	parts, err := w.Plan().Channels[0].Render(outbox(t, w)["team"][0])
	if err != nil || len(parts) != 6 {
		t.Fatalf("%d parts, %v", len(parts), err)
	}
	wantOnce(t, parts[5], "… and ", "The rest is in the radar's dashboard")
}

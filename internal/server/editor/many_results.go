package editor

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

const (
	resultsPath = "/new-target/many/results"
	// maxResults is how many lines are followed. The page's address names their targets, so that any node can draw it.
	maxResults = 100
)

// results is what has come of some pasted lines so far.
type results struct {
	Lines []result
	// More counts the lines that are not shown, and Waiting those whose first scan is yet to come.
	More, Waiting int
	Query         string
	Groups        []string
	NoChannel     bool
}

// result is one line's. It has no Target if it was refused.
type result struct {
	Number int
	Target *config.Target
	// Text stands for a line without a target.
	Text       string
	Tone       string
	Verdict    radar.Phrase
	Guess, Had bool
	// Read is what the latest scan read, and Problem why there is nothing.
	Read    *preview
	Problem problem
	// Matches is nil unless keywords apply.
	Matches *matches.Matches
}

// Sample is the start of a page's text, or the title of a list's first row.
func (r result) Sample() string {
	const length = 120
	if len(r.Read.Rows) == 0 {
		return describe.Clip(strings.Join(strings.Fields(r.Read.Text), " "), length)
	}
	if i := slices.Index(r.Read.Columns, radar.FieldTitle); i >= 0 {
		return r.Read.Rows[0][i].value.String()
	}
	return ""
}

// Values are the first few that were found, beside the name.
func (r result) Values() []cell {
	const most = 3
	values := slices.DeleteFunc(slices.Clone(r.Read.Fields), func(c cell) bool {
		return c.Missing() || c.Name == radar.FieldTitle || c.Name == radar.FieldCurrency
	})
	return values[:min(most, len(values))]
}

func resultsQuery(lines []manage.Line, groups []string) url.Values {
	query := url.Values{"group": groups}
	lines = slices.DeleteFunc(slices.Clone(lines), manage.Line.Refused)
	for _, line := range lines[:min(len(lines), maxResults)] {
		key := "new"
		if line.Watched {
			key = "had"
		}
		query.Add(key, strconv.Itoa(line.Number)+"_"+line.ID)
	}
	if len(lines) > maxResults {
		query.Set("more", strconv.Itoa(len(lines)-maxResults))
	}
	return query
}

func (ed *editor) showResults(w http.ResponseWriter, r *http.Request) error {
	found, err := ed.results(r.Context(), r.URL.Query())
	if err == nil {
		ed.pages.Render(w, r, http.StatusOK, "many-results", found)
	}
	return err
}

func (ed *editor) results(ctx context.Context, query url.Values) (*results, error) {
	// Another node may have saved or recognised the targets a moment ago.
	if err := ed.Live.Refresh(ctx); err != nil {
		return nil, err
	}
	view := ed.view(ctx)
	plan := view.Plan
	all := &results{Query: query.Encode(), Groups: query["group"], NoChannel: len(plan.Channels) == 0}
	all.More, _ = strconv.Atoi(query.Get("more")) // 0 if there are none
	for _, key := range []string{"new", "had"} {
		for _, entry := range query[key][:min(len(query[key]), maxResults)] {
			number, id, _ := strings.Cut(entry, "_")
			t := plan.Target(id)
			if t == nil {
				continue // it has been deleted since
			}
			line, waiting, err := resultOf(ctx, view.Store, t)
			if err != nil {
				return nil, err
			}
			line.Number, _ = strconv.Atoi(number)
			line.Had = key == "had"
			all.Lines = append(all.Lines, line)
			if waiting {
				all.Waiting++
			}
		}
	}
	all.sort()
	return all, nil
}

func resultOf(ctx context.Context, reader store.Reader, t *config.Target) (line result, waiting bool, err error) {
	status, _, err := reader.Status(ctx, t.ID)
	if err != nil {
		return line, false, err
	}
	line = result{Target: t, Guess: t.IsGuess(status)}
	switch {
	case status.Health.IsDown():
		line.Tone, line.Verdict = "bad", radar.Say("not read", "未能读取")
		line.Problem = problem{Phrase: status.Error, Advice: radar.Say("It is saved, and will be tried again.", "目标已保存，稍后会自动重试。")}
	case status.ReadAt.IsZero() && (status.Paused || !t.Enabled || t.Push != nil):
		line.Verdict = radar.Say("not scanned", "未扫描")
	case status.ReadAt.IsZero():
		line.Verdict, waiting = radar.Say("waiting", "等待中"), true
	default:
		state, _, err := reader.State(ctx, status.Row)
		if err != nil {
			return line, false, err
		}
		line.Tone, line.Verdict = "ok", describe.Kind(t.Kind())
		line.Read = previewOf(extract.Result{Snapshot: state.Snapshot}, t)
		line.Matches = matches.In(t, state.Snapshot)
	}
	return line, waiting, nil
}

// addRefused adds the lines that got no target.
func (r *results) addRefused(lines []manage.Line) {
	refused := slices.DeleteFunc(slices.Clone(lines), func(l manage.Line) bool { return !l.Refused() })
	for _, line := range refused[:min(len(refused), maxResults)] {
		r.Lines = append(r.Lines, result{
			Number: line.Number, Text: describe.Clip(cmp.Or(line.Text, line.URL), 120),
			Tone: "bad", Verdict: radar.Say("not added", "未添加"), Problem: explain(line.Mistake),
		})
	}
	r.sort()
}

func (r *results) sort() {
	slices.SortStableFunc(r.Lines, func(a, b result) int { return cmp.Compare(a.Number, b.Number) })
}

// Path is where the results are drawn again.
func (r *results) Path() string { return resultsPath + "?" + r.Query }

// AgainPath is the empty form, with the same groups.
func (r *results) AgainPath() string {
	return "/new-target/many?" + url.Values{"group": r.Groups}.Encode()
}

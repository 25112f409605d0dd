// Package matches finds what keywords match already. A baseline makes no events, so no alert will ever tell of it.
package matches

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

const (
	// A search ends after so many targets, rows, or bytes of text times keywords.
	maxTargets, maxRows, maxEffort = 200, 10_000, 64 << 20
	maxListed, maxTitle            = 20, 200
)

// Match is a row, or a line of a whole page, that holds a keyword.
type Match struct {
	Target   string   `json:"target"`
	Item     string   `json:"item,omitempty" doc:"The item's key. A line of a whole page has none."`
	Title    string   `json:"title"`
	URL      string   `json:"url,omitempty"`
	Keywords []string `json:"keywords" nullable:"false"`
}

// Matches is what a search found.
type Matches struct {
	Count     int     `json:"count"`
	First     []Match `json:"first" nullable:"false" doc:"The first 20."`
	Searched  int     `json:"searched" doc:"How many rows and lines were searched."`
	Partial   bool    `json:"partial" doc:"True if a limit left others out."`
	Unscanned int     `json:"unscanned" doc:"How many targets have had no good scan yet, and so could not be searched."`

	effort int
}

// In searches what a target read for the keywords of its groups. It is nil if no keywords apply.
func In(t *config.Target, snapshot radar.Snapshot) *Matches {
	keywords := keywordsOf(t, nil)
	if len(keywords) == 0 {
		return nil
	}
	m := &Matches{First: []Match{}}
	m.search(t, keywords, snapshot)
	return m
}

// Stored is In for what targets read at their last good scan. A group that is not nil is the only one whose keywords count.
func Stored(ctx context.Context, reader store.Reader, targets []*config.Target, group *config.Group) (*Matches, error) {
	targets = slices.DeleteFunc(slices.Clone(targets), func(t *config.Target) bool { return len(keywordsOf(t, group)) == 0 })
	if len(targets) == 0 {
		return nil, nil
	}
	m := &Matches{First: []Match{}}
	for i, t := range targets {
		if m.Partial = m.Partial || i == maxTargets; m.Partial {
			break
		}
		status, _, err := reader.Status(ctx, t.ID)
		if err != nil {
			return nil, err
		}
		state, found, err := reader.State(ctx, status.Row)
		if err != nil {
			return nil, err
		}
		if !found || status.ReadAt.IsZero() {
			m.Unscanned++
		}
		m.search(t, keywordsOf(t, group), state.Snapshot)
	}
	return m, nil
}

func keywordsOf(t *config.Target, only *config.Group) (keywords []*judge.Keywords) {
	if shape := t.Judging.Shape; !shape.WholePage && len(shape.ItemFields) == 0 {
		return nil
	}
	for _, g := range t.Groups {
		if g.Keywords.Scores() && (only == nil || g == only) {
			keywords = append(keywords, g.Keywords)
		}
	}
	return keywords
}

func (m *Matches) search(t *config.Target, keywords []*judge.Keywords, snapshot radar.Snapshot) {
	for _, item := range snapshot.Items {
		title := cmp.Or(item.Fields.Get(radar.FieldTitle).String(), item.Fields.Get(radar.FieldSummary).String(), item.Key)
		row := Match{Target: t.ID, Item: item.Key, Title: title, URL: item.Fields.Get(radar.FieldURL).String()}
		if !m.try(keywords, judge.Text(item.Fields), row) {
			return
		}
	}
	if !t.Judging.Shape.WholePage {
		return
	}
	for line := range strings.Lines(snapshot.Fields.Get(radar.FieldText).String()) {
		if !m.try(keywords, line, Match{Target: t.ID, Title: strings.TrimSpace(line)}) {
			return
		}
	}
}

// try searches one row's text, and reports false once a limit is reached.
func (m *Matches) try(keywords []*judge.Keywords, text string, row Match) bool {
	for _, k := range keywords {
		m.effort += len(text) * (len(k.Keywords) + len(k.Exclude))
	}
	if m.Partial = m.Searched == maxRows || m.effort > maxEffort; m.Partial {
		return false
	}
	m.Searched++
	for _, k := range keywords {
		found := k.Match(text)
		for _, keyword := range found.Found {
			if found.Score > 0 && !slices.Contains(row.Keywords, keyword.Word) {
				row.Keywords = append(row.Keywords, keyword.Word)
			}
		}
	}
	if len(row.Keywords) == 0 {
		return true
	}
	m.Count++
	if len(m.First) < maxListed {
		row.Title = describe.Clip(row.Title, maxTitle)
		m.First = append(m.First, row)
	}
	return true
}

// More counts the matches that are not listed.
func (m *Matches) More() int { return m.Count - len(m.First) }

// Summary is a sentence on how many there are.
func (m *Matches) Summary() radar.Phrase {
	searched := radar.Say("the %d there now", "现有的 %d 条", m.Searched)
	if m.Partial {
		searched = radar.Say("the first %d there now", "现有的前 %d 条", m.Searched)
	}
	switch {
	case m.Searched == 0 && m.Unscanned > 0:
		return radar.Say("What already matches the keywords will show after the first scan.", "首次扫描后即可看到已有哪些内容命中关键词。")
	case m.Count == 0:
		return radar.Say("The keywords match none of %s.", "%s都没有命中关键词。", searched)
	default:
		return radar.Say("The keywords already match %d of %s. Alerts are only for what comes next.",
			"%[2]s中已有 %[1]d 条命中关键词。只有今后新出现的才会提醒。", m.Count, searched)
	}
}

// After adds what already matches, if any keywords apply, to the news of a change.
func After(news radar.Phrase, found *Matches) radar.Phrase {
	const named, longest = 3, 60
	if found == nil {
		return news
	}
	news = radar.Say("%s %s", "%s%s", news, found.Summary())
	for _, match := range found.First[:min(named, len(found.First))] {
		news = radar.Say("%s “%s”", "%s「%s」", news, describe.Clip(match.Title, longest))
	}
	return news
}

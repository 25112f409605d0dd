package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// tally counts outcomes.
type tally map[outcome]int

func (t tally) String() string {
	all := t[right] + t[missed] + t[wrong]
	return fmt.Sprintf("%d of %d right (%.1f%%), %d wrong, %d missed", t[right], all, 100*float64(t[right])/float64(all), t[wrong], t[missed])
}

// outcomes are a run's cross-validated results, by part and page.
type outcomes map[string]outcome

// report prints a part's figures and failures, and adds its outcomes to those of this run.
func (m *measured) report(out io.Writer, previous, current outcomes) {
	type figures struct{ embedded, fitted, unseen tally }
	groups := map[string]figures{}
	var failures []string
	byWeakness := map[bool]tally{false: {}, true: {}}
	asked := map[*labelled]int{}
	for _, q := range m.questions {
		if q.drill {
			continue
		}
		embedded, fitted, unseen := m.judge(q, m.embedded), m.judge(q, m.fitted()), m.judge(q, m.unseen(q))
		name := fmt.Sprintf("%.120s", q.page.File)
		if asked[q.page]++; asked[q.page] > 1 {
			name += fmt.Sprintf("#%d", asked[q.page])
		}
		key := m.name + " " + name
		current[key] = unseen

		var remarks []string
		if q.unoffered {
			remarks = append(remarks, "not among the candidates")
		}
		if before, known := previous[key]; known && unseen.worseThan(before) {
			remarks = append(remarks, "WORSE than in the previous run")
		}
		if fitted.worseThan(embedded) {
			remarks = append(remarks, "fitted, WORSE than with the embedded weights")
		}
		if unseen != right || len(remarks) > 0 {
			failures = append(failures, fmt.Sprintf("  %-6s %s  %s", unseen, name, strings.Join(remarks, "; ")))
		}
		if q.page.Written {
			continue
		}
		if _, known := groups[q.group]; !known {
			groups[q.group] = figures{tally{}, tally{}, tally{}}
		}
		groups[q.group].embedded[embedded]++
		groups[q.group].fitted[fitted]++
		groups[q.group].unseen[unseen]++
		if q.weak != nil {
			byWeakness[q.weak(m.unseen(q).Rank(q.Candidates))][unseen]++
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		f := groups[group]
		fmt.Fprintln(out, strings.TrimSpace(m.name+" "+group))
		fmt.Fprintf(out, "  cross-validated  %v\n  fitted           %v\n  embedded         %v\n", f.unseen, f.fitted, f.embedded)
	}
	if len(byWeakness[true]) > 0 {
		fmt.Fprintf(out, "%s, cross-validated\n  called weak      %v\n  not called weak  %v\n", m.name, byWeakness[true], byWeakness[false])
	}
	for _, failure := range failures {
		fmt.Fprintln(out, strings.TrimRight(failure, " "))
	}
}

// explain prints the best candidates of a question, and the best right one, under weights that did not see its site.
func (m *measured) explain(out io.Writer, q question) {
	const shown = 4
	weights := m.unseen(q)
	ranking := weights.Rank(q.Candidates)
	fmt.Fprintf(out, "%s %.120s: %s, none %.2f\n", m.name, q.page.File, m.judge(q, weights), ranking.None)
	rightShown := false
	for place, choice := range ranking.Choices {
		isRight := q.Right[choice.Index]
		if place >= shown && (rightShown || !isRight) {
			continue
		}
		rightShown = rightShown || isRight
		candidate := q.Candidates[choice.Index]
		name := cmp.Or(candidate.Answer, fmt.Sprint(choice.Index))
		if q.describe != nil {
			name = q.describe(choice.Index)
		}
		fmt.Fprintf(out, "  %.2f right=%t score=%.1f %s\n      ", choice.Confidence, isRight, choice.Score, name)
		for _, f := range candidate.Features {
			fmt.Fprintf(out, " [%s %.1f]", f.Name, f.Value*weights[f.Name])
		}
		fmt.Fprintln(out)
	}
}

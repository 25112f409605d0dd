package editor

import (
	"maps"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

// matchesTitlesOnly reports whether keywords have only the titles of a target's rows to go by, though the rows lead somewhere.
func matchesTitlesOnly(t *config.Target, rowFields []string) bool {
	has := func(name string) bool { return slices.Contains(rowFields, name) }
	isNews := (t.Kind() == radar.KindList || t.Kind() == radar.KindFeed) && !has(radar.FieldPrice)
	hasKeywords := slices.ContainsFunc(t.Groups, func(g *config.Group) bool { return g.Keywords.Scores() })
	hasText := t.FullText || has(radar.FieldContent) || has(radar.FieldSummary)
	return isNews && hasKeywords && has(radar.FieldURL) && !hasText
}

// ruledFields are those that a target's rules give its rows. Only a preview shows which of them a feed fills.
func ruledFields(t *config.Target) []string {
	return slices.Collect(maps.Keys(t.Judging.Shape.ItemFields))
}

// proposeFullText offers it, unless the user has said no.
func (p *targetPage) proposeFullText(t *config.Target) {
	if t == nil || p.Values.Get("full_text") != "" {
		return
	}
	fields := ruledFields(t)
	if p.Preview != nil && len(p.Preview.Rows) > 0 {
		fields = p.Preview.Columns
	}
	p.TitlesOnly = matchesTitlesOnly(t, fields)
}

// titlesOnly returns the first few of a group's targets that `full_text` would help.
func titlesOnly(plan *config.Plan, id string) (targets []*config.Target) {
	const named = 10
	group := plan.Group(id)
	if group == nil || !group.Keywords.Scores() {
		return nil
	}
	for _, t := range plan.Members(group) {
		if len(targets) < named && matchesTitlesOnly(t, ruledFields(t)) {
			targets = append(targets, t)
		}
	}
	return targets
}

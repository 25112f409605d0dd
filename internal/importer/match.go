package importer

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config"
)

// likeness is what two targets share if they are the same watch.
type likeness struct {
	source  string
	rules   *config.Extraction
	request string
	name    string
}

// sourceOf tells addresses apart as servers do.
func sourceOf(t *config.Target) string {
	address := t.Request.URL.Reveal()
	if u, err := url.Parse(address); err == nil {
		if u.Host = strings.ToLower(u.Host); u.Path == "" {
			u.Path = "/"
		}
		address = u.String()
	}
	return address + "\n" + t.Request.Body.Reveal()
}

func exactly(t *config.Target) likeness {
	var request strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t.Request.Headers)) {
		request.WriteString(name + ":" + t.Request.Headers[name].Reveal() + "\n")
	}
	if t.Request.Browser {
		request.WriteString(t.Source) // which covers its steps
	}
	return likeness{source: sourceOf(t), rules: t.Extraction, request: request.String()}
}

// match finds the drafts that a target of the plan, or an earlier draft, already stands for.
func match(plan *config.Plan, drafts []*draft) {
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return d.Status == Refused })
	incoming := map[*config.Target]bool{}
	for _, d := range drafts {
		incoming[d.compiled] = true
	}
	exact, loose := map[likeness]*config.Target{}, map[likeness][]*config.Target{}
	for _, t := range plan.Targets {
		if incoming[t] {
			continue
		}
		like := exactly(t)
		exact[like] = t
		for _, key := range []likeness{{source: like.source}, {source: like.source, rules: t.Extraction}, {source: like.source, name: t.Name}} {
			loose[key] = append(loose[key], t)
		}
	}

	first, claimed := map[likeness]*draft{}, map[*config.Target]bool{}
	for _, d := range drafts {
		like := exactly(d.compiled)
		if d.twin = first[like]; d.twin != nil {
			d.twin.join(d.folders...)
			continue
		}
		first[like], d.existing = d, exact[like]
		claimed[d.existing] = true
	}
	// A target that was edited after an earlier import is still that entry.
	claim := func(d *draft, key likeness) {
		for ; d.existing == nil && len(loose[key]) > 0; loose[key] = loose[key][1:] {
			if t := loose[key][0]; !claimed[t] {
				d.existing, claimed[t] = t, true
			}
		}
	}
	for _, d := range drafts {
		source := sourceOf(d.compiled)
		if d.twin == nil {
			claim(d, likeness{source: source, rules: d.compiled.Extraction})
			claim(d, likeness{source: source, name: d.title()})
		}
		if watching := loose[likeness{source: source}]; d.bare && d.twin == nil && d.existing == nil && len(watching) > 0 {
			d.existing = watching[0]
		}
		if d.Name, d.URL = d.title(), d.compiled.Link; d.existing != nil || d.twin != nil {
			d.Status, d.Notes = Present, nil
		}
	}
}

package importer

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// likeness is what two targets share if they are the same watch.
type likeness struct {
	source  string
	rules   *config.Extraction
	request string
	name    string
	// digest stands alone, for the entry that a target was imported from.
	digest string
}

func sourceOf(t *config.Target) string {
	return source(t.Request.URL.Reveal(), t.Request.Body.Reveal())
}

// source is the same for an address with or without capitals in its host, or the slash after it.
func source(address, body string) string {
	if u, err := url.Parse(address); err == nil {
		if u.Host = strings.ToLower(u.Host); u.Path == "" {
			u.Path = "/"
		}
		address = u.String()
	}
	return address + "\n" + body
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
// imported has the digests of the entries that targets were made from.
func match(plan *config.Plan, imported map[string][]string, drafts []*draft) {
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return d.Status == Refused })
	exact, loose := map[likeness]*config.Target{}, map[likeness][]*config.Target{}
	watching := map[string]*config.Target{}
	for _, t := range plan.Targets() {
		like := exactly(t)
		exact[like], watching[like.source] = t, t
		if page := source(t.Link, ""); t.Kind() == radar.KindFeed && watching[page] == nil {
			watching[page] = t // it is read through the feed that it advertises
		}
		for _, key := range []likeness{{source: like.source, rules: t.Extraction}, {source: like.source, name: t.Name}} {
			loose[key] = append(loose[key], t)
		}
		for _, digest := range imported[t.ID] {
			loose[likeness{digest: digest}] = append(loose[likeness{digest: digest}], t)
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
		if d.twin == nil {
			d.digests = d.entryDigests()
		}
		for _, digest := range d.digests {
			claim(d, likeness{digest: digest})
		}
	}
	for _, d := range drafts {
		if own := sourceOf(d.compiled); d.twin == nil {
			claim(d, likeness{source: own, rules: d.compiled.Extraction})
			claim(d, likeness{source: own, name: d.title()})
		}
		if t := watching[source(d.bare, "")]; d.bare != "" && d.twin == nil && d.existing == nil {
			d.existing = t
		}
		d.awaitsName = d.Name == "" && d.compiled.Kind() == radar.KindAuto
		if d.Name, d.URL = d.title(), d.compiled.Link; d.existing != nil || d.twin != nil {
			d.Status, d.Notes = Present, nil
		}
		if wanted := d.compiled.Judging.Goal.Price; d.existing != nil && !wanted.IsNull() && !wanted.Equal(d.existing.Judging.Goal.Price) {
			d.note("it is left as it is, and does not take the target price %s", "保持原样，未采用目标价 %s", wanted)
		}
	}
}

// entryDigests know an entry again in a later file, where either its settings or its name may differ.
func (d *draft) entryDigests() []string {
	digest := func(text string) string {
		sum := sha256.Sum256([]byte(sourceOf(d.compiled) + "\n" + text))
		return hex.EncodeToString(sum[:12])
	}
	return []string{digest(radar.Object(d.settings).String()), digest(d.title())}
}

// remember records which entry each target stands for.
func remember(ctx context.Context, s *store.Store, drafts []*draft, dryRun bool) error {
	if dryRun {
		return nil
	}
	const perCommit = 1000 // so that scans do not wait long
	for some := range slices.Chunk(drafts, perCommit) {
		err := s.Write(ctx, func(ctx context.Context, tx store.Tx) error {
			for _, d := range some {
				if d.digests == nil {
					continue
				}
				if err := tx.SetImportedAs(ctx, d.ID, d.digests); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

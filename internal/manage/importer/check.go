package importer

import (
	"crypto/rand"
	"slices"
	"strconv"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

// essential are the settings without which a target would ask for something else, or by another route.
var essential = []string{"url", "preset", "method", "body", "proxy"}

// check has the validator judge each draft under a passing id, takes out what it objects to, and asks again.
func check(plan *config.Plan, drafts []*draft, author *radar.User) {
	// Taking one setting out may bring another's fault to light, but not for ever.
	const mendingRounds = 3
	id, judge := rand.Text(), plan.Checker()
	for _, d := range drafts {
		for round := 0; d.Status != Refused && d.compiled == nil; round++ {
			var mistakes config.Mistakes
			edit := d.edit(id)
			edit.Author = author
			if d.compiled, mistakes = judge(edit); len(mistakes) > 0 {
				d.mend(mistakes, round < mendingRounds)
			}
		}
	}
}

// mend leaves out the settings at fault, or refuses the draft if it cannot do without one.
func (d *draft) mend(mistakes config.Mistakes, mayDrop bool) {
	// parts holds, by setting, the elements or members at fault; "" stands for all of it.
	parts := map[string]map[string]bool{}
	for _, m := range mistakes {
		if !mayDrop || len(m.Path) == 0 || slices.Contains(essential, m.Path[0]) || d.settings.Get(m.Path[0]).IsNull() {
			d.refuse(m.Phrase)
			return
		}
		key, part := m.Path[0], ""
		if len(m.Path) > 1 {
			part = m.Path[1]
		}
		if parts[key] == nil {
			parts[key] = map[string]bool{}
		}
		parts[key][part] = true
		d.leaveOut(key, m.Phrase)
	}
	for key, faulty := range parts {
		d.settings.Set(key, without(d.settings.Get(key), faulty))
	}
	d.settings = slices.DeleteFunc(d.settings, func(f radar.Field) bool { return f.Value.IsNull() })
}

// without returns a list or map less some of its parts, or null if nothing is left.
func without(v radar.Value, parts map[string]bool) radar.Value {
	var elements []radar.Value
	for i, element := range v.List() {
		if !parts[strconv.Itoa(i)] {
			elements = append(elements, element)
		}
	}
	members := slices.DeleteFunc(v.Object(), func(f radar.Field) bool { return parts[f.Name] })
	switch {
	case parts[""] || len(elements)+len(members) == 0:
		return radar.Value{}
	case len(elements) > 0:
		return radar.List(elements)
	default:
		return radar.Object(members)
	}
}

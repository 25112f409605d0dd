package diff

import (
	"slices"

	"plfm-radar/internal/radar"
)

// varying names what changes while a row stays the same. A link's parts are url?sid, url;jsessionid, url/2 and url#.
type varying []string

func (v varying) has(name string) bool { return slices.Contains(v, name) }

func (v varying) with(name string) varying {
	if v.has(name) {
		return v
	}
	return append(slices.Clone(v[max(len(v)+1-maxVarying, 0):]), name)
}

func (v varying) without(name string) varying {
	return slices.DeleteFunc(slices.Clone(v), func(held string) bool { return held == name })
}

// learnLinks looks for parts that vary in the links of the paired rows and the namesakes. It reports whether it found any.
func (a *alignment) learnLinks(namesakes []namesake) bool {
	var changed []linkPair
	note := func(j, i int) {
		was, now := linkOf(&a.old[j]), linkOf(&a.fresh[i])
		if !a.varying.explains(was, now) {
			changed = append(changed, linkPair{was, now, j, i})
		}
	}
	for i, j := range a.from {
		if j != absent {
			note(j, i)
		}
	}
	for _, n := range namesakes {
		note(n.old, n.fresh)
	}
	if len(changed) == 0 || a.keysOnly {
		return false
	}
	before := a.varying
	a.varying = before.learn(changed, a.fresh)
	return !slices.Equal(before, a.varying)
}

// learnFields notes whether ids, links and dates are made anew as a whole. The belief lapses once they hold still.
func (a *alignment) learnFields() {
	ids, links := 0, 0
	for i, j := range a.from {
		if j == absent {
			continue
		}
		if !a.keysOnly && !a.old[j].Fields.Get(radar.FieldID).Equal(a.fresh[i].Fields.Get(radar.FieldID)) {
			ids++
		}
		if was, now := linkOf(&a.old[j]), linkOf(&a.fresh[i]); was != now && a.varying.plain(was) != a.varying.plain(now) {
			links++
		}
	}
	paired := a.paired()
	believe := func(name string, changed int) {
		switch {
		case a.isMost(changed):
			a.varying = a.varying.with(name)
		case a.isMost(paired-changed) && a.varying.has(name):
			a.varying = a.varying.without(name)
		}
	}
	believe(radar.FieldID, ids)
	believe(radar.FieldURL, links)
	if paired > 0 {
		a.learnOtherIDs()
	}
	if a.restamped {
		a.varying = a.varying.with(radar.FieldPublished)
	}
}

// learnOtherIDs notes the fields that are made anew along with the id.
func (a *alignment) learnOtherIDs() {
	var renewed [][]string
	if a.varying.has(radar.FieldID) {
		renewed = a.otherIDs()
	}
	for _, field := range a.fresh[0].Fields {
		switch {
		case slices.ContainsFunc(renewed, func(member []string) bool { return slices.Equal(member, []string{field.Name}) }):
			a.varying = a.varying.with(field.Name)
		case field.Name != radar.FieldID && namesID(field.Name) && a.varying.has(field.Name):
			a.varying = a.varying.without(field.Name)
		}
	}
}

// otherIDs finds the members that are called ids, and that got a new value of their own in every row that got a new key.
func (a *alignment) otherIDs() [][]string {
	if len(a.rekeyed) < 2 {
		return nil
	}
	return slices.DeleteFunc(namers(a.fresh[0].Fields, nil), func(member []string) bool {
		if !namesID(member[len(member)-1]) {
			return true
		}
		seen := make(map[string]bool, len(a.rekeyed))
		for i := range a.rekeyed {
			was, now := memberAt(a.old[a.from[i]].Fields, member), memberAt(a.fresh[i].Fields, member)
			if was == now || was == "" || now == "" || seen[now] {
				return true
			}
			seen[now] = true
		}
		return false
	})
}

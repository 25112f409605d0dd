package diff

import (
	"hash/fnv"
	"slices"
	"strconv"

	"plfm-radar/internal/radar"
)

// maxFormer bounds the rows that are remembered after they left, to be known if they return under another key.
const maxFormer = 200

// settleKeys gives each fresh row the key that its history is under. It returns the former rows to remember.
func (a *alignment) settleKeys(former []radar.FormerRow) []radar.FormerRow {
	for i, j := range a.from {
		if j != absent {
			rekey(&a.fresh[i], a.old[j].Key)
		}
	}
	if slices.Contains(a.from, absent) {
		former = a.keyArrivals(former)
	}
	for j, i := range a.to {
		if row := &a.old[j]; i == absent && (row.Alias != "" || a.wholesale) {
			former = append(slices.Clip(former[max(len(former)+1-maxFormer, 0):]), radar.FormerRow{Key: row.Key, Print: a.print(row)})
		}
	}
	return former
}

// keyArrivals gives a former row its key back, and another key to a new row whose own is taken.
func (a *alignment) keyArrivals(former []radar.FormerRow) []radar.FormerRow {
	taken := make(map[string]bool, len(a.old))
	for j := range a.old {
		taken[a.old[j].Key] = true
	}
	var displaced []int
	for i, j := range a.from {
		switch key := a.fresh[i].Key; {
		case j != absent:
		case taken[key]:
			displaced = append(displaced, i)
		default:
			taken[key] = true
		}
	}
	for _, i := range displaced {
		row := &a.fresh[i]
		key := row.Key + "#" + strconv.FormatUint(hashOf(titleOf(row), dateOf(row).value.String()), 16)
		for taken[key] {
			key += "+"
		}
		taken[key] = true
		rekey(row, key)
	}
	if len(former) == 0 || a.keysOnly {
		return former
	}
	keys := make(map[uint64]string, len(former))
	for _, row := range former {
		keys[row.Print] = row.Key
	}
	for i, j := range a.from {
		if j != absent {
			continue
		}
		if key, known := keys[a.print(&a.fresh[i])]; known && !taken[key] {
			taken[key] = true
			rekey(&a.fresh[i], key)
		}
	}
	return slices.DeleteFunc(slices.Clone(former), func(row radar.FormerRow) bool { return taken[row.Key] })
}

func rekey(row *radar.Item, key string) {
	alias := sourceKey(row)
	if alias == key {
		alias = ""
	}
	row.Key, row.Alias = key, alias
}

// print hashes what a row is known by, without what varies.
func (a *alignment) print(row *radar.Item) uint64 {
	title, id, link := titleOf(row), "", ""
	if title == "" {
		title = allButAddress(row.Fields)
	}
	if !a.varying.has(radar.FieldID) {
		id = row.Fields.Get(radar.FieldID).String()
	}
	if !a.varying.has(radar.FieldURL) {
		link = a.varying.plain(linkOf(row))
	}
	return hashOf(title, id, link)
}

// hashOf is stored, so its recipe must not change.
func hashOf(parts ...string) uint64 {
	hash := fnv.New64a()
	for _, part := range parts {
		hash.Write([]byte(part + "\x00"))
	}
	return hash.Sum64()
}

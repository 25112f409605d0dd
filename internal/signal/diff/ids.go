package diff

import (
	"maps"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// The elements of a JSON array, and the members of an object that is keyed by ids, are rows too. Their id is part of
// every path and series below them, so one that is known under a new id is given its first id back.

// restoreElementIDs does so in an array whose elements have an id or a key. It reports whether it gave any back.
func (c *comparison) restoreElementIDs(p path, old, fresh []radar.Value, a arrays, at *place) bool {
	rows := c.rowsByID(p, a.old, a.fresh, a.label, at)
	for i := range rows {
		members := fresh[i].Object()
		members.Set(a.label, old[rows[i]].Object().Get(a.label))
	}
	return len(rows) > 0
}

// byOtherID labels the elements by an id of their own that no path shows: uuid, or job_id in jobs, but not commit_id there.
func byOtherID(array string, old, fresh []radar.Value) arrays {
	if len(fresh) == 0 {
		return arrays{}
	}
	own := []string{"id", "uuid", "guid", "uid", "objectid", "rowid", strings.TrimSuffix(strings.ToLower(array), "s") + "id"}
	for _, member := range fresh[0].Object() {
		if member.Name == radar.FieldID || !slices.Contains(own, strings.ToLower(strings.ReplaceAll(member.Name, "_", ""))) {
			continue
		}
		a := arrays{label: member.Name, old: labelled(old, member.Name), fresh: labelled(fresh, member.Name)}
		if len(a.old) > 0 && len(a.fresh) > 0 {
			return a
		}
	}
	return arrays{}
}

// restoreMemberIDs does so in an object. It reports whether it gave any back.
func (c *comparison) restoreMemberIDs(p path, old, fresh radar.Fields, at *place) bool {
	if !keyedByIDs(old) || !keyedByIDs(fresh) {
		return false
	}
	rows := c.rowsByID(p, old, fresh, "", at)
	for i := range rows {
		fresh[i].Name = old[rows[i]].Name
	}
	return len(rows) > 0
}

// keyedByIDs reports whether an object's members are several rows, under names that a machine made.
func keyedByIDs(object radar.Fields) bool {
	const year, date = 4, 8
	for _, member := range object {
		name := member.Name
		mayBeDate := len(name) >= year && len(name) <= date && (strings.HasPrefix(name, "19") || strings.HasPrefix(name, "20"))
		isID := isToken(name) && strings.ContainsAny(name, "0123456789") || isNumber(name) && !mayBeDate
		if kind := member.Value.Kind(); !isID || kind != radar.ObjectValue && kind != radar.TextValue {
			return false
		}
	}
	return len(object) > 1
}

// rowsByID pairs rows that are named by their ids. It returns the old index of each fresh one that has a new id,
// and puts back the other ids that were made anew along with that.
func (c *comparison) rowsByID(p path, old, fresh radar.Fields, label string, at *place) map[int]int {
	sameIDs := slices.EqualFunc(old, fresh, func(a, b radar.Field) bool { return a.Name == b.Name })
	isEmpty := len(old) == 0 || len(fresh) == 0
	if sameIDs || isEmpty || c.Edit.all || c.Pushed {
		return nil
	}
	field := p.text + "[*]"
	if c.Overruled.Covers(newID(field)) {
		return nil
	}
	known := varying(c.Next.Habits.Varying)
	if !known.has(field) && mostIDsStay(old, fresh) {
		return nil
	}
	rows := alignByKey(asRows(old, label), asRows(fresh, label), ownKey)
	rows.keyField, rows.wholesale = radar.FieldID, known.has(field)
	if rows.byEvidence(); !rows.wholesale || len(rows.rekeyed) == 0 {
		return nil
	}
	if !known.has(field) && !at.silent {
		first := slices.Min(slices.Collect(maps.Keys(rows.rekeyed)))
		c.tellOfNewIDs(field, old[rows.from[first]].Name, fresh[first].Name, label, at)
	}
	c.Next.Habits.Varying = known.with(field)
	for _, member := range rows.otherIDs() {
		parent, name := member[:len(member)-1], member[len(member)-1]
		for i := range rows.rekeyed {
			holder := fresh[i].Value.Object()
			if len(parent) > 0 {
				holder = valueIn(holder, parent).Object()
			}
			holder.Set(name, valueIn(old[rows.from[i]].Value.Object(), member))
		}
	}
	from := make(map[int]int, len(rows.rekeyed))
	for i := range rows.rekeyed {
		from[i] = rows.from[i]
	}
	return from
}

// tellOfNewIDs makes the one event that says what was decided, with one row's two ids for an example.
func (c *comparison) tellOfNewIDs(field, was, now, label string, at *place) {
	id := func(name string) radar.Value { return radar.Text(strings.TrimPrefix(name, label+"=")) }
	c.emit(radar.Event{Type: radar.Modified, Field: field, Old: id(was), New: id(now), Beliefs: []radar.Belief{newID(field)}}, at.item)
}

func mostIDsStay(old, fresh radar.Fields) bool {
	stay := 0
	pairs(old, fresh, func(_ string, was radar.Value, i int) {
		if !was.IsNull() && i != absent {
			stay++
		}
	})
	return 2*stay >= min(len(old), len(fresh))
}

func asRows(members radar.Fields, label string) []radar.Item {
	rows := make([]radar.Item, len(members))
	for i, member := range members {
		fields := radar.Fields{{Name: radar.FieldID, Value: radar.Text(member.Name)}}
		if member.Value.Kind() == radar.TextValue {
			fields.Set(radar.FieldTitle, member.Value)
		}
		for _, field := range member.Value.Object() {
			if field.Name != label && field.Name != radar.FieldID {
				fields = append(fields, field)
			}
		}
		rows[i] = radar.Item{Key: member.Name, Record: radar.Record{Fields: fields}}
	}
	return rows
}

package extract

import (
	"cmp"
	"slices"

	"plfm-radar/internal/radar"
)

// maxKeyBytes keeps a key within what a database index accepts.
const maxKeyBytes = 1024

// keyedRow is a usable row, with its position in the reply.
type keyedRow struct {
	key    string
	row    int
	record radar.Record
}

func keyOf(fields radar.Fields, keyFields []string) string {
	for _, name := range keyFields {
		key := fields.Get(name).String()
		if len(key) > maxKeyBytes {
			return firstBytes(key, maxKeyBytes) + "#" + digest(key)
		}
		if key != "" {
			return key
		}
	}
	return ""
}

// identity is a key with what tells its rows apart, in this order: url, title, content, date and the other values.
type identity [6]string

func (r keyedRow) identity() identity {
	get := r.record.Fields.Get
	// A relative date is read as another moment on every scan, and its wording holds longer.
	date := cmp.Or(r.record.Notes[radar.FieldPublished].Date.Wording, get(radar.FieldPublished).String())
	return identity{r.key, get(radar.FieldURL).String(), get(radar.FieldTitle).String(), get(radar.FieldContent).String(), date}
}

// values returns those of a row that make it another than one of the same key, link, title, content and date.
// A row with a page of its own is often shown twice, in other dress, so only an offer counts there.
func (r keyedRow) values(fields []*field, hasOwnPage bool) (values []string) {
	for i, f := range fields {
		isOffer := f.Type == radar.TypePrice || f.Type == radar.TypeStock
		moves := f.Quiet || f.name == radar.FieldRank || f.name == radar.FieldHot || f.name == radar.FieldPublished
		if isOffer || !hasOwnPage && !moves {
			values = append(values, cmp.Or(r.record.Notes[f.name].Date.Wording, r.record.Fields[i].Value.String()))
		}
	}
	return values
}

// saysNoMore reports whether some values are others with a few left out.
func saysNoMore(values, than []string) bool {
	return slices.EqualFunc(values, than, func(value, other string) bool { return value == "" || value == other })
}

// cut keeps the first parts.
func (id identity) cut(parts int) identity {
	clear(id[parts:])
	return id
}

// tellApart makes the keys distinct. A row that is shown again collapses into the first. The
// others that share a key each get a suffix made from as little of their
// identity as sets them apart, so that order has no part in it.
func tellApart(rows []keyedRow, fields []*field) []keyedRow {
	uses := make(map[string]int, len(rows))
	for _, row := range rows {
		uses[row.key]++
	}
	if len(uses) == len(rows) {
		return rows
	}
	sharedLinks := linksOfSeveralKeys(rows)
	// sharers[n] counts the distinct rows by the first n+1 parts of their identity.
	var sharers [len(identity{})]map[identity]int
	for n := range sharers {
		sharers[n] = map[identity]int{}
	}
	const last = len(identity{}) - 1
	firstValues := map[identity][]string{}
	identities := map[int]identity{}
	rows = slices.DeleteFunc(rows, func(row keyedRow) bool {
		if uses[row.key] == 1 {
			return false
		}
		id := row.identity()
		link := row.record.Fields.Get(radar.FieldURL).String()
		values := row.values(fields, link != "" && !sharedLinks[link])
		first, isRepeat := firstValues[id]
		if !isRepeat {
			firstValues[id] = values
		} else if saysNoMore(values, first) || link != "" && saysNoMore(first, values) {
			return true
		}
		id[last] = digest(values...)
		if sharers[last][id] > 0 {
			return true
		}
		for n := range sharers {
			sharers[n][id.cut(n+1)]++
		}
		identities[row.row] = id
		return false
	})
	for i, row := range rows {
		id, n := identities[row.row], 0
		for sharers[n][id.cut(n+1)] > 1 {
			n++
		}
		if n > 0 {
			rows[i].key += "#" + digest(id[1:n+1]...)
		}
	}
	return rows
}

func linksOfSeveralKeys(rows []keyedRow) map[string]bool {
	keys, shared := map[string]string{}, map[string]bool{}
	for _, row := range rows {
		link := row.record.Fields.Get(radar.FieldURL).String()
		if key, seen := keys[link]; seen && key != row.key {
			shared[link] = true
		}
		keys[link] = row.key
	}
	return shared
}

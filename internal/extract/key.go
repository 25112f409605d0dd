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

// identity is a key with the url, title, content and date that tell its rows apart, in that order.
type identity [5]string

func (r keyedRow) identity() identity {
	get := r.record.Fields.Get
	// A relative date is read as another moment on every scan, and its wording holds longer.
	date := cmp.Or(r.record.Notes[radar.FieldPublished].Date.Wording, get(radar.FieldPublished).String())
	return identity{r.key, get(radar.FieldURL).String(), get(radar.FieldTitle).String(), get(radar.FieldContent).String(), date}
}

// cut keeps the first parts.
func (id identity) cut(parts int) identity {
	clear(id[parts:])
	return id
}

// tellApart makes the keys distinct. Alike rows collapse into the first. The
// others that share a key each get a suffix made from as little of their
// identity as sets them apart, so that order has no part in it.
func tellApart(rows []keyedRow) []keyedRow {
	uses := make(map[string]int, len(rows))
	for _, row := range rows {
		uses[row.key]++
	}
	if len(uses) == len(rows) {
		return rows
	}
	// sharers[n] counts the distinct rows by the first n+1 parts of their identity.
	var sharers [len(identity{})]map[identity]int
	for n := range sharers {
		sharers[n] = map[identity]int{}
	}
	rows = slices.DeleteFunc(rows, func(row keyedRow) bool {
		if uses[row.key] == 1 {
			return false
		}
		id := row.identity()
		if sharers[len(id)-1][id] > 0 {
			return true
		}
		for n := range sharers {
			sharers[n][id.cut(n+1)]++
		}
		return false
	})
	for i, row := range rows {
		id, n := row.identity(), 0
		for sharers[n][id.cut(n+1)] > 1 {
			n++
		}
		if n > 0 {
			rows[i].key += "#" + digest(id[1:n+1]...)
		}
	}
	return rows
}

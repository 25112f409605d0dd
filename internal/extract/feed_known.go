package extract

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"plfm-radar/internal/radar"
)

// Earlier is the last reading, which spares the next one a page, or the entries of a feed, that are as they were.
type Earlier struct {
	// Rules identifies the rules in force; prints made under others match nothing.
	Rules string
	Items []radar.Item
	// Prints are those of the Result that the items came from.
	Prints []uint64
	// Gist, if set, is that of a Result under the same rules which the caller does not need again.
	Gist string
}

// After returns an extractor that gives the same results for less work, and gives them Prints or a Gist.
func (x *Extractor) After(earlier Earlier) *Extractor {
	after := *x
	after.earlier = &earlier
	return &after
}

// bySource files the items under the hashes of their sources. A print is that hash combined with one of the
// fields, so an item that has been altered or moved since it was read is filed where no entry will look.
func (e *Earlier) bySource() map[uint64]radar.Fields {
	known := make(map[uint64]radar.Fields, len(e.Prints))
	for i, item := range e.Items[:min(len(e.Items), len(e.Prints))] {
		if e.Prints[i] != 0 {
			known[e.Prints[i]^hashOfFields(item.Fields)] = item.Fields
		}
	}
	return known
}

// printOf is 0 for a record with notes, as its date may depend on when it is read.
func printOf(source uint64, record radar.Record) uint64 {
	if len(record.Notes) > 0 {
		return 0
	}
	return source ^ hashOfFields(record.Fields)
}

func hashOfFields(fields radar.Fields) uint64 {
	sum := xxhash.New()
	for _, field := range fields {
		_, _ = sum.WriteString(field.Name) // a hash takes all
		_, _ = sum.Write([]byte{0, byte(field.Value.Kind())})
		_, _ = sum.WriteString(field.Value.String())
	}
	return sum.Sum64()
}

// changedEntries parses only the entries of an XML feed that are not known. ok is false where
// the reading of one entry may depend on another: in a feed that needs mending, or a second parse.
func (rd *reading) changedEntries(rules *itemRules) (from rows, ok bool) {
	body, _ := rd.reply.feedBody() // without one there is no outline
	outline, ok := outlineFeed(body)
	if !ok || saysMore(outline.root.is("feed"), body) {
		return rows{}, false
	}
	sources, known := outline.hashes(rd.earlier.Rules+rd.reply.URL), rd.earlier.bySource()
	parts := slices.Clone(outline.parts)
	var unknown []int
	for i, source := range sources {
		if known[source] == nil {
			unknown = append(unknown, i)
		} else {
			parts[outline.entries[i]] = nil
		}
	}
	feed, err := rd.reply.parseFeed(slices.Concat(parts...))
	if err != nil || len(feed.Items) != len(unknown) {
		return rows{}, false
	}
	address := rd.reply.address()
	return rows{
		ttl:    ttlOf(feed),
		count:  len(sources),
		hashes: sources,
		source: outline.entry,
		record: func(i int) radar.Record {
			if parsed, found := slices.BinarySearch(unknown, i); found {
				return rd.record(&rules.layout, scope{}, entry{Item: feed.Items[parsed]}.fields(address))
			}
			return rd.recordAgain(rules, known[sources[i]])
		},
	}, true
}

// hashes identifies each entry with all that it is read by: the tags around it, and a context.
func (o *feedOutline) hashes(context string) []uint64 {
	var frame strings.Builder
	frame.WriteString(context)
	for i, part := range o.parts {
		if _, isEntry := slices.BinarySearch(o.entries, i); !isEntry {
			frame.Write(part)
		}
	}
	around := xxhash.Sum64String(frame.String())
	hashes := make([]uint64, len(o.entries))
	for i, part := range o.entries {
		hashes[i] = around + xxhash.Sum64(o.parts[part])
	}
	return hashes
}

// recordAgain is the record that an item's fields were derived from.
func (rd *reading) recordAgain(rules *itemRules, item radar.Fields) radar.Record {
	fields := make(radar.Fields, len(rules.fields))
	for i, f := range rules.fields {
		fields[i].Name = f.name
		if derived := rules.addSummary && f.name == radar.FieldSummary; !derived {
			fields[i].Value = rd.reply.budget.admit(f.name, item.Get(f.name))
		}
	}
	return radar.Record{Fields: fields}
}

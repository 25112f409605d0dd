package extract

import (
	"cmp"
	"slices"
	"time"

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
	// Admit, if set, is asked before what `jq` gives is decoded. If it refuses, the reply is unreadable.
	Admit func(output []byte) bool
}

// After returns an extractor that gives the same results for less work, and gives them a Gist.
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

// outlinedRows reads each entry of an XML feed as if it were the only one, so that those which are known need no reading.
// ok is false for a feed that cannot be cut up so.
func (rd *reading) outlinedRows(rules *itemRules, body []byte) (from rows, ok bool) {
	outline, ok := outlineFeed(body)
	const maxFrame = 16 << 10 // it may be parsed again with each entry
	if !ok || len(outline.frame) > maxFrame || hasTooManyElements(body) {
		return rows{}, false
	}
	earlier := cmp.Or(rd.earlier, &Earlier{})
	sources, known := outline.hashes(earlier.Rules+rd.reply.URL), earlier.bySource()
	var unknown []int
	for i, source := range sources {
		if known[source] == nil {
			unknown = append(unknown, i)
		}
	}
	entries, ttl, ok := rd.reply.readEntries(outline, unknown)
	address := rd.reply.address()
	return rows{
		ttl:    ttl,
		count:  len(sources),
		hashes: sources,
		source: func(i int) string { return string(outline.entries[i].source) },
		record: func(i int) radar.Record {
			if parsed, found := slices.BinarySearch(unknown, i); found {
				return rd.record(&rules.layout, scope{}, entries[parsed].fields(address))
			}
			return rd.recordAgain(rules, known[sources[i]])
		},
	}, ok
}

// readEntries parses some entries together, unless one of them needs mending or a second parse, which would touch the others.
func (r *reply) readEntries(outline *feedOutline, wanted []int) (entries []entry, ttl time.Duration, ok bool) {
	together := outline.with(wanted...)
	if len(wanted) == 0 || !saysMore(outline.root.is("feed"), together) {
		feed, err := r.parseFeed(together)
		if err == nil && len(feed.Items) == len(wanted) {
			return r.entries(feed, together), ttlOf(feed), true
		}
	}
	for _, i := range wanted {
		alone := outline.with(i)
		feed, err := r.readFeed(alone)
		if err != nil || len(feed.Items) != 1 {
			return nil, 0, false
		}
		entries = append(entries, r.entries(feed, alone)...)
		ttl = ttlOf(feed)
	}
	return entries, ttl, len(entries) > 0
}

// hashes identifies each entry with all that it is read by: the tags around it, its place among those, and a context.
func (o *feedOutline) hashes(context string) []uint64 {
	around := xxhash.Sum64String(context + string(o.frame))
	hashes := make([]uint64, len(o.entries))
	for i, e := range o.entries {
		hashes[i] = around + uint64(e.at) + xxhash.Sum64(e.source)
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

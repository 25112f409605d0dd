package extract

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	convert "plfm-radar/internal/extract/document"
	"plfm-radar/internal/radar"
)

// gist is a hash of all that the rules pick out of a page, before it is converted. Most pages
// differ at every request, in tokens and counters that no rule reads. A nil gist takes nothing in.
type gist struct {
	hash xxhash.Digest
	// known is the sum that makes the rest of the work needless, if there is one.
	known string
	// onlyRows is true of rules that pick nothing else. Their rows are first read for the hash alone, which is skimming.
	onlyRows, skimming bool
}

// MaxErrorBytes is the most that an API's error object takes.
const MaxErrorBytes = 8 << 10

// newGist is nil where more counts than what the rules pick: for a feed, a file, one of several pages,
// JSON that may be an error, and rules whose result depends on the day.
func (x *Extractor) newGist(r *reply, more []radar.Document) *gist {
	isFeed := x.items != nil && x.items.rows == nil
	isFile := r.format.Reading != convert.AsServed
	isOnePage := !isFeed && !isFile && len(more) == 0
	if x.earlier == nil || !isOnePage || x.judgesAllOf(r) || x.buildsOnDates() {
		return nil
	}
	g := &gist{known: x.earlier.Gist, onlyRows: len(x.fields.fields) == 0}
	g.hash.Reset()
	g.add(r.URL, r.ContentType)
	return g
}

// judgesAllOf is true of JSON that is watched whole, was not expected, or is small enough to be an error.
func (x *Extractor) judgesAllOf(r *reply) bool {
	body := bytes.TrimSpace(r.Body)
	if !x.readsJSON {
		return bytes.HasPrefix(body, []byte("{"))
	}
	return x.shape.WholeJSON || len(body) <= MaxErrorBytes
}

// buildsOnDates reports whether a key or a template takes a date. The same "today" then makes another value tomorrow.
func (x *Extractor) buildsOnDates() bool {
	return x.fields.buildsOnDates(nil) || x.items != nil && x.items.buildsOnDates(x.items.keyFields)
}

func (l *layout) buildsOnDates(keyFields []string) bool {
	isDate := func(h hole) bool { return l.fields[h.field].Type == radar.TypeDate }
	return slices.ContainsFunc(l.fields, func(f *field) bool {
		isDateKey := f.Type == radar.TypeDate && slices.Contains(keyFields, f.name)
		return isDateKey || f.template != nil && slices.ContainsFunc(f.template.holes, isDate)
	})
}

func (g *gist) add(texts ...string) {
	if g == nil {
		return
	}
	var length [4]byte
	for _, text := range texts {
		binary.LittleEndian.PutUint32(length[:], uint32(len(text)))
		_, _ = g.hash.Write(length[:]) // a hash takes all
		_, _ = g.hash.WriteString(text)
	}
}

func (g *gist) addValue(v radar.Value) {
	if g != nil {
		g.add(strconv.Itoa(int(v.Kind())), v.String())
	}
}

func (g *gist) addBase(rd *reading) {
	if g != nil && rd.base() != nil {
		g.add(rd.base().String())
	}
}

func (g *gist) addVariants(variants []radar.Item) {
	for _, v := range variants {
		g.add(v.Key, v.Notes[radar.FieldPrice].Currency)
		g.addValue(radar.Object(v.Fields))
	}
}

func (g *gist) sum() string { return strconv.FormatUint(g.hash.Sum64(), 36) }

func (g *gist) isSkimming() bool { return g != nil && g.skimming }

// hasKnownRows skims the rows, and reports whether they complete the known gist. If not, they are yet to be read.
func (r *reply) hasKnownRows(from rows) bool {
	g := r.gist
	if g == nil {
		return false
	}
	g.add(from.ttl.String())
	if !g.onlyRows || g.known == "" || from.count > maxRows {
		return false
	}
	hash, counted := g.hash, r.budget.textBytes
	g.skimming = true
	for i := 0; i < from.count && !r.budget.spent(); i++ {
		from.record(i)
	}
	g.skimming = false
	if g.sum() == g.known {
		return true
	}
	g.hash, r.budget.textBytes = hash, counted
	return false
}

// withGist completes a result. For one that is known it gives no more than that, so the tree is free.
func (r *reply) withGist(result Result) Result {
	if r.gist == nil || !result.Defect.IsZero() {
		return result
	}
	if result.Gist = r.gist.sum(); result.Gist != r.gist.known {
		return result
	}
	r.recycle()
	return Result{Gist: result.Gist, Unchanged: true}
}

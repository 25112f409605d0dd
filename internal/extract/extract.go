package extract

import (
	"cmp"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/cascadia"

	convert "plfm-radar/internal/extract/document"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// Extractor is compiled Rules. It is safe for concurrent use.
type Extractor struct {
	shape radar.Shape
	conventions
	encoding string
	// readsJSON and readsMarkup say how the selectors need the reply parsed.
	readsJSON, readsMarkup bool
	fields                 layout
	// page is set for whole-page text, and items for lists, rankings and feeds.
	page  *pageRules
	items *itemRules
	// These are nil where the rules do not ask for them.
	unwrap *unwrapper
	jq     *jqProgram
	next   *field
	// firsts is nil where the rules need the whole page parsed.
	firsts   []cascadia.Matcher
	deadline *deadline
	// earlier is nil, except in what After returns.
	earlier *Earlier
}

// Shape describes what the rules produce. Callers must not change its maps.
func (x *Extractor) Shape() radar.Shape { return x.shape }

// Extract reads one reply. Relative dates count back from now. The items of
// further pages follow those of the first; other fields come from the first alone.
func (x *Extractor) Extract(doc radar.Document, now time.Time, more ...radar.Document) Result {
	unreadable := func(err error) Result { return Result{Defect: Unreadable(radar.Explain(err)), Unreadable: true} }
	r := x.newReply(doc, nil) // a conversion has a time limit of its own
	result, err := inTimeFor(doc.URL, x.deadline, func(b *budget) Result {
		r.budget = b
		r.gist = x.newGist(r, more)
		result, err := x.extract(r, now, more)
		if err != nil {
			return unreadable(err)
		}
		result.Warnings = append(result.Warnings, r.format.Warnings()...)
		return r.withGist(result)
	})
	if err != nil {
		return unreadable(err)
	}
	return result
}

func (x *Extractor) newReply(doc radar.Document, b *budget) *reply {
	if x.page != nil && len(x.page.filters) > 0 && x.page.filters[0].written == "checksum" {
		return servedReply(doc, x.encoding)
	}
	r := convertedReply(x.relevantOf(doc), convert.Options{Encoding: x.encoding, CSV: x.csv()})
	r.budget, r.firsts = b, x.firsts
	return r
}

// extract returns an error for a reply that cannot be parsed.
func (x *Extractor) extract(r *reply, now time.Time, more []radar.Document) (Result, error) {
	if x.page != nil {
		result, err := x.page.extract(r)
		r.gist.addValue(result.Snapshot.Fields.Get(radar.FieldText))
		return result, err
	}
	in, err := x.parse(r)
	if err != nil {
		return Result{}, err
	}
	var result Result
	if x.shape.WholeJSON {
		result.Snapshot.Fields = wholeJSON(in.json)
		for _, f := range result.Snapshot.Fields {
			r.budget.admit(f.Name, f.Value)
		}
		return result, nil
	}
	rd := x.newReading(r, in.tree, now)
	r.gist.addBase(rd)
	switch {
	case x.items == nil:
	case len(more) > 0:
		result, err = x.pagedList(rd, in, more)
	default:
		result, err = rd.list(x.items, in)
	}
	if err != nil {
		return Result{}, err
	}
	if len(x.fields.fields) > 0 {
		var supplied radar.Fields
		if x.fields.product && in.tree != nil {
			model := page.New(in.tree.root)
			defer model.Recycle()
			found := rd.product(model)
			r.gist.add(found.GTIN)
			supplied, result.GTIN = rd.supply(&x.fields, found), found.GTIN
			if x.fields.hasVariants() {
				if limit := TooManyRows(len(found.Variants)); !limit.IsZero() {
					return Result{}, limit.Err()
				}
				variants := variantItems(found)
				r.gist.addVariants(variants)
				result.Snapshot.Items = variants
				result.Raw = func(item int) string { return variants[item].Fields.String() }
			}
		}
		result.Snapshot.Record = rd.record(&x.fields, in, supplied)
		result.GTIN = cmp.Or(value.GTINAmong(result.Snapshot.Fields), result.GTIN)
		if defect := rd.fieldDefect(&x.fields, result.Snapshot); result.Defect.IsZero() {
			result.Defect = defect
		}
	}
	result.Warnings = rd.warnings
	return result, nil
}

func (x *Extractor) parse(r *reply) (scope, error) {
	if !x.readsJSON && !x.readsMarkup {
		return scope{}, nil
	}
	return x.parseAs(r, x.readsJSON)
}

func (x *Extractor) parseAs(r *reply, isJSON bool) (scope, error) {
	if isJSON {
		root, err := x.json(r)
		return scope{json: root, budget: r.budget}, err
	}
	t, err := r.markup()
	if err != nil {
		return scope{}, err
	}
	return scope{tree: t, node: t.root}, nil
}

func (x *Extractor) json(r *reply) (root any, err error) {
	if x.unwrap != nil {
		root, err = x.unwrap.json(r)
	} else {
		root, err = r.json()
	}
	if err != nil || x.jq == nil {
		return root, err
	}
	program := *x.jq
	if x.earlier != nil {
		program.admit = x.earlier.Admit
	}
	return program.run(root)
}

func (x *Extractor) newReading(r *reply, t *tree, now time.Time) *reading {
	base := sync.OnceValue(func() *url.URL {
		if t == nil {
			return r.address()
		}
		return t.base(r.address())
	})
	return &reading{conventions: &x.conventions, reply: r, earlier: x.earlier, now: now, base: base, warned: map[*field]bool{}}
}

func (rd *reading) list(rules *itemRules, in scope) (Result, error) {
	from, err := rd.rows(rules, in)
	if err != nil {
		return Result{}, err
	}
	if rd.reply.hasKnownRows(from) {
		return Result{}, nil
	}
	return rd.items(rules, from)
}

// fieldDefect judges the fields of the reply as a whole.
func (rd *reading) fieldDefect(l *layout, s radar.Snapshot) Defect {
	found := len(s.Items) > 0
	var missing []string
	// Until the loop below, warnings are about text that did match.
	misread := radar.Join(rd.warnings...)
	var unfound []string
	for i, f := range l.fields {
		switch {
		case s.Fields[i].Value.IsNull():
			rd.warnUnmatched(f)
			unfound = append(unfound, f.name)
			if f.required {
				missing = append(missing, f.name)
			}
		case f.selector != nil, !f.Named && (f.name == radar.FieldPrice || f.name == radar.FieldInStock):
			found = true
		}
	}
	var defect radar.Phrase
	code := "no_fields"
	switch {
	case !found && l.product && !l.fields[l.index(radar.FieldPrice)].Named:
		defect = radar.Say("no price or stock state was found; give the price's selector as `fields.price`",
			"未找到价格或库存状态；请在 `fields.price` 中写明价格的选择器")
	case !found:
		defect = radar.Say("none of the fields (%s) was found", "未找到任何字段（%s）", strings.Join(unfound, ", "))
	case len(missing) > 0:
		code = "missing_fields:" + strings.Join(missing, ",")
		defect = radar.Say("a required field is missing: %s", "缺少必填字段：%s", strings.Join(missing, ", "))
	default:
		return Defect{}
	}
	return Defect{code, radar.Join(defect, misread, radar.Say("the reply is %s", "响应是%s", rd.reply.describe()))}
}

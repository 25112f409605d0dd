package suggest

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

const (
	maxJSONDepth   = 12
	maxJSONMembers = 200
)

// memberNames are what APIs call each field, the likeliest first, in lower case and without separators.
var memberNames = []struct {
	field string
	names []string
}{
	{radar.FieldID, strings.Fields("id guid uuid objectid itemid articleid newsid docid contentid productid sku bvid aid tid")},
	{radar.FieldTitle, strings.Fields("title word headline subject keyword query hotword fullname name topic topicname showname displayname label 标题 名称 text")},
	{radar.FieldURL, strings.Fields("htmlurl url link permalink href weburl shareurl articleurl detailurl jumpurl linkurl mobileurl 链接")},
	{radar.FieldPublished, strings.Fields("publishedat publishtime publishdate pubdate pubtime published releasedate createdat createtime created ctime date datetime time 发布时间 日期")},
	{radar.FieldPrice, strings.Fields("price saleprice currentprice 价格")},
	{radar.FieldInStock, strings.Fields("instock available")},
	{radar.FieldRank, strings.Fields("rank ranking realpos position pos 排名")},
	{radar.FieldHot, strings.Fields("hot hotvalue hotscore hotnum heat heatscore num score points votes 热度 views viewcount")},
}

// array is an array of objects in a JSON document.
type array struct {
	path string
	rows []any
	// members are the paths from a row to its scalars, the shallowest first.
	members []member
	score   float64
}

type member struct {
	path, name string
	depth      int
}

var plainMember = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

func memberPath(parent, name string) string {
	if plainMember.MatchString(name) {
		return parent + "." + name
	}
	quoted, _ := json.Marshal(name) // a string always marshals
	return parent + "[" + string(quoted) + "]"
}

// walkJSON visits values in a fixed order, and at most so many elements of each array.
func walkJSON(v any, at member, elements int, visit func(member, any)) {
	if visit(at, v); at.depth >= maxJSONDepth {
		return
	}
	switch v := v.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			walkJSON(v[name], member{memberPath(at.path, name), name, at.depth + 1}, elements, visit)
		}
	case []any:
		for i, element := range head(v, elements) {
			walkJSON(element, member{at.path + "[" + strconv.Itoa(i) + "]", at.name, at.depth + 1}, elements, visit)
		}
	}
}

func scalar(v any) bool {
	switch v.(type) {
	case string, json.Number, bool:
		return true
	default:
		return false
	}
}

// arrays returns a document's arrays of objects, the one that holds most first.
func arrays(root any) []array {
	var found []array
	walkJSON(root, member{path: "$"}, 3, func(at member, v any) {
		rows, _ := v.([]any)
		picked := sample(rows, 8)
		if !most(count(picked, func(row any) bool { _, ok := row.(map[string]any); return ok }), len(picked)) {
			return
		}
		a := array{path: at.path + "[*]", rows: rows}
		size := 0
		for _, row := range picked {
			walkJSON(row, member{path: "$"}, 0, func(m member, v any) {
				if scalar(v) && m.depth <= 3 {
					text, _ := v.(string)
					a.members, size = append(a.members, m), size+4+min(width(text), 60)
				}
			})
		}
		a.members = distinct(a.members)
		slices.SortStableFunc(a.members, func(a, b member) int { return a.depth - b.depth })
		a.members = head(a.members, maxJSONMembers)
		a.score = float64(len(rows)) * math.Sqrt(float64(size)/float64(len(picked)))
		found = append(found, a)
	})
	slices.SortStableFunc(found, func(a, b array) int { return cmp.Compare(b.score, a.score) })
	return found
}

func jsonReader(parsed *extract.Parsed, rows []any, base extract.Rules, now time.Time) reader {
	return func(f extract.Field) []radar.Value {
		probe := parsed.Probe(f, base, now)
		if probe == nil {
			return make([]radar.Value, len(rows))
		}
		return mapped(rows, probe.JSON)
	}
}

// describe names the members of an array's rows; nil if nothing tells the rows apart.
func (a array) describe(read reader) *draft {
	d := &draft{items: extract.Items{Select: a.path}}
	raw := func(m member) []radar.Value { return read(extract.Field{Name: "raw", Select: m.path}) }
	for _, known := range memberNames {
		if m, ok := a.member(known.field, known.names, read, raw); ok {
			d.add(extract.Field{Name: known.field, Select: m.path})
		}
	}
	if !d.has(radar.FieldTitle) {
		// Names such as noticeTitle and fund_name.
		for _, m := range a.members {
			if w := words(m.name); len(w) > 1 && slices.Contains([]string{"title", "name"}, w[len(w)-1]) && fits(radar.FieldTitle, raw(m), raw(m)) {
				d.items.Fields = slices.Insert(d.items.Fields, 0, extract.Field{Name: radar.FieldTitle, Select: m.path})
				break
			}
		}
	}
	if rank := d.field(radar.FieldRank); rank.Name != "" {
		// Ranks from 0 are left to the position, which counts from 1.
		if d.numbered = true; slices.Contains(texts(read(rank)), "0") {
			d.drop(radar.FieldRank)
		}
	}
	d.heated, d.dated = d.has(radar.FieldHot), d.has(radar.FieldPublished)
	if !d.has(radar.FieldTitle) && !d.has(radar.FieldURL) && !a.addRecord(d, raw) {
		return nil
	}
	d.settle(read)
	if w := words(d.field(radar.FieldHot).Select); !d.dated && (slices.Contains(w, "hot") || slices.Contains(w, "heat")) {
		d.ranking = true
	}
	return d
}

// member finds the member that goes by one of the names and has values fit for a field.
func (a array) member(field string, names []string, read reader, raw func(member) []radar.Value) (member, bool) {
	order := func(m member) int { return slices.Index(names, strings.Join(words(m.name), "")) }
	candidates := filter(a.members, func(m member) bool {
		// The id, name or address of something inside the row, such as its author, is not the row's own.
		return order(m) >= 0 && !slices.ContainsFunc(words(strings.TrimSuffix(m.path, m.name)), func(w string) bool { return partWords[w] })
	})
	slices.SortStableFunc(candidates, func(a, b member) int { return cmp.Or(a.depth-b.depth, order(a)-order(b)) })
	for _, m := range candidates {
		if fits(field, raw(m), read(extract.Field{Name: field, Select: m.path})) {
			return m, true
		}
	}
	return member{}, false
}

var partWords = wordSet("author user owner member category image img icon avatar cover thumbnail label tag source")

// fits judges a member by its values as they are written, and as the field would read them.
func fits(field string, raw, typed []radar.Value) bool {
	if !most(count(typed, readAs(field)), len(typed)) {
		return false
	}
	values := texts(raw)
	switch field {
	case radar.FieldID:
		return unique(values) && !isPosition(values)
	case radar.FieldTitle:
		return present(raw)[0].Kind() == radar.TextValue && 2*len(distinct(values)) > len(values)
	case radar.FieldURL:
		return most(count(values, func(v string) bool { return strings.Contains(v, "/") }), len(values))
	case radar.FieldRank:
		return isPosition(values)
	default:
		return true
	}
}

// addRecord keeps every plain member of rows that are not headlines, such as quotes or sensor readings.
func (a array) addRecord(d *draft, raw func(member) []radar.Value) bool {
	for _, m := range a.members {
		name, values := fieldName(m.name), raw(m)
		used := slices.ContainsFunc(d.items.Fields, func(f extract.Field) bool { return f.Select == m.path })
		if m.depth > 1 || used || name == "" || name == radar.FieldID || defaultTyped[name] || d.has(name) || isPosition(texts(values)) || len(d.items.Fields) >= 12 {
			continue
		}
		d.add(extract.Field{Name: name, Select: m.path})
		if !d.has(radar.FieldID) && d.items.Key == "" && values[0].Kind() == radar.TextValue && !amountText.MatchString(values[0].String()) && unique(texts(values)) {
			d.items.Key = name
		}
	}
	return d.has(radar.FieldID) || d.items.Key != ""
}

// main reports whether an array is what a document is about, and not one detail among others.
func (a array) main(root any) bool {
	if a.path == "$[*]" {
		return true
	}
	inside, outside, subject := 0, 0, false
	prefix := strings.TrimSuffix(a.path, "*]")
	walkJSON(root, member{path: "$"}, studied, func(m member, v any) {
		switch name := strings.Join(words(m.name), ""); {
		case !scalar(v):
		case strings.HasPrefix(m.path, prefix):
			inside++
		case !envelopeWords[name] && !strings.Contains(m.path, "["):
			outside++
			subject = subject || name == "price" || name == "instock" || name == "stock"
		}
	})
	return !subject && inside >= 3*outside && (len(a.rows) >= 3 || outside == 0)
}

// envelopeWords name what APIs wrap around any answer.
var envelopeWords = wordSet("code status ok success msg message error errno errmsg total count totalcount page pages pagesize size limit offset " +
	"next prev previous cursor hasmore time timestamp ts updatetime updated requestid traceid")

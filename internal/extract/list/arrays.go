package list

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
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
	{radar.FieldTitle, strings.Fields("title word headline subject keyword query hotword fullname name " +
		"topic topicname showname displayname label 标题 名称 text")},
	{radar.FieldURL, strings.Fields("htmlurl url link permalink href weburl shareurl articleurl detailurl jumpurl linkurl mobileurl 链接")},
	{radar.FieldPublished, strings.Fields("publishedat publishtime publishdate pubdate pubtime published releasedate " +
		"createdat createtime created ctime date datetime time 发布时间 日期")},
	{radar.FieldPrice, strings.Fields("price saleprice currentprice 价格")},
	{radar.FieldInStock, strings.Fields("instock available")},
	{radar.FieldRank, strings.Fields("rank ranking realpos position pos 排名")},
	{radar.FieldHot, strings.Fields("hot hotvalue hotscore hotnum heat heatscore num score points votes 热度 views viewcount")},
}

// Array is an array of objects in a JSON document.
type Array struct {
	Path string
	Rows []any
	// Members are the paths from a row to its scalars, the shallowest first.
	Members []Member
	score   float64
}

// Member is a place in a JSON document.
type Member struct {
	Path, Name string
	Depth      int
}

var plainMember = lazy.Regexp(`^[\pL_][\pL\d_]*$`)

// MemberPath extends a JSONPath by the name of a member.
func MemberPath(parent, name string) string {
	if plainMember().MatchString(name) {
		return parent + "." + name
	}
	quoted, _ := json.Marshal(name) // a string always marshals
	return parent + "[" + string(quoted) + "]"
}

// WalkJSON visits values in a fixed order, and at most so many elements of each array.
func WalkJSON(v any, at Member, elements int, visit func(Member, any)) {
	if visit(at, v); at.Depth >= maxJSONDepth {
		return
	}
	switch v := v.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			WalkJSON(v[name], Member{MemberPath(at.Path, name), name, at.Depth + 1}, elements, visit)
		}
	case []any:
		for i, element := range seq.Head(v, elements) {
			WalkJSON(element, Member{at.Path + "[" + strconv.Itoa(i) + "]", at.Name, at.Depth + 1}, elements, visit)
		}
	}
}

// Scalar reports whether a JSON value is a string, a number or a flag.
func Scalar(v any) bool {
	switch v.(type) {
	case string, json.Number, bool:
		return true
	default:
		return false
	}
}

// Arrays returns a document's arrays of objects, the one that holds most first.
func Arrays(root any) []Array {
	var found []Array
	WalkJSON(root, Member{Path: "$"}, 3, func(at Member, v any) {
		rows, _ := v.([]any)
		picked := seq.Sample(rows, 8)
		if !seq.Most(seq.Count(picked, func(row any) bool { _, ok := row.(map[string]any); return ok }), len(picked)) {
			return
		}
		a := Array{Path: at.Path + "[*]", Rows: rows}
		size := 0
		for _, row := range picked {
			WalkJSON(row, Member{Path: "$"}, 0, func(m Member, v any) {
				if Scalar(v) && m.Depth <= 3 {
					text, _ := v.(string)
					a.Members, size = append(a.Members, m), size+4+min(page.Width(text), 60)
				}
			})
		}
		a.Members = seq.Distinct(a.Members)
		slices.SortStableFunc(a.Members, func(a, b Member) int { return a.Depth - b.Depth })
		a.Members = seq.Head(a.Members, maxJSONMembers)
		a.score = float64(len(rows)) * math.Sqrt(float64(size)/float64(len(picked)))
		found = append(found, a)
	})
	slices.SortStableFunc(found, func(a, b Array) int { return cmp.Compare(b.score, a.score) })
	return found
}

// JSONReader reads fields from rows of JSON.
func JSONReader(parsed *extract.Parsed, rows []any, base extract.Rules, now time.Time) Reader {
	return func(f extract.Field) []radar.Value {
		probe := parsed.Probe(f, base, now)
		if probe == nil {
			return make([]radar.Value, len(rows))
		}
		return seq.Map(rows, probe.JSON)
	}
}

// Describe names the members of an array's rows; nil if nothing tells the rows apart.
func (a Array) Describe(read Reader) *Draft {
	d := &Draft{items: extract.Items{Select: a.Path}}
	raw := func(m Member) []radar.Value { return read(extract.Field{Name: "raw", Select: m.Path}) }
	for _, known := range memberNames {
		if m, ok := a.member(known.field, known.names, read, raw); ok {
			d.add(extract.Field{Name: known.field, Select: m.Path})
		}
	}
	if !d.has(radar.FieldTitle) {
		// Names such as noticeTitle and fund_name.
		for _, m := range a.Members {
			words := page.SplitName(m.Name)
			endsInTitle := len(words) > 1 && slices.Contains([]string{"title", "name"}, words[len(words)-1])
			if endsInTitle && fits(radar.FieldTitle, raw(m), raw(m)) {
				d.items.Fields = slices.Insert(d.items.Fields, 0, extract.Field{Name: radar.FieldTitle, Select: m.Path})
				break
			}
		}
	}
	if place := d.Field(radar.FieldRank); place.Name != "" {
		// Ranks from 0 are left to the position, which counts from 1.
		if d.numbered = true; slices.Contains(texts(read(place)), "0") {
			d.drop(radar.FieldRank)
		}
	}
	d.heated, d.dated = d.has(radar.FieldHot), d.has(radar.FieldPublished)
	// A row with no page of its own is a record, and any of its members may be the news.
	if !d.has(radar.FieldURL) && (!d.has(radar.FieldTitle) || !d.heated && !d.numbered) {
		a.addRecord(d, raw)
	}
	if !d.has(radar.FieldTitle) && !d.has(radar.FieldURL) && !d.has(radar.FieldID) && d.items.Key == "" {
		return nil
	}
	d.settle(read)
	if w := page.SplitName(d.Field(radar.FieldHot).Select); !d.dated && (slices.Contains(w, "hot") || slices.Contains(w, "heat")) {
		d.ranking = true
	}
	return d
}

// member finds the member that goes by one of the names and has values fit for a field.
func (a Array) member(field string, names []string, read Reader, raw func(Member) []radar.Value) (Member, bool) {
	order := func(m Member) int { return slices.Index(names, strings.Join(page.SplitName(m.Name), "")) }
	candidates := seq.Filter(a.Members, func(m Member) bool {
		// The id, name or address of something inside the row, such as its author, is not the row's own.
		return order(m) >= 0 && !slices.ContainsFunc(page.SplitName(strings.TrimSuffix(m.Path, m.Name)), func(w string) bool { return partWords[w] })
	})
	slices.SortStableFunc(candidates, func(a, b Member) int { return cmp.Or(a.Depth-b.Depth, order(a)-order(b)) })
	for _, m := range candidates {
		if fits(field, raw(m), read(extract.Field{Name: field, Select: m.Path})) {
			return m, true
		}
	}
	return Member{}, false
}

var partWords = seq.Set("author user owner member category image img icon avatar cover thumbnail label tag source")

// fits judges a member by its values as they are written, and as the field would read them.
func fits(field string, raw, typed []radar.Value) bool {
	if !seq.Most(seq.Count(typed, readAs(field)), len(typed)) {
		return false
	}
	values := texts(raw)
	switch field {
	case radar.FieldID:
		return unique(values) && !isPosition(values)
	case radar.FieldTitle:
		return Present(raw)[0].Kind() == radar.TextValue && 2*len(seq.Distinct(values)) > len(values)
	case radar.FieldURL:
		return seq.Most(seq.Count(values, func(v string) bool { return strings.Contains(v, "/") }), len(values))
	case radar.FieldRank:
		return isPosition(values)
	default:
		return true
	}
}

// addRecord keeps every plain member of rows that are not headlines, such as quotes or sensor readings.
func (a Array) addRecord(d *Draft, raw func(Member) []radar.Value) {
	for _, m := range a.allMembers() {
		used := slices.ContainsFunc(d.items.Fields, func(f extract.Field) bool { return f.Select == m.Path })
		isID := slices.Contains(memberNames[0].names, strings.ToLower(m.Name))
		name, values := FieldName(m.Name), raw(m)
		isSpareID := isID && (m.Depth == 1 || d.has(radar.FieldID))
		if used || isSpareID || name == "" || isPosition(texts(values)) {
			continue
		}
		if d.has(name) || isID {
			name = FieldName(m.Path)
		}
		if d.has(name) || defaultTyped[name] {
			name += "_value"
		}
		if d.has(name) {
			continue
		}
		d.add(extract.Field{Name: name, Select: m.Path})
		keyed := d.has(radar.FieldID) || d.has(radar.FieldTitle) || d.items.Key != ""
		isWord := values[0].Kind() == radar.TextValue && !amountText().MatchString(values[0].String())
		if !keyed && isWord && unique(texts(values)) {
			d.items.Key = name
		}
	}
}

// allMembers also has the members that few rows fill, and those that are null so far.
func (a Array) allMembers() []Member {
	members, seen := slices.Clone(a.Members), map[Member]bool{}
	holders := map[string]bool{}
	for _, row := range seq.Sample(a.Rows, 500) {
		WalkJSON(row, Member{Path: "$"}, 0, func(m Member, v any) {
			if _, isObject := v.(map[string]any); isObject {
				holders[m.Path] = true
			}
			if (v == nil || Scalar(v)) && m.Depth <= 3 && !seen[m] {
				seen[m] = true
				members = append(members, m)
			}
		})
	}
	members = seq.Filter(seq.Distinct(members), func(m Member) bool { return !holders[m.Path] })
	return seq.Head(members, maxJSONMembers)
}

// Main reports whether an array is what a document is about, and not one detail among others.
func (a Array) Main(root any) bool {
	if a.Path == "$[*]" {
		return true
	}
	inside, outside, subject := 0, 0, false
	prefix := strings.TrimSuffix(a.Path, "*]")
	WalkJSON(root, Member{Path: "$"}, Studied, func(m Member, v any) {
		switch name := strings.Join(page.SplitName(m.Name), ""); {
		case !Scalar(v):
		case strings.HasPrefix(m.Path, prefix):
			inside++
		case !envelopeWords[name] && !strings.Contains(m.Path, "["):
			outside++
			subject = subject || name == "price" || name == "instock" || name == "stock"
		}
	})
	return !subject && inside >= 3*outside && (len(a.Rows) >= 3 || outside == 0)
}

// envelopeWords name what APIs wrap around any answer.
var envelopeWords = seq.Set("code status ok success msg message error errno errmsg " +
	"total count totalcount page pages pagesize size limit offset " +
	"next prev previous cursor hasmore time timestamp ts updatetime updated requestid traceid")

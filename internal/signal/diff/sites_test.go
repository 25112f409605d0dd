package diff_test

import (
	"maps"
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"plfm-radar/internal/radar"
)

// ignored names the member that a run may ignore.
const ignored = "token"

// site is one kind of target, which shows something a little different on every scan.
type site struct {
	name  string
	shape radar.Shape
}

var (
	number, quietNumber = radar.Trait{Type: radar.TypeNumber}, radar.Trait{Type: radar.TypeNumber, Quiet: true}

	sites = []site{
		{"page", radar.Shape{Kind: radar.KindPage, WholePage: true, Fields: map[string]radar.Trait{"text": {}}}},
		{"fields", radar.Shape{Kind: radar.KindProduct, Fields: map[string]radar.Trait{
			"title": {}, "price": {Type: radar.TypePrice}, "in_stock": {Type: radar.TypeStock}, "views": quietNumber, "a.b": number, "data": {}, ignored: {},
		}}},
		{"json", radar.Shape{Kind: radar.KindJSON, WholeJSON: true}},
		{"list", radar.Shape{Kind: radar.KindList, KeyFields: []string{"title"}, Fields: map[string]radar.Trait{"total": number}, ItemFields: map[string]radar.Trait{
			"title": {}, "id": {}, "url": {}, "price": {Type: radar.TypePrice}, "data": {}, ignored: {},
		}}},
		{"feed", radar.Shape{Kind: radar.KindFeed, KeyFields: []string{"id", "url", "title"}, ItemFields: map[string]radar.Trait{
			"id": {}, "url": {}, "title": {}, "published_at": {Type: radar.TypeDate}, "content": {}, "summary": {Derived: true},
		}}},
		{"rank", radar.Shape{Kind: radar.KindRank, KeyFields: []string{"title"}, ItemFields: map[string]radar.Trait{
			"title": {}, "rank": quietNumber, "hot": quietNumber, "replies": number, ignored: {},
		}}},
	}

	awkward = []string{"a", "b", "", ".", "a.b", "[id=1]", `x"]`, "].token", "a=b", `\`, "$", "价 格", "\n", "1", "*"}
	// A name that only holds the ignored one would be ignored too, so it serves as a label alone.
	names = rapid.SampledFrom(append([]string{ignored, "id", "price"}, slices.Delete(slices.Clone(awkward), 7, 8)...))
	null  = rapid.Just(radar.Value{})
	texts = rapid.Map(rapid.SampledFrom(awkward), radar.Text)
	// The last two are one float.
	numbers = rapid.Map(rapid.SampledFrom([]string{"1", "2", "0", "-2.5", "9007199254740992", "9007199254740993"}), radar.NumberLiteral)
	bools   = rapid.Map(rapid.Bool(), radar.Bool)
	dates   = rapid.Map(rapid.SampledFrom([]string{"2026-03-05T12:00:00Z", "2026-03-05T12:00:01Z", "2025-01-01T00:00:00Z"}), radar.Text)
)

func oneIn(t *rapid.T, n int) bool { return rapid.IntRange(1, n).Draw(t, "chance") == n }

func (s site) next(t *rapid.T, last radar.Snapshot) (next radar.Snapshot) {
	if s.shape.WholeJSON {
		next.Fields = nextObject(t, last.Fields, 3)
		return next
	}
	next.Fields = nextRecord(t, last.Fields, s.shape.Fields)
	if s.shape.ItemFields == nil {
		return next
	}
	keys := map[string]bool{}
	for _, item := range nextRows(t, last.Items) {
		if item.Key == "" || oneIn(t, 8) {
			item.Key = "k" + strconv.Itoa(rapid.IntRange(0, 9).Draw(t, "key"))
		}
		if keys[item.Key] {
			continue
		}
		keys[item.Key] = true
		item.Fields = nextRecord(t, item.Fields, s.shape.ItemFields)
		item.Fields.Set(s.shape.KeyFields[0], radar.Text(item.Key))
		if s.shape.Kind == radar.KindRank {
			item.Fields.Set("rank", radar.Int(int64(len(keys))))
		}
		next.Items = append(next.Items, item)
	}
	return next
}

// nextRows drops some rows, adds zero ones, and may shuffle them.
func nextRows[T any](t *rapid.T, last []T) []T {
	rows := slices.DeleteFunc(slices.Clone(last), func(T) bool { return oneIn(t, 6) })
	for range rapid.IntRange(0, 2).Draw(t, "arrivals") {
		rows = slices.Insert(rows, rapid.IntRange(0, len(rows)).Draw(t, "place"), *new(T))
	}
	if oneIn(t, 3) {
		return rapid.Permutation(rows).Draw(t, "order")
	}
	return rows
}

func nextRecord(t *rapid.T, last radar.Fields, traits map[string]radar.Trait) (next radar.Fields) {
	for _, name := range slices.Sorted(maps.Keys(traits)) {
		v := last.Get(name)
		switch kind := traits[name].Type; {
		case last != nil && !oneIn(t, 3):
		case name == "data":
			v = nextValue(t, v, 2)
		case kind == radar.TypeNumber || kind == radar.TypePrice:
			v = rapid.OneOf(numbers, null).Draw(t, name)
		case kind == radar.TypeStock:
			v = rapid.OneOf(bools, null).Draw(t, name)
		case kind == radar.TypeDate:
			v = rapid.OneOf(dates, null).Draw(t, name)
		default:
			v = rapid.OneOf(texts, null).Draw(t, name)
		}
		next.Set(name, v)
	}
	return next
}

func nextObject(t *rapid.T, last radar.Fields, depth int) (next radar.Fields) {
	for _, member := range nextRows(t, last) {
		if member == (radar.Field{}) {
			member.Name = names.Draw(t, "name")
		}
		if member.Value.IsNull() || member.Value.Kind() >= radar.ListValue || oneIn(t, 3) {
			member.Value = nextValue(t, member.Value, depth)
		}
		next.Set(member.Name, member.Value)
	}
	return next
}

func nextValue(t *rapid.T, last radar.Value, depth int) radar.Value {
	kind := last.Kind()
	if kind < radar.ListValue || oneIn(t, 8) {
		kind = rapid.SampledFrom([]radar.ValueKind{radar.ListValue, radar.ObjectValue, radar.NullValue}).Draw(t, "kind")
	}
	switch {
	case depth == 0 || kind == radar.NullValue:
		return rapid.OneOf(numbers, texts, bools, null).Draw(t, "scalar")
	case kind == radar.ObjectValue:
		return radar.Object(nextObject(t, last.Object(), depth-1))
	}
	elements := nextRows(t, last.List())
	for i, element := range elements {
		if oneIn(t, 12) {
			elements[i] = nextValue(t, element, depth-1)
			continue
		}
		// Labels are few, so some repeat, and the array is aligned by another member or by none.
		members := nextObject(t, element.Object(), depth-1)
		for _, by := range []string{"id", "key", "name"} {
			label := element.Object().Get(by)
			if element.IsNull() && !oneIn(t, 4) {
				label = rapid.OneOf(numbers, texts).Draw(t, by)
			}
			members.Set(by, label)
		}
		elements[i] = radar.Object(members)
	}
	return radar.List(elements)
}

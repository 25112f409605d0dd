package editor

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/describe"
)

// A tree shows so much of a document.
const (
	treeBranches = 3000
	treeElements = 20
	treeDepth    = 20
)

// branch is one value of a JSON document.
type branch struct {
	// Path is its JSONPath, Label its name or index, and Text the value of a leaf.
	Path, Label, Text string
	Branches          []*branch
	// Leaf is a single value; Rows is an array of objects; Open is unfolded at first.
	Leaf, Rows, Open bool
	// Size counts its members or elements, and More those left out.
	Size, More int

	name  string
	value any
}

var plainName = lazy.Regexp(`^[\pL_][\pL\d_]*$`)

// treeOf grows level by level, so that one large member does not crowd out its neighbours.
func treeOf(document any) *branch {
	root := &branch{Path: "$", Label: "$", value: document, Open: true}
	level, room := []*branch{root}, treeBranches
	for depth := 0; len(level) > 0; depth++ {
		if depth == treeDepth {
			room = 0
		}
		var next []*branch
		for _, b := range level {
			b.grow(room)
			for i, child := range b.Branches {
				child.Open = depth < 3 && (i == 0 || child.name == child.Label)
			}
			room, next = room-len(b.Branches), append(next, b.Branches...)
		}
		level = next
	}
	return root
}

func (b *branch) grow(room int) {
	switch v := b.value.(type) {
	case map[string]any:
		b.Size = len(v)
		for _, name := range slices.Sorted(maps.Keys(v))[:min(room, len(v))] {
			step := "." + name
			if !plainName().MatchString(name) {
				quoted, _ := json.Marshal(name) // a string always marshals
				step = "[" + string(quoted) + "]"
			}
			b.Branches = append(b.Branches, &branch{Path: b.Path + step, Label: name, name: name, value: v[name]})
		}
	case []any:
		b.Size = len(v)
		for i, element := range v[:min(room, treeElements, len(v))] {
			step := "[" + strconv.Itoa(i) + "]"
			b.Branches = append(b.Branches, &branch{Path: b.Path + step, Label: step, name: b.name, value: element})
			if _, object := element.(map[string]any); object {
				b.Rows = true
			}
		}
	case string:
		b.Leaf, b.Text = true, "“"+describe.Clip(v, previewCell)+"”"
	default:
		text, _ := json.Marshal(v) // a decoded number, truth or null
		b.Leaf, b.Text = true, string(text)
	}
	b.More = b.Size - len(b.Branches)
}

func (b *branch) find(path string) *branch {
	if b.Path == path {
		return b
	}
	for _, child := range b.Branches {
		if found := child.find(path); found != nil {
			return found
		}
	}
	return nil
}

// pickJSON makes rows of an array, or a field of a value: of each row, if it lies in one.
func pickJSON(doc radar.Document, rules extract.Rules, path string, rows bool, meaning suggest.Meaning) (extract.Rules, error) {
	parsed, isJSON := extract.ParseJSON(doc, rules.Encoding)
	if !isJSON {
		return rules, pageChanged.Err()
	}
	b := treeOf(parsed.JSON()).find(path)
	switch {
	case b == nil:
		return rules, pageChanged.Err()
	case rows:
		return pickArray(b, doc.URL, rules)
	}
	f := extract.Field{Name: b.name, Select: path}
	if !plainName().MatchString(f.Name) {
		f.Name = ""
	}
	f = meaning.Apply(f)
	if rules.Items != nil {
		if within, inRow := strings.CutPrefix(path, strings.TrimSuffix(rules.Items.Select, "[*]")+"["); inRow {
			_, inner, _ := strings.Cut(within, "]")
			f.Select = "$" + inner
			return withColumn(rules, f, meaning), nil
		}
	}
	return withField(rules, f, meaning), nil
}

// pickArray has the array's fields named as if it were the whole reply.
func pickArray(b *branch, address string, rules extract.Rules) (extract.Rules, error) {
	body, err := json.Marshal(b.value)
	if err != nil {
		return rules, err
	}
	alone := radar.Document{URL: address, ContentType: "application/json; charset=utf-8", Body: body}
	for _, c := range suggest.Page(alone, radar.KindList, extract.Rules{Zone: rules.Zone}, time.Now()).Choices {
		if items := c.Rules.Items; items != nil && items.Select == "$[*]" {
			items.Select = b.Path + "[*]"
			return withRows(rules, *items), nil
		}
	}
	return rules, radar.Say("Nothing tells the elements of this array apart. Click on single values instead.", "这个数组的元素无法相互区分，请改为点击单个值。").Err()
}

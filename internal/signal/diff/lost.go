package diff

import (
	"plfm-radar/internal/radar"
)

// Lost says why fresh looks like a broken read of the page that gave old. It is zero if it does not.
func Lost(old, fresh radar.Snapshot, rules Rules) radar.Phrase {
	if rules.Edit.all {
		return radar.Phrase{}
	}
	if rules.Shape.WholeJSON {
		if total, lost := rules.Ignore.lostPaths(path{}, old.Fields, fresh.Fields); 2*lost > total {
			return radar.Say("the reply lost %d of its %d JSON paths; it may be an error message", "响应中 %[2]d 个 JSON 路径少了 %[1]d 个，可能是错误信息", lost, total)
		}
		return radar.Phrase{}
	}
	watched := func(name string, edited map[string]bool) bool { return !edited[name] && !rules.Ignore.Covers(name) }
	// A value that went for a good reason, as a price does while its product is sold out, is still owed afterwards.
	gone := func(name string) bool {
		had := !old.Fields.Get(name).IsNull() || !old.Notes[name].Last.IsNull()
		return had && fresh.Fields.Get(name).IsNull() && watched(name, rules.Edit.fields)
	}
	if gone(radar.FieldPrice) && !fresh.Fields.Get(radar.FieldInStock).Equal(radar.Bool(false)) {
		return radar.Say("the price is gone, yet the page does not say sold out; its layout may have changed", "价格不见了，但页面并未显示缺货，可能是改版了")
	}
	for _, f := range old.Fields {
		if trait := rules.Shape.Fields[f.Name]; trait.Named && trait.Type == radar.TypeStock && !f.Value.IsNull() && gone(f.Name) {
			return radar.Say("the stock state can no longer be read; the layout may have changed", "读不到库存状态了，可能是改版了")
		}
	}
	for _, name := range [...]string{radar.FieldTitle, radar.FieldURL, radar.FieldPrice, radar.FieldInStock} {
		had, has := holding(old.Items, name), holding(fresh.Items, name)
		lost := 2*had > len(old.Items) && 2*has < len(fresh.Items)
		if name == radar.FieldPrice || name == radar.FieldInStock { // rows may sell out, but hardly all at once
			lost = lost && has == 0 && had > 2 && rules.Shape.ItemFields[name].Named
		}
		if lost && !rules.Edit.rows && watched(name, rules.Edit.itemFields) {
			return radar.Say("most rows lost their %s; the layout may have changed", "大多数条目没有了 %s，可能是改版了", name)
		}
	}
	return radar.Phrase{}
}

// Touches reports whether the rules of one of the page's fields were edited.
func (e Edit) Touches(field string) bool { return e.all || e.fields[field] }

func holding(items []radar.Item, name string) (count int) {
	for i := range items {
		if !items[i].Fields.Get(name).IsNull() {
			count++
		}
	}
	return count
}

// lostPaths counts the paths of old, and those that fresh lacks. An array, or an
// object that is keyed by ids, is one path, since rows come and go.
func (g Ignore) lostPaths(p path, old, fresh radar.Fields) (total, lost int) {
	if keyedByIDs(old) && keyedByIDs(fresh) {
		return 1, 0
	}
	pairs(old, fresh, func(name string, was radar.Value, i int) {
		inner := p.member(name)
		if was.IsNull() || g.matches(inner) {
			return
		}
		now := valueAt(fresh, i)
		if len(was.Object()) > 0 && !inner.atLimit() {
			t, l := g.lostPaths(inner, was.Object(), now.Object())
			total, lost = total+t, lost+l
			return
		}
		total++
		if i == absent || was.Kind() == radar.ListValue && now.Kind() != radar.ListValue {
			lost++
		}
	})
	return total, lost
}

package describe

import (
	"cmp"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/signal/judge"
)

// Change is an event in parts, for each face to lay out in its own way.
type Change struct {
	// Label is the field's name, or what happened: "price", "new", "failing".
	Label string
	// Subject is the item's title, or a health event's cause; empty for a field of the page.
	Subject string
	// Link is the item's own address, unchecked.
	Link string
	// Old and New are the two values of a field, unless Passages shows the change.
	Old, New string
	// Delta is a number's move, such as ▼15.8%, and Direction its sign. A rank that improves has risen.
	Delta     string
	Direction int
	// Passages are the changed parts of a text with their words marked, cut down to the changes and a little around them.
	Passages [][]diff.Piece
	// More counts the passages left out.
	More int
	// Summary is the start of a new item's text, and Facts its rank, heat or price.
	Summary string
	Facts   []string

	language radar.Language
}

const (
	maxValue   = 200
	maxPassage = 400
	// context is how many unchanged characters are kept on each side of a change.
	context = 40
)

// Event describes an event, with at most the given number of passages.
func (r Reader) Event(e radar.Event, passages int) Change {
	c := Change{Label: r.Field(e.Field), Subject: Clip(cmp.Or(e.Title, e.Item), maxValue), Link: e.URL, language: r.Language}
	switch {
	case e.Type.IsHealth() || e.Type == radar.Summary:
		c.Label, c.Subject = r.label(e), e.Reason.In(r.Language)
	case e.Type == radar.Cheapest:
		c.Label, c.Subject = r.label(e), r.Value(e.New, radar.TypePrice, e.Currency)
	case e.Field == "":
		c.Label = r.label(e)
		r.item(&c, e)
	case e.Type == radar.Modified && e.Old.Kind() == radar.TextValue && e.New.Kind() == radar.TextValue && e.FieldType != radar.TypeDate:
		c.Old, c.New = diff.News(e)
		c.mark(passages)
		c.More += e.Omitted
		if e.Field == radar.FieldTitle && e.Item != "" {
			c.Label, c.Subject = r.Say("retitled", "改了标题"), ""
		}
	case e.Field == radar.FieldSpecs:
		c.Old, c.New = r.spoken(e.Old, e), r.spoken(e.New, e)
	default:
		r.values(&c, e)
	}
	return c
}

func (r Reader) label(e radar.Event) string {
	ranked := !e.New.Object().Get(radar.FieldRank).IsNull() || !e.Old.Object().Get(radar.FieldRank).IsNull()
	switch {
	case e.Type == radar.Added && e.Returned:
		return r.Say("back", "再次出现")
	case e.Type == radar.Added && ranked:
		return r.Say("entered", "上榜")
	case e.Type == radar.Removed && ranked:
		return r.Say("left", "下榜")
	default:
		return Type(e.Type).In(r.Language)
	}
}

// Type names what happened to an item or a target.
func Type(t radar.EventType) radar.Phrase {
	return map[radar.EventType]radar.Phrase{
		radar.Added: {EN: "new", ZH: "新增"}, radar.Removed: {EN: "withdrawn", ZH: "撤下"}, radar.Expired: {EN: "expired", ZH: "过期"},
		radar.Modified: {EN: "changed", ZH: "变化"}, radar.Spike: {EN: "spike", ZH: "突变"}, radar.Spreading: {EN: "spreading", ZH: "正在扩散"},
		radar.Summary: {EN: "many changes", ZH: "大量变化"}, radar.Cheapest: {EN: "now the cheapest", ZH: "现在最便宜"},
		radar.Climbing: {EN: "climbing", ZH: "快速上升"}, radar.Peaked: {EN: "past its peak", ZH: "热度见顶"},
		radar.Failing: Health(radar.HealthFailing), radar.Broken: Health(radar.HealthBroken), radar.Stale: Health(radar.HealthStale),
		radar.Recovered: {EN: "recovered", ZH: "已恢复"}, radar.Gap: {EN: "may have missed items", ZH: "可能有遗漏"},
	}[t]
}

func (r Reader) item(c *Change, e radar.Event) {
	fields := e.New.Object()
	if summary := fields.Get(radar.FieldSummary).String(); summary != e.Title {
		c.Summary = Clip(summary, maxValue)
	}
	if rank := fields.Get(radar.FieldRank); !rank.IsNull() {
		c.Facts = append(c.Facts, r.Say("no. %s", "第 %s 名", rank))
	}
	if hot := fields.Get(radar.FieldHot); !hot.IsNull() {
		c.Facts = append(c.Facts, r.Field(radar.FieldHot)+" "+r.Value(hot, radar.TypeNumber, ""))
	}
	if amount := fields.Get(radar.FieldPrice); !amount.IsNull() {
		c.Facts = append(c.Facts, r.Value(amount, radar.TypePrice, e.Currency))
	}
}

func (r Reader) values(c *Change, e radar.Event) {
	oldCurrency := e.Currency
	if e.Last.IsNull() && !e.New.IsNull() {
		oldCurrency = e.OldCurrency
	}
	c.Old, c.New = Clip(r.Value(e.Old, e.FieldType, oldCurrency), maxValue), Clip(r.Value(e.New, e.FieldType, e.Currency), maxValue)
	percent, moved := e.Change()
	if !moved || percent == 0 || e.FieldType == "" && len(c.New) > 9 && !strings.Contains(c.New, ".") { // a long whole number is an id or a time
		return
	}
	c.Delta = judge.Percent(percent) + "%"
	if old, _ := e.Old.Decimal(); e.Field == radar.FieldRank {
		now, _ := e.New.Decimal()
		c.Delta, percent = now.Sub(old).Abs().String(), -percent
	}
	if c.Direction = 1; percent < 0 {
		c.Direction, c.Delta = -1, "▼"+c.Delta
	} else {
		c.Delta = "▲" + c.Delta
	}
}

// mark replaces Old and New with passages.
func (c *Change) mark(limit int) {
	pairs := changedPairs(c.Old, c.New)
	c.Old, c.New, c.More = "", "", max(len(pairs)-limit, 0)
	for _, pair := range pairs[:len(pairs)-c.More] {
		c.Passages = append(c.Passages, trim(diff.Words(withVisibleSpacing(pair[0], pair[1]))))
	}
}

// trim shortens the unchanged stretches of a passage, and ends one that runs long.
func trim(pieces []diff.Piece) []diff.Piece {
	length := 0
	for i := range pieces {
		if length > maxPassage && pieces[i].Op != diff.Inserted {
			return append(pieces[:i], diff.Piece{Text: "…"})
		}
		text := []rune(pieces[i].Text)
		if pieces[i].Op == diff.Kept && len(text) > 2*context+10 {
			head, tail := text[:context], text[len(text)-context:]
			if i == 0 {
				head = nil
			} else if i == len(pieces)-1 {
				tail = nil
			}
			text = slices.Concat(head, []rune("…"), tail)
		}
		pieces[i].Text = Clip(string(text), maxPassage)
		length += len(text)
	}
	return pieces
}

// sides returns a passage as it was and as it is.
func sides(passage []diff.Piece) (old, fresh string) {
	for _, piece := range passage {
		if piece.Op != diff.Inserted {
			old += piece.Text
		}
		if piece.Op != diff.Deleted {
			fresh += piece.Text
		}
	}
	return old, fresh
}

// Plain spells a passage without markup: "old → new", "+ added" or "− removed".
func Plain(passage []diff.Piece) string {
	switch old, fresh := sides(passage); {
	case old == "":
		return "+ " + fresh
	case fresh == "":
		return "− " + old
	default:
		return old + " → " + fresh
	}
}

// Line is the change on one line, with its first passage: `price ¥1,899 → ¥1,599 ▼15.8%`.
func (c Change) Line() string {
	var values string
	switch {
	case len(c.Passages) > 0:
		values = Plain(c.Passages[0])
	case c.Old+c.New != "":
		values = strings.TrimSpace(c.Old + " → " + c.New + " " + c.Delta)
	default:
		return strings.Join(append([]string{radar.Say("%s: %s", "%s：%s", c.Label, c.Subject).In(c.language)}, c.Facts...), " · ")
	}
	if c.Subject != "" {
		return c.Subject + " · " + c.Label + " " + values
	}
	return c.Label + " " + values
}

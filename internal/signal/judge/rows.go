package judge

import (
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

// returnGrace is how soon an item must come back to be the list's flicker rather than news.
const returnGrace = 24 * time.Hour

func (s *Scan) itemRuling(e radar.Event) (r ruling) {
	ranking := s.Rules.Shape.Kind == radar.KindRank
	if r, ok := s.flapRuling(e); ok {
		return r
	}
	switch {
	case e.Muted(s.Rules.Overruled) && e.Away < returnGrace:
		return noise(noiseReason(e))
	case s.isVariantBack(e):
		r = rule(radar.Normal, radar.Say("back in stock", "补货了"))
	case e.Type == radar.Expired:
		return noise(radar.Say("pushed out by newer items", "被新条目挤出列表"))
	case e.Repeated && !ranking:
		r = rule(radar.Normal, radar.Say("published again with a later date", "以新的日期再次发布"))
	case e.Returned && s.Rules.Shape.Kind == radar.KindFeed:
		return noise(radar.Say("returned to the feed", "重新出现在订阅源中"))
	case e.Returned && e.Away < returnGrace:
		return noise(radar.Say("returned within 24 hours", "24 小时内再次出现"))
	case e.Believes(radar.OldRow, s.Rules.Overruled):
		return noise(radar.Say("taken for an old item, since it appeared behind newer ones", "出现在较新的条目之后，视为旧条目"))
	case e.Type == radar.Removed && ranking:
		r = rule(radar.Low, radar.Say("left the ranking", "跌出榜单"))
	case e.Type == radar.Removed:
		r = rule(radar.Normal, radar.Say("withdrawn from the list", "已从列表撤下"))
	case ranking:
		r = rule(radar.Low, radar.Say("entered the ranking", "新上榜"))
	case e.Returned:
		r = rule(radar.Normal, radar.Say("back on the list", "重新出现"))
	default:
		r = rule(radar.Normal, radar.Say("new item", "新条目"))
	}
	r.routine = ranking
	return r
}

// isVariantBack is true for the restock of a size in a shop that lists only those that it has.
func (s *Scan) isVariantBack(e radar.Event) bool {
	if s.Rules.Shape.Kind != radar.KindProduct || !e.Returned || !e.IsWholeItem() {
		return false
	}
	return !e.New.Object().Get(radar.FieldInStock).Equal(radar.Bool(false))
}

// rowFieldRuling is fieldRuling with what is believed of the row that the field is in.
func (s *Scan) rowFieldRuling(e radar.Event) ruling {
	held := func(kind radar.BeliefKind) bool {
		return slices.ContainsFunc(e.Beliefs, func(b radar.Belief) bool { return b.Kind == kind })
	}
	sameRow := e.Believes(radar.SameRow, s.Rules.Overruled)
	var r ruling
	switch {
	case held(radar.SameRow) && !sameRow:
		return rule(radar.Normal, radar.Say("another item in its place", "换成了另一个条目"))
	case e.Believes(radar.SameLink, s.Rules.Overruled):
		r = noise(radar.Say("only its link changed", "只有链接变了"))
	case sameRow && slices.Contains(e.Beliefs, radar.Belief{Kind: radar.SameRow, Place: e.Field}):
		r = noise(radar.Say("only its id changed", "只有编号变了"))
	default:
		r = s.fieldRuling(e)
	}
	if sameRow {
		r.Reason = radar.Join(r.Reason, radar.Say("taken for the same item as before", "视为原来的同一条目"))
	}
	return r
}

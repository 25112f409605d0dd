package list

import (
	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar/lazy"
)

var stateLabel = lazy.Regexp(`(?i)^[\pP ]*(?:open|closed|full|fully booked|cancell?ed|postponed|scheduled|confirmed|pending|awarded|` +
	`withdrawn|resolved|ongoing|ended|available|on time|delayed|(?:报名|进行|招标|公示|受理|审核|征集)中|` +
	`已(?:结束|截止|取消|满|满员|延期|开标|办结|受理|过期)|未开始|即将开始|可预约|约满)[\pP ]*$`)

// addStatus names the label that says how a row stands, such as "Open" or "Cancelled", where most rows have one.
func (f *Finder) addStatus(l *List, rows, titles []*page.Block) {
	const widest = 16
	labels := make([]*page.Block, len(rows))
	for i, row := range rows {
		for _, b := range row.Parts(maxParts) {
			isShort := b.OwnWidth > 0 && b.Width <= widest
			isLabel := isShort && !b.Hidden && b.Link != b && !titles[i].Holds(b)
			if isLabel && stateLabel().MatchString(b.Own()) {
				labels[i] = b
				break
			}
		}
	}
	if !seq.Most(len(seq.Distinct(labels)), len(rows)) {
		return
	}
	if selector, _ := locate.Inside(rows, labels, locate.SameText); selector != "" {
		l.add(extract.Field{Name: "status", Select: selector})
	}
}

package scan

import (
	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

// fewEntries may well all be withdrawn together, as vacancies and warnings are.
const fewEntries = 3

// emptiedFeed takes a feed that loses many entries at once for a fault, so that they are kept for its return.
func (r *run) emptiedFeed(fresh extract.Result) extract.Defect {
	had := len(r.state.Snapshot.Items)
	emptied := r.Target.Kind() == radar.KindFeed && len(fresh.Snapshot.Items) == 0 && had > fewEntries
	if !emptied || r.baseline || r.Target.Rules.AllowEmpty || r.Target.Push != nil {
		return extract.Defect{}
	}
	return extract.Defect{Code: "no_rows", Phrase: radar.Say("the feed had %d entries and has none; set `allow_empty` if that is normal",
		"订阅源原有 %d 个条目，现在一个也没有；如属正常，请设置 `allow_empty`", had)}
}

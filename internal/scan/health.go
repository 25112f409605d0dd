package scan

import (
	"cmp"
	"slices"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/same"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/timing/pace"
)

// announce makes a health event, once an outage.
func (r *run) announce(what radar.EventType, why radar.Phrase) {
	if memory := &r.status.Memory; !slices.Contains(memory.Announced, what) {
		memory.Announced = append(slices.Clone(memory.Announced), what)
		r.health = append(r.health, radar.Event{Type: what, Reason: why})
	}
}

// announceBroken keeps the selectors and field names of a defect out of its message.
func (r *run) announceBroken(defect extract.Defect, why radar.Phrase) {
	isNews := !r.announced(radar.Broken)
	r.announce(radar.Broken, why)
	if isNews && same.IsRepairable(defect) {
		r.health[len(r.health)-1].Remark = describe.NotFound
	}
}

func (r *run) announced(what radar.EventType) bool {
	return slices.Contains(r.status.Memory.Announced, what)
}

func (r *run) failed(cause radar.Phrase, refusal *fetch.Error) {
	r.log.Outcome, r.log.Error, r.status.Error, r.status.NotBefore = radar.ScanFailed, cause, cause, time.Time{}
	if refusal != nil {
		r.log.HTTPStatus, r.status.NotBefore = refusal.Status, refusal.RetryAt
	}
	switch r.status.Failures++; {
	case r.status.Failures >= pace.FailingFrom:
		r.status.Health = radar.HealthFailing
		r.announce(radar.Failing, cause)
	case !r.announced(radar.Broken):
		r.status.Health = radar.HealthRetrying
	}
}

// broken records a reply that is not the page. A fault that often passes is told only if the next scan, which comes soon, has it too.
func (r *run) broken(defect extract.Defect) {
	why := r.explain(defect)
	r.log.Outcome, r.log.Error = radar.ScanBroken, why
	r.status.Health, r.status.Error, r.status.Failures, r.status.NotBefore = radar.HealthBroken, why, 0, time.Time{}
	memory := &r.status.Memory
	isFirst := !memory.Doubted && !r.announced(radar.Broken) && !r.baseline && r.Target.Push == nil
	memory.Doubted = isFirst && same.MayPass(defect)
	if !memory.Doubted {
		r.announceBroken(defect, why)
	}
}

func (r *run) succeeded() {
	memory := &r.status.Memory
	r.log.Outcome, r.log.Items = radar.ScanOK, memory.Items
	memory.Doubted = false
	if r.announced(radar.Failing) || r.announced(radar.Broken) {
		why := radar.Say("it can be read now", "现在可以正常读取了")
		var remark radar.Phrase
		if r.accepting {
			why = radar.Say("the changed page was accepted as the new baseline", "已把变化后的页面作为新的基线")
		} else if !r.before.ReadAt.IsZero() {
			gap := describe.Span(r.at.Sub(r.before.ReadAt))
			why = radar.Say("read again, %s after its last good scan", "恢复正常，距上次成功扫描 %s", gap)
			remark = radar.Say("It is being watched again, after a gap of %s.", "已继续监测，中间中断了 %s。", gap)
		}
		r.health = append(r.health, radar.Event{Type: radar.Recovered, Reason: why, Remark: remark})
	}
	if r.diff.Changed || len(r.diff.Steps) > 0 {
		r.status.ChangedAt = r.at
	}
	if r.Target.Pace.Adaptive != nil && !r.before.ReadAt.IsZero() {
		isNoNews := func(e radar.Event) bool { return e.Muted(r.Target.Judging.Overruled) || e.Type == radar.Expired }
		news := slices.DeleteFunc(slices.Clone(r.changes), isNoNews)
		memory.Rhythm = pace.Observe(memory.Rhythm, r.at.Sub(r.before.ReadAt), len(news))
	}
	r.status.Health, r.status.Error, r.status.Failures, r.status.NotBefore, r.status.ReadAt = radar.HealthOK, radar.Phrase{}, 0, time.Time{}, r.at
	memory.Announced = slices.DeleteFunc(slices.Clone(memory.Announced), func(t radar.EventType) bool { return t != radar.Stale })
	r.checkStale()
}

// checkStale announces, once, that nothing has changed for too long.
func (r *run) checkStale() {
	still := r.at.Sub(cmp.Or(r.status.ChangedAt, r.at))
	if r.Target.StaleAfter == 0 || still < r.Target.StaleAfter {
		r.status.Memory.Announced = slices.DeleteFunc(slices.Clone(r.status.Memory.Announced), func(t radar.EventType) bool { return t == radar.Stale })
		return
	}
	r.status.Health, r.status.Error = radar.HealthStale, radar.Say("nothing has changed for %s", "已经 %s没有变化", describe.Span(still))
	r.announce(radar.Stale, r.status.Error)
}

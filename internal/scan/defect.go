package scan

import (
	"cmp"
	"slices"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/store"
)

// defect says why a reply is a broken read, unless the user has accepted that very fault.
func (r *run) defect(fresh extract.Result, rules diff.Rules) extract.Defect {
	memory := &r.status.Memory
	fresh.Defect = cmp.Or(fresh.Defect, r.emptiedFeed(fresh))
	// A login wall has text like any page, so a whole page is checked for one when it changes.
	changedPage := rules.Shape.WholePage && (r.baseline || !fresh.Snapshot.Fields.Equal(r.state.Snapshot.Fields))
	// A wall has no rows either, and must not pass for the empty list that was accepted.
	mayBeExcused := (r.accepting || memory.Accepted != "") && (rules.Shape.WholePage || !fresh.Defect.IsZero())
	if !fresh.Unreadable && (changedPage || mayBeExcused) {
		fresh.Defect = cmp.Or(r.obstacle(), fresh.Defect)
	}
	if r.accepting && !fresh.Unreadable {
		memory.Accepted = fresh.Defect.Code
		return extract.Defect{}
	}
	if !fresh.Defect.IsZero() && fresh.Defect.Code != memory.Accepted {
		return fresh.Defect
	}
	if lost := diff.Lost(r.state.Snapshot, fresh.Snapshot, rules); !lost.IsZero() && r.Target.Push == nil {
		return extract.Defect{Code: "lost", Phrase: lost}
	}
	memory.Accepted = fresh.Defect.Code
	return extract.Defect{}
}

// suspiciouslyShort is true the first time that a list comes with under half its rows.
func (r *run) suspiciouslyShort(result diff.Result) bool {
	return !r.status.Memory.Shrunk && 2*len(result.Next.Items) < len(r.state.Snapshot.Items) &&
		slices.ContainsFunc(result.Events, func(e radar.Event) bool { return e.Type == radar.Removed && e.IsWholeItem() })
}

// explain names an obstacle as what it is, or else adds the selectors that would mend a defect.
func (r *run) explain(defect extract.Defect) radar.Phrase {
	memory := &r.status.Memory
	// Looking for a repair is costly, and the answer seldom changes during an outage.
	stillBroken := r.before.Health == radar.HealthBroken && r.before.Failures == 0
	proposed := stillBroken && memory.Repairable == defect.Code && memory.Rules == r.Target.Fingerprint
	memory.Repairable = ""
	if obstacle := r.obstacle(); !obstacle.IsZero() {
		return obstacle.Phrase
	}
	if proposed {
		memory.Repairable = defect.Code
		return r.before.Error
	}
	var fixes []string
	for _, fix := range suggest.Repair(r.reply, r.Target.Rules, r.state.Snapshot, r.at) {
		fixes = append(fixes, strings.Join(fix.Path, ".")+": "+fix.New)
	}
	if len(fixes) == 0 {
		return defect.Phrase
	}
	memory.Repairable = defect.Code
	how := radar.Say("apply it in the dashboard, or with `radar repair %s`", "可在网页中一键应用，或运行 `radar repair %s`", r.Target.ID)
	if r.Target.Origin == store.OriginFile {
		how = radar.Say("edit the configuration file; `radar repair %s` prints the lines", "请修改配置文件，`radar repair %s` 会列出要改的行", r.Target.ID)
	}
	return radar.Join(defect.Phrase, radar.Say("proposed repair: %s (%s)", "建议修复为 %s（%s）", strings.Join(fixes, ", "), how))
}

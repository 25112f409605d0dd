package scan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"sync"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/same"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/store"
)

// defect says why a reply is not the page, unless the user has accepted that very fault.
func (r *run) defect(ctx context.Context, fresh extract.Result, rules diff.Rules) (extract.Defect, error) {
	memory := &r.status.Memory
	last := func() radar.Document { return r.lastReply(ctx) }
	if r.upgraded() && r.landing(r.reply) != "" {
		memory.Landing = r.landing(last())
	}
	landing := r.landing(r.reply)
	reply := same.Reply{
		Document: r.reply, Old: r.state.Snapshot, Fresh: fresh.Snapshot, Rules: rules,
		Picked: r.Target.Rules.Select != "" || rules.Shape.Fields[radar.FieldText].Named, Pushed: r.Target.Push != nil,
		Moved: landing != "" && landing != memory.Landing, Wanders: memory.Landing != "",
		Obstacle: sync.OnceValue(func() extract.Defect { return suggest.Obstacle(r.reply) }), Layout: r.layout, Last: last,
	}
	defect, excused := reply.Judge(cmp.Or(fresh.Defect, r.emptiedFeed(fresh)), memory.Accepted)
	if r.accepting && !fresh.Unreadable && !defect.IsZero() {
		defect, excused = extract.Defect{}, defect.Code
	}
	if fresh.Unreadable && defect.IsZero() {
		defect = fresh.Defect
	}
	if defect.IsZero() {
		memory.Accepted, memory.Landing = excused, landing
	} else if r.Target.Rules.Items != nil {
		last() // a repair tells the list from its neighbours by it
	}
	return defect, r.last.err
}

// landing is a hash of the address that a reply came from; "" if that is the target's own.
func (r *run) landing(doc radar.Document) string {
	plain := func(address string) string {
		u, err := url.Parse(address)
		if err != nil {
			return ""
		}
		return strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.") + strings.TrimRight(u.Path, "/") + "?" + u.Query().Encode()
	}
	landed := plain(doc.URL)
	if doc.URL == "" || landed == plain(r.Target.Request.URL.Reveal()) {
		return ""
	}
	sum := sha256.Sum256([]byte(landed))
	return base64.RawStdEncoding.EncodeToString(sum[:16])
}

// lastReply is the reply behind the latest snapshot. It is loaded once, and a failure is kept in r.last.err.
func (r *run) lastReply(ctx context.Context) radar.Document {
	if !r.last.loaded {
		r.last.Reply, _, r.last.err = r.Store.LatestReply(ctx, r.status.Row, false)
		r.last.loaded = true
	}
	return r.last.Document
}

// suspiciouslyShort is true the first time that a list comes with under half its rows.
func (r *run) suspiciouslyShort(result diff.Result) bool {
	isRemoval := func(e radar.Event) bool { return e.Type == radar.Removed && e.IsWholeItem() }
	return !r.status.Memory.Shrunk && 2*len(result.Next.Items) < len(r.state.Snapshot.Items) &&
		(result.Flood != nil || slices.ContainsFunc(result.Events, isRemoval))
}

// explain adds the selectors that would mend a defect, if any would.
func (r *run) explain(defect extract.Defect) radar.Phrase {
	memory := &r.status.Memory
	// Looking for a repair is costly, and the answer seldom changes during an outage.
	stillBroken := r.before.Health == radar.HealthBroken && r.before.Failures == 0
	proposed := stillBroken && memory.Repairable == defect.Code && memory.Rules == r.Target.Fingerprint
	memory.Repairable = ""
	if !same.IsRepairable(defect) {
		return defect.Phrase
	}
	if proposed {
		memory.Repairable = defect.Code
		return r.before.Error
	}
	var fixes []string
	remedy := suggest.Repair(r.reply, r.Target.Rules, suggest.Last{Snapshot: r.state.Snapshot, Reply: r.last.Document}, r.at)
	for _, fix := range remedy.Fixes {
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
	proposal := radar.Say("proposed repair: %s (%s)", "建议修复为 %s（%s）", strings.Join(fixes, ", "), how)
	if len(remedy.Missing) > 0 {
		proposal = radar.Join(proposal, radar.Say("not found: %s", "仍未找到：%s", strings.Join(remedy.Missing, ", ")))
	}
	return radar.Join(defect.Phrase, proposal)
}

package manage

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// Targets looks up targets of any origin, each once. The id of a search stands for all its terms.
func (m Manager) Targets(user radar.User, targetIDs ...string) (targets []*config.Target, err error) {
	if err := Allow(user, Read); err != nil {
		return nil, err
	}
	if len(targetIDs) == 0 {
		return nil, refuse(Invalid, "choose one or more targets first", "请先选择目标")
	}
	plan, seen := m.engine.Plan(), map[string]bool{}
	for _, id := range targetIDs {
		named := plan.Named(id)
		if len(named) == 0 || named[0].Share(user) == config.NotTheirs {
			return nil, NoTarget(user, plan, id)
		}
		for _, t := range named {
			if !seen[t.ID] {
				seen[t.ID] = true
				targets = append(targets, t)
			}
		}
	}
	return targets, nil
}

// ownTargets is Targets for an action that affects everyone who has them.
func (m Manager) ownTargets(user radar.User, targetIDs ...string) ([]*config.Target, error) {
	if err := Allow(user, Edit); err != nil {
		return nil, err
	}
	targets, err := m.Targets(user, targetIDs...)
	for _, t := range targets {
		if t.Share(user) != config.AllTheirs {
			return nil, shared(store.KindTarget, t.ID)
		}
	}
	return targets, err
}

// target looks up one target, which for a search is one of its terms.
func (m Manager) target(user radar.User, id string) (*config.Plan, *config.Target, error) {
	plan := m.engine.Plan()
	if t := plan.Target(id); t != nil && t.Share(user) != config.NotTheirs {
		return plan, t, nil
	}
	return nil, nil, NoTarget(user, plan, id)
}

// NoTarget is the refusal of an id that names no single target.
func NoTarget(user radar.User, plan *config.Plan, id string) error {
	if terms := plan.Named(id); plan.Share(user, store.KindTarget, id) != config.NotTheirs {
		return refuse(Missing, "%q is a search; name one of its terms, such as %q", "%q 是一个搜索；请指定其中一个搜索词，如 %q", id, terms[0].ID)
	}
	hint := config.Hint(id, IDs(plan.For(user).Targets()))
	if hint.IsZero() && user.Via == radar.ViaCommand {
		hint = radar.Say("; `radar list` shows them", "；可用 `radar list` 查看")
	}
	return refuse(Missing, "no target %q%s", "没有目标 %q%s", id, hint)
}

// IDs returns those of some targets.
func IDs(targets []*config.Target) []string {
	targetIDs := make([]string, len(targets))
	for i, t := range targets {
		targetIDs[i] = t.ID
	}
	return targetIDs
}

func namesOf(targets []*config.Target) (names []string) {
	for _, t := range targets {
		names = append(names, t.Name)
	}
	return names
}

func targetEntry(action radar.AuditAction, t *config.Target) radar.AuditEntry {
	entry := radar.AuditEntry{Action: action, Kind: radar.OnTarget, Subject: t.ID, Groups: t.GroupIDs()}
	if t.Name != t.ID {
		entry.Title = t.Name
	}
	return entry
}

// targetEntries returns what the audit trail is to say of an action on some targets.
func targetEntries(action radar.AuditAction, detail radar.Phrase, targets []*config.Target) (entries []radar.AuditEntry) {
	var summary config.Summary
	for _, t := range targets {
		if len(targets) > config.MostAudited {
			summary.Add(action, t.GroupIDs())
		} else {
			entries = append(entries, targetEntry(action, t))
		}
	}
	entries = append(entries, summary.Entries()...)
	for i := range entries {
		entries[i].Detail = radar.Join(entries[i].Detail, detail)
	}
	return entries
}

// steer changes the standing of all the targets, or of none.
func (m Manager) steer(ctx context.Context, user radar.User, targets []*config.Target, action radar.AuditAction, detail radar.Phrase,
	change func(ctx context.Context, tx store.Tx, id string) error,
) error {
	return m.write(ctx, user, Edit, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		for _, t := range targets {
			if err := change(ctx, tx, t.ID); err != nil {
				return nil, err
			}
		}
		return targetEntries(action, detail, targets), nil
	})
}

// Pause stops the scheduled scans of targets, or resumes them.
func (m Manager) Pause(ctx context.Context, user radar.User, targetIDs []string, paused bool) ([]*config.Target, error) {
	targets, err := m.ownTargets(user, targetIDs...)
	if err != nil {
		return nil, err
	}
	action := radar.Resumed
	switch {
	case paused:
		action = radar.Paused
	case len(targets) > 0 && !slices.ContainsFunc(targets, func(t *config.Target) bool { return t.Enabled }):
		return nil, nothingToResume
	}
	pause := func(ctx context.Context, tx store.Tx, id string) error { return tx.Pause(ctx, id, paused) }
	return targets, m.steer(ctx, user, targets, action, radar.Phrase{}, pause)
}

var nothingToResume = Refusal{Unfit, radar.Say(
	"a disabled target cannot be resumed; edit it, and set Scan it under ID and state, or `enabled: true`",
	"已停用的目标无法恢复；请编辑它，在“ID 与状态”中启用扫描，或设置 `enabled: true`")}

// Snooze holds the alerts of targets for a span, for one summary after it. A span of 0 ends that.
func (m Manager) Snooze(ctx context.Context, user radar.User, targetIDs []string, span time.Duration) ([]*config.Target, error) {
	targets, err := m.ownTargets(user, targetIDs...)
	if err != nil {
		return nil, err
	}
	var until time.Time
	var detail radar.Phrase
	action := radar.Unsnoozed
	if span > 0 {
		until = m.engine.Deliverer.Now().Add(span)
		action, detail = radar.Snoozed, radar.Say("for %s", "为期 %s", describe.Span(span))
	}
	snooze := func(ctx context.Context, tx store.Tx, id string) error { return tx.Snooze(ctx, id, until) }
	return targets, m.steer(ctx, user, targets, action, detail, snooze)
}

// ScanNow has the scheduler scan targets at once. It returns those that it will: none that is paused, disabled or pushed to.
func (m Manager) ScanNow(ctx context.Context, user radar.User, targetIDs []string) ([]*config.Target, error) {
	if err := Allow(user, Edit); err != nil {
		return nil, err
	}
	targets, err := m.Targets(user, targetIDs...)
	if err != nil {
		return nil, err
	}
	var due []*config.Target
	for _, t := range targets {
		status, _, err := m.engine.Store.Status(ctx, t.ID)
		if err != nil {
			return nil, err
		}
		if t.Enabled && t.Push == nil && !status.Paused {
			due = append(due, t)
		}
	}
	makeDue := func(ctx context.Context, tx store.Tx, id string) error { return tx.ScanNow(ctx, id) }
	return due, m.steer(ctx, user, due, radar.Scanned, radar.Phrase{}, makeDue)
}

// NothingToScan says why ScanNow left out every target.
var NothingToScan = Refusal{Unfit, radar.Say("a paused, disabled or push target is not scanned", "已暂停、已停用或推送类型的目标不会被扫描")}

// Scan scans targets in this process, tells each result to seen, and then sends what is due.
func (m Manager) Scan(ctx context.Context, user radar.User, targets []*config.Target, seen func(scan.Result)) error {
	if err := Allow(user, Administer); err != nil {
		return err
	}
	if err := m.recordRound(ctx, user, targets); err != nil {
		return err
	}
	return m.engine.Round(ctx, targets, seen)
}

// recordRound makes one entry. Rounds from cron would bury every other action, so the same one is recorded once a day at most.
func (m Manager) recordRound(ctx context.Context, user radar.User, targets []*config.Target) error {
	if len(targets) == 0 {
		return nil
	}
	entry := radar.AuditEntry{Action: radar.Scanned, Kind: radar.OnTarget}
	if len(targets) == 1 {
		entry = targetEntry(radar.Scanned, targets[0])
	}
	recent, err := m.engine.Store.Audit(ctx, user, store.AuditQuery{Action: radar.Scanned, Since: m.now().Add(-24 * time.Hour)})
	isSame := func(e radar.AuditEntry) bool { return e.Subject == entry.Subject && e.By.Via == user.Via }
	if err != nil || slices.ContainsFunc(recent, isSame) {
		return err
	}
	return m.record(ctx, user, entry)
}

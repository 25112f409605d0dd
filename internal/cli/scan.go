package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/heap"
	"plfm-radar/internal/scan"
)

// A site's Retry-After is waited out if it ends within this time.
const shortPause = 15 * time.Second

func (a *app) scanCommand() *cobra.Command {
	var asJSON, onlyDue bool
	command := &cobra.Command{
		Use:   "scan [ID...]",
		Short: "Scan every enabled target once, or those named, and print what changed",
		Long: "Scan every enabled target once, or those named, and print what changed. Alerts and reports\n" +
			"that are due are sent. It is safe beside a running `radar serve`.",
		ValidArgsFunction: a.completing(targetIDs),
		PreRun:            func(*cobra.Command, []string) { heap.Allow(heap.Brief) },
		RunE: a.withEngineAs(engine.Scan, func(ctx context.Context, e *engine.Engine, ids []string) error {
			r := round{app: a, plan: e.Plan(), asJSON: asJSON}
			targets, err := r.choose(ctx, e, ids, onlyDue)
			if err != nil {
				return err
			}
			return r.run(ctx, e, targets)
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print each event as a line of JSON")
	command.Flags().BoolVar(&onlyDue, "due", false, "scan only the targets whose interval has passed, as from cron")
	return command
}

// round is one `radar scan`.
type round struct {
	*app
	plan           *config.Plan
	asJSON         bool
	events, failed int
	idWidth        int
}

func (r *round) choose(ctx context.Context, e *engine.Engine, ids []string, onlyDue bool) ([]*config.Target, error) {
	statuses, err := e.View(ctx, operator).Store.Statuses(ctx)
	if err != nil {
		return nil, err
	}
	targets := slices.DeleteFunc(slices.Clone(r.plan.Targets()), func(t *config.Target) bool { return !t.Enabled || statuses[t.ID].Paused })
	if len(ids) > 0 {
		if targets, err = manage.New(e).Targets(operator, ids...); err != nil {
			return nil, err
		}
	}
	now := time.Now()
	resume := now
	targets = slices.DeleteFunc(targets, func(t *config.Target) bool {
		switch status := statuses[t.ID]; {
		case onlyDue && status.DueAt.After(now):
			return true
		case len(ids) > 0:
		case status.NotBefore.Sub(now) > shortPause:
			r.failed++
			r.err.line(yellow(t.ID), plain(r.say(": skipped, because the site asked to wait until %s", ": 已跳过，网站要求等到 %s", reader(r.plan).Time(status.NotBefore, now))))
			return true
		case status.NotBefore.After(resume):
			resume = status.NotBefore
		}
		return false
	})
	select {
	case <-ctx.Done():
	case <-time.After(resume.Sub(now)):
	}
	return targets, ctx.Err()
}

func (r *round) run(ctx context.Context, e *engine.Engine, targets []*config.Target) error {
	for _, t := range targets {
		r.idWidth = max(r.idWidth, width(t.ID))
	}
	showBar := r.err.interactive && len(targets) > 0
	bar := progressbar.NewOptions(max(len(targets), 1), progressbar.OptionSetWriter(r.err), progressbar.OptionSetVisibility(showBar),
		progressbar.OptionSetDescription(r.say("scanning", "正在扫描")), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(showBar))
	skipped := r.failed
	// A bar that cannot be drawn is no reason to stop scanning.
	err := manage.New(e).Scan(ctx, operator, targets, func(result scan.Result) {
		if showBar {
			_ = bar.Clear()
		}
		r.show(result)
		_ = bar.Add(1)
	})
	switch {
	case err != nil:
		return err
	case r.plan.Count() == 0:
		r.err.line(plain(nothingToWatch.In(r.language)))
	case r.failed > 0:
		return radar.Say("%d of %s could not be read", "%[2]s中有 %[1]d 个无法读取", r.failed, radar.Count(len(targets)+skipped, "target", "targets", "个目标")).Err()
	case r.err.interactive:
		r.err.line(dim(reader(r.plan).Say("%s scanned, %s", "已扫描 %s，%s",
			radar.Count(len(targets), "target", "targets", "个目标"), radar.Count(r.events, "event", "events", "个事件"))))
	}
	return nil
}

func (r *round) show(result scan.Result) {
	if !result.Error.IsZero() {
		r.failed++
		r.err.line(red(result.Target), plain(": "+result.Error.In(r.plan.Language)))
	}
	for _, e := range result.Events {
		if r.events++; r.asJSON {
			_ = printObject(r.out, e.Public()) // a closed pipe must not stop the scans
		} else {
			r.printEvent(e)
		}
	}
}

func (r *round) printEvent(e radar.Event) {
	const maxPassages = 20
	words := reader(r.plan)
	level := map[radar.Level]func(string) span{radar.Low: dim, radar.Normal: plain, radar.High: red}[e.Level](e.Level.Phrase().In(words.Language))
	lead := slices.Concat(padded(dim(e.At.In(words.Zone).Format(time.TimeOnly)), 0), padded(bold(e.Target), r.idWidth), padded(level, len("normal")))
	change := words.Event(e, maxPassages)
	if len(change.Passages) == 0 {
		r.out.line(append(lead, plain(change.Line()))...)
		return
	}
	label := strings.TrimPrefix(change.Subject+" · "+change.Label+" ", " · ")
	if len(change.Passages) == 1 {
		r.out.line(slices.Concat(lead, []span{plain(label)}, r.out.marked(change.Passages[0]))...)
		return
	}
	r.out.line(append(lead, plain(label))...)
	for _, passage := range change.Passages {
		r.out.line(append([]span{plain("    ")}, r.out.marked(passage)...)...)
	}
	if change.More > 0 {
		r.out.line(dim(words.Say("    … and %d more places", "    ……还有 %d 处", change.More)))
	}
}

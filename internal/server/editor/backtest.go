package editor

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// listedAlerts is how many of a backtest's latest alerts are shown.
const listedAlerts = 5

// backtest says what a plan would have sent last week. A search has one run for each of its terms.
func (ed *editor) backtest(ctx context.Context, plan *config.Plan, runs ...backtest.Options) (*outcome, error) {
	var all backtest.Result
	for _, options := range runs {
		result, err := backtest.Run(ctx, ed.view(ctx).Store, plan, options)
		if err != nil {
			return nil, err
		}
		all.Events, all.Was.Alerts, all.Would.Alerts = all.Events+result.Events, all.Was.Alerts+result.Was.Alerts, all.Would.Alerts+result.Would.Alerts
		all.Alerts, all.Faults = append(all.Alerts, result.Alerts...), append(all.Faults, result.Faults...)
	}
	switch {
	case len(plan.Channels) == 0:
		return &outcome{Tone: "warn", Text: radar.Say("There is no channel yet, so nothing would have been sent.", "还没有渠道，因此不会发出任何提醒。")}, nil
	case all.Events+all.Would.Alerts == 0:
		return &outcome{Text: radar.Say("Nothing changed here last week, so there is nothing to try this on.", "最近 7 天这里没有变化，无法回测。")}, nil
	}
	o := &outcome{Details: all.Faults, Text: radar.Say("This would have sent %s last week. The radar sent %d, and saw %s.", "按这样的设置，最近 7 天会发出 %s。实际发出 %d 条，共有 %s。",
		radar.Count(all.Would.Alerts, "alert", "alerts", "条提醒"), all.Was.Alerts, radar.Count(all.Events, "event", "events", "个事件"))}
	slices.SortStableFunc(all.Alerts, func(a, b backtest.Alert) int { return b.At.Compare(a.At) })
	for _, alert := range all.Alerts[:min(listedAlerts, len(all.Alerts))] {
		in := func(language radar.Language) string {
			reader := describe.Reader{Language: language, Zone: plan.Zone}
			line := describe.Clip(reader.Event(alert.First, 1).Line(), previewCell)
			return reader.Time(alert.At, time.Now()) + " · " + plan.ChannelName(alert.Channel) + " · " + line
		}
		o.Details = append(o.Details, radar.Phrase{EN: in(radar.English), ZH: in(radar.Chinese)})
	}
	return o, nil
}

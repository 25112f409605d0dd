package cli

import (
	"context"

	"github.com/spf13/cobra"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

func (a *app) notifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "notify", Short: "Test a channel, or resend or dismiss failed alerts", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usage("use `radar notify test CHANNEL`, `radar notify resend` or `radar notify dismiss`",
				"请使用 `radar notify test 渠道`、`radar notify resend` 或 `radar notify dismiss`")
		},
	}
	command.AddCommand(&cobra.Command{
		Use: "test CHANNEL", Short: "Send a test message",
		Args: takes(1, 1), ValidArgsFunction: a.completing(channelIDs), RunE: a.withManager(a.testChannel),
	}, &cobra.Command{
		Use: "resend [ALERT|CHANNEL...]", Short: "Send failed alerts, and those that await a retry, now: all, or those with these ids or on these channels",
		ValidArgsFunction: a.completing(channelIDs), RunE: a.withEngine(a.resend),
	}, &cobra.Command{
		Use: "dismiss [ALERT|CHANNEL...]", Short: "Give up failed alerts: all, or those with these ids or on these channels",
		ValidArgsFunction: a.completing(channelIDs), RunE: a.withManager(a.dismiss),
	})
	return command
}

func (a *app) testChannel(ctx context.Context, m manage.Manager, args []string) error {
	ch, err := m.TestChannel(ctx, operator, args[0])
	if manage.ReasonOf(err) == manage.Unreachable {
		return radar.Say("channel %q: %s", "渠道 %q：%s", ch.Name, radar.Explain(err)).Err()
	} else if err != nil {
		return err
	}
	a.out.line(bold(ch.Name), plain(a.say(": the test message was accepted", ": 测试消息已发出")))
	return nil
}

// withListHint says where the ids of alerts are to be found.
func withListHint(err error) error {
	if manage.ReasonOf(err) != manage.Missing {
		return err
	}
	return usage("%s; `radar export alerts` lists them", "%s；可用 `radar export alerts` 查看", radar.Explain(err))
}

func (a *app) dismiss(ctx context.Context, m manage.Manager, names []string) error {
	alerts, err := m.Dismiss(ctx, operator, names...)
	if err != nil {
		return withListHint(err)
	}
	if len(alerts) == 0 {
		a.err.line(plain(a.say("There are no failed alerts to dismiss.", "没有发送失败的提醒。")))
	}
	for _, alert := range alerts {
		a.out.line(bold(alert.ID), plain(a.say(": dismissed: %s", ": 已放弃：%s", alert.Title)))
	}
	return nil
}

func (a *app) resend(ctx context.Context, e *engine.Engine, names []string) error {
	m := manage.New(e)
	resent, err := m.Resend(ctx, operator, names...)
	if err != nil {
		return withListHint(err)
	}
	for _, alert := range resent.Stranded {
		a.err.line(yellow(alert.ID), plain(a.say(": kept, because channel %q is no longer configured", ": 渠道 %q 已不存在，这条提醒仍然保留", alert.Channel)))
	}
	if len(resent.Due) == 0 {
		a.err.line(plain(a.say("There are no failed alerts to send.", "没有需要重发的提醒。")))
		return nil
	}
	if err := m.SendDue(ctx, operator); err != nil {
		return err
	}
	return a.showResent(ctx, e, resent.Due)
}

func (a *app) showResent(ctx context.Context, e *engine.Engine, alerts []radar.Alert) error {
	var rows [][]span
	unsent := 0
	for _, old := range alerts {
		alert, _, err := e.View(ctx, operator).Store.Alert(ctx, old.ID)
		if err != nil {
			return err
		}
		status := green(string(alert.Status))
		if alert.Status != radar.AlertSent {
			status = red(status.text)
			unsent++
		}
		channel, cause := e.Plan().ChannelName(alert.Channel), alert.Error.In(e.Plan().Language)
		rows = append(rows, []span{plain(alert.ID), bold(channel), status, plain(alert.Title), dim(cause)})
	}
	if a.out.table(rows); unsent > 0 {
		return radar.Say("%d of %d are not sent, and are kept: resend failed ones once the channel is mended; pending ones leave with the next `radar scan` or `radar serve`",
			"%[2]d 条中有 %[1]d 条未发出，均已保留：失败的请在修好渠道后重发，待发的会随下一次 `radar scan` 或 `radar serve` 发出", unsent, len(alerts)).Err()
	}
	return nil
}

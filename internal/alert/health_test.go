package alert_test

import (
	"context"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func TestRecoveryWithinTheHoldCancelsBothMessages(t *testing.T) {
	timeline(t, hook+oneTarget, func(r *rig) {
		r.at("0m", normal("a", "opens a window"), health("a", radar.Failing))
		r.at("4m", health("a", radar.Recovered))
		r.at("10m", health("a", radar.Broken))
		r.at("20m", health("a", radar.Recovered))
		r.at("1h")
		r.expect("hook", "00:00 a: opens a window", "00:15 a: unreadable", "00:20 a: recovered")
	})
}

func TestAnOutageIsRepeatedDailyOnTheHealthChannels(t *testing.T) {
	timeline(t, twoHooks+oneTarget+"alerts: {health_channels: [ops]}", func(r *rig) {
		r.at("0m", health("a", radar.Failing))
		r.at("49h", health("a", radar.Recovered))
		r.at("73h")
		r.expect("ops", "00:05 a: unreachable", "24:05 a: still unreachable", "48:05 a: still unreachable", "49:00 a: recovered")
		r.expect("hook")
	})
}

func TestNoReminderOfWhatIsPausedRemovedOrWell(t *testing.T) {
	timeline(t, hook+targets(3), func(r *rig) {
		pause := func(paused bool) {
			r.write(func(ctx context.Context, tx store.Tx) error { return tx.Pause(ctx, "t0", paused) })
		}
		r.at("0m", each(0, 3, failing)...)
		r.at("1h")
		pause(true)
		r.configure(hook + targets(2))
		r.write(func(ctx context.Context, tx store.Tx) error {
			status, _, err := tx.Status(ctx, "t1")
			if status.Health = radar.HealthOK; err != nil {
				return err
			}
			return tx.SaveStatus(ctx, status)
		})
		r.at("25h")
		pause(false)
		r.at("26h")
		r.expect("hook", "00:05 3 targets unreachable", "25:05 t0: still unreachable")
	})
}

func failing(target string) radar.Event   { return health(target, radar.Failing) }
func recovered(target string) radar.Event { return health(target, radar.Recovered) }

func TestANetworkOutageIsTwoSummaries(t *testing.T) {
	timeline(t, hook+targets(500), func(r *rig) {
		r.at("0m", each(0, 1, failing)...)
		r.at("2m", each(1, 300, failing)...)
		r.at("4m", each(300, 500, failing)...)
		r.at("30m", each(0, 1, recovered)...)
		r.at("31m", each(1, 200, recovered)...)
		r.at("33m", each(200, 500, recovered)...)
		r.at("1h")
		r.expect("hook", "00:05 500 targets unreachable", "00:33 500 targets recovered")
		r.contains(r.triesOn("hook")[0].hooked().Text, "t0\n  HTTP 502", "t255,", "t499")
	})
}

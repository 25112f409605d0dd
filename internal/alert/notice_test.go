package alert_test

import (
	"context"
	"testing"
	"time"

	"plfm-radar/internal/channel"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const onlyToHook = "defaults: {channels: [hook]}\n"

func paused(wait time.Duration) channel.Outcome {
	return channel.Outcome{Status: channel.RateLimited, Wait: wait, Cause: radar.Verbatim("quota spent")}
}

func onHook(t try) bool { return t.channel == "hook" }

func (r *rig) standing(id string) store.Channel {
	r.Helper()
	standings, err := r.store.Channels(r.Context())
	r.must(err)
	return standings[id]
}

func TestASpentQuotaIsShownToldAndMadeUpFor(t *testing.T) {
	timeline(t, twoHooks+targets(2)+onlyToHook, func(r *rig) {
		r.when(onHook, paused(3*time.Hour))
		r.at("0m", normal("t0", "one"))
		r.at("1h", normal("t1", "two"))
		a := r.firstAlert()
		if a.Attempts != 1 || a.Error.EN != "quota spent" || a.NextAt.Sub(r.began).Round(time.Minute) != 3*time.Hour {
			r.Errorf("it waits as %+v", a)
		}
		r.contains(r.standing("hook").Error.EN, "quota spent")
		r.always(delivered)
		r.at("4h")
		r.expect("hook", "00:00 t0: one [rate-limited]", "03:00 t0: one", "03:00 t1: two")
		r.expect("ops", "00:00 Alerts to hook are not getting through", "03:00 Alerts to hook get through again")
		r.contains(r.triesOn("ops")[0].hooked().Text, "hook: quota spent", "next try is at 03:00")
		if s := r.standing("hook"); !s.Error.IsZero() || s.Reported {
			r.Errorf("it ends as %+v", s)
		}
	})
}

func TestTroubleIsToldOnceItLasts(t *testing.T) {
	for name, c := range map[string]struct {
		outcome channel.Outcome
		told    string
	}{
		"short pauses":       {paused(4 * time.Minute), "00:12"},
		"temporary failures": {busy, "00:05"},
	} {
		t.Run(name, func(t *testing.T) {
			timeline(t, twoHooks+oneTarget+onlyToHook, func(r *rig) {
				r.when(onHook, c.outcome)
				r.at("0m", normal("a", "one"))
				r.at("1h")
				r.expect("ops", c.told+" Alerts to hook are not getting through")
			})
		})
	}
}

func TestANoticeDoesNotWaitOnAPausedChannel(t *testing.T) {
	const yaml = `channels:
  - {id: hook, type: webhook, url: 'http://127.0.0.1/'}
  - {id: ops, type: webhook, url: 'http://127.0.0.1/'}
  - {id: spare, type: webhook, url: 'http://127.0.0.1/'}
alerts: {health_channels: [ops]}
`
	timeline(t, yaml+oneTarget+onlyToHook, func(r *rig) {
		r.when(func(t try) bool { return t.channel != "spare" }, paused(2*time.Hour))
		r.at("0m", normal("a", "one"))
		r.at("3h")
		r.expect("ops", "00:00 Alerts to hook are not getting through [rate-limited]")
		r.expect("spare", "00:00 Alerts to ops are not getting through")
		r.contains(r.triesOn("spare")[0].hooked().Text, "hook: quota spent", "ops: quota spent")
	})
}

func TestAPauseIsToldToAChannelThatIsAddedLater(t *testing.T) {
	timeline(t, hook+oneTarget+onlyToHook, func(r *rig) {
		r.when(onHook, paused(9*time.Hour))
		r.at("0m", normal("a", "one"))
		r.at("1h")
		r.configure(twoHooks + oneTarget + onlyToHook)
		r.at("2h")
		r.expect("ops", "01:00 Alerts to hook are not getting through")
	})
}

func TestAPauseIsLiftedByHand(t *testing.T) {
	for name, lift := range map[string]func(*rig) error{
		"a resend": (*rig).resendFirst,
		"a test":   func(r *rig) error { return r.deliverer.Test(r.Context(), r.live.Plan(), r.live.Plan().Channel("hook")) },
	} {
		t.Run(name, func(t *testing.T) {
			timeline(t, hook+oneTarget, func(r *rig) {
				r.always(paused(9 * time.Hour))
				r.at("0m", normal("a", "one"))
				r.at("1h")
				r.always(delivered)
				r.must(lift(r))
				if r.at("1h1m"); r.firstAlert().Status != radar.AlertSent {
					r.Errorf("it still waits: %+v", r.firstAlert())
				}
			})
		})
	}
}

func TestACommandSendsTheNoticeBeforeItEnds(t *testing.T) {
	timeline(t, twoHooks+oneTarget+onlyToHook, func(r *rig) {
		r.when(onHook, paused(time.Hour))
		r.at("1s", normal("a", "one"))
		r.must(r.deliverer.Flush(r.Context(), r.live.Plan()))
		r.expect("ops", "00:00 Alerts to hook are not getting through")
	})
}

func TestAnOnlyChannelHearsOnceOfWhatItRefused(t *testing.T) {
	timeline(t, hook+targets(3)+"alerts: {retry: [1m]}", func(r *rig) {
		r.always(refused)
		r.at("0m", normal("t0", "one"))
		r.at("5m", normal("t1", "two"))
		r.always(delivered)
		r.at("10m", normal("t2", "three"))
		r.always(busy)
		r.at("10m50s")
		r.always(delivered)
		r.at("20m")
		r.expect("hook", "00:00 t0: one [permanent]", "00:05 t1: two", "00:05 1 earlier alert did not get through",
			"00:10 t2: three [temporary]", "00:11 t2: three")
	})
}

func TestTheNextTryAllowsForQuietHours(t *testing.T) {
	const yaml = `channels:
  - {id: hook, type: webhook, url: 'http://127.0.0.1/', quiet_hours: 02:00-07:00}
  - {id: ops, type: webhook, url: 'http://127.0.0.1/'}
`
	for want, event := range map[string]radar.Event{"07:00": normal("a", "one"), "03:00": high("a", "price")} {
		t.Run(want, func(t *testing.T) {
			timeline(t, yaml+oneTarget+onlyToHook, func(r *rig) {
				r.when(onHook, paused(3*time.Hour))
				r.at("0m", event)
				r.at("1h")
				r.contains(r.triesOn("ops")[0].hooked().Text, "next try is at "+want)
				if shown := r.live.Plan().WithNextTry(r.firstAlert(), time.Now()).NextAt.UTC().Format("15:04"); shown != want {
					r.Errorf("the alert shows %s, want %s", shown, want)
				}
			})
		})
	}
}

func (r *rig) resendFirst() error {
	alert := r.firstAlert()
	return r.deliverer.Store.Write(r.Context(), func(ctx context.Context, tx store.Tx) error {
		return tx.ResendAlert(ctx, alert, r.deliverer.Now())
	})
}

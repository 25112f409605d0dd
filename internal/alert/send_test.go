package alert_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/channel"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func TestRetriesKeepOneIDAndEndInFailure(t *testing.T) {
	timeline(t, hook+oneTarget, func(r *rig) {
		r.always(busy)
		r.at("0m", normal("a", "one"))
		r.at("10h")
		tries := r.triesOn("hook")
		var waits []time.Duration
		for i, try := range tries[1:] {
			if waits = append(waits, try.at-tries[i].at); try.AlertID != tries[0].AlertID || try.Body != tries[0].Body {
				r.Errorf("try %d differs from the first", i+2)
			}
		}
		if got := fmt.Sprint(waits); got != "[0s 30s 5m0s 30m0s 2h0m0s 6h0m0s]" {
			r.Errorf("waited %s", got)
		}
		if a := r.firstAlert(); a.Status != radar.AlertFailed || a.Attempts != 7 || a.Error != busy.Cause {
			r.Errorf("kept as %+v", a)
		}
	})
}

func TestRateLimitedSpendsNoRetryAndPausesTheChannel(t *testing.T) {
	timeline(t, hook+targets(2)+"alerts: {retry: [1m]}", func(r *rig) {
		r.always(channel.Outcome{Status: channel.RateLimited, Wait: 10 * time.Minute})
		r.at("0m", normal("t0", "one"))
		r.at("25m", high("t1", "price"))
		r.always(delivered)
		r.at("1h")
		r.expect("hook", "00:00 t0: one [rate-limited]", "00:10 t0: one [rate-limited]", "00:20 t0: one [rate-limited]",
			"00:30 t1: price no → yes", "00:30 t0: one")
		if a := r.firstAlert(); a.Attempts != 4 {
			r.Errorf("%d attempts", a.Attempts)
		}
	})
}

func TestPermanentFailureIsKeptReportedOnceAndResendable(t *testing.T) {
	timeline(t, twoHooks+"targets: [{id: a, url: 'http://127.0.0.1/', channels: [hook], alerts: {window: 0}}]", func(r *rig) {
		r.when(func(t try) bool { return t.channel == "hook" }, refused)
		r.at("0m", normal("a", "one"))
		r.at("5m", normal("a", "two"))
		r.at("10m", normal("a", "three"))
		r.always(delivered)
		r.at("20m")
		r.must(r.resendFirst())
		r.at("30m")
		r.expect("hook", "00:00 a: one [permanent]", "00:05 a: two [permanent]", "00:10 a: three", "00:20 a: one")
		r.expect("ops", "00:00 Alerts to hook are not getting through", "00:10 Alerts to hook get through again")
		r.contains(r.triesOn("ops")[0].hooked().Text, "hook: wrong token", "can be resent")
		failed, err := r.store.FailedAlerts(r.Context())
		if r.must(err); len(failed) != 1 || failed[0].Title != "a: two" || r.firstAlert().Status != radar.AlertSent {
			r.Errorf("still failed: %+v", failed)
		}
	})
}

func TestTheNextDeliveryRevivesTemporaryFailures(t *testing.T) {
	timeline(t, hook+targets(3)+"alerts: {retry: [20m]}", func(r *rig) {
		r.always(busy)
		r.at("0m", normal("t0", "failed"))
		r.at("25m", normal("t1", "awaits a retry"))
		r.at("30m", normal("t2", "new"))
		r.always(delivered)
		r.at("2h")
		r.expect("hook", "00:00 t0: failed [temporary]", "00:20 t0: failed [temporary]", "00:25 t1: awaits a retry [temporary]",
			"00:30 t2: new", "00:30 t0: failed", "00:30 t1: awaits a retry")
	})
}

func TestAnAlertThatAlwaysFailsCostsOneTryPerDeliveryAndOneNotice(t *testing.T) {
	timeline(t, twoHooks+targets(3)+"alerts: {retry: [1m]}\ndefaults: {channels: [hook]}", func(r *rig) {
		r.when(func(t try) bool { return strings.Contains(t.Body, "poison") }, busy)
		r.at("0m", normal("t0", "poison"))
		r.at("10m", normal("t1", "one"), normal("t2", "two"))
		r.at("1h")
		r.expect("hook", "00:00 t0: poison [temporary]", "00:01 t0: poison [temporary]", "00:10 t1: one", "00:10 t2: two", "00:10 t0: poison [temporary]")
		r.expect("ops", "00:01 Alerts to hook are not getting through", "00:10 Alerts to hook get through again")
	})
}

func TestARetryResendsOnlyTheMissingParts(t *testing.T) {
	const yaml = "channels: [{id: team, type: wecom, url: 'http://127.0.0.1/?key=k'}]\nalerts: {retry: [5m]}\n" + oneTarget
	timeline(t, yaml, func(r *rig) {
		r.when(func(t try) bool { return t.Part == 1 }, busy)
		var events []radar.Event
		for i := range 20 {
			events = append(events, normal("a", fmt.Sprint(i, strings.Repeat("长", 150))))
		}
		r.at("0m", events...)
		r.at("1m")
		r.stop()
		r.always(delivered)
		r.start(yaml)
		r.at("10m")
		var parts []int
		for _, try := range r.triesOn("team") {
			parts = append(parts, try.Part)
		}
		if !slices.Equal(parts, []int{0, 1, 1, 2}) {
			r.Errorf("tried parts %v", parts)
		}
	})
}

func hang(ctx context.Context, t try) channel.Outcome {
	if t.channel != "hook" {
		return delivered
	}
	<-ctx.Done()
	return busy
}

func TestADeadChannelDelaysNoOtherAndKeepsTheRadarHealthy(t *testing.T) {
	timeline(t, twoHooks+targets(5), func(r *rig) {
		r.answering(hang)
		var want []string
		for i := range 5 {
			r.at(fmt.Sprint(i, "m"), normal(fmt.Sprint("t", i), "one"))
			want = append(want, fmt.Sprintf("00:%02d t%[1]d: one", i))
			r.must(r.sends.Check())
		}
		r.at("5m")
		r.expect("ops", want...)
	})
}

func TestAPanicInASendFailsThatTryAlone(t *testing.T) {
	timeline(t, twoHooks+oneTarget+"alerts: {retry: [5m]}", func(r *rig) {
		r.answering(func(_ context.Context, t try) channel.Outcome {
			if t.channel == "hook" {
				panic("sabotage")
			}
			return delivered
		})
		r.at("0m", normal("a", "one"))
		r.at("1m")
		r.must(r.sends.Check())
		r.contains(fmt.Sprint(r.deliverer.Test(r.Context(), r.live.Plan(), r.live.Plan().Channel("hook"))), "internal error")
		r.always(delivered)
		r.at("10m")
		r.expect("ops", "00:00 a: one")
		if r.expect("hook", "00:05 a: one"); r.firstAlert().Attempts != 2 {
			r.Errorf("ended as %+v", r.firstAlert())
		}
	})
}

func TestAPanicInWordingDoesNotBlockTheChannel(t *testing.T) {
	timeline(t, hook+targets(2), func(r *rig) {
		r.write(func(ctx context.Context, tx store.Tx) error {
			// A delivery without a verdict leaves its alert with no event to take the title from.
			e := normal("t0", "one")
			status, _, statusErr := tx.Status(ctx, e.Target)
			eventErr := tx.AddEvent(ctx, status.Row, &e, []radar.Verdict{{Group: "other", Level: e.Level}})
			d := radar.Delivery{Event: e.ID, Type: e.Type, At: time.Now(), Target: e.Target, Channel: "hook", Level: e.Level, Status: radar.DeliveryWaiting}
			return errors.Join(statusErr, eventErr, tx.AddDelivery(ctx, d, 0))
		})
		r.at("1m", normal("t1", "two"))
		r.at("5m")
		r.expect("hook", "00:00 1 change", "00:01 t1: two")
		r.contains(r.triesOn("hook")[0].hooked().Text, "internal error")
	})
}

func TestASendCutShortByOurExitSpendsNoTry(t *testing.T) {
	timeline(t, hook+oneTarget, func(r *rig) {
		r.answering(hang)
		r.at("0m", normal("a", "one"))
		r.at("25s")
		r.stop()
		r.always(delivered)
		r.start(hook + oneTarget)
		r.expect("hook", "00:00 a: one [temporary]", "00:00 a: one")
		if a := r.firstAlert(); a.Status != radar.AlertSent || a.Attempts != 1 {
			r.Errorf("ended as %+v", a)
		}
	})
}

func TestAStuckSenderFailsTheCheckAndItsAlertIsTakenOver(t *testing.T) {
	timeline(t, hook+oneTarget, func(r *rig) {
		stuck, release := r.sends, make(chan struct{})
		r.answering(func(context.Context, try) channel.Outcome { <-release; return busy })
		r.at("0m", normal("a", "one"))
		r.at("4m")
		if err := stuck.Check(); err == nil || !strings.Contains(err.Error(), "sending has stalled") {
			r.Errorf("the check says %v", err)
		}
		r.always(delivered)
		r.start(hook + oneTarget)
		r.at("5m")
		close(release)
		r.at("10m")
		r.expect("hook", "00:04 a: one", "00:05 a: one [temporary]")
		if r.must(stuck.Check()); r.firstAlert().Status != radar.AlertSent {
			r.Errorf("the late outcome overwrote the alert: %+v", r.firstAlert())
		}
	})
}

func TestTwoSendersShareTheRateAndSendNothingTwice(t *testing.T) {
	yaml := hookWith("rate: 6/m") + targets(10) + "alerts: {window: 0, merge: 0}"
	timeline(t, yaml, func(r *rig) {
		r.answering(func(context.Context, try) channel.Outcome { time.Sleep(3 * time.Second); return delivered })
		r.start(yaml)
		const count = 60
		for i := range count / 2 {
			r.at(fmt.Sprint(7*i, "s"), normal(fmt.Sprint("t", i%10), "one"), high(fmt.Sprint("t", i%7), "price"))
		}
		r.at("10m")
		r.withinRate("hook")
		r.toldOnce("hook", count)
	})
}

func TestASlowRequestCountsFromWhenItArrived(t *testing.T) {
	timeline(t, hookWith("rate: 2/m")+oneTarget+"alerts: {retry: [0s, 0s, 0s]}", func(r *rig) {
		r.answering(func(context.Context, try) channel.Outcome {
			if len(r.triesOn("hook")) == 0 {
				time.Sleep(10 * time.Second)
			}
			return busy
		})
		r.at("0m", normal("a", "one"))
		r.at("5m")
		if r.withinRate("hook"); len(r.triesOn("hook")) != 4 {
			r.Errorf("%d tries", len(r.triesOn("hook")))
		}
	})
}

func TestAChannelBackFromAnOutageIsNotFlooded(t *testing.T) {
	timeline(t, hook+targets(60), func(r *rig) {
		r.always(busy)
		for i := range 60 {
			r.at(fmt.Sprint(2*i, "m"), normal(fmt.Sprint("t", i), "one"))
		}
		r.always(delivered)
		r.at("3h")
		if messages := r.toldOnce("hook", 60); messages > 15 {
			r.Errorf("%d messages", messages)
		}
	})
}

// toldOnce fails unless a webhook was given so many events, each once. It returns in how many messages.
func (r *rig) toldOnce(id string, count int) (messages int) {
	r.Helper()
	told := map[int64]bool{}
	for _, t := range r.triesOn(id) {
		if t.status != channel.Delivered {
			continue
		}
		messages++
		for _, e := range t.hooked().Events {
			if told[e.ID] {
				r.Errorf("event %d was sent twice", e.ID)
			}
			told[e.ID] = true
		}
	}
	if len(told) != count {
		r.Errorf("%d of %d events were sent", len(told), count)
	}
	return messages
}

func TestATestMessageKeepsToTheRateAndGivesTheServicesReason(t *testing.T) {
	timeline(t, hookWith("rate: 2/m")+oneTarget, func(r *rig) {
		var got []string
		for _, outcome := range []channel.Outcome{refused, delivered, delivered} {
			r.always(outcome)
			got = append(got, fmt.Sprint(r.deliverer.Test(r.Context(), r.live.Plan(), r.live.Plan().Channel("hook"))))
		}
		if want := []string{"wrong token", "<nil>", "its rate is used up; try again in 61 seconds"}; !slices.Equal(got, want) {
			r.Errorf("got %q", got)
		}
	})
}

func TestFlushSendsWhatIsDueAndLeavesTheRest(t *testing.T) {
	timeline(t, hookWith("rate: 1/s")+targets(2), func(r *rig) {
		r.at("1s", normal("t0", "one"), high("t1", "price"), health("t1", radar.Failing))
		r.must(r.deliverer.Flush(r.Context(), r.live.Plan()))
		if r.withinRate("hook"); time.Since(r.began) > 3*time.Second {
			r.Errorf("returned after %s", time.Since(r.began))
		}
		r.expect("hook", "00:00 t1: price no → yes", "00:00 t0: one")
	})
}

package alert_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func TestWindowEndsInASummaryThatOpensTheNext(t *testing.T) {
	timeline(t, hook+oneTarget, func(r *rig) {
		r.at("0m", normal("a", "first"))
		var lines []string
		for i := 1; i <= 6; i++ {
			r.at(fmt.Sprint(i, "m"), normal("a", fmt.Sprint("item ", i)))
			lines = append(lines, fmt.Sprintf("00:0%d item %[1]d", i))
		}
		r.at("35m", normal("a", "in the second"))
		r.at("1h40m", normal("a", "after a calm one"))
		r.at("3h")
		r.expect("hook", "00:00 a: first", "00:30 a: 6 new items", "01:00 a: in the second", "01:40 a: after a calm one")
		r.contains(r.triesOn("hook")[1].hooked().Text, lines...)
	})
}

func TestHighLeavesAtOnceAndTakesItsTargetsNormalsAlong(t *testing.T) {
	timeline(t, hook+targets(2), func(r *rig) {
		low := normal("t0", "low")
		low.Level = radar.Low
		r.at("0m", normal("t0", "one"), normal("t1", "one"), low)
		r.at("1m", normal("t0", "two"), scored("t0", "held"), normal("t1", "two"))
		r.at("2m", high("t0", "price"))
		r.at("2h")
		r.expect("hook", "00:00 t0: one", "00:00 t1: one", "00:02 t0: 2 new items, 1 other change", "00:30 t1: two")
	})
}

func TestHighsOfOneTopicMerge(t *testing.T) {
	timeline(t, hook+oneTarget, func(r *rig) {
		r.at("0m", high("a", "price"))
		r.at("1m", high("a", "price"))
		r.at("2m", high("a", "promo"))
		r.at("3m", high("a", "price"), high("a", "price"))
		r.at("11m", high("a", "price"), high("a", "price"), normal("a", "one"))
		r.at("12m", normal("a", "two"))
		r.at("1h")
		r.expect("hook", "00:00 a: price no → yes", "00:02 a: promo no → yes", "00:10 a: 3 changes to price",
			"00:11 a: one", "00:20 a: 1 new item, 2 other changes")
	})
}

func TestScoredItemsWaitForTheHoldTogether(t *testing.T) {
	timeline(t, hook+oneTarget, func(r *rig) {
		r.at("0m", scored("a", "one"))
		r.at("3m", scored("a", "two"))
		r.at("1h")
		r.expect("hook", "00:05 a: 2 new items")
	})
}

func TestTargetOverridesGroupOverridesGlobal(t *testing.T) {
	timeline(t, hook+`alerts: {window: 20m, hold: 1m}
groups: [{id: g, alerts: {window: 10m, hold: 2m}}]
targets:
  - {id: global, url: 'http://127.0.0.1/'}
  - {id: group, url: 'http://127.0.0.1/', group: g}
  - {id: own, url: 'http://127.0.0.1/', group: g, alerts: {window: 4m}}`, func(r *rig) {
		r.at("0m", scored("global", "one"), scored("group", "one"), scored("own", "one"))
		r.at("3m", normal("global", "two"), normal("group", "two"), normal("own", "two"))
		r.at("1h")
		r.expect("hook", "00:01 global: one", "00:02 group: one", "00:02 own: one", "00:06 own: two", "00:12 group: two", "00:21 global: two")
	})
}

func TestQuietHoursHoldAllButHigh(t *testing.T) {
	timeline(t, hookWith("quiet_hours: 23:00-01:00")+targets(2), func(r *rig) {
		r.at("0m", normal("t0", "one"), health("t1", radar.Failing))
		r.at("10m", high("t0", "price"), normal("t0", "two"))
		r.at("20m", health("t1", radar.Recovered))
		r.at("26h") // long enough for a reminder, which would be false
		r.expect("hook", "00:10 t0: price no → yes", "01:00 t1: recovered", "01:00 t0: 2 new items")
	})
}

func TestSnoozeHoldsEverythingForOneSummary(t *testing.T) {
	timeline(t, hook+oneTarget, func(r *rig) {
		snooze := func(until time.Time) {
			r.write(func(ctx context.Context, tx store.Tx) error { return tx.Snooze(ctx, "a", until) })
		}
		snooze(time.Now().Add(time.Hour))
		r.at("1m", normal("a", "one"))
		r.at("2m", high("a", "price"))
		r.at("2h")
		snooze(time.Now().Add(time.Hour))
		r.at("2h1m", normal("a", "two"))
		r.at("2h10m")
		snooze(time.Time{})
		r.at("2h20m")
		r.expect("hook", "01:00 a: 1 new item, 1 other change", "02:10 a: two")
	})
}

func TestDigestGathersAllTargets(t *testing.T) {
	timeline(t, hookWith("digest: 1h")+targets(3), func(r *rig) {
		r.at("0m", normal("t0", "one"))
		r.at("10m", high("t2", "price"))
		r.at("50m", normal("t0", "two"), normal("t1", "one"))
		r.at("3h")
		r.expect("hook", "00:10 t2: price no → yes", "01:00 t0, t1: 3 new items")
	})
}

func TestRoutes(t *testing.T) {
	timeline(t, `channels:
  - {id: hook, type: webhook, url: 'http://127.0.0.1/'}
  - {id: pager, type: webhook, url: 'http://127.0.0.1/', min_level: high, language: zh}
groups: [{id: g, channels: [hook]}, {id: twin, channels: [hook]}, {id: reported, report_only: true}]
targets:
  - {id: everywhere, url: 'http://127.0.0.1/'}
  - {id: grouped, url: 'http://127.0.0.1/', group: [g, twin]}
  - {id: own, url: 'http://127.0.0.1/', group: g, channels: [pager]}
  - {id: silent, url: 'http://127.0.0.1/', group: reported}`, func(r *rig) {
		r.at("0m", normal("everywhere", "one"), high("grouped", "price"), high("own", "price"), high("silent", "price"))
		r.at("1h")
		r.expect("hook", "00:00 grouped: price no → yes", "00:00 everywhere: one")
		r.expect("pager", "00:00 own：价格 否 → 是")
	})
}

func TestMentionsComeFromTheChannelAndTheGroupsThatUseIt(t *testing.T) {
	timeline(t, `channels:
  - {id: team, type: wecom, url: 'http://127.0.0.1/?key=k', mentions: [always]}
  - {id: hook, type: webhook, url: 'http://127.0.0.1/'}
groups: [{id: g, channels: [team], mentions: [member]}, {id: other, channels: [hook], mentions: [stranger]}]
targets: [{id: a, url: 'http://127.0.0.1/', group: [g, other]}]`, func(r *rig) {
		r.at("0m", normal("a", "one"))
		r.at("1m")
		body := r.triesOn("team")[0].Body
		r.contains(body, "@always", "@member")
		if strings.Contains(body, "stranger") {
			r.Errorf("another channel's group is mentioned: %s", body)
		}
	})
}

func TestASharedChannelShowsWhatMatchedForEachOfItsGroups(t *testing.T) {
	timeline(t, `channels:
  - {id: team, type: webhook, url: 'http://127.0.0.1/'}
  - {id: own, type: webhook, url: 'http://127.0.0.1/', group: law}
groups: [{id: tax, keywords: [duty]}, {id: hr, keywords: [pension]}, {id: law, keywords: [appeal], channels: [own]}]
targets: [{id: a, url: 'http://127.0.0.1/', group: [tax, hr, law]}]`, func(r *rig) {
		e := scored("a", "Notice")
		e.Tags = []string{"duty", "pension", "appeal"}
		e.New = radar.Object(radar.Fields{{Name: "content", Value: radar.Text("The duty falls. Your pension rises. No appeal lies.")}})
		r.at("0m", e)
		r.at("10m")
		text := r.triesOn("team")[0].hooked().Text
		r.contains(text, "The duty falls", "Your pension rises", "Keywords: duty, pension")
		if strings.Contains(text, "appeal") {
			r.Errorf("another channel's group is told of: %s", text)
		}
	})
}

func TestAGroupsOwnChannelShowsItsOwnKeywords(t *testing.T) {
	timeline(t, `channels: [{id: own, type: webhook, url: 'http://127.0.0.1/', group: hr}]
groups: [{id: tax, keywords: [duty]}, {id: hr, keywords: [pension]}]
targets: [{id: a, url: 'http://127.0.0.1/', group: [tax, hr], channels: [own]}]`, func(r *rig) {
		e := scored("a", "Notice")
		e.Tags = []string{"duty", "pension"}
		r.at("0m", e)
		r.at("10m")
		if text := r.triesOn("own")[0].hooked().Text; !strings.Contains(text, "pension") || strings.Contains(text, "duty") {
			r.Errorf("the alert is %s", text)
		}
	})
}

func TestAnOverlongSummaryListsTheHighAndTheLatest(t *testing.T) {
	timeline(t, hook+oneTarget, func(r *rig) {
		events := []radar.Event{high("a", "price")}
		for i := range 205 {
			events = append(events, normal("a", fmt.Sprintf("item %03d", i)))
		}
		r.at("0m", events...)
		r.at("1m")
		told := r.triesOn("hook")[0].hooked()
		r.contains(told.Text, "price", "item 006", "item 204", "and 6 more")
		if len(told.Events) != 206 || strings.Contains(told.Text, "item 005") {
			r.Errorf("%d events, with the text %.200s", len(told.Events), told.Text)
		}
	})
}

func TestRestartKeepsWhatWaits(t *testing.T) {
	timeline(t, hook+oneTarget, func(r *rig) {
		r.at("0m", normal("a", "one"), high("a", "price"))
		r.at("1m", high("a", "price"))
		r.at("2m")
		r.stop()
		time.Sleep(3 * time.Minute)
		r.start(hook + oneTarget)
		r.at("11m", normal("a", "two"))
		r.stop()
		time.Sleep(time.Hour)
		r.start(hook + oneTarget)
		r.at("2h")
		r.expect("hook", "00:00 a: 1 new item, 1 other change", "00:10 a: price no → yes", "01:11 a: two")
	})
}

package alert_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

var wholeDay = flag.Bool("day", false, "simulate the whole day of TestStorm")

func TestABacklogMergesHighFirst(t *testing.T) {
	timeline(t, hookWith("rate: 10/m")+targets(40), func(r *rig) {
		item := func(target string) radar.Event { return normal(target, "one") }
		r.at("0m", append(each(0, 20, item), each(20, 30, func(target string) radar.Event { return high(target, "price") })...)...)
		r.at("30s", each(30, 32, item)...)
		r.at("10m", each(32, 34, item)...)
		r.at("1h")
		r.expect("hook", "00:00 t20, t21 and 8 more: 10 changes to price", "00:00 t0, t1 and 18 more: 20 new items", "00:01 t30, t31: 2 new items", "00:10 t32: one", "00:10 t33: one")
	})
}

// TestStorm has 500 targets change once every ten minutes each for a while, one change in fifty
// being high. Before and after, something changes once every five minutes. Each part of a split
// alert counts as a message.
func TestStorm(t *testing.T) {
	length, stormFrom, stormTo := 45*time.Minute, 5*time.Minute, 15*time.Minute
	if *wholeDay {
		length, stormFrom, stormTo = 24*time.Hour, 9*time.Hour, 13*time.Hour
	}
	timeline(t, `channels:
  - {id: dingtalk, type: dingtalk, url: 'http://127.0.0.1/?access_token=t'}
  - {id: wecom, type: wecom, url: 'http://127.0.0.1/?key=k'}
`+targets(500), func(r *rig) {
		chance, count := rand.New(rand.NewPCG(1, 2)), 0
		const tick = 6 * time.Second
		for now := time.Duration(0); now < length; now += tick {
			var events []radar.Event
			for due := changesAt(now, stormFrom, stormTo); due > 0; due-- {
				e := normal(fmt.Sprint("t", chance.IntN(500)), fmt.Sprintf("关于进一步加强平台治理工作的通知 No%05d", count))
				if e.URL = fmt.Sprintf("https://news.example/articles/2026/%d.html", count); chance.IntN(50) == 0 {
					e.Level = radar.High
				}
				events, count = append(events, e), count+1
			}
			if len(events) > 0 {
				r.at(now.String(), events...)
			}
		}
		r.at((length + time.Hour).String())

		number := regexp.MustCompile(`No\d{5}`)
		for _, id := range []string{"dingtalk", "wecom"} {
			tries, told := r.triesOn(id), map[string]bool{}
			for _, try := range tries {
				for _, found := range number.FindAllString(try.Body, -1) {
					told[found] = true
				}
			}
			fewer := 100 - 100*float64(len(tries))/float64(count)
			r.Logf("%s: %d of %d events in %d messages, %.1f%% fewer", id, len(told), count, len(tries), fewer)
			if r.withinRate(id); len(told) != count || fewer < 90 {
				r.Fail()
			}
		}
	})
}

func changesAt(now, stormFrom, stormTo time.Duration) int {
	switch {
	case now >= stormFrom && now < stormTo:
		return 5
	case now%(5*time.Minute) == 0:
		return 1
	default:
		return 0
	}
}

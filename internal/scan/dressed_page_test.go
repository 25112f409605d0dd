package scan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// dressedPage is a page whose facts stand among some kinds of noise, which differ on every visit.
type dressedPage struct {
	random *rand.Rand
	facts  []string
	noises []func(visit int, now time.Time) string
	visit  int
}

func newDressedPage(random *rand.Rand) *dressedPage {
	p := &dressedPage{random: random, facts: []string{
		"The slipway opens at 07:30", "Hire of a skiff costs $12 an hour", "Entries close on 2026-04-18", "库存 6 件", "Ask for Ann at the gate",
	}}
	notices := []string{"Oars are kept in the shed", "Keys hang by the side door", "Rope is stored in the loft", "船桨用后请冲洗干净再放回"}
	all := []func(int, time.Time) string{
		func(n int, _ time.Time) string { return fmt.Sprintf("<p>Posted %d minutes ago</p>", 7*n) },
		func(n int, _ time.Time) string { return fmt.Sprintf("<p>管理员 %d小时前 发布</p>", n) },
		func(_ int, now time.Time) string { return "<p>Generated " + now.Format(time.RFC1123) + "</p>" },
		func(n int, _ time.Time) string { return fmt.Sprintf("<p>%d views · %d replies</p>", 480*n, n/2) },
		func(n int, _ time.Time) string { return fmt.Sprintf("<dl><dt>浏览次数<dd>%d</dl>", 90+n) },
		func(int, time.Time) string { return fmt.Sprintf("<p>Request ID: a%015x</p>", random.Uint64()>>8<<4|7) },
		func(n int, _ time.Time) string {
			return "<h2>Regatta results" + strings.Repeat("<sup>NEW</sup>", n%2) + "</h2>"
		},
		func(n int, _ time.Time) string {
			return fmt.Sprintf(`<nav><a href="/">Home</a> <a href="/x">Offer %c</a></nav>`, 'A'+n)
		},
		func(n int, _ time.Time) string { return fmt.Sprintf("<p>The raffle ends in %d minutes</p>", 50-n) },
		func(n int, _ time.Time) string {
			return fmt.Sprintf(`<aside><h3>Related</h3><p><a href="/y">Knots, part %c</a></p></aside>`, 'A'+n)
		},
		func(int, time.Time) string {
			random.Shuffle(len(notices), func(i, j int) { notices[i], notices[j] = notices[j], notices[i] })
			return "<ul><li>" + strings.Join(notices, "<li>") + "</ul>"
		},
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	p.noises = all[:1+random.IntN(len(all))]
	return p
}

func (p *dressedPage) render(now time.Time) string {
	p.visit++
	page := "<!doctype html><h1>The boathouse</h1>"
	for i := range max(len(p.facts), len(p.noises)) {
		if i < len(p.noises) {
			page += p.noises[i](p.visit, now)
		}
		if i < len(p.facts) {
			page += "<p>" + p.facts[i] + "</p>"
		}
	}
	return page
}

// edit makes one real change, and returns the line as it now reads.
func (p *dressedPage) edit() string {
	i := p.random.IntN(len(p.facts))
	p.facts[i] = strings.NewReplacer("07:30", "08:00", "$12", "$14", "04-18", "04-25", "6 件", "2 件", "Ann", "Bo").Replace(p.facts[i])
	return p.facts[i]
}

func TestAPageDressedInNoiseAlertsOnItsOneRealChange(t *testing.T) {
	r := newRig(t, wholePage)
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 16))
		page, path := newDressedPage(random), fmt.Sprint("/page", seed)
		r.edit(strings.Replace(wholePage, "SITE/w", "SITE"+path, 1))
		editedAt := 1 + random.IntN(4)
		for visit := range 6 {
			var want, got []string
			if old := slices.Clone(page.facts); visit == editedAt {
				line := page.edit()
				want = []string{old[slices.Index(page.facts, line)] + " → " + line}
			}
			r.serve(path, page.render(r.now))
			for _, e := range r.scan("w", "").Events {
				if e.Level == radar.Low {
					continue
				}
				for _, passage := range (describe.Reader{Language: radar.English}).Event(e, 10).Passages {
					got = append(got, describe.Plain(passage))
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d, visit %d: told %q, want %q", seed, visit, got, want)
			}
		}
	}
}

package demo

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"plfm-radar/internal/radar"
)

// After the demo has started its world runs this much faster, so that there is something to watch.
const liveSpeed = 60

// world is what the sample sites show, as a function of the time alone.
type world struct {
	language radar.Language
	start    time.Time
	// rewound is the simulated moment in Unix milliseconds, or 0 on the real clock.
	rewound atomic.Int64
	// live is when the real clock took over, in Unix milliseconds.
	live atomic.Int64
}

func (w *world) now() time.Time {
	if ms := w.rewound.Load(); ms != 0 {
		return time.UnixMilli(ms)
	}
	return time.Now()
}

// hours is the world's own time: 0 at the start, and negative in the week before it.
func (w *world) hours() float64 {
	if w.rewound.Load() != 0 {
		return w.now().Sub(w.start).Hours()
	}
	return time.Since(time.UnixMilli(w.live.Load())).Hours() * liveSpeed
}

// moment is the reverse of hours.
func (w *world) moment(hours float64) time.Time {
	if hours > 0 {
		return time.UnixMilli(w.live.Load()).Add(time.Duration(hours / liveSpeed * float64(time.Hour)))
	}
	return w.start.Add(time.Duration(hours * float64(time.Hour)))
}

// chance is the same number from 0 to 1 whenever it is asked the same question.
func chance(topic, n int) float64 {
	return rand.New(rand.NewPCG(uint64(topic), uint64(n))).Float64()
}

func pick(words []string, n int) string { return words[(n%len(words)+len(words))%len(words)] }

func period(hours, length float64) int { return int(math.Floor(hours / length)) }

type product struct {
	name, promotion, gtin string
	price                 int
	inStock               bool
}

// goods are what the shops sell. Two of the kettle's shops state its bar code, from the range that is kept for samples.
var goods = []struct {
	name, gtin string
	usual      float64
	// steady is for how many hours a price holds.
	steady float64
	// ending is its prices' last digit.
	ending int
}{
	{"PHONE", "", 1899, 9, 9}, {"HEADPHONES", "", 899, 7, 9},
	{"KETTLE", "9521234500018", 259, 5, 9}, {"KETTLE", "09521234500018", 262, 13, 5}, {"KETTLE", "", 257, 17, 2},
}

func (w *world) product(n int) product {
	hours := w.hours() + float64(n)*1.7
	sold := goods[n]
	p := product{
		name:      w.say(names[sold.name]),
		gtin:      sold.gtin,
		promotion: w.say(pick(promotions, period(hours, 31)+n)),
		price:     int(sold.usual*(1+0.03*math.Round(2*chance(n, period(hours, sold.steady))-1))/10)*10 + sold.ending,
		inStock:   n != 1 || period(hours+9.5, 4)%11 != 0,
	}
	// The phone's sales are timed so that one begins shortly before the demo does.
	switch sinceSale := math.Mod(hours+0.4+53*100, 53); {
	case n == 0 && sinceSale < 2.5:
		p.price, p.promotion = 1599, w.say(flashSale)
	case n == 0 && sinceSale > 49:
		p.price = 1899
	}
	return p
}

type article struct {
	number    int
	title     string
	published time.Time
	// reposted is true for a copy of the other site's article, which links to it.
	reposted bool
}

// articleEvery is the hours between two articles of a site.
const articleEvery = 1.3

// rewording returns the other wordings of site 0's article n, which are empty for most.
func rewording(n int) (wire, ranking string) {
	other := rewordings[((2*n+1)%len(headlines)+len(headlines))%len(headlines)]
	return other.wire, other.ranking
}

// articles returns a site's latest, newest first. Site 1 reposts or rewords some of site 0's a little later.
func (w *world) articles(site int) (latest []article) {
	const every, shown = articleEvery, 10
	lead := 0.25 - 0.5*float64(site)
	hours := w.hours() + lead
	for n := period(hours, every); len(latest) < shown; n-- {
		age, story := hours-float64(n)*every, 2*n
		wording, _ := rewording(n)
		if site == 1 && n%3 != 0 && wording == "" {
			story++
		}
		reposted := site == 1 && n%3 == 0 && wording == ""
		if site == 0 || wording == "" {
			wording = pick(headlines, story+1)
		}
		figure := 12 + int(chance(3, story)*70)
		headline := func(figure int) string {
			return fmt.Sprintf(w.say(wording), w.say(pick(companies, story)), figure)
		}
		a := article{n + 1000, headline(figure), w.moment(float64(n)*every - lead).Truncate(time.Minute), reposted}
		switch {
		case site == 0 && n%7 == -1 && age > 0.8, site == 0 && n%7 == 1 && age > 0.8:
			a.title = fmt.Sprintf(w.say(correction), headline(figure+8))
		case site == 0 && n%11 == -4 && age > 3, site == 0 && n%11 == 2 && age > 1.5:
			continue // withdrawn
		}
		latest = append(latest, a)
	}
	return latest
}

type topic struct {
	Word string `json:"word"`
	Heat int    `json:"heat"`
}

// ranking has each topic flare up and fade over about a day.
func (w *world) ranking() (topics []topic) {
	const every, shown = 1.5, 10
	hours := w.hours()
	for n := period(hours, every); n > period(hours, every)-30; n-- {
		age := (hours - float64(n)*every) / (2.5 + 4*chance(4, n))
		heat := (4e5 + 2.2e6*chance(5, n)) * age * math.Exp(1-age) * (1 + 0.06*math.Sin(hours*2.1+float64(n)))
		word := fmt.Sprintf(w.say(pick(angles, n)), w.say(pick(subjects, n)))
		latest := period(float64(n)*every, articleEvery)
		if _, wording := rewording(latest); wording != "" {
			word = fmt.Sprintf(w.say(wording), w.say(pick(companies, 2*latest)))
		}
		topics = append(topics, topic{word, int(heat)})
	}
	slices.SortFunc(topics, func(a, b topic) int { return cmp.Compare(b.Heat, a.Heat) })
	return topics[:shown]
}

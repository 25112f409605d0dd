package scan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// post is one row of a generated list. The dresses change how it is shown, and never what it is.
type post struct {
	title, id, link string
	byline          string
	date            time.Time
	price           int
}

// visit is one showing of a list. Its chance is the same for all the rows.
type visit struct {
	number int
	token  string
	chance *rand.Rand
}

// dresses are the kinds of noise that a list can wear.
var dresses = map[string]func(v visit, position int, p *post){
	"plain":            func(visit, int, *post) {},
	"session in query": func(v visit, _ int, p *post) { p.link += "?u=" + v.token },
	"session in path":  func(v visit, _ int, p *post) { p.link += ";jsessionid=" + v.token },
	"session as folder": func(v visit, _ int, p *post) {
		p.link = strings.Replace(p.link, "/story/", "/"+v.token+"/story/", 1)
	},
	"signature": func(v visit, _ int, p *post) {
		p.link += fmt.Sprintf("?until=%d&mac=%016x", 1_800_000_000+v.number/2*3600, uint64(v.number/2+1)*0x9e3779b97f4a7c15^uint64(p.date.Unix()))
	},
	"position": func(_ visit, position int, p *post) { p.link += fmt.Sprint("?at=", position) },
	"https": func(v visit, _ int, p *post) {
		if v.number >= 2 {
			p.link = strings.Replace(p.link, "http:", "https:", 1)
			p.id = p.link
		}
	},
	"link style": func(v visit, _ int, p *post) {
		if v.number >= 2 {
			p.link = "https://news.example/" + p.date.Format("2006/01/02/") + strings.ReplaceAll(p.title, " ", "-")
		}
	},
	"byline": func(v visit, _ int, p *post) {
		p.byline = fmt.Sprintf("Ann · %d hours ago · %d replies", p.date.Day()+v.number, v.number)
	},
	"Chinese byline": func(v visit, _ int, p *post) {
		p.byline = fmt.Sprintf("%d分钟前 阅读 %d", p.date.Day()+v.number, 40*v.number)
	},
	"badge":         func(v visit, _ int, p *post) { p.byline = "Town" + strings.Repeat(" NEW", v.chance.IntN(2)) },
	"ids made anew": func(v visit, _ int, p *post) { p.id = fmt.Sprintf("%016x", v.chance.Uint64()) },
	"build dates":   func(v visit, _ int, p *post) { p.date = time.Date(2026, 3, 1, v.number, 0, 0, 0, time.UTC) },
}

// forms are the ways in which a list is served and read.
var forms = map[string]struct {
	target string
	row    func(post) string
	around [2]string
}{
	"page": {
		`kind: list, items: {select: li, fields: {title: a, url: a@href, price: b, byline: i}}`,
		func(p post) string {
			return fmt.Sprintf(`<li><a href="%s">%s</a> <b>$%d</b> <i>%s</i></li>`,
				strings.ReplaceAll(p.link, "&", "&amp;"), p.title, p.price, p.byline)
		},
		[2]string{"<ul>", "</ul>"},
	},
	"api": {
		`kind: list, items: {select: "$[*]", fields: {id: $.id, title: $.title, url: $.url, published_at: $.at, price: $.price}}`,
		func(p post) string {
			return fmt.Sprintf(`{"id":%q,"title":%q,"url":%q,"at":%q,"price":%d},`, p.id, p.title, p.link, p.date.Format(time.RFC3339), p.price)
		},
		[2]string{"[", "{}]"},
	},
}

func newPost(chance *rand.Rand, n int) post {
	words := strings.Fields("otter heron willow quarry lantern meadow ferry orchard granite thistle harvest beacon")
	return post{
		title: fmt.Sprintf("%s %s %s", words[chance.IntN(len(words))], words[n%len(words)], words[n/len(words)]),
		id:    fmt.Sprint("p", n), link: fmt.Sprint("http://news.example/story/", 500+n),
		date: time.Date(2026, 1, 1+n, 9, 0, 0, 0, time.UTC), price: 100 + n,
	}
}

// changeOne makes one real change to a list, newest first, and returns the alert that it is due.
func changeOne(chance *rand.Rand, posts []post) ([]post, string) {
	posts = slices.Clone(posts)
	middle := 1 + chance.IntN(len(posts)-2)
	switch p := &posts[middle]; chance.IntN(4) {
	case 0:
		arrival := newPost(chance, 40)
		return append([]post{arrival}, posts[:len(posts)-chance.IntN(2)]...), "normal added " + arrival.title
	case 1:
		alert := "normal removed " + p.title
		return slices.Delete(posts, middle, middle+1), alert
	case 2:
		p.price--
		return posts, fmt.Sprintf("normal modified %s price %d>%d", p.title, p.price+1, p.price)
	default:
		namesake := newPost(chance, 40)
		namesake.title = posts[len(posts)-1].title
		return append([]post{namesake}, posts...), "normal added " + namesake.title
	}
}

func TestADressedListAlertsForItsOneRealChange(t *testing.T) {
	const rounds, visits = 4, 4
	type trial struct{ form, dress string }
	trials, yaml := map[string]trial{}, "targets:\n"
	for form := range forms {
		for dress := range dresses {
			for round := range rounds {
				id := fmt.Sprint(form, "-", strings.ReplaceAll(dress, " ", "-"), "-", round)
				trials[id] = trial{form, dress}
				yaml += fmt.Sprintf("- {id: %s, url: SITE/%[1]s, %s}\n", id, forms[form].target)
			}
		}
	}
	r := newRig(t, yaml)
	for id, trial := range trials {
		var seed [32]byte
		copy(seed[:], id)
		chance := rand.New(rand.NewChaCha8(seed))
		var posts []post
		for n := 4 + chance.IntN(12); n > 0; n-- {
			posts = append(posts, newPost(chance, n))
		}
		form, changeAt := forms[trial.form], 1+chance.IntN(visits-1)
		for number := range visits {
			want := ""
			if number == changeAt {
				posts, want = changeOne(chance, posts)
			}
			v, page := visit{number, fmt.Sprintf("%016x", chance.Uint64()), chance}, form.around[0]
			for position, p := range posts {
				dresses[trial.dress](v, position, &p)
				page += form.row(p)
			}
			if got := sent(r.scan(id, page+form.around[1])); got != want {
				t.Errorf("%s, visit %d: sent %q, want %q", id, number, got, want)
			}
		}
	}
}

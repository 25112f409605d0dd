// Package suggest works out how to watch a reply that nobody described, and
// how to go on when a site changes. It does no I/O and reads no clock.
package suggest

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

const (
	maxChoices = 5
	maxLists   = 3
	nameLength = 60
)

// Choice is one way to watch a reply.
type Choice struct {
	// Rules have only Kind, Fields, Items, Select, Next and Locale set. They compile and,
	// unless URL is set, read this reply without a defect.
	Rules extract.Rules
	// URL is set only when the choice is another address: a feed that the page advertises.
	URL string
	Why radar.Phrase
	// Confidence, from 0 to 1, is the chance that this is what the page is for. It is 1 where nothing was guessed.
	Confidence float64
}

// weakBelow is the confidence under which a guess is often wrong; docs/suggestions.md has the figures.
const weakBelow = 0.8

// Weak reports whether a person should check the choice before it is saved.
func (c Choice) Weak() bool { return c.Confidence < weakBelow }

// Advice is what to do with a reply.
type Advice struct {
	// Name is a short name for the target.
	Name string
	// Choices has the best first, then up to four more. It is empty if nothing
	// can be read, or nothing of the kind that was asked for; Warning then says why.
	Choices []Choice
	Warning radar.Phrase
	// Obstacle is set if the reply stands in place of what was asked for, as a wall, an empty shell or half a document does.
	Obstacle extract.Defect
}

// Page suggests how to watch a reply: as one kind, or as any if kind is empty.
// Of base, only Encoding, Locale and Zone are used.
func Page(doc radar.Document, kind radar.Kind, base extract.Rules, now time.Time) Advice {
	a := adviser{doc: doc, kind: kind, now: now, base: extract.Rules{Encoding: base.Encoding, Locale: base.Locale, Zone: base.Zone}}
	if _, problems := extract.Compile(a.base); len(problems) > 0 {
		a.Warning = problems[0].Phrase
		return a.Advice
	}
	if !a.document() && !a.feed() && !a.json() {
		a.study((*adviser).advise)
		a.Warning = cmp.Or(extract.Elsewhere(doc, a.base.Encoding, ""), a.Warning)
		if a.kind != radar.KindPage {
			if fault := extract.JSONFault(doc, a.base.Encoding); !fault.IsZero() {
				a.obstructed(extract.Unreadable(fault))
			}
		}
	}
	if a.Warning = cmp.Or(a.overLimit, a.Warning); len(a.Choices) == 0 && a.Warning.IsZero() {
		a.Warning = radar.Say("nothing in the reply can be read as kind %s; leave the kind open, or write the selectors yourself",
			"响应中没有可按 %s 类型读取的内容；请不指定类型，或自行填写选择器", kind)
	}
	if address, err := url.Parse(doc.URL); err == nil {
		a.Name = cmp.Or(a.Name, address.Hostname())
	}
	return a.Advice
}

// adviser is the state of one call of Page.
type adviser struct {
	Advice
	doc  radar.Document
	kind radar.Kind
	base extract.Rules
	now  time.Time
	// overLimit is set if a list was passed over for its length.
	overLimit radar.Phrase
}

func (a *adviser) obstructed(by extract.Defect) { a.Obstacle, a.Warning = by, by.Phrase }

func (a *adviser) tooMany(rows int) bool {
	limit := extract.TooManyRows(rows)
	a.overLimit = cmp.Or(a.overLimit, limit)
	return !limit.IsZero()
}

func (a *adviser) wants(kind radar.Kind) bool { return a.kind == "" || a.kind == kind }

func (a *adviser) wantsRows() bool { return a.wants(radar.KindList) || a.wants(radar.KindRank) }

func (a *adviser) offer(choices ...Choice) {
	for _, c := range choices {
		if a.wants(c.Rules.Kind) && len(a.Choices) < maxChoices {
			a.Choices = append(a.Choices, c)
		}
	}
}

func (a *adviser) with(rules extract.Rules) extract.Rules {
	rules.Encoding, rules.Locale, rules.Zone = a.base.Encoding, cmp.Or(rules.Locale, a.base.Locale), a.base.Zone
	return rules
}

// read extracts the reply as a kind that needs no selectors.
func (a *adviser) read(kind radar.Kind) extract.Result {
	x, _ := extract.Compile(a.with(extract.Rules{Kind: kind})) // Page has checked the conventions
	return x.Extract(a.doc, a.now)
}

var wholePage = Choice{
	Rules:      extract.Rules{Kind: radar.KindPage},
	Why:        radar.Say("the text of the whole page", "整个页面的文字"),
	Confidence: 1,
}

// offerText adds whole-page watching for a reply that is not HTML.
func (a *adviser) offerText() {
	if a.wants(radar.KindPage) && a.read(radar.KindPage).Defect.IsZero() {
		a.offer(wholePage)
	}
}

func (a *adviser) feed() bool {
	title, ok := extract.FeedTitle(a.doc, a.base.Encoding)
	if !ok {
		return false
	}
	a.Name = shortName(title)
	result := a.read(radar.KindFeed)
	if a.obstructed(result.Defect); result.Defect.IsZero() {
		entries := radar.Count(len(result.Snapshot.Items), "entry", "entries", "个条目")
		a.offer(Choice{Rules: extract.Rules{Kind: radar.KindFeed}, Why: radar.Say("a feed with %s", "含 %s的订阅源", entries), Confidence: 1})
	}
	if a.kind == radar.KindList || a.kind == radar.KindRank {
		return false
	}
	a.offerText()
	return true
}

func (a *adviser) json() bool {
	parsed, ok := extract.ParseJSON(a.doc, a.base.Encoding)
	if !ok {
		return false
	}
	root := parsed.JSON()
	// A bare number or string is as likely a line of text.
	if list.Scalar(root) && a.kind != radar.KindJSON && !parsed.SaysJSON() {
		return false
	}
	a.obstructed(jsonObstacle(root))
	var first, others []Choice
	for _, array := range seq.Head(list.Arrays(root), 2*maxLists) {
		if !a.wantsRows() || len(first)+len(others) == maxLists {
			break
		}
		if a.tooMany(len(array.Rows)) {
			continue
		}
		d := array.Describe(list.JSONReader(parsed, seq.Head(array.Rows, list.Studied), a.base, a.now))
		if d == nil {
			continue
		}
		switch choice, items := a.rowsChoice(parsed, d); {
		case items == 0:
		case len(first)+len(others) == 0 && array.Main(root):
			first = append(first, choice)
		default:
			others = append(others, choice)
		}
	}
	a.offer(first...)
	a.offer(Choice{Rules: extract.Rules{Kind: radar.KindJSON}, Why: radar.Say("every value of the JSON document", "JSON 文档中的所有值"), Confidence: 1})
	a.offer(others...)
	a.offerText()
	return true
}

// rowsChoice tries a draft on the reply, and counts its items; 0 if it does not work.
func (a *adviser) rowsChoice(parsed *extract.Parsed, d *list.Draft) (Choice, int) {
	rules := d.Rules(a.kind)
	items := parsed.CountItems(a.with(rules), a.now)
	return Choice{Rules: rules, Why: d.Why(rules.Kind, items), Confidence: 1}, items
}

var (
	titleBreak   = lazy.Regexp(`\s+[-–—·»:]+\s+|\s*[|｜_]\s*|——`)
	hanHyphen    = lazy.Regexp(`(\p{Han})-(\D)`)
	genericTitle = seq.Set("home homepage index welcome 首页 主页 网站首页")
)

// titleParts cuts a title such as "Notices | City of Ash" at its separators.
func titleParts(title string) []string {
	return titleBreak().Split(hanHyphen().ReplaceAllString(strings.ReplaceAll(extract.Fold(title), "--", "|"), "$1|$2"), 8)
}

// shortName keeps the part of a title that names the page, and drops the site's slogan.
func shortName(title string) string {
	parts := seq.Filter(titleParts(title), func(part string) bool { return part != "" && !genericTitle[strings.ToLower(part)] })
	if len(parts) == 0 {
		return ""
	}
	name := parts[0]
	// "Notices" alone does not say whose.
	if len(parts) > 1 && page.Width(name) <= 12 && page.Width(parts[len(parts)-1]) <= 30 {
		name += " - " + parts[len(parts)-1]
	}
	if runes := []rune(name); len(runes) > nameLength {
		return strings.TrimSpace(string(runes[:nameLength-1])) + "…"
	}
	return name
}

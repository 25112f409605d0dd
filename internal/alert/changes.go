package alert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

const (
	// Up to detailedUpTo entries each get their details; more get a line each.
	detailedUpTo = 10
	// maxLines bounds what one target, or a mass outage, puts in a message. The rest is counted.
	maxLines = 200
	// These are in characters.
	maxTitle, maxName, maxListedName = 110, 50, 24
	// A title names up to this many targets, sorts of news or fields.
	namedInTitle = 3
)

// changesAndAside ends a digest with what the language model set aside, each with its reason.
func (l *letter) changesAndAside() radar.Message {
	const mostListed = 30
	if len(l.aside) == 0 {
		return l.changes()
	}
	section := radar.Section{Heading: l.Say("Set aside by AI (%d)", "AI 判断为无关（%d）", len(l.aside))}
	for _, e := range l.aside[:min(len(l.aside), mostListed)] {
		reason := e.Model.In(l.Language).Lowered
		line := radar.Line{Text: l.about(e.Target, l.News(e).Headline), Link: l.link(e), Details: []string{reason}}
		section.Lines = append(section.Lines, line)
	}
	section.Lines = append(section.Lines, l.rest(len(l.aside)-mostListed)...)
	if len(l.events) == 0 {
		return l.Message(l.now, section.Heading, radar.Section{Lines: section.Lines})
	}
	m := l.changes()
	m.Sections = append(m.Sections, section)
	return m
}

// changes words an alert about changes: what happened and to what, then what helps the reader act, then a link.
func (l *letter) changes() radar.Message {
	entries := l.entries()
	if lead := leadOf(entries); lead != nil {
		if title := l.about(lead.Target, lead.news.Headline); utf8.RuneCountInString(title) <= maxTitle {
			return l.Message(l.now, title, l.under(lead, entries))
		}
	}
	targets := radar.GroupBy(entries, func(en *entry) string { return en.Target })
	m := l.Message(l.now, describe.Clip(l.title(entries, targets), maxTitle))
	detailed := len(entries) <= detailedUpTo
	for _, own := range targets {
		if len(own) > 1 || len(targets) == 1 {
			m.Sections = append(m.Sections, l.section(own, detailed))
			continue
		}
		// Targets with one thing to tell share a list, without headings.
		if last := len(m.Sections) - 1; last < 0 || m.Sections[last].Heading != "" {
			m.Sections = append(m.Sections, radar.Section{})
		}
		lines := l.lines(own[0], l.about(own[0].Target, own[0].news.Headline), detailed)
		list := &m.Sections[len(m.Sections)-1]
		list.Lines = append(list.Lines, lines...)
	}
	return m
}

func (l *letter) about(target, what string) string {
	return l.Say("%s: %s", "%s：%s", describe.Clip(l.plan.Name(target), maxName), what)
}

func (l *letter) list(words []string) string { return strings.Join(words, l.Say(", ", "、")) }

// leadOf returns the entry that can be the title: the only one, or a product's one change of price or stock among lesser ones.
func leadOf(entries []*entry) (lead *entry) {
	first := entries[0]
	if len(entries) == 1 {
		return first
	}
	for _, en := range entries {
		isOffer := en.FieldType == radar.TypePrice || en.FieldType == radar.TypeStock
		switch {
		case en.Target != first.Target || en.URL != first.URL || len(entries) > detailedUpTo:
			return nil
		case en.news.Sort == describe.Other:
		case isOffer && lead == nil:
			lead = en
		default:
			return nil
		}
	}
	return lead
}

// under is the body of a message whose title has told its lead.
func (l *letter) under(lead *entry, entries []*entry) radar.Section {
	section, details := radar.Section{Link: l.link(lead.Event)}, l.details(lead)
	words := l.keywords(lead)
	if len(words) > 0 && !lead.Score.IsNull() && l.heard[lead.ID] == nil {
		details = append(details, l.Say("Keywords: %s", "关键词：%s", l.list(words)))
	}
	if l.isLate(lead.Event) || section.Link == "" && len(details) == 0 {
		details = append(details, l.Say("Seen at %s", "发现于 %s", l.Time(lead.At, l.now)))
	}
	section.Lines = []radar.Line{{Details: details}}
	for _, en := range entries {
		if en != lead {
			section.Lines = append(section.Lines, radar.Line{Text: en.news.Headline, Details: l.details(en)})
		}
	}
	open := radar.Action{Label: l.Say("Open", "查看"), Link: section.Link}
	section.Lines = append(section.Lines, radar.Line{Actions: append([]radar.Action{open}, l.dismissal(lead.Event)...)})
	section.Lines = append(section.Lines, l.otherHeadlines(lead)...)
	return section
}

func (l *letter) isLate(e radar.Event) bool { return l.now.Sub(e.At) >= time.Minute }

func (l *letter) section(own []*entry, detailed bool) radar.Section {
	section := radar.Section{Heading: l.plan.Name(own[0].Target)}
	for _, en := range listed(own) {
		lines := l.lines(en, en.news.Headline, detailed)
		// Changes to the target's own page share one link.
		if en.URL == "" && en.Type != radar.Summary {
			section.Link, lines[0].Link = cmp.Or(section.Link, lines[0].Link), ""
		}
		section.Lines = append(section.Lines, lines...)
	}
	section.Lines = append(section.Lines, l.rest(len(own)-maxLines)...)
	return section
}

// listed returns those of a target's entries that get a line: the high ones, and then the latest.
func listed(own []*entry) []*entry {
	if len(own) <= maxLines {
		return own
	}
	high := slices.IndexFunc(own, func(en *entry) bool { return en.Level < radar.High })
	if high < 0 {
		high = len(own)
	}
	room := max(maxLines-high, 0)
	return slices.Concat(own[max(high-maxLines, 0):high], own[len(own)-room:])
}

func (l *letter) rest(count int) []radar.Line {
	if count <= 0 {
		return nil
	}
	return []radar.Line{{Text: l.Say("… and %d more, in the dashboard", "……还有 %d 条，请在网页中查看", count), Link: l.plan.PublicURL}}
}

func (l *letter) lines(en *entry, text string, detailed bool) []radar.Line {
	line := radar.Line{Text: text, Link: l.link(en.Event)}
	if l.isLate(en.Event) {
		line.Text = l.Time(en.At, l.now) + " " + text
	}
	if detailed {
		line.Details, line.Actions = l.details(en), l.dismissal(en.Event)
	} else {
		line.Details = en.Model.Above(l.brief(en), l.Language)
	}
	return append([]radar.Line{line}, l.otherHeadlines(en)...)
}

// brief is the one detail that an entry keeps among many.
func (l *letter) brief(en *entry) []string {
	if course := l.course(en); course != nil {
		return course
	}
	if quote := l.quote(en, l.group[en.ID], en.Tags); quote != "" {
		return []string{quote}
	}
	if en.Field != "" {
		return en.news.Details[:min(len(en.news.Details), 1)]
	}
	return nil
}

// link leads to where a person can read about an event, through the dashboard if that has an address.
func (l *letter) link(e radar.Event) string {
	switch {
	case l.plan.PublicURL == "":
		return l.plan.Original(e)
	case e.Type == radar.Summary || e.Type.IsHealth():
		return l.plan.PublicURL + "/events/" + strconv.FormatInt(e.ID, 10)
	default:
		return l.signed(e, store.Opened)
	}
}

func (l *letter) signed(e radar.Event, kind store.Feedback) string {
	claim := feedback.Claim{Event: e.ID, Kind: kind}
	if t := l.plan.Target(e.Target); t != nil && len(t.Groups) > 1 {
		claim.Group = l.group[e.ID]
	}
	return l.plan.PublicURL + feedback.Prefix + l.links.Token(claim)
}

func (l *letter) dismissal(e radar.Event) []radar.Action {
	if l.plan.PublicURL == "" {
		return nil
	}
	return []radar.Action{{Label: l.Say("Not interesting", "不感兴趣"), Link: l.signed(e, store.Dismissed)}}
}

// title sums up several entries: "Kettle, Lamp and 7 more: 12 price drops, 3 restocks".
func (l *letter) title(entries []*entry, targets [][]*entry) string {
	if move := l.netMove(entries); move != "" {
		return l.about(entries[0].Target, move)
	}
	if en := bargainOf(entries); en != nil && len(entries) > 1 {
		return l.about(en.Target, l.Say("%s (and %d more)", "%s（另有 %d 条）", en.news.Headline, len(entries)-1))
	}
	what := l.tally(entries)
	if len(targets) == 1 {
		return l.about(entries[0].Target, what)
	}
	var names []string
	for _, own := range targets[:min(len(targets), namedInTitle)] {
		names = append(names, describe.Clip(l.plan.Name(own[0].Target), maxListedName))
	}
	if len(targets) > namedInTitle {
		return l.Say("%s and %d more: %s", "%s及另外 %d 个目标：%s", l.list(names[:2]), len(targets)-2, what)
	}
	return l.Say("%s: %s", "%s：%s", l.list(names), what)
}

// bargainOf returns the latest entry that reached a target price, which is what its reader waits for; nil if none did.
func bargainOf(entries []*entry) (bargain *entry) {
	for _, en := range entries {
		reached := !en.TargetPrice.IsNull() || en.stock != nil && !en.stock.TargetPrice.IsNull()
		if reached && (bargain == nil || en.ID > bargain.ID) {
			bargain = en
		}
	}
	return bargain
}

// netMove tells the steps of one price as one move; "" if the entries are anything else.
func (l *letter) netMove(entries []*entry) string {
	steps := slices.SortedFunc(slices.Values(entries), func(a, b *entry) int { return cmp.Compare(a.ID, b.ID) })
	first, net := steps[0], steps[len(steps)-1].Event
	for _, en := range steps {
		isStep := en.news.Sort == describe.PriceDrop || en.news.Sort == describe.PriceRise
		samePrice := en.Target == net.Target && en.Item == net.Item && en.Field == net.Field
		if !isStep || !samePrice || en.Currency != net.Currency {
			return ""
		}
	}
	if len(steps) == 1 || first.Last.Equal(net.New) {
		return ""
	}
	net.Old, net.Last = first.Last, first.Last
	if bargain := bargainOf(steps); bargain != nil {
		price, _ := net.New.Decimal()
		if wanted, _ := bargain.TargetPrice.Decimal(); !price.GreaterThan(wanted) {
			net.TargetPrice = bargain.TargetPrice
		}
	}
	return l.Say("%s (%d changes)", "%s（变动 %d 次）", l.News(net).Headline, len(steps))
}

// tally counts entries by their sort, and names the keywords or fields that they are about if those are few.
func (l *letter) tally(entries []*entry) string {
	var counts []string
	others := 0
	for _, same := range radar.GroupBy(entries, func(en *entry) describe.Sort { return en.news.Sort }) {
		count := 0
		for _, en := range same {
			count += describe.Changes(en.Event)
		}
		if sort := same[0].news.Sort; sort == describe.Other || len(counts) == namedInTitle {
			others += count
		} else {
			counts = append(counts, sort.Count(count).In(l.Language))
		}
	}
	keywords := fewOf(entries, func(en *entry) string {
		if len(en.Tags) == 0 || !judge.IsWord(en.Tags[0]) {
			return ""
		}
		return en.Tags[0]
	})
	fields := fewOf(entries, func(en *entry) string {
		if en.Field == "" {
			return ""
		}
		return l.Name(en.Field)
	})
	switch {
	case len(counts) == 0 && keywords == nil && fields != nil && utf8.RuneCountInString(l.list(fields)) <= maxListedName:
		return l.Say("%s to %s", "%[2]s共 %[1]s", describe.Other.Count(others), l.list(fields))
	case len(counts) == 0:
		counts = []string{describe.Other.Count(others).In(l.Language)}
	case others > 0:
		counts = append(counts, radar.Count(others, "other change", "other changes", "处其他变化").In(l.Language))
	}
	what := strings.Join(counts, l.Say(", ", "，"))
	if keywords != nil {
		return l.Say("%s about %s", "%s，涉及%s", what, l.list(keywords))
	}
	return what
}

// fewOf returns the entries' distinct names; nil if one has none, or if they are too many for a title.
func fewOf(entries []*entry, name func(*entry) string) (names []string) {
	for _, en := range entries {
		own := name(en)
		if !slices.Contains(names, own) {
			names = append(names, own)
		}
		if own == "" || len(names) > namedInTitle {
			return nil
		}
	}
	return names
}

package alert

import (
	"cmp"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/judge"
)

// entry is one thing that a message tells. It is mostly one event; a price goes with its stock state, and a topic with its sources.
type entry struct {
	radar.Event
	// stock is the change of stock state that came with a price.
	stock *radar.Event
	// echoes are the message's other events on the same topic.
	echoes []radar.Event
	news   describe.News
}

// moment is one scan of one item, or of a target's own fields.
type moment struct {
	target, item string
	at           int64
}

func momentOf(e radar.Event) moment { return moment{e.Target, e.Item, e.At.UnixMilli()} }

// entries returns what the message tells, the high ones first.
func (l *letter) entries() []*entry {
	var entries []*entry
	topics := map[int64]*entry{}
	offers := map[moment]*entry{}
	for _, e := range l.events {
		if first := topics[e.Story]; first != nil {
			first.echoes = append(first.echoes, e)
			first.Level = max(first.Level, e.Level)
			continue
		}
		when := momentOf(e)
		if other := offers[when]; other != nil && other.pair(e) {
			continue
		}
		en := &entry{Event: e}
		entries = append(entries, en)
		if e.Story != 0 {
			topics[e.Story] = en
		}
		if e.FieldType == radar.TypePrice || e.FieldType == radar.TypeStock {
			offers[when] = en
		}
	}
	entries = slices.DeleteFunc(entries, func(en *entry) bool { // the two prices show their currencies
		offer := offers[momentOf(en.Event)]
		return en.Field == radar.FieldCurrency && offer != nil && offer.OldCurrency != "" && offer.OldCurrency != offer.Currency
	})
	for _, en := range entries {
		switch {
		case en.stock != nil:
			en.news = l.Together(en.Event, *en.stock)
		case l.heard[en.ID] != nil:
			en.news = l.Again(en.Event)
		default:
			en.news = l.News(en.Event)
		}
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(b.Level, a.Level) })
	return entries
}

// pair takes in an event that makes a price and a stock state with the entry's own.
func (en *entry) pair(e radar.Event) bool {
	price, stock := en.Event, e
	if stock.FieldType == radar.TypePrice {
		price, stock = stock, price
	}
	if en.stock != nil || !describe.AreTogether(price, stock) {
		return false
	}
	en.Event, en.stock = price, &stock
	en.Level = max(price.Level, stock.Level)
	return true
}

// details are what helps the reader act, after the headline.
func (l *letter) details(en *entry) []string {
	details := en.Model.Above(slices.Clone(en.news.Details), l.Language)
	if excerpt := cmp.Or(l.quote(en, l.group[en.ID], en.Tags), en.news.Summary); excerpt != "" {
		details = append(details, excerpt)
	}
	for _, view := range l.alsoFor[en.ID] {
		if excerpt := l.quote(en, view.Group, view.Tags); excerpt != "" && !slices.Contains(details, excerpt) {
			details = append(details, excerpt)
		}
	}
	return append(details, l.topic(en)...)
}

// quote returns the sentence in which a group's keywords matched, unless the changed words show them.
func (l *letter) quote(en *entry, groupID string, tags []string) string {
	group := l.plan.Group(groupID)
	if group == nil || len(tags) == 0 {
		return ""
	}
	shown := en.news.Headline + "\n" + strings.Join(en.news.Details, "\n")
	if en.Field != "" && group.Keywords.Sentence(shown, "", tags) != "" {
		return ""
	}
	e := en.Event
	e.Tags = tags
	return l.Matched(group.Keywords, e)
}

// keywords returns the words that matched for any of the groups that use the channel.
func (l *letter) keywords(en *entry) (words []string) {
	tags := slices.Clone(en.Tags)
	for _, view := range l.alsoFor[en.ID] {
		tags = append(tags, view.Tags...)
	}
	for _, tag := range tags {
		if judge.IsWord(tag) && !slices.Contains(words, tag) {
			words = append(words, tag)
		}
	}
	return words
}

// topic says how an entry's topic is doing, and where else it is. Other headlines are links of their own; see otherHeadlines.
func (l *letter) topic(en *entry) (details []string) {
	sources, named := slices.Clone(en.Sources), []string{en.Target}
	if first := l.heard[en.ID]; first != nil {
		title := describe.Clip(cmp.Or(first.Title, first.Item), maxTitle)
		details = append(details, l.Say("First told as “%s” (%s)", "此前已提醒：“%s”（%s）", title, l.plan.Name(first.Target)))
		named = append(named, first.Target)
	}
	for _, e := range en.echoes {
		sources = append(append(sources, e.Sources...), e.Target)
		if e.Type != radar.Added {
			details = append(details, l.News(e).Details...)
		}
		if isOtherHeadline(e, en.Event) {
			named = append(named, e.Target)
		}
	}
	isSpreading := func(e radar.Event) bool { return e.Type == radar.Spreading }
	if isSpreading(en.Event) || slices.ContainsFunc(en.echoes, isSpreading) {
		return details // they name the sources
	}
	var names []string
	for _, target := range sources {
		if !slices.Contains(named, target) {
			named, names = append(named, target), append(names, l.plan.Name(target))
		}
	}
	if len(names) > 0 {
		details = append(details, l.Say("Also on %s", "另见：%s", l.list(names)))
	}
	return details
}

// course says how an entry's topic has fared of late, which its rank on arrival does not show.
func (l *letter) course(en *entry) []string {
	for _, e := range slices.Backward(slices.Concat([]radar.Event{en.Event}, en.echoes)) {
		if e.Type.IsMilestone() {
			return l.News(e).Details
		}
	}
	return nil
}

// isOtherHeadline is also true of the same words over what is not known to be a copy, such as another town's notice.
func isOtherHeadline(echo, first radar.Event) bool {
	return echo.Type == radar.Added && (echo.Title != first.Title || echo.RelatedTo != nil)
}

// otherHeadlines keeps in sight what was folded into an entry, since two headlines may be related by mistake.
func (l *letter) otherHeadlines(en *entry) (lines []radar.Line) {
	for _, e := range en.echoes {
		if isOtherHeadline(e, en.Event) {
			lines = append(lines, radar.Line{Text: "↳ " + l.about(e.Target, l.News(e).Headline), Link: l.link(e)})
		}
	}
	return lines
}

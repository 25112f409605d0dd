package alert

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
	"plfm-radar/internal/timing/batch"
)

const (
	// Up to detailedUpTo events each get their summary and reason; more get a line each.
	detailedUpTo = 10
	// maxLines bounds what one target, or a mass outage, puts in a message. The rest is counted.
	maxLines     = 200
	maxPassages  = 5
	maxTitle     = 100
	namesPerLine = 10
)

// Composer words messages for one channel.
type Composer struct {
	describe.Reader
	plan    *config.Plan
	channel *config.Channel
	links   feedback.Signer
}

func (d *Deliverer) composer(plan *config.Plan, ch *config.Channel) Composer {
	return Composer{describe.Reader{Language: ch.Language, Zone: plan.Zone}, plan, ch, d.links}
}

// Message returns a normal message under a new id.
func (c Composer) Message(now time.Time, title string, sections ...radar.Section) radar.Message {
	return radar.Message{ID: store.NewAlertID(), At: now, Level: radar.Normal, Language: c.Language, Title: title, Sections: sections}
}

// letter is a draft being put into words.
type letter struct {
	Composer
	draft    batch.Draft
	now      time.Time
	events   []radar.Event
	reminder map[int64]bool
	mentions []string
}

// add takes a delivery's event as its group sees it. The people of every group
// that would have sent the event to this channel are mentioned.
func (l *letter) add(d radar.Delivery, views []store.Judged) {
	l.reminder[d.Event] = d.Reminder
	t := l.plan.Target(d.Target)
	for _, view := range views {
		if view.Group == d.Group {
			l.events = append(l.events, view.Event)
		}
		g := l.plan.Group(view.Group)
		if t == nil || g == nil || d.Type.IsHealth() || g.ReportOnly || view.Level < l.channel.MinLevel || !slices.Contains(t.Channels(g), l.channel) {
			continue
		}
		for _, person := range g.Mentions {
			if !slices.Contains(l.mentions, person) {
				l.mentions = append(l.mentions, person)
			}
		}
	}
}

func targetOf(e radar.Event) string { return e.Target }

// message words the draft. If that panics it only counts the events, or they would block the channel for good.
func (l *letter) message() (m radar.Message) {
	if err := panics.Catch(func() error { m = l.worded(); return nil }); err != nil {
		title := radar.Count(len(l.draft.Deliveries), "change", "changes", "条变化").In(l.Language)
		m = l.Message(l.now, title, radar.Section{Link: l.plan.PublicURL, Lines: []radar.Line{{Text: radar.Explain(err).In(l.Language)}}})
	}
	m.Level, m.Mentions, m.Events = l.draft.Level, l.mentions, l.events
	return m
}

func (l *letter) worded() radar.Message {
	// High events lead, and with them their targets.
	ordered := slices.SortedStableFunc(slices.Values(l.events), func(a, b radar.Event) int { return int(b.Level - a.Level) })
	targets := radar.GroupBy(ordered, targetOf)
	m := l.Message(l.now, describe.Clip(l.title(targets), maxTitle))
	if l.draft.Kind == radar.AlertHealth && len(targets) > detailedUpTo {
		m.Sections = l.massOutage()
		return m
	}
	for _, own := range targets {
		section := radar.Section{Heading: l.plan.Name(own[0].Target), Link: l.linkOf(own[0].Target)}
		for _, e := range listed(own) {
			section.Lines = append(section.Lines, l.line(e))
		}
		section.Lines = append(section.Lines, l.rest(len(own)-maxLines)...)
		m.Sections = append(m.Sections, section)
	}
	return m
}

// listed returns those of a target's events that get a line: the high ones, and then the latest.
func listed(own []radar.Event) []radar.Event {
	if len(own) <= maxLines {
		return own
	}
	high := slices.IndexFunc(own, func(e radar.Event) bool { return e.Level < radar.High })
	if high < 0 {
		high = len(own)
	}
	room := max(maxLines-high, 0)
	return slices.Concat(own[max(high-maxLines, 0):high], own[len(own)-room:])
}

func (l *letter) linkOf(target string) string {
	if t := l.plan.Target(target); t != nil {
		return t.Link
	}
	return ""
}

func (l *letter) rest(count int) []radar.Line {
	if count <= 0 {
		return nil
	}
	return []radar.Line{{Text: l.Say("… and %d more, in the dashboard", "……还有 %d 条，请在网页中查看", count), Link: l.plan.PublicURL}}
}

func (l *letter) title(targets [][]radar.Event) string {
	first := l.events[0]
	name, changes := describe.Clip(l.plan.Name(first.Target), maxTitle/2), radar.Count(len(l.events), "change", "changes", "条变化")
	switch {
	case l.draft.Kind == radar.AlertHealth && len(targets) == 1:
		return l.Say("%s: %s", "%s：%s", name, l.healthLabel(l.events[len(l.events)-1]))
	case l.draft.Kind == radar.AlertHealth:
		var counts []string
		for _, same := range radar.GroupBy(l.events, l.healthLabel) {
			counts = append(counts, l.Say("%s %s", "%s%s", radar.Count(len(radar.GroupBy(same, targetOf)), "target", "targets", "个目标"), l.healthLabel(same[0])))
		}
		return strings.Join(counts, l.Say(", ", "，"))
	case len(targets) > 1:
		return l.Say("%s on %d targets", "%[2]d 个目标共 %[1]s", changes, len(targets))
	case l.draft.Topic != "":
		return l.Say("%s: %s", "%s：%s", name, l.merged())
	case len(l.events) > 1:
		return l.Say("%s: %s", "%s：%s", name, changes)
	case first.Type == radar.Added && first.IsWholeItem():
		return l.Say("%s: %s", "%s：%s", name, cmp.Or(first.Title, first.Item))
	default:
		return l.Say("%s: %s", "%s：%s", name, l.headline(first))
	}
}

// isPageText reports whether a change is to a page's whole text, whose passages need no label and are too long for a title.
func isPageText(e radar.Event, change describe.Change) bool {
	return e.Field == radar.FieldText && e.Item == "" && len(change.Passages) > 0
}

func (l *letter) headline(e radar.Event) string {
	change := l.Event(e, 1)
	if isPageText(e, change) {
		return l.Say("the page changed in %s", "页面有 %s", radar.Count(1+change.More, "place", "places", "处变化"))
	}
	return change.Line()
}

// merged gives the topic of merged high events and their count, apart from those that travel with them.
func (l *letter) merged() string {
	count := 0
	for _, d := range l.draft.Deliveries {
		if d.Level == radar.High && d.Topic == l.draft.Topic {
			count++
		}
	}
	title := l.Say("%s, %d changes", "%s，%d 条变化", describe.Clip(l.Field(l.draft.Topic), maxTitle/4), count)
	if others := len(l.events) - count; others > 0 {
		title += l.Say(" (and %d more)", "（另有 %d 条）", others)
	}
	return title
}

func (l *letter) healthLabel(e radar.Event) string {
	if l.reminder[e.ID] {
		return l.Say("still %s", "仍然%s", describe.Type(e.Type))
	}
	return describe.Type(e.Type).In(l.Language)
}

func (l *letter) line(e radar.Event) radar.Line {
	change, detailed := l.Event(e, maxPassages), len(l.events) <= detailedUpTo
	if e.Type.IsHealth() {
		change.Label = l.healthLabel(e)
	}
	line := radar.Line{Text: change.Line(), Link: change.Link}
	switch {
	case isPageText(e, change):
		line.Text = describe.Plain(change.Passages[0])
	case e.Type.IsHealth() && len(l.events) == 1 && change.Subject != "": // the title has the label
		line.Text = change.Subject
	}
	if l.now.Sub(e.At) >= time.Minute {
		line.Text = l.Time(e.At, l.now) + " " + line.Text
	}
	if e.Type.IsHealth() {
		return line
	}
	if detailed {
		line.Details = l.details(e, change)
	} else if more := len(change.Passages) + change.More - 1; more > 0 {
		line.Details = []string{l.morePlaces(more)}
	}
	if l.plan.PublicURL != "" {
		signed := func(kind store.Feedback) string {
			return l.plan.PublicURL + feedback.Prefix + l.links.Token(e.ID, kind)
		}
		line.Link = signed(store.Opened)
		if detailed {
			line.Actions = []radar.Action{{Label: l.Say("Not interesting", "不感兴趣"), Link: signed(store.Dismissed)}}
		}
	}
	return line
}

func (l *letter) morePlaces(count int) string {
	return l.Say("… and %s", "……还有 %s", radar.Count(count, "more place", "more places", "处"))
}

func (l *letter) details(e radar.Event, change describe.Change) (details []string) {
	for _, passage := range change.Passages[min(1, len(change.Passages)):] {
		details = append(details, describe.Plain(passage))
	}
	if change.More > 0 {
		details = append(details, l.morePlaces(change.More))
	}
	if change.Summary != "" {
		details = append(details, change.Summary)
	}
	// Other reasons only say again what the line does.
	if e.Level == radar.High || !e.Score.IsNull() || e.DuplicateOf != nil || e.Type == radar.Spreading {
		details = append(details, e.Reason.In(l.Language))
	}
	return details
}

// massOutage names the targets several to a line, under what happened to them and one example of why.
func (l *letter) massOutage() (sections []radar.Section) {
	for _, same := range radar.GroupBy(l.events, l.healthLabel) {
		section := radar.Section{Heading: l.healthLabel(same[0]), Lines: []radar.Line{
			{Text: l.Say("%s: %s", "%s：%s", l.plan.Name(same[0].Target), same[0].Reason)},
		}}
		const maxNames = 5 * maxLines
		for events := range slices.Chunk(same[1:min(len(same), maxNames)], namesPerLine) {
			var names []string
			for _, e := range events {
				names = append(names, describe.Clip(l.plan.Name(e.Target), 30))
			}
			section.Lines = append(section.Lines, radar.Line{Text: strings.Join(names, ", ")})
		}
		section.Lines = append(section.Lines, l.rest(len(same)-maxNames)...)
		sections = append(sections, section)
	}
	return sections
}

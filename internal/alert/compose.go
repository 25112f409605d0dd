package alert

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
	"plfm-radar/internal/timing/batch"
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
	draft batch.Draft
	now   time.Time
	// events are told in full. Those that the language model set aside only follow a digest.
	events, aside []radar.Event
	reminder      map[int64]bool
	// group is the one through which each event came.
	group map[int64]string
	// alsoFor has each event as the other groups see it that would have sent it to this channel.
	alsoFor map[int64][]store.Judged
	// heard has, for a headline on a topic that the channel has been told of, the event that first told it.
	heard    map[int64]*radar.Event
	mentions []string
}

// add takes a delivery's event as its group sees it. The people of every group
// that would have sent the event to this channel are mentioned.
func (l *letter) add(d radar.Delivery, views []store.Judged) {
	l.reminder[d.Event], l.group[d.Event] = d.Reminder, d.Group
	t := l.plan.Target(d.Target)
	for _, view := range views {
		switch {
		case view.Group != d.Group:
		case d.Level == radar.Low:
			l.aside = append(l.aside, view.Event)
		default:
			l.events = append(l.events, view.Event)
		}
		g := l.plan.Group(view.Group)
		if t == nil || g == nil || d.Type.IsHealth() || g.ReportOnly || view.Level < l.channel.MinLevel || !slices.Contains(t.Channels(g), l.channel) {
			continue
		}
		mayRead := len(l.channel.Groups) == 0 || slices.Contains(l.channel.Groups, view.Group)
		if view.Group != d.Group && mayRead {
			l.alsoFor[d.Event] = append(l.alsoFor[d.Event], view)
		}
		for _, person := range g.Mentions {
			if !slices.Contains(l.mentions, person) {
				l.mentions = append(l.mentions, person)
			}
		}
	}
}

// recall notes which headlines are on a topic that the channel has heard of. That topic's climb or peak is more news, and goes first.
func (l *letter) recall(ctx context.Context, r store.Reader) error {
	for i, e := range l.events {
		if e.RelatedTo == nil {
			continue
		}
		first, heard, err := r.HeardOf(ctx, l.channel.ID, e.Story)
		if err != nil {
			return err
		}
		if !heard {
			continue
		}
		l.heard[e.ID] = &first
		turn := slices.IndexFunc(l.events, func(other radar.Event) bool {
			return other.Story == e.Story && (other.Type == radar.Climbing || other.Type == radar.Peaked)
		})
		if turn > i {
			l.events[i], l.events[turn] = l.events[turn], e
		}
	}
	return nil
}

// message words the draft. If that panics it only counts the events, or they would block the channel for good.
func (l *letter) message() (m radar.Message) {
	word := l.changesAndAside
	if l.draft.Kind == radar.AlertHealth {
		word = l.health
	}
	if err := panics.Catch(func() error { m = word(); return nil }); err != nil {
		title := describe.Other.Count(len(l.draft.Deliveries)).In(l.Language)
		m = l.Message(l.now, title, radar.Section{Link: l.plan.PublicURL, Lines: []radar.Line{{Text: radar.Explain(err).In(l.Language)}}})
	}
	m.Level, m.Mentions, m.Events = l.draft.Level, l.mentions, slices.Concat(l.events, l.aside)
	return m
}

package config

import (
	"net/url"
	"strings"
	"time"

	"plfm-radar/internal/channel"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
	"plfm-radar/internal/timing/batch"
	"plfm-radar/internal/timing/pace"
)

// Plan is a whole configuration, checked and compiled. It is never changed;
// an edit makes another, which shares all that the edit did not touch.
type Plan struct {
	// Generation is that of the stored definitions it was compiled from.
	Generation int64
	Zone       *time.Location
	Language   radar.Language
	// StatedLanguage is empty if Language is the machine's.
	StatedLanguage radar.Language
	// PublicURL has no slash at its end.
	PublicURL      string
	Heartbeat      fetch.Request
	Fetch          fetch.Options
	Timing         batch.Timing
	Retry          []time.Duration
	HealthChannels []*Channel
	Retention      store.Retention
	// Model is nil unless a language model is set up.
	Model *Model
	// Templates names those that a target may use.
	Templates []string

	Groups   []*Group
	Channels []*Channel
	// Ungrouped stands for the targets that are in no group. Its ID is empty, and it is not among Groups.
	Ungrouped *Group

	// statedZone is nil if Zone is the machine's.
	statedZone *time.Location

	targets  *index
	groups   map[string]*Group
	channels map[string]*Channel
	titles   *titles
	basis    *basis
	// last is the highest position of a definition.
	last int
}

// Group returns the group with an id, Ungrouped for the empty one, or nil.
func (p *Plan) Group(id string) *Group { return p.groups[id] }

// Channel returns the channel with an id, or nil.
func (p *Plan) Channel(id string) *Channel { return p.channels[id] }

// Name returns what people call a target, which may have left the plan.
func (p *Plan) Name(target string) string {
	t := p.Target(target)
	if t == nil {
		return p.titles.of(store.KindTarget, target)
	}
	// Pasted shops are all named after their product, so only their sites tell them apart.
	namesake := p.targets.find(byProductName, t.Name, func(other *Target) bool { return other.ID != t.ID })
	if namesake != nil && t.kind == radar.KindProduct && t.Site() != "" && t.Site() != namesake.Site() {
		return t.Site() + " · " + t.Name
	}
	return t.Name
}

// Site is the host of the target's link, without www. It is empty if there is no link.
func (t *Target) Site() string {
	address, err := url.Parse(t.Link)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(address.Hostname(), "www.")
}

// TimingOf returns the waits of a target's alerts in one of its groups. Either may have left the plan.
func (p *Plan) TimingOf(target, group string) batch.Timing {
	timing := p.Timing
	if g := p.groups[group]; g != nil {
		timing = g.timing.over(timing)
	}
	if t := p.Target(target); t != nil {
		timing = t.timing.over(timing)
	}
	return timing
}

func (t timingSpec) over(base batch.Timing) batch.Timing {
	return batch.Timing{Window: t.Window.or(base.Window), Hold: t.Hold.or(base.Hold), Merge: t.Merge.or(base.Merge)}
}

// Target is one thing being watched.
type Target struct {
	ID, Name, Origin string
	// Template is the one that it uses, if any.
	Template string
	// Link is the address to show people. It holds no secret.
	Link    string
	Enabled bool

	Request fetch.Request
	// RequestKey is the same for targets that make the same request.
	RequestKey string
	// Source differs whenever the address, method or body does.
	Source string
	// Fingerprint differs whenever the same reply might be read or compared otherwise.
	Fingerprint string

	// Push is nil unless documents arrive from outside; there is then no Request.
	Push       *Push
	ObeyRobots bool
	// Pages is 1 unless a list is followed over several.
	Pages    int
	FullText bool

	*Extraction
	*Treatment
	Pace pace.Pace
	// Interval is the usual time between scans; Pace has the whole schedule.
	Interval   time.Duration
	Confirm    int
	LearnNoise bool
	StaleAfter time.Duration
	// SameAs is Apart, or the id of a target with the same product. The link outlives that target.
	SameAs string
	// whole is set in a user's plan, whose targets are copies without what is not theirs.
	whole *Target

	// Groups is never empty: it holds Plan.Ungrouped for a target that names none.
	Groups   []*Group
	kind     radar.Kind
	channels []*Channel
	timing   timingSpec
	wish     *Wish
	// definition is what it was compiled from, and term its place among the targets that this gave.
	definition *store.Definition
	term       int
}

// Treatment is how a target's changes are weighed. Targets that were compiled together share an equal one.
type Treatment struct {
	Ignore  diff.Ignore
	Judging judge.Rules
}

// Extraction is shared by all the targets that have the same rules.
type Extraction struct {
	Rules     extract.Rules
	Extractor *extract.Extractor
	// key identifies the Rules, and fingerprint the Shape.
	key, fingerprint string
}

// Kind says how the target's reply is read.
func (t *Target) Kind() radar.Kind { return t.kind }

// Channels returns where the target's alerts go for one of its groups.
func (t *Target) Channels(g *Group) []*Channel {
	if len(t.channels) > 0 {
		return t.channels
	}
	return g.Channels
}

// Group is targets that share keywords, a score baseline, channels and reports.
type Group struct {
	judge.Group
	Name, Origin string
	// Channels holds every channel but other groups' own, if the group names none.
	Channels      []*Channel
	Mentions      []string
	Spread        int
	Daily, Weekly Schedule
	ReportOnly    bool
	// namesChannels is false if it has every channel for want of a choice.
	namesChannels bool
	timing        timingSpec
	wish          *Wish
}

// Channel is one place that alerts go to.
type Channel struct {
	*channel.Channel
	ID, Name, Type, Origin string
	Limit                  radar.Rate
	MinLevel               radar.Level
	Quiet                  batch.Hours
	Digest                 time.Duration
	Language               radar.Language
	Mentions               []string
	// Groups has the ids of those that own it. Without any, it is for everyone.
	Groups []string
	// Trusted is true if its address may be a private one.
	Trusted bool
}

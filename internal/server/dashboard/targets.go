package dashboard

import (
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/values"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// standing is a target and how it is doing.
type standing struct {
	*config.Target
	// Name tells it from another shop's product of the same name.
	Name    string
	Status  radar.Status
	Health  badge
	Snoozed bool
	// Guess is true while its rules are a weak guess.
	Guess bool
	// NextScan is empty if none is planned.
	NextScan string
}

func (v *visit) standing(t *config.Target, s radar.Status) standing {
	st := standing{Target: t, Name: v.plan.Name(t.ID), Status: s, Health: healthBadge(t, s), Snoozed: s.SnoozedUntil.After(v.now)}
	st.Guess = t.IsGuess(s)
	switch wait := s.DueAt.Sub(v.now); {
	case !t.Enabled || s.Paused || t.Request.URL == "":
	case wait < time.Second:
		st.NextScan = v.Say("any moment", "即将")
	default:
		st.NextScan = v.Say("in %s", "%s后", describe.Span(wait))
	}
	return st
}

// latestAmong is how many of a scan's events are looked through for the one that stands for it.
const latestAmong = 6

type targetsPage struct {
	Plan *config.Plan
	targetFilter
	// AllGroups is true for a reader who would still see a target in no group.
	AllGroups bool
	Total     int
	Rows      []targetRow
	Pager     pager
}

// Others counts the matching targets on the list's other pages.
func (p targetsPage) Others() int { return p.Total - len(p.Rows) }

type targetFilter struct {
	Text, Group string
	Ailing      bool
}

func (v *visit) matching(f targetFilter) ([]*config.Target, error) {
	statuses, err := v.Store.Statuses(v.ctx)
	return slices.DeleteFunc(slices.Clone(v.plan.Targets()), func(t *config.Target) bool {
		return !named(t, f.Text) || !t.InGroup(f.Group) || f.Ailing && !ailing(t, statuses[t.ID])
	}), err
}

type targetRow struct {
	standing
	// Value is the target's first number, or how many items it has. Field names a number that is not a price.
	Value, Field string
	Spark        *spark
	Latest       *row
}

func named(t *config.Target, text string) bool {
	return text == "" || strings.Contains(strings.ToLower(t.ID+"\n"+t.Name), strings.ToLower(text))
}

func (v *visit) targets() error {
	page := targetsPage{Plan: v.plan, targetFilter: targetFilter{v.param("name"), v.param("group"), v.param("ailing") != ""}}
	page.AllGroups = v.user().AllGroups
	targets, err := v.matching(page.targetFilter)
	if err != nil {
		return err
	}
	page.Total = len(targets)
	targets, page.Pager = skipping(v, targets)
	for _, t := range targets {
		r, err := v.targetRow(t)
		if err != nil {
			return err
		}
		page.Rows = append(page.Rows, r)
	}
	return v.render("targets", page)
}

func (v *visit) targetRow(t *config.Target) (targetRow, error) {
	status, _, err := v.Store.Status(v.ctx, t.ID)
	if err != nil {
		return targetRow{}, err
	}
	r := targetRow{standing: v.standing(t, status)}
	latest, err := v.Store.Browse(v.ctx, store.EventQuery{Targets: []string{t.ID}, Limit: latestAmong})
	if err != nil {
		return r, err
	}
	if len(latest) > 0 {
		ofOneScan := slices.DeleteFunc(slices.Clone(latest), func(e radar.Event) bool { return !e.At.Equal(latest[0].At) })
		r.Latest = new(v.briefRow(leading(ofOneScan), 1))
	}
	now, err := values.Of(v.ctx, v.Store, t)
	main := values.Main(now)
	switch {
	case err != nil || now.Status.ReadAt.IsZero() || main.Name != "" && main.Value.Kind() > radar.NumberValue:
		return r, err
	case now.Quote.SoldOut:
		r.Value = v.Value(radar.Bool(false), radar.TypeStock, "")
	case main.Name == radar.FieldPrice:
		r.Value = v.spellField(now, main)
	default:
		r.Value, r.Field = v.spellField(now, main), v.Field(main.Name)
	}
	if main.Name != "" {
		r.Spark, err = v.spark(store.SeriesID{Target: t.ID, Field: main.Name}, v.now)
	}
	return r, err
}

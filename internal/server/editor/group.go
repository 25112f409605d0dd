package editor

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/keyword"
	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// groupPage is the editor of one group.
type groupPage struct {
	*draft
	// Matches is nil unless the group has keywords, and targets to find them in.
	Matches *matches.Matches
	// TitlesOnly are lists whose rows have no text for the keywords.
	TitlesOnly []*config.Target
}

// settings reads the form. The keywords after a minus join the words that rule an item out.
func (p *groupPage) settings() (radar.Fields, bool) {
	settings, ok := p.read()
	if typed, err := keyword.Read(p.Values.Get("keywords")); err == nil && len(typed.Excluded) > 0 {
		settings = tree.Extend(settings, "exclude", typed.Excluded...)
	}
	return settings, ok
}

func (ed *editor) listGroups(w http.ResponseWriter, r *http.Request) error {
	type listed struct {
		*config.Group
		Targets []*config.Target
	}
	var groups []listed
	view := ed.view(r.Context())
	for _, g := range view.Plan.Groups {
		groups = append(groups, listed{g, view.Plan.Members(g)})
	}
	ed.pages.Render(w, r, http.StatusOK, "groups", struct {
		Groups []listed
		MayAdd bool
	}{groups, view.User.AllGroups})
	return nil
}

func (ed *editor) showGroup(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.open(r, store.KindGroup, groupSections)
	if err != nil {
		return err
	}
	if d.New() && !d.AllGroups() {
		return manage.GroupsAreAdmins
	}
	d.fill(d.concealed())
	d.place(keywordWarnings(d.stored.Settings), config.Subject(d.Kind, d.ID), true)
	p := &groupPage{draft: d, TitlesOnly: titlesOnly(ed.view(r.Context()).Plan, d.ID)}
	if p.Matches, err = ed.manage.Matching(r.Context(), d.user, d.Kind, d.ID); err != nil {
		return err
	}
	if p.Values.Get("exclude") != "" {
		p.unfold("scoring")
	}
	return ed.show(w, r, "edit-group", d, p)
}

// keywordWarnings validates a group's scoring alone, since trying the whole plan is too slow for showing a page.
func keywordWarnings(group radar.Fields) config.Mistakes {
	scoring := slices.DeleteFunc(slices.Clone(group), func(f radar.Field) bool {
		return !slices.Contains([]string{"id", "keywords", "exclude", "threshold"}, f.Name)
	})
	text := config.YAML(radar.Object(radar.Fields{{Name: "groups", Value: radar.List([]radar.Value{radar.Object(scoring)})}}))
	if file, err := config.Parse("", []byte(text), func(string) (string, bool) { return "", false }); err == nil {
		return file.Warnings
	}
	return nil // a new group has nothing to validate yet
}

func (ed *editor) postGroup(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.open(r, store.KindGroup, groupSections)
	if err != nil {
		return err
	}
	action, argument, _ := strings.Cut(cmp.Or(d.Values.Get("do"), "save"), ":")
	d.takeReadyRules(argument)
	p := &groupPage{draft: d}
	settings, ok := p.settings()
	id, err := ed.id(r.Context(), d, settings)
	if err != nil {
		return err
	}
	switch {
	case !ok:
	case action == "save":
		warnings, saved, err := ed.save(r.Context(), d, settings, id)
		if err != nil {
			return err
		}
		if saved {
			next := "/groups"
			if !settings.Get("keywords").IsNull() { // its page shows how they were understood, and what they match
				next = ui.Path("/groups/%s", id)
			}
			ed.pages.Redirect(w, r, next, withWarnings(radar.Say("Saved.", "已保存。"), warnings))
			return nil
		}
	default:
		plan, err := ed.try(r.Context(), d, settings, id)
		if plan != nil && plan.Group(id) != nil {
			p.Matches, err = matches.Stored(r.Context(), ed.view(r.Context()).Store, plan.Members(plan.Group(id)), plan.Group(id))
		}
		if plan != nil && err == nil && action == "backtest" {
			d.Outcome, err = ed.backtest(r.Context(), plan, backtest.Options{Group: id})
		}
		if err != nil {
			return err
		}
	}
	return ed.show(w, r, "edit-group", d, p)
}

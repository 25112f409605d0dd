package editor

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func (ed *editor) listGroups(w http.ResponseWriter, r *http.Request) error {
	ed.pages.Render(w, r, http.StatusOK, "groups", ed.Plan().Groups)
	return nil
}

func (ed *editor) showGroup(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.open(r, store.KindGroup, groupSections)
	if err != nil {
		return err
	}
	d.fill(d.concealed())
	d.place(keywordWarnings(d.stored.Settings), config.Subject(d.Kind, d.ID), true)
	return ed.show(w, r, "edit-group", d, d)
}

// keywordWarnings validates a group's scoring alone, since trying the whole plan is too slow for showing a page.
func keywordWarnings(group radar.Fields) config.Mistakes {
	scoring := slices.DeleteFunc(slices.Clone(group), func(f radar.Field) bool { return !slices.Contains([]string{"id", "keywords", "threshold"}, f.Name) })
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
	settings, ok := d.read()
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
			ed.pages.Redirect(w, r, "/groups", withWarnings(radar.Say("Saved.", "已保存。"), warnings))
			return nil
		}
	default:
		plan, err := ed.try(r.Context(), d, settings, id)
		if plan != nil && action == "backtest" {
			d.Outcome, err = ed.backtest(r.Context(), plan, backtest.Options{Group: id})
		}
		if err != nil {
			return err
		}
	}
	return ed.show(w, r, "edit-group", d, d)
}

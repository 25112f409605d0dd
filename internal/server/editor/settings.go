package editor

import (
	"io"
	"net/http"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// openSettings locks the controls of whatever the file sets, since the file wins.
func (ed *editor) openSettings(r *http.Request) (*draft, error) {
	d, err := ed.open(r, store.KindSettings, settingsSections)
	if err != nil {
		return nil, err
	}
	file, err := ed.manage.Definition(r.Context(), d.user, store.KindSettings, store.OriginFile)
	fixed := file.Concealed()
	for _, c := range d.controls() {
		if v := tree.Get(fixed, c.Name); !v.IsNull() {
			c.Locked, c.Fixed = true, c.spell(v)
		}
	}
	return d, err
}

func (ed *editor) showSettings(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.openSettings(r)
	if err != nil {
		return err
	}
	d.fill(d.concealed())
	return ed.show(w, r, "settings", d, d)
}

func (ed *editor) postSettings(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.openSettings(r)
	if err != nil {
		return err
	}
	if settings, ok := d.read(); ok {
		warnings, saved, err := ed.save(r.Context(), d, settings, "")
		if err != nil {
			return err
		}
		if saved {
			ed.pages.Redirect(w, r, "/settings", withWarnings(radar.Say("Saved.", "已保存。"), warnings))
			return nil
		}
	}
	return ed.show(w, r, "settings", d, d)
}

func (ed *editor) export(w http.ResponseWriter, r *http.Request) error {
	definitions, err := ed.Store.Definitions(r.Context())
	if err != nil {
		return err
	}
	text, err := config.Export(definitions)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/yaml; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="radar.yaml"`)
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, text) // the reader has gone
	return nil
}

package editor

import (
	"cmp"
	"context"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/preset"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// inherited returns what a target's template, its preset and the defaults give it.
func (ed *editor) inherited(ctx context.Context, target radar.Fields) (radar.Fields, error) {
	var settings radar.Fields
	for _, origin := range []string{store.OriginFile, store.OriginWeb} {
		d, err := ed.definition(ctx, store.KindSettings, origin)
		if err != nil {
			return nil, err
		}
		settings = merge(settings, d.settings)
	}
	// The defaults for a whole page already leave other targets alone.
	defaults := without(settings.Get("defaults").Object(), wholePageKeys...)
	template := settings.Get("templates").Object().Get(cmp.Or(target.Get("use").String(), defaults.Get("use").String())).Object()
	text, _ := preset.Target(merge(merge(target, template), defaults).Get("preset").String(), ed.Plan().Language)
	ready, err := config.Settings(text)
	return merge(merge(template, ready), defaults), err
}

// replace fills the form with settings whose keys give way to reading, and reports whether it did. If not, a note says why.
// What the target would inherit under those keys is turned down with nulls, or it would mix into the new reading.
func (p *targetPage) replace(ctx context.Context, settings, reading radar.Fields, keys []string) bool {
	settings = without(settings, keys...)
	inherited, err := p.ed.inherited(ctx, settings)
	if err != nil {
		p.Notes = append(p.Notes, radar.Explain(err))
		return false
	}
	inherited = slices.DeleteFunc(inherited, func(f radar.Field) bool { return !slices.Contains(keys, f.Name) })
	p.set(merge(settings, turnDown(reading, inherited)))
	return true
}

func turnDown(own, inherited radar.Fields) radar.Fields {
	own = slices.Clone(own)
	for _, f := range inherited {
		switch v := own.Get(f.Name); {
		case v.IsNull():
			own.Set(f.Name, radar.Value{})
		case v.Kind() == radar.ObjectValue:
			own.Set(f.Name, radar.Object(turnDown(v.Object(), f.Value.Object())))
		}
	}
	return own
}

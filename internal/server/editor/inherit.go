package editor

import (
	"context"
	"slices"

	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
)

// replace fills the form with settings whose keys give way to reading, and reports whether it did. If not, a note says why.
// What the target would inherit under those keys is turned down with nulls, or it would mix into the new reading.
func (p *targetPage) replace(ctx context.Context, settings, reading radar.Fields, keys []string) bool {
	settings = tree.Without(settings, keys...)
	inherited, err := p.ed.manage.Inherited(ctx, p.user, settings)
	if err != nil {
		p.Notes = append(p.Notes, radar.Explain(err))
		return false
	}
	inherited = slices.DeleteFunc(inherited, func(f radar.Field) bool { return !slices.Contains(keys, f.Name) })
	p.set(tree.Merge(settings, turnDown(reading, inherited)))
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

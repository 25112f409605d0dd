package editor

import (
	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
)

// readDuration refuses a bare number: the file takes it for seconds, which nobody at a form expects.
func readDuration(text string) (radar.Value, error) {
	if config.LacksUnit(text) {
		return radar.Value{}, radar.Say("Add a unit, as in “%s minutes”, “%[1]s hours” or “%[1]s days”.",
			"请加上单位，如“%s 分钟”“%[1]s 小时”或“%[1]s 天”。", text).Err()
	}
	return radar.Text(text), nil
}

// spelled gives a stored number of seconds its unit, so that the form says what it means.
func (c *control) spelled(v radar.Value) radar.Value {
	if c.Widget == asDuration && v.Kind() == radar.NumberValue && config.LacksUnit(v.String()) {
		return radar.Text(v.String() + "s")
	}
	return v
}

// keepSpelling undoes spelled for the durations that were left alone, so that saving changes only what was edited.
func (d *draft) keepSpelling(settings radar.Fields) radar.Fields {
	for _, c := range d.controls() {
		stored := tree.Get(d.stored.Settings, c.Name)
		if c.Widget == asDuration && !stored.IsNull() && c.spelled(stored).Equal(tree.Get(settings, c.Name)) {
			settings = tree.Put(settings, c.Name, stored)
		}
	}
	return settings
}

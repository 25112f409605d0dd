package dashboard

import (
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// eventFilter is the form above a list of events. Text and Range are only carried on.
type eventFilter struct {
	Group, Target, Level string
	Unread               bool
	Text, Range          string
}

// Selects reports whether the filter leaves out some events, read or not.
func (f eventFilter) Selects() bool {
	return f.Group+f.Target != "" || f.Level != "" && f.Level != radar.Low.String()
}

// Narrows reports whether the filter may be why there is nothing to show.
func (f eventFilter) Narrows() bool { return f.Selects() || f.Unread }

// eventFilter reads the form, and returns the query that it stands for.
func (v *visit) eventFilter() (eventFilter, store.EventQuery, error) {
	f := eventFilter{
		Group: v.param("group"), Target: v.param("target"), Level: v.param("level"),
		Unread: v.param("unread") != "", Range: v.param("range"),
	}
	q := store.EventQuery{Group: f.Group, Unread: f.Unread}
	if f.Target != "" {
		q.Targets = []string{f.Target}
	}
	if f.Level != "" && q.Level.UnmarshalText([]byte(f.Level)) != nil {
		return f, q, mistake{radar.Say("%q is not a level. Use low, normal or high.", "%q 不是级别，请用 low、normal 或 high。", f.Level)}
	}
	return f, q, nil
}

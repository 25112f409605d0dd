package scan

import "plfm-radar/internal/radar"

// noteBlank remembers whether a page's filters have yet to find anything. Only the
// user can tell a mistaken selector from one that waits for its element to appear.
func (r *run) noteBlank(edited bool) {
	memory := &r.status.Memory
	isEmpty := r.state.Shape.WholePage && r.state.Snapshot.Fields.Get(radar.FieldText).String() == ""
	neverFound := r.baseline || edited || memory.Blank
	memory.Blank = isEmpty && len(r.Target.Rules.Filters) > 0 && neverFound
}

func (r *run) warnIfBlank() {
	if r.status.Memory.Blank && r.Target.Push == nil {
		r.status.Warning = radar.Join(r.status.Warning, radar.Say(
			"its `filters` have never found anything; unless you are waiting for something to appear, check them",
			"它的 `filters` 从未找到任何内容；如果不是在等待某些内容出现，请检查过滤器"))
	}
}

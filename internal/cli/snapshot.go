package cli

import (
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// printSnapshot prints the fields, and up to limit items.
func (a *app) printSnapshot(s radar.Snapshot, limit int) {
	const maxCell = 48
	cell := func(v radar.Value, text string) span {
		if v.IsNull() {
			return dim("null")
		}
		return plain(text)
	}
	var rows [][]span
	for _, field := range s.Fields {
		name := field.Name
		for line := range strings.SplitSeq(field.Value.String(), "\n") {
			rows, name = append(rows, []span{bold(name), cell(field.Value, line)}), ""
		}
	}
	a.out.table(rows)
	if len(s.Items) == 0 {
		return
	}
	rows = [][]span{heading("#")}
	for i, item := range s.Items[:min(limit, len(s.Items))] {
		row := []span{dim(strconv.Itoa(i + 1))}
		for _, field := range item.Fields {
			if field.Name == radar.FieldSummary && !item.Fields.Get(radar.FieldContent).IsNull() {
				field.Value = radar.Text("…")
			}
			if row = append(row, cell(field.Value, describe.Clip(field.Value.String(), maxCell))); i == 0 {
				rows[0] = append(rows[0], dim(field.Name))
			}
		}
		rows = append(rows, row)
	}
	a.out.table(rows)
	if len(s.Items) > limit {
		a.out.line(dim(a.say("… %d in all", "……共 %d 条", len(s.Items))))
	}
}

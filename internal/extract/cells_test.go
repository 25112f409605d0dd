package extract

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAColumnIsTheCellThatASearchFinds(t *testing.T) {
	cells := rapid.SliceOf(rapid.SampledFrom([]string{
		`<td headers="a">%d</td>`, `<td headers="价 b">%d</td>`, `<td headers="A">%d</td>`, `<td headers="a 价">%d</td>`,
		`<th headers="a">%d</th>`, `<td headers="">%d</td>`, `<td>%d</td>`, `<td><table><tr><td headers="a">%d</table></td>`,
	}))
	// Single quotes say the same to CSS, but are not how a sheet's rules are written.
	quotedWith := func(quote string) Rules {
		column := func(name string) string { return "td[headers=" + quote + name + quote + "]" }
		return list("tr[id]", named("id", "@id", "a", column("a"), "b", column("价 b"), "c", column("a")+"@headers", "d", "td")...)
	}
	byColumn, bySearch := mustCompile(t, quotedWith(`"`)), mustCompile(t, quotedWith(`'`))
	if got := byColumn.items.fields[2].selector.column; got != "价 b" {
		t.Fatalf("the column is %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		var table strings.Builder
		for row := range 3 {
			fmt.Fprintf(&table, `<tr id="r%d">`, row)
			for _, cell := range cells.Draw(t, "cells") {
				fmt.Fprintf(&table, cell, table.Len())
			}
		}
		page := document("text/html", "<table>"+table.String()+"</table>")
		got, want := byColumn.Extract(page, now).Snapshot.Items, bySearch.Extract(page, now).Snapshot.Items
		if len(got) != 3 || len(want) != 3 {
			t.Fatalf("%d and %d rows, want 3", len(got), len(want))
		}
		for i := range want {
			if asJSON(got[i].Fields) != asJSON(want[i].Fields) {
				t.Fatalf("got %s, want %s", got[i].Fields, want[i].Fields)
			}
		}
	})
}

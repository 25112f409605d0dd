package server

import (
	"fmt"
	"testing"
)

func TestAReportsLinkListsAllOfItsSpan(t *testing.T) {
	r := newRig(t, "")
	rows := `{"title": "old"}`
	r.scan("wire", "["+rows+"]")
	since := r.clock
	for i := range 210 {
		rows = fmt.Sprintf(`{"title": "Notice %d"}, `, i) + rows
	}
	r.scan("wire", "["+rows+"]")
	until := r.clock
	r.scan("wire", `[{"title": "Later"}, `+rows+"]")

	page := r.get("/reports?group=")
	r.counts(page, ".report li", 200)
	r.shows(page, `.report p a[href^="/reports?"]`, "and 11 more")
	r.counts(r.get(fmt.Sprintf("/reports?group=&since=%d&until=%d", since.UnixMilli(), until.UnixMilli())), ".report li", 210)
}

package scan_test

import "testing"

func TestAnAcceptedDefectOutlastsItsWordingButNotAWall(t *testing.T) {
	r := newRig(t, `targets: [{id: jobs, url: SITE/jobs, kind: list, items: {select: li, fields: {title: a, url: a@href}}}]`)
	r.scan("jobs", `<li><a href="/1">Cook</a></li>`)
	r.expect("jobs", "<title>Jobs, week 1</title><p>No openings.</p>", "normal broken")
	if _, err := r.Scanner.Accept(t.Context(), r.job("jobs")); err != nil {
		t.Fatal(err)
	}
	r.expect("jobs", "<title>Jobs, week 2</title><p>No openings.</p>", "")
	r.expect("jobs", "<title>Just a moment...</title><p>Verify you are human.</p>", "normal broken")
}

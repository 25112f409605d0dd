package editor

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"plfm-radar/internal/manage"
)

func TestOneAddressTooManyAddsNone(t *testing.T) {
	r := start(t, loopback)
	var addresses strings.Builder
	for i := range manage.MaxAddresses + 1 {
		fmt.Fprintf(&addresses, "SITE/p/%d\n", i)
	}
	r.get("/new-target/many").press("save", "addresses", addresses.String()).is(http.StatusUnprocessableEntity).shows(beside("addresses"), fmt.Sprint("over ", manage.MaxAddresses))
	if r.Plan().Count() > 0 || r.requests() != "" {
		t.Errorf("it added %d targets and asked for %q", r.Plan().Count(), r.requests())
	}
}

func TestAListThatIsWrongThroughoutNamesItsFirstLines(t *testing.T) {
	p := start(t, loopback).get("/new-target/many").press("save", "addresses", "a\nb\nc\nd\ne\nf\ng")
	p.shows(beside("addresses"), "Line 5").shows(beside("addresses"), "And 2 more")
}

func TestTheTreeSaysWhatItLeavesOut(t *testing.T) {
	r := start(t, loopback)
	members := make([]string, treeBranches+1)
	for i := range members {
		members[i] = fmt.Sprintf(`"m%d": 1`, i)
	}
	for path, document := range map[string]string{
		"/long": `{"a": [1` + strings.Repeat(",1", treeElements) + "]}",
		"/wide": "{" + strings.Join(members, ",") + "}",
		"/deep": strings.Repeat(`{"a":`, treeDepth+1) + "1" + strings.Repeat("}", treeDepth+1),
	} {
		r.publish(path, document)
		r.get("/new-target").press("picker", "url", "SITE"+path).shows(".tree", "and 1 more")
	}
}

func TestThePickerSaysWhenStylesAreMissing(t *testing.T) {
	r := start(t, loopback)
	r.publish("/large.css", strings.Repeat(" ", maxStyleBytes+1))
	var links strings.Builder
	for i := range maxStylesheets + 1 {
		fmt.Fprintf(&links, `<link rel="stylesheet" href="/shop.css?%d">`, i)
	}
	for path, head := range map[string]string{"/many": links.String(), "/large": `<link rel="stylesheet" href="/large.css">`} {
		r.publish(path, "<html><head>"+head+"</head><body><p>Opening hours</p></body></html>")
		r.get("/new-target").press("picker", "url", "SITE"+path).shows("#picked", "looks plainer")
	}
	if hint := r.get("/new-target").press("picker", "url", "SITE/kettle").text("#picked"); strings.Contains(hint, "plainer") {
		t.Errorf("with all its styles, it says %q", hint)
	}
}

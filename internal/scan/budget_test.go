package scan_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/samples"
)

// bulk makes a page large enough to need a turn.
var bulk = "<!--" + strings.Repeat("x", 2<<20) + "-->"

// newWatchfulRig has a site that at each request wants the whole budget for itself, as another large scan would.
func newWatchfulRig(t *testing.T, yaml string) *rig {
	r := newRig(t, yaml)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/robots.txt" {
			return
		}
		brief, cancel := context.WithTimeout(request.Context(), 5*time.Second)
		defer cancel()
		var other fetch.Claim
		if other.Read(brief, fetch.MaxBody) != nil {
			t.Errorf("a turn is held while %s is fetched", request.URL.Path)
		}
		other.Release()
		r.site.Config.Handler.ServeHTTP(w, request)
	}))
	t.Cleanup(site.Close)
	r.edit(strings.ReplaceAll(yaml, "SITE", site.URL))
	return r
}

func TestALargeListHoldsNoTurnWhileItsLinksAreFetched(t *testing.T) {
	r := newWatchfulRig(t, tenders)
	r.scan("n", rows("a")+bulk)
	r.serve("/item/b", notice("/b.docx")+bulk)
	r.serve("/b.docx", samples.Word("Remove the asbestos."))
	r.serve("/item/c", notice())
	list := rows("c", "b", "a") + bulk
	r.expect("n", list, "low added c; normal added b")
	r.expect("n", list, "")
	if items := count(r, r.Store.Items); items != 3 || r.hits["/item/b"] != 1 || r.hits["/b.docx"] != 1 {
		t.Errorf("%d items after the requests %v", items, r.hits)
	}
}

func TestALargeListHoldsNoTurnWhileItsNextPageIsFetched(t *testing.T) {
	r := newWatchfulRig(t, with(news, "next: a.next"))
	r.serve("/2", rows("b"))
	if result := r.scan("n", rows("a")+`<a class="next" href="/2">more</a>`+bulk); result.Items != 2 {
		t.Errorf("%d items (%s)", result.Items, result.Error.EN)
	}
}

func TestWhatJQMakesOfASmallReplyTakesATurn(t *testing.T) {
	r := newRig(t, `targets: [{id: j, url: SITE/j, kind: json, jq: '{text: ("x" * .size)}'}]`)
	r.scan("j", `{"size": 1}`)
	const large = `{"size": 3000000}`
	r.serve("/j", large)
	var other fetch.Claim
	defer other.Release()
	if err := other.Read(t.Context(), fetch.MaxBody); err != nil {
		t.Fatal(err)
	}
	brief, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := r.Scanner.Scan(brief, r.job("j")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("it did not wait for its turn: %v", err)
	}
	other.Release()
	if result := r.scan("j", large); len(result.Events) != 1 || last(result).Type != radar.Modified {
		t.Errorf("then it made %d events (%s)", len(result.Events), result.Error.EN)
	}
}

func TestAFloodOfChangesIsCountedAndTheTargetGoesOn(t *testing.T) {
	flags := func(value string) string {
		var document strings.Builder
		for n := range 250_001 {
			fmt.Fprintf(&document, `"k%d":%s,`, n, value)
		}
		return "{" + document.String() + `"end":true}`
	}
	r := newRig(t, "groups: [{id: g, keywords: [关税]}]\ntargets: [{id: j, url: SITE/j, kind: json, group: g}]")
	r.scan("j", flags("true"))
	e := last(r.expect("j", flags("false"), "normal summary"))
	if want := "250,001 changes in one scan, too many to list. One of them: k0"; !strings.HasPrefix(e.Reason.EN, want) || !e.Remark.IsZero() {
		t.Errorf("it says %q and %q", e.Reason.EN, e.Remark.EN)
	}
	if result := r.scan("j", strings.Replace(flags("false"), "false", "true", 1)); len(result.Events) != 1 || last(result).Field != "k0" {
		t.Errorf("the next change made %d events (%s)", len(result.Events), result.Error.EN)
	}
}

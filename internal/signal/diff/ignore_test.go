package diff_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// A path is spelled while comparing and read again by backtests and history, which must agree on what is ignored.
func FuzzPaths(f *testing.F) {
	f.Add("token", "data", "7", "token")
	f.Add("data[*].t*", "data", `x"].token`, "t")
	f.Add(`$.["a.b"].*`, "a.b", "", "[")
	f.Add("*", "", ".", "\xff")
	f.Fuzz(func(t *testing.T, pattern, top, label, leaf string) {
		ignore := diff.NewIgnore([]string{pattern})
		ignore.CoversPath(label) // any text may be asked about
		if leaf == "id" || leaf == "key" || leaf == "name" || len(top)+len(label) > 200 {
			return
		}
		events := func(ignore diff.Ignore) []radar.Event {
			document := func(n int64) (s radar.Snapshot) {
				element := radar.Fields{{Name: "name", Value: radar.Text(label)}, {Name: leaf, Value: radar.Int(n)}}
				s.Fields.Set(top, radar.List([]radar.Value{radar.Object(element)}))
				return s
			}
			return diff.Compare(document(1), document(2), diff.Rules{Ignore: ignore}).Events
		}
		path := events(diff.Ignore{})[0].Field
		if utf8.ValidString(pattern+" "+path) && !strings.HasPrefix(pattern, "$.") && strings.ContainsAny(pattern, ".[") && len(pattern) < 200 {
			expression := strings.NewReplacer(`\.\*`, `[.\[].*`, `\*`, `.*`).Replace(regexp.QuoteMeta(pattern))
			// Short of the whole path, a match ends where a member or element does.
			whole, start := regexp.MustCompile(`(?s)^`+expression+`$`), regexp.MustCompile(`(?s)^`+expression+`(?:$|[.\[])`)
			if covered := ignore.CoversPath(path); whole.MatchString(path) && !covered || covered && !start.MatchString(path) {
				t.Fatalf("%q covers %s: %v", pattern, path, covered)
			}
		}
		if got := diff.TopField(path); got != top {
			t.Fatalf("%s lies in %q, want %q", path, got, top)
		}
		whole := diff.Compare(radar.Snapshot{}, nested(top, 1, radar.Int(1)), diff.Rules{}).Events[0].Field
		if ignore.CoversPath(whole + "[0].name") { // the array is then not aligned
			return
		}
		if found := events(ignore); ignore.CoversPath(path) != (len(found) == 0) {
			t.Fatalf("with %q ignored, %s is covered: %v, and makes %d events", pattern, path, ignore.CoversPath(path), len(found))
		}
	})
}

func TestManyPatternsThatStartAlike(t *testing.T) {
	var patterns []string
	for n := range 1200 {
		patterns = append(patterns, strings.Repeat("a", n)+"b")
	}
	if ignore := diff.NewIgnore(patterns); !ignore.Covers("aaab") || ignore.Covers("aaa") {
		t.Error("the patterns do not match as they do alone")
	}
}

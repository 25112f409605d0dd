package extract

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"plfm-radar/internal/radar"
)

// Each of these would run for minutes or hours.
func TestSlowRulesAreStopped(t *testing.T) {
	const slowRegex = `(?:\w*\w*\w*x){1000}y`
	siblings, letters := "<p>"+strings.Repeat("<i></i>", 30_000), "<p>"+strings.Repeat("x", 1<<20)
	for name, c := range map[string]struct {
		rules Rules
		body  string
	}{
		"XPath":        {Rules{Fields: named("a", "//i[count(//i[count(//i[count(//i) > 0]) > 0]) = 0]")}, siblings[:3503]},
		"CSS":          {Rules{Fields: named("a", "u ~ i ~ i")}, siblings},
		"exclude":      {Rules{Fields: []Field{{Name: "a", Select: "p", Exclude: "u ~ i ~ i"}}}, siblings},
		"regex":        {Rules{Fields: []Field{{Name: "a", Select: "p", Regex: slowRegex}}}, letters},
		"ignore_lines": {Rules{IgnoreLines: []string{slowRegex}}, letters},
		"JSONPath":     {Rules{Fields: named("a", "$[?$[?@ < 0]]")}, "[" + strings.Repeat("1,", 50_000) + "1]"},
	} {
		x := mustCompile(t, c.rules)
		x.deadline.limit = 200 * time.Millisecond
		if defect := x.Extract(document("text/html", c.body), now).Defect.EN; !strings.Contains(defect, "longer than the limit of 200ms") {
			t.Errorf("%s: defect %q", name, defect)
		}
		for patience := time.Now().Add(time.Minute); isOverdue(x.deadline); time.Sleep(time.Millisecond) {
			if time.Now().After(patience) {
				t.Fatalf("%s: the work goes on", name)
			}
		}
	}
}

func isOverdue(d *deadline) bool {
	for range d.overdue.Range {
		return true
	}
	return false
}

func TestWorkThatDoesNotStopIsNotWaitedForOrRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, start := &deadline{limit: maxTime}, time.Now()
		quick := func(*budget) int { return 1 }
		if _, err := inTime(d, func(*budget) int { time.Sleep(time.Hour); return 1 }); err == nil || time.Since(start) != maxTime {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		if got, err := inTime(d, quick); got != 0 || err == nil {
			t.Errorf("beside overdue work: got %d, %v", got, err)
		}
		if got, err := inTimeFor("https://other.example/", d, quick); got != 1 || err != nil {
			t.Errorf("another target with the same rules: got %d, %v", got, err)
		}
		time.Sleep(time.Hour)
		if got, err := inTime(d, quick); got != 1 || err != nil {
			t.Errorf("once it has ended: got %d, %v", got, err)
		}
	})
}

func TestStudyHasTheSameLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := Study(document("text/html", "<p>x"), "", func(p *Parsed) int {
			for !p.Abandoned() {
				time.Sleep(time.Second)
			}
			return 1
		})
		if err == nil || !strings.Contains(err.Error(), "longer than the limit") {
			t.Errorf("got %v", err)
		}
		time.Sleep(time.Second)
	})
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		c, _ := recover().(*crash)
		if c == nil || fmt.Sprint(c) != "boom" || !strings.Contains(c.LogValue().String(), "deadline_test.go") {
			t.Errorf("recovered %v", c)
		}
	}()
	_, _ = inTime(&deadline{limit: maxTime}, func(*budget) radar.Value { panic("boom") })
}

package judge

import (
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

const (
	// A field or line is noise once it has changed in noisyFrom of the last 8 good scans.
	noisyFrom = 6
	// maxChurn bounds what is remembered for one target.
	maxChurn = 500
)

var (
	// A counter, a clock or a token has digits in it.
	varying = regexp.MustCompile(`[A-Za-z0-9_=+/-]*[0-9][A-Za-z0-9_=+/.,:-]*|[A-Za-z0-9_=+/-]{20,}`)
	money   = regexp.MustCompile(`(?i)\p{Sc}|price|cost|amount|stock|价|價|[0-9万] ?(元|块|円)|库存|\b(usd|eur|gbp|cny|rmb|jpy|chf|kr|zł)`)
)

// Learn notes what changed in good scan number read, and marks as Noisy the
// events in which nothing else changed than what nearly always does. Prices,
// titles and the fields that the user named are never noise.
func Learn(known map[string]radar.Churn, read int, shape radar.Shape, events []radar.Event) map[string]radar.Churn {
	churn := maps.Clone(known)
	maps.DeleteFunc(churn, func(_ string, c radar.Churn) bool { return read-c.Read >= 8 })
	for i := range events {
		subjects := churning(events[i], shape)
		events[i].Noisy = len(subjects) > 0
		for _, subject := range subjects {
			c, tracked := churn[subject]
			if subject != "" && (tracked || len(churn) < maxChurn) {
				if churn == nil {
					churn = map[string]radar.Churn{}
				}
				c = radar.Churn{Read: read, Bits: c.Bits<<min(max(read-c.Read, 0), 8) | 1}
				churn[subject] = c
			}
			events[i].Noisy = events[i].Noisy && bits.OnesCount8(c.Bits) >= noisyFrom
		}
	}
	return churn
}

// Muted lists the fields and line patterns that are taken for noise as of good scan number read.
func Muted(churn map[string]radar.Churn, read int) (subjects []string) {
	for subject, c := range churn {
		if bits.OnesCount8(c.Bits<<min(max(read-c.Read, 0), 8)) >= noisyFrom {
			subjects = append(subjects, subject)
		}
	}
	slices.Sort(subjects)
	return subjects
}

// churning names what an event changed: a field, or each changed line with its
// varying parts masked. An empty name stands for something that cannot be noise.
func churning(e radar.Event, shape radar.Shape) (subjects []string) {
	switch {
	case e.Type != radar.Modified || named(e, shape) || isTitle(e.Field) || money.MatchString(e.Field):
		return nil
	case !shape.WholePage:
		if hasMoney(e.New.String()) {
			return nil
		}
		return []string{strings.TrimSpace(e.Item + " " + e.Field)}
	}
	for _, hunk := range diff.Lines(e.Old.String(), e.New.String()) {
		if len(hunk.Old) != len(hunk.New) {
			subjects = append(subjects, "")
			continue
		}
		for i, line := range hunk.New {
			subjects = append(subjects, linePattern(hunk.Old[i], line))
		}
	}
	return subjects
}

func isTitle(path string) bool { return strings.HasSuffix("."+path, "."+radar.FieldTitle) }

func hasMoney(text string) bool { return len(text) < 200 && money.MatchString(text) }

// linePattern masks the numbers and tokens that differ between two versions of a
// line, and keeps those that do not, so that a change in one of them is news.
func linePattern(old, fresh string) string {
	const maxLine = 500
	if len(fresh) > maxLine || money.MatchString(fresh) || varying.ReplaceAllString(old, "…") != varying.ReplaceAllString(fresh, "…") {
		return ""
	}
	before, i := varying.FindAllString(old, -1), -1
	return varying.ReplaceAllStringFunc(fresh, func(token string) string {
		if i++; i < len(before) && before[i] == token && !dateLike(token) {
			return token
		}
		return "…"
	})
}

// dateLike tokens beside a clock change once a day, and belong to the same noise.
func dateLike(token string) bool { return strings.Count(token, "-")+strings.Count(token, "/") == 2 }

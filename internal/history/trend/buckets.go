package trend

import (
	"time"

	"plfm-radar/internal/radar"
)

// MaxBuckets is how many widths long a span may be.
const MaxBuckets = 10_000

const day = 24 * time.Hour

// Bucket is one slice of a span. A value carried in from the slice before is its First.
type Bucket struct {
	Start time.Time `json:"start"`
	Summary
}

// Buckets cuts a span into slices of a width, from the series' first point on.
// They are counted from midnight in zone, and those of whole days follow its calendar.
func Buckets(points []radar.Point, since, until time.Time, width time.Duration, zone *time.Location) ([]Bucket, error) {
	if width < time.Second {
		return nil, radar.Say("a bucket must be a second wide at least", "时间段至少为 1 秒").Err()
	}
	if len(points) == 0 {
		return nil, nil
	}
	if since.Before(points[0].At) {
		since = points[0].At
	}
	if (until.Sub(since)-1)/width >= MaxBuckets {
		return nil, radar.Say("that makes over %d buckets; choose wider ones or a shorter span", "时间段超过 %d 个，请加大时间段或缩短范围", MaxBuckets).Err()
	}
	midnight := Midnight(since, zone)
	start := midnight.Add(since.Sub(midnight).Truncate(width))
	if width%day == 0 {
		start = midnight
	}
	var buckets []Bucket
	for since.Before(until) {
		end := start.Add(width)
		if width%day == 0 {
			end = Midnight(end.Add(day/2), zone)
		}
		for len(points) > 1 && !points[1].At.After(since) {
			points = points[1:]
		}
		stop := end
		if until.Before(end) {
			stop = until
		}
		buckets = append(buckets, Bucket{start.UTC(), Summarise(points, since.UTC(), stop)})
		start, since = end, end
	}
	return buckets, nil
}

// Midnight returns the start of the day in zone that a moment lies in.
func Midnight(t time.Time, zone *time.Location) time.Time {
	year, month, date := t.In(zone).Date()
	start := time.Date(year, month, date, 0, 0, 0, 0, zone)
	if start.Day() != date { // the clocks skipped midnight
		_, start = start.ZoneBounds()
	}
	return start
}

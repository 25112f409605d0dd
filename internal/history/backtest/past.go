package backtest

import (
	"context"
	"sort"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
)

const (
	// A series is read ahead to the end of the replay once it has been asked for this often, while there is room.
	oftenAsked     = 6
	maxPointsAhead = 200_000
)

// stretch is what has been read ahead of one series. It answers for up to depth points before any moment from since on.
type stretch struct {
	asked, depth int
	since        time.Time
	points       []radar.Point
}

// past is a target's, without a query for each step of a number that moves often.
type past struct {
	*scan.Past
	replay *replay
	target string
}

func (r *replay) pastOf(ctx context.Context, target string) past {
	return past{scan.NewPast(ctx, r.reader, target), r, target}
}

// Recent implements judge.Past.
func (p past) Recent(item, field string, before time.Time, limit int) []radar.Point {
	r, id := p.replay, store.SeriesID{Target: p.target, Item: item, Field: field}
	s := r.stretches[id]
	if limit <= s.depth && !before.Before(s.since) {
		end := s.countBefore(before)
		return s.points[max(end-limit, 0):end:end]
	}
	recent := p.Past.Recent(item, field, before, limit)
	s.asked++
	if s.asked >= oftenAsked && limit > s.depth && len(recent) > 0 && r.pointsAhead < maxPointsAhead {
		// A series that was restarted meanwhile no longer reaches back to here.
		ahead := p.Curve(item, field, recent[0].At, r.end)
		if len(ahead) > 0 && !ahead[0].At.After(recent[0].At) {
			r.pointsAhead += len(ahead) - len(s.points)
			s.depth, s.since, s.points = limit, before, ahead
		} else {
			s.asked = -len(ahead) // reading it again waits until that is paid for
		}
	}
	r.stretches[id] = s
	return recent
}

// Extremes implements judge.Past.
func (p past) Extremes(item, field string, since, until time.Time) []radar.Point {
	r, id := p.replay, store.SeriesID{Target: p.target, Item: item, Field: field}
	s := r.curves[id]
	isReadAhead := len(s.points) > 0 && !since.Before(s.since) && s.points[0].At.Before(until)
	if isReadAhead && !since.After(until) {
		return s.points[max(s.countBefore(since)-1, 0):s.countBefore(until)]
	}
	s.asked++
	if s.asked >= oftenAsked && r.pointsAhead < maxPointsAhead {
		// A series that is restarted later no longer reaches back to until.
		ahead := p.Curve(item, field, since, r.end)
		if len(ahead) > 0 && ahead[0].At.Before(until) {
			r.pointsAhead += len(ahead) - len(s.points)
			s.since, s.points = since, ahead
		} else {
			s.asked = -len(ahead)
		}
	}
	r.curves[id] = s
	return p.Past.Extremes(item, field, since, until)
}

func (s stretch) countBefore(moment time.Time) int {
	return sort.Search(len(s.points), func(i int) bool { return !s.points[i].At.Before(moment) })
}

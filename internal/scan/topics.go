package scan

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/story"
	"plfm-radar/internal/store"
)

// lateForEach is how many headlines take as long to read as one item takes to match.
const lateForEach = 20

// topics is a process's copy of the stored headlines. It is read when the first item arrives, and
// brought up to date before each use, so that every process, however young, has the same.
type topics struct {
	mutex  sync.RWMutex
	recent story.Recent
	upTo   int64
}

// catchUp returns the last item that it has taken account of.
func (t *topics) catchUp(ctx context.Context, reader store.Reader, now time.Time) (upTo int64, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.recent.Expire(now)
	_, t.upTo, err = readHeadlines(ctx, reader, &t.recent, t.upTo, now)
	return t.upTo, err
}

func (t *topics) related(title string, target int64, late *story.Recent) (story.Headline, bool) {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	return t.recent.Related(title, target, late)
}

// readHeadlines adds those of the items after an id, and returns how many they were and where to go on from.
func readHeadlines(ctx context.Context, reader store.Reader, to *story.Recent, after int64, now time.Time) (int, int64, error) {
	last, err := reader.LastItem(ctx)
	if err != nil || last <= after {
		return 0, after, err
	}
	headlines, err := reader.Headlines(ctx, after, last, now.Add(-story.TopicWindow), story.MaxRecent)
	if err != nil {
		return 0, after, err
	}
	for _, h := range slices.Backward(headlines) {
		to.Add(story.Headline(h))
	}
	return len(headlines), last, nil
}

// headlineOf returns the title by which an arrival has a topic. Goods and old articles have none.
func (c *commit) headlineOf(f *filing) string {
	isGoods := c.Target.Kind() == radar.KindProduct || !f.fields.Get(radar.FieldPrice).IsNull()
	// A date without a time stands for the start of its day, hence the second day.
	published, dated := f.fields.Get(radar.FieldPublished).Time()
	isOld := dated && !f.print.Ranked() && c.at.Sub(published) > 2*story.TopicWindow
	if isGoods || isOld || !f.print.IsHeadline() {
		return ""
	}
	title := f.fields.Get(radar.FieldTitle).String()
	return strings.ToValidUTF8(title[:min(len(title), story.MaxHeadline)], "")
}

// matchTopics finds an earlier headline for the arrivals that have no story yet. It is a matchFunc. The first call,
// before the writer, goes through the recent ones. Later calls keep what came since apart, as it may not be committed.
func (c *commit) matchTopics(ctx context.Context, reader store.Reader, limit int) (err error) {
	alone := slices.DeleteFunc(slices.Clone(c.bundle.filings), func(f *filing) bool {
		return f == nil || f.headline == "" || f.kin.ID != 0
	})
	if len(alone) == 0 {
		return nil
	}
	var late *story.Recent
	if c.late == nil {
		c.late = &story.Recent{}
		c.headlinesUpTo, err = c.topics.catchUp(ctx, reader, c.at)
	} else {
		var count int
		count, c.headlinesUpTo, err = readHeadlines(ctx, reader, c.late, c.headlinesUpTo, c.at)
		if count == 0 {
			return err
		}
		if count/lateForEach > limit {
			c.late = nil // the next try starts from the process's copy
			return errOvertaken
		}
		late = c.late
	}
	for i := 0; i < len(alone) && err == nil; i++ {
		if earlier, found := c.topics.related(alone[i].headline, c.status.Row, late); found {
			alone[i].kin.Related = true
			alone[i].kin.Item, _, err = reader.Item(ctx, earlier.Item)
		}
	}
	return err
}

package scan

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"plfm-radar/internal/config"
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
func headlineOf(f *filing, t *config.Target, at time.Time) string {
	isGoods := t == nil || t.Kind() == radar.KindProduct || !f.fields.Get(radar.FieldPrice).IsNull()
	// A date without a time stands for the start of its day, hence the second day.
	published, dated := f.fields.Get(radar.FieldPublished).Time()
	isOld := dated && !f.print.Ranked() && at.Sub(published) > 2*story.TopicWindow
	if isGoods || isOld || !f.print.IsHeadline() {
		return ""
	}
	title := f.fields.Get(radar.FieldTitle).String()
	return strings.ToValidUTF8(title[:min(len(title), story.MaxHeadline)], "")
}

// matchTopics finds an earlier headline for the arrivals that have no story yet. It is a matchFunc. The first call,
// before the writer, goes through the recent ones. Later calls keep what came since apart, as it may not be committed.
func (b *bundle) matchTopics(ctx context.Context, reader store.Reader, limit int) (err error) {
	alone := slices.DeleteFunc(slices.Clone(b.filings), func(f *filing) bool {
		return f == nil || f.headline == "" || f.kin.ID != 0
	})
	if len(alone) == 0 {
		return nil
	}
	var late *story.Recent
	if b.late == nil {
		titles := make([]string, len(alone))
		for i, f := range alone {
			titles[i] = f.headline
		}
		b.late = story.LateFor(titles)
		b.headlinesUpTo, err = b.topics.catchUp(ctx, reader, b.At)
	} else {
		var count int
		count, b.headlinesUpTo, err = readHeadlines(ctx, reader, b.late, b.headlinesUpTo, b.At)
		if count == 0 {
			return err
		}
		if count/lateForEach > limit {
			b.late = nil // the next try starts from the process's copy
			return errOvertaken
		}
		late = b.late
	}
	for i := 0; i < len(alone) && err == nil; i++ {
		if earlier, found := b.topics.related(alone[i].headline, b.Row, late); found {
			alone[i].kin.Related = true
			alone[i].kin.Item, _, err = reader.Item(ctx, earlier.Item)
		}
	}
	return err
}

package alert_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"plfm-radar/internal/alert"
	"plfm-radar/internal/channel"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/schedule"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestMain(m *testing.M) { storetest.RunOnBothEngines(m) }

// Pieces of configuration. No address in them is ever dialled.
const (
	hook      = "channels: [{id: hook, type: webhook, url: 'http://127.0.0.1/'}]\n"
	twoHooks  = "channels: [{id: hook, type: webhook, url: 'http://127.0.0.1/'}, {id: ops, type: webhook, url: 'http://127.0.0.1/'}]\n"
	oneTarget = "targets: [{id: a, url: 'http://127.0.0.1/a'}]\n"
)

func hookWith(settings string) string {
	return "channels: [{id: hook, type: webhook, url: 'http://127.0.0.1/', " + settings + "}]\n"
}

// targets defines t0, t1 and so on.
func targets(count int) string {
	var yaml strings.Builder
	yaml.WriteString("targets:\n")
	for i := range count {
		fmt.Fprintf(&yaml, "  - {id: t%d, url: 'http://127.0.0.1/%[1]d'}\n", i)
	}
	return yaml.String()
}

var (
	delivered = channel.Outcome{Status: channel.Delivered}
	busy      = channel.Outcome{Status: channel.Temporary, Cause: radar.Verbatim("HTTP 503")}
	refused   = channel.Outcome{Status: channel.Permanent, Cause: radar.Verbatim("wrong token")}
)

// try is one attempt that reached a channel.
type try struct {
	channel.Attempt
	channel string
	// at is the time since the timeline began.
	at     time.Duration
	status channel.Status
}

// hooked is what a webhook was told.
type hooked struct {
	Title, Text string
	Events      []struct{ ID int64 }
}

func (t try) hooked() hooked {
	var body struct{ Data hooked }
	if err := json.Unmarshal([]byte(t.Body), &body); err != nil {
		panic(err)
	}
	return body.Data
}

// rig is the sending half of a radar on a real database. Its timeline begins at midnight UTC.
type rig struct {
	*testing.T
	database string
	began    time.Time
	// The rest of these is the latest process's.
	store     *store.Store
	live      *config.Live
	deliverer *alert.Deliverer
	sends     *schedule.Sends
	stop      func()

	mu     sync.Mutex
	tries  []try
	answer func(context.Context, try) channel.Outcome
}

func timeline(t *testing.T, yaml string, play func(*rig)) {
	t.Parallel()
	database := storetest.Database(t, t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, database: database, began: time.Now()}
		r.always(delivered)
		r.start(yaml)
		play(r)
	})
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// start runs one more process on the database.
func (r *rig) start(yaml string) {
	s, err := store.Open(r.Context(), r.database)
	r.must(err)
	log := slog.New(slog.DiscardHandler)
	r.store, r.live = s, config.NewLive(s, func(*config.Plan) {})
	r.configure(yaml)
	r.deliverer, err = alert.New(r.Context(), s, nil, log)
	r.must(err)
	r.deliverer.Send = r.receive
	sends := &schedule.Sends{Deliverer: r.deliverer, Live: r.live, Log: log, Poll: 20 * time.Second}
	ctx, cancel := context.WithCancel(r.Context())
	var running sync.WaitGroup
	running.Go(func() { sends.Run(ctx) })
	r.sends, r.stop = sends, sync.OnceFunc(func() {
		cancel()
		running.Wait()
		r.must(s.Close())
	})
	r.Cleanup(r.stop)
	synctest.Wait()
}

func (r *rig) configure(yaml string) {
	r.Helper()
	file, err := config.Parse("radar.yaml", []byte("timezone: UTC\nlanguage: en\n"+yaml), func(string) (string, bool) { return "", false })
	r.must(err)
	r.must(r.live.Apply(r.Context(), file))
}

func (r *rig) receive(ctx context.Context, ch *config.Channel, a channel.Attempt) channel.Outcome {
	t := try{Attempt: a, channel: ch.ID}
	r.mu.Lock()
	answer := r.answer
	r.mu.Unlock()
	outcome := answer(ctx, t)
	t.status, t.at = outcome.Status, time.Since(r.began)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tries = append(r.tries, t)
	return outcome
}

func (r *rig) answering(answer func(context.Context, try) channel.Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

func (r *rig) always(outcome channel.Outcome) {
	r.answering(func(context.Context, try) channel.Outcome { return outcome })
}

// when gives an outcome to the tries that match, and delivers the others.
func (r *rig) when(matches func(try) bool, outcome channel.Outcome) {
	r.answering(func(_ context.Context, t try) channel.Outcome {
		if matches(t) {
			return outcome
		}
		return delivered
	})
}

func (r *rig) write(change func(context.Context, store.Tx) error) {
	r.Helper()
	r.must(r.store.Write(r.Context(), change))
}

func duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	if err != nil {
		panic(err)
	}
	return d
}

// at runs the timeline up to a moment, and there records events in one commit.
func (r *rig) at(moment string, events ...radar.Event) {
	r.Helper()
	time.Sleep(duration(moment) - time.Since(r.began))
	synctest.Wait()
	plan := r.live.Plan()
	r.write(func(ctx context.Context, tx store.Tx) error {
		for _, e := range events {
			if err := record(ctx, tx, plan, e); err != nil {
				return err
			}
		}
		return nil
	})
}

func record(ctx context.Context, tx store.Tx, plan *config.Plan, e radar.Event) error {
	status, _, err := tx.Status(ctx, e.Target)
	if err != nil {
		return err
	}
	var verdicts []radar.Verdict
	for _, g := range plan.Target(e.Target).Groups {
		tags := e.Tags
		if g.Keywords.Scores() {
			tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return g.Keywords.Match(tag).Score == 0 })
		}
		verdicts = append(verdicts, radar.Verdict{Group: g.ID, Level: e.Level, Score: e.Score, Tags: tags, Reason: e.Reason, Topic: e.Field})
	}
	e.At = time.Now()
	if err := tx.AddEvent(ctx, status.Row, &e, verdicts); err != nil {
		return err
	}
	for _, d := range scan.Route(plan, plan.Target(e.Target), e, verdicts) {
		if err := tx.AddDelivery(ctx, d, scan.OriginalOf(e)); err != nil {
			return err
		}
	}
	return nil
}

func normal(target, title string) radar.Event {
	return radar.Event{Target: target, Type: radar.Added, Item: title, Title: title, Level: radar.Normal}
}

func scored(target, title string) radar.Event {
	e := normal(target, title)
	e.Score = radar.Int(8)
	return e
}

func high(target, field string) radar.Event {
	return radar.Event{Target: target, Type: radar.Modified, Field: field, Old: radar.Bool(false), New: radar.Bool(true), Level: radar.High}
}

func health(target string, what radar.EventType) radar.Event {
	return radar.Event{Target: target, Type: what, Level: radar.Normal, Reason: radar.Verbatim("HTTP 502")}
}

// each makes an event for the targets from one number up to another.
func each(from, to int, event func(target string) radar.Event) (events []radar.Event) {
	for i := from; i < to; i++ {
		events = append(events, event(fmt.Sprint("t", i)))
	}
	return events
}

func (r *rig) triesOn(id string) []try {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.tries), func(t try) bool { return t.channel != id })
}

// expect compares all of a webhook's tries so far, each spelled "hh:mm title", with the status unless it was delivered.
func (r *rig) expect(id string, want ...string) {
	r.Helper()
	var got []string
	for _, t := range r.triesOn(id) {
		line := fmt.Sprintf("%02d:%02d %s", t.at/time.Hour, t.at%time.Hour/time.Minute, t.hooked().Title)
		if t.status != channel.Delivered {
			line += " [" + t.status.String() + "]"
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		r.Errorf("%s got\n\t%s\nwant\n\t%s", id, strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func (r *rig) contains(text string, wanted ...string) {
	r.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			r.Errorf("%q is missing from:\n%.2000s", want, text)
		}
	}
}

func (r *rig) firstAlert() radar.Alert {
	r.Helper()
	alert, _, err := r.store.Alert(r.Context(), r.triesOn("hook")[0].AlertID)
	r.must(err)
	return alert
}

// withinRate fails if any span of the rate's length holds more tries than it allows.
func (r *rig) withinRate(id string) {
	r.Helper()
	tries, limit := r.triesOn(id), r.live.Plan().Channel(id).Limit
	for i := limit.Count; i < len(tries); i++ {
		if span := tries[i].at - tries[i-limit.Count].at; span < limit.Per {
			r.Fatalf("%s got %d messages within %s, at %s", id, limit.Count+1, span, tries[i].at)
		}
	}
}

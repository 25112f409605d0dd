package push

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gomodule/redigo/redis"

	"plfm-radar/internal/config"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/fetch/redisdial"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
)

const (
	// block is how long one read waits for an entry; it also keeps the connection from idling.
	block = time.Second
	// An entry that a consumer has held this long without acknowledging it is taken over.
	abandonedAfter = 30 * time.Second
	batchSize      = 50
	maxBackoff     = 30 * time.Second
	// maxAside is about how many unreadable entries are kept.
	maxAside = 10_000
)

// Consume reads the stream of every push target that has one, following the plan, until ctx ends.
func (r Receiver) Consume(ctx context.Context) {
	type reading struct {
		stream config.Stream
		stop   context.CancelFunc
	}
	var consumers sync.WaitGroup
	defer consumers.Wait()
	running := map[string]reading{}
	for known := (*config.Plan)(nil); ctx.Err() == nil; pause(ctx, time.Second) {
		if r.Live.Plan() == known {
			continue
		}
		known = r.Live.Plan()
		for id, old := range running {
			if t := known.Target(id); t == nil || t.Push == nil || t.Push.Stream != old.stream {
				old.stop()
				delete(running, id)
			}
		}
		for _, t := range known.Streaming() {
			if _, started := running[t.ID]; !started {
				own, stop := context.WithCancel(ctx)
				running[t.ID] = reading{t.Push.Stream, stop}
				consumers.Go(func() { (&consumer{Receiver: r, Stream: t.Push.Stream, target: t}).run(own) })
			}
		}
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// consumer reads one stream. It is named after the machine, so that after a
// restart it finds at once what it left; two that share a name do no harm, since repeats are dropped.
type consumer struct {
	Receiver
	config.Stream
	target *config.Target
	name   string
	conn   redis.Conn
	// backoff is the wait before the next connection; a sound session resets it.
	backoff time.Duration
}

func (c *consumer) run(ctx context.Context) {
	host, _ := os.Hostname() // an empty name will do
	for c.name = "radar-" + host; ctx.Err() == nil; pause(ctx, c.backoff) {
		err := c.session(ctx)
		if c.backoff = min(2*c.backoff+100*time.Millisecond, maxBackoff); errors.Is(err, errStopped) {
			c.backoff = 2 * time.Second
		} else if ctx.Err() == nil && c.backoff > time.Second { // one dropped connection is no outage
			cause := radar.Say("cannot read the Redis stream: %s", "无法读取 Redis 流：%s", radar.Explain(err))
			c.Scanner.Log.Warn(cause.EN, "target", c.target.ID)
			if err := c.Scanner.SourceFailed(ctx, c.job(), cause); err != nil && ctx.Err() == nil {
				c.Scanner.Log.Error("cannot record that", "target", c.target.ID, "error", err)
			}
		}
	}
}

// job follows edits of the target's other settings.
func (c *consumer) job() scan.Job {
	plan := c.Live.Plan()
	if t := plan.Target(c.target.ID); t != nil && t.Push != nil {
		c.target = t
	}
	return scan.Job{Plan: plan, Target: c.target}
}

func (c *consumer) do(ctx context.Context, command string, args ...any) (any, error) {
	return redis.DoContext(c.conn, ctx, command, args...)
}

// session reads over one connection until something fails.
func (c *consumer) session(ctx context.Context) (err error) {
	job := c.job()
	if err := c.ready(ctx, job.Target); err != nil {
		return err
	}
	if c.conn, err = redisdial.Dial(ctx, c.URL, job.Target.Request.Trusted, job.Plan.Fetch.AllowPrivate); err != nil {
		return err
	}
	defer func() { _ = c.conn.Close() }()
	// From 0 rather than $, or what was appended before the first start would be skipped.
	if _, err := c.do(ctx, "XGROUP", "CREATE", c.Key, c.Group, "0", "MKSTREAM"); err != nil && !strings.HasPrefix(err.Error(), "BUSYGROUP") {
		return err
	}
	for from, reclaimed, sound := "0", (time.Time{}), false; ; {
		if from == ">" && time.Since(reclaimed) > abandonedAfter/3 {
			if reclaimed, err = time.Now(), c.reclaim(ctx); err != nil {
				return err
			}
		}
		count, err := c.read(ctx, from)
		if err != nil {
			return err
		}
		// Only now has every command worked; a server that refuses one of them is an outage too.
		if from == ">" && !sound {
			if err := c.Scanner.SourceIsBack(ctx, c.job()); err != nil {
				return err
			}
			sound, c.backoff = true, 0
		}
		if count == 0 {
			from = ">" // its own leftovers are done
		}
	}
}

func (c *consumer) read(ctx context.Context, from string) (count int, err error) {
	streams, err := redis.Values(c.do(ctx, "XREADGROUP", "GROUP", c.Group, c.name, "COUNT", batchSize, "BLOCK", block.Milliseconds(), "STREAMS", c.Key, from))
	if errors.Is(err, redis.ErrNil) {
		return 0, nil
	}
	var stream, entries []any
	if err == nil {
		_, err = redis.Scan(streams, &stream)
	}
	if err == nil {
		_, err = redis.Scan(stream, nil, &entries)
	}
	if err != nil {
		return 0, err
	}
	return len(entries), c.handle(ctx, entries)
}

// reclaim takes over what dead consumers left. An empty batch is not the end; a cursor of 0-0 is.
func (c *consumer) reclaim(ctx context.Context) error {
	for cursor := "0"; cursor != "0-0"; {
		reply, err := redis.Values(c.do(ctx, "XAUTOCLAIM", c.Key, c.Group, c.name, abandonedAfter.Milliseconds(), cursor, "COUNT", batchSize))
		var entries []any
		if err == nil {
			_, err = redis.Scan(reply, &cursor, &entries)
		}
		if err == nil {
			err = c.handle(ctx, entries)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// handle acknowledges entries only once they are on the disk, for which a batch waits once.
func (c *consumer) handle(ctx context.Context, entries []any) error {
	recorded, failure := c.recordAll(ctx, entries)
	if len(recorded) == 0 {
		return failure
	}
	if err := c.Scanner.Store.Sync(ctx); err != nil {
		return err
	}
	_, err := c.do(ctx, "XACK", redis.Args{c.Key, c.Group}.AddFlat(recorded)...)
	return cmp.Or(failure, err)
}

// recordAll returns the ids of the entries before the first failure.
func (c *consumer) recordAll(ctx context.Context, entries []any) (recorded []string, err error) {
	for _, entry := range slices.DeleteFunc(entries, func(entry any) bool { return entry == nil }) {
		var id string
		var fields []string
		parts, err := redis.Values(entry, nil)
		if err == nil {
			_, err = redis.Scan(parts, &id, &fields)
		}
		if err == nil && len(fields) > 0 { // one that was trimmed away has none
			err = c.record(ctx, id, fields)
		}
		if err != nil {
			return recorded, err
		}
		recorded = append(recorded, id)
	}
	return recorded, nil
}

func (c *consumer) record(ctx context.Context, id string, fields []string) error {
	job, body := c.job(), entryBody(fields)
	if len(body) > fetch.MaxBody {
		return c.setAside(ctx, id, tooLarge, nil)
	}
	// An emptied server can give out an id again, so the content is part of the receipt.
	result, err := c.take(ctx, job, radar.Document{URL: job.Target.Link, Body: body}, fmt.Sprintf("%s %s %s", c.Key, id, body))
	switch {
	case errors.Is(err, scan.ErrRepeat):
		return nil
	case err == nil && result.Outcome != radar.ScanOK:
		return c.setAside(ctx, id, result.Error.EN, fields)
	}
	return err
}

// setAside copies an entry with its error. If the server refuses the copy, the log has to do: the entry must not block the rest.
func (c *consumer) setAside(ctx context.Context, id, why string, fields []string) error {
	_, err := c.do(ctx, "XADD", redis.Args{c.Key + ":unreadable", "MAXLEN", "~", maxAside, "*", "radar_entry", id, "radar_error", why}.AddFlat(fields)...)
	if refusal, ok := errors.AsType[redis.Error](err); ok {
		c.Scanner.Log.Warn("cannot set an unreadable entry aside", "target", c.target.ID, "entry", id, "cause", why, "error", refusal)
		return nil
	}
	return err
}

// entryBody is an entry's field `data` if that holds a document, or its only field if that holds JSON, or else all its fields as an object.
func entryBody(pairs []string) []byte {
	var object radar.Fields
	for pair := range slices.Chunk(pairs, 2) {
		alone, structured := len(pairs) == 2, strings.IndexAny(strings.TrimSpace(pair[1]), "{[<") == 0
		if pair[0] == "data" && (alone || structured) || alone && structured && json.Valid([]byte(pair[1])) {
			return []byte(pair[1])
		}
		object = append(object, radar.Field{Name: pair[0], Value: radar.Text(pair[1])})
	}
	return []byte(object.String())
}

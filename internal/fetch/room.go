package fetch

import (
	"context"
	"errors"
	"io"
	"math"
	"time"

	"golang.org/x/sync/semaphore"

	"plfm-radar/internal/radar"
)

// The process's one budget for replies. A claim takes its places in the order medium, large, reading,
// and never waits for an earlier one while it holds a later, so claims cannot wait for each other in a ring.
const (
	// smallBody is how much a claim may hold without a place, so that small targets never wait for large ones.
	smallBody  = 1 << 20
	mediumBody = 4 << 20
	// maxKept is for all the pages of one scan.
	maxKept = 64 << 20
	// maxReading is the Weight of all the replies that are parsed and compared at once, which takes many times their size.
	maxReading = MaxBody
)

var (
	medium = &lane{places: semaphore.NewWeighted(16), patience: 10 * time.Second}
	// Those that wait for a large place hold a medium one, so they do not wait for long.
	large   = &lane{places: semaphore.NewWeighted(4), patience: 100 * time.Millisecond}
	reading = semaphore.NewWeighted(maxReading)

	// ErrNoRoom says that other large replies have taken all the room for now.
	ErrNoRoom = &Error{Temporary: true, Cause: radar.Say("the radar is busy with other large replies", "雷达正忙于处理其他大型响应")}
)

// lane has the places for replies of one size.
type lane struct {
	places *semaphore.Weighted
	// patience is how long a reply waits for one while its sender is kept on the line.
	patience time.Duration
}

// Claim is the share of the budget that one scan, push or preview holds, until Release.
// The zero Claim holds nothing. It is for one goroutine at a time.
type Claim struct {
	// kept is the size of the bodies that it holds to the end, and keptWeight their Weight.
	kept, keptWeight int
	// lane is where it has a place, and weight its part of what is being read.
	lane   *lane
	weight int64
	// delayed is set once a fetch has had to wait. It takes what was waited for, however long that takes.
	delayed func(context.Context) error
}

// Keep counts a body that is held to the end. Any other is taken to be dropped by the next fetch.
func (c *Claim) Keep(body []byte) error {
	c.keptWeight += quickWeight(body)
	if c.kept += len(body); c.kept > maxKept {
		return failure("the pages together are larger than the limit of %d MiB; lower `pages`",
			"各页的总大小超过 %d MiB 的上限；请调小 `pages`", maxKept>>20)
	}
	return nil
}

// Read waits for the turn to parse and compare the bodies that are kept, or a Weight if that is more. It lasts until Release.
// Nothing that was parsed may be held meanwhile, as any smaller turn is given up.
func (c *Claim) Read(ctx context.Context, weight int) error {
	c.keptWeight = max(c.keptWeight, weight)
	return c.read(ctx, c.keptWeight)
}

// HasTurn reports whether others may be waiting for what it reads.
func (c *Claim) HasTurn() bool { return c.weight > 0 }

// EndTurn lets others read while its holder waits for a site. It keeps the room for its bodies, and must hold nothing large that is parsed.
func (c *Claim) EndTurn() {
	if c.HasTurn() {
		reading.Release(c.weight)
		c.weight = 0
	}
}

// Allowance is the Weight that it may parse in the turn that it has. It is generous, so that what grows a little still fits.
func (c *Claim) Allowance() int64 {
	if c.weight == maxReading {
		return math.MaxInt64
	}
	return max(smallBody, 2*c.weight)
}

// AwaitTurn is for parsing bodies outside a scan. Until end is called nothing else may be fetched or claimed,
// or the caller could wait for itself. It fails with ErrNoRoom if ctx ends first.
func AwaitTurn(ctx context.Context, bodies ...[]byte) (end func(), err error) {
	weight := 0
	for _, body := range bodies {
		weight += Weight(body)
	}
	claim := new(Claim)
	if claim.Read(ctx, weight) != nil {
		return nil, ErrNoRoom
	}
	return claim.Release, nil
}

// Release gives everything back.
func (c *Claim) Release() {
	c.giveBack()
	*c = Claim{}
}

func (c *Claim) giveBack() {
	c.moveTo(nil)
	c.EndTurn()
}

// ReadAll reads a pushed document of the length announced, or -1, as far as limit. It may fail with ErrNoRoom.
func (c *Claim) ReadAll(ctx context.Context, source io.Reader, length int64, limit int) ([]byte, error) {
	return fill(source, length, limit, c.room(ctx))
}

// dropUnkept gives back what only an earlier reply needed.
func (c *Claim) dropUnkept() {
	if c.keptWeight <= smallBody {
		c.giveBack()
	}
}

// readFetched waits for the turn to parse a body. A claim that has one goes on in it, since it may hold much that is parsed.
func (c *Claim) readFetched(ctx context.Context, body []byte) error {
	if c.HasTurn() {
		return nil
	}
	return c.read(ctx, quickWeight(body))
}

// read raises the claim's part of what is being read. It waits with empty hands, or two could wait for each other.
func (c *Claim) read(ctx context.Context, wanted int) error {
	weight := int64(min(wanted, maxReading))
	if wanted <= smallBody || weight <= c.weight {
		return nil
	}
	if !reading.TryAcquire(weight - c.weight) {
		c.EndTurn()
		c.delayed = func(ctx context.Context) error { return c.read(ctx, wanted) }
		if err := reading.Acquire(ctx, weight); err != nil {
			return err
		}
	}
	c.weight = weight
	return nil
}

// room returns what a body asks before it grows to a size.
func (c *Claim) room(ctx context.Context) func(size int) error {
	return func(size int) error {
		needed := medium
		if c.kept+size > mediumBody {
			needed = large
		}
		hasRoom := c.kept+size <= smallBody || c.lane == needed || c.lane == large || c.HasTurn()
		if hasRoom {
			return nil
		}
		if needed.places.TryAcquire(1) {
			c.moveTo(needed)
			return nil
		}
		c.delayed = func(ctx context.Context) error { return c.enter(ctx, needed) }
		brief, cancel := context.WithTimeout(ctx, needed.patience)
		defer cancel()
		if needed.places.Acquire(brief, 1) != nil {
			return ErrNoRoom
		}
		c.moveTo(needed)
		return nil
	}
}

// enter waits for a place between two tries of a fetch.
func (c *Claim) enter(ctx context.Context, needed *lane) error {
	if c.lane == needed {
		return nil
	}
	c.dropUnkept()
	if err := needed.places.Acquire(ctx, 1); err != nil {
		return err
	}
	c.moveTo(needed)
	return nil
}

func (c *Claim) moveTo(l *lane) {
	if c.lane != nil {
		c.lane.places.Release(1)
	}
	c.lane = l
}

// inRoom makes a fetch within the budget. One that found no room, or that timed out or was cut off after
// it had waited, is not the site's failure: it is made again once it has its place, with all of its time.
func (c *Claim) inRoom(ctx context.Context, fetch func() (Reply, error)) (Reply, error) {
	c.dropUnkept()
	for {
		c.delayed = nil
		reply, err := fetch()
		if err == nil {
			err = c.room(ctx)(len(reply.Body)) // a browser's or a shared reply has not asked yet
		}
		if c.delayed == nil || !isTemporary(err) && reply.Incomplete == nil {
			return reply, err
		}
		if err := c.delayed(ctx); err != nil {
			return Reply{}, err
		}
	}
}

func isTemporary(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Temporary
}

package robots

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/store"
)

const (
	keep = 24 * time.Hour
	// A file that could not be fetched is asked for again this soon.
	keepUnreachable = 10 * time.Minute
	timeout         = 5 * time.Second
	// maxInMemory bounds the parsed files; the database has the rest.
	maxInMemory = 2000
)

// Verdict is what a site's robots.txt says of an address.
type Verdict int

// The verdicts. Unreachable means that the site failed to give its file, which the RFC reads as a refusal (§2.3.1.4).
const (
	Allowed Verdict = iota
	Disallowed
	Unreachable
)

// Cache fetches each site's file once a day, and shares it with other processes through the database.
type Cache struct {
	Store  *store.Store
	Client *fetch.Client

	flights singleflight.Group
	mu      sync.Mutex
	sites   map[string]site
}

type site struct {
	rules       Rules
	unreachable bool
	expires     time.Time
}

// Check says whether a request's address may be fetched.
func (c *Cache) Check(ctx context.Context, request fetch.Request, now time.Time) (Verdict, error) {
	u, err := url.Parse(request.URL.Reveal())
	if err != nil {
		return Allowed, nil //nolint:nilerr // the fetch itself says what is wrong with the address
	}
	origin := u.Scheme + "://" + u.Host
	c.mu.Lock()
	known := c.sites[origin]
	c.mu.Unlock()
	if !known.expires.After(now) {
		// Other scans may join the flight, so it does not end with this one.
		flight := c.flights.DoChan(origin, func() (any, error) {
			var loaded site
			err := panics.Catch(func() (err error) { // nobody could recover a panic of the flight's own goroutine
				loaded, err = c.load(context.WithoutCancel(ctx), origin, request, now)
				return err
			})
			return loaded, err
		})
		select {
		case <-ctx.Done():
			return Unreachable, ctx.Err()
		case loaded := <-flight:
			if loaded.Err != nil {
				return Unreachable, loaded.Err
			}
			known = loaded.Val.(site)
		}
	}
	switch {
	case known.unreachable:
		return Unreachable, nil
	case known.rules.Allow(u):
		return Allowed, nil
	default:
		return Disallowed, nil
	}
}

func (c *Cache) load(ctx context.Context, origin string, request fetch.Request, now time.Time) (site, error) {
	file, found, err := c.Store.Robots(ctx, origin)
	if err == nil && !file.Expires.After(now) {
		if file, err = c.fetch(ctx, request.Follow(origin+"/robots.txt"), file, found, now); err != nil {
			return site{}, err
		}
		err = c.Store.WriteRoutine(ctx, func(ctx context.Context, tx store.Tx) error { return tx.SaveRobots(ctx, origin, file) })
	}
	if err != nil {
		return site{}, err
	}
	known := site{Parse(string(file.Text)), file.Unreachable, file.Expires}
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.sites, func(string, site) bool { return len(c.sites) >= maxInMemory })
	if c.sites == nil {
		c.sites = map[string]site{}
	}
	c.sites[origin] = known
	return known, nil
}

func (c *Cache) fetch(ctx context.Context, request fetch.Request, old store.Robots, hadOne bool, now time.Time) (store.Robots, error) {
	request.Timeout = timeout
	reply, err := c.Client.Fetch(ctx, request, fetch.Turn{AsServed: true, Beginning: true})
	refusal, _ := errors.AsType[*fetch.Error](err)
	switch {
	case err == nil:
		return store.Robots{Text: reply.Body[:min(len(reply.Body), maxSize+1)], Expires: now.Add(keep)}, nil
	case refusal != nil && refusal.Postponed:
		return old, err // the site was not asked, so nothing is learnt
	case refusal != nil && refusal.Status >= 300 && refusal.Status < 500 && refusal.Status != http.StatusTooManyRequests:
		return store.Robots{Expires: now.Add(keep)}, nil // there is none, so all is allowed
	default:
		old.Unreachable, old.Expires = old.Unreachable || !hadOne, now.Add(keepUnreachable)
		return old, nil
	}
}

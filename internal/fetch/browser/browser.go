// Package browser renders pages in Chromium. The browser gets no network of its
// own: each request of a page is paused and answered by the HTTP client, and
// whatever escapes that meets a proxy that lets only the page's WebSockets through.
package browser

import (
	"cmp"
	"context"
	"sync"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

const (
	defaultTabs = 2
	// idleLimit outlasts the shortest usual interval, so that a busy target finds the browser running.
	idleLimit = 90 * time.Second
	// startLimit is how long the browser may take to start, and to open a tab.
	startLimit = time.Minute
)

// NewClient returns an HTTP client that starts a browser when a request first wants one.
func NewClient(o fetch.Options) *fetch.Client {
	client := fetch.New(o)
	client.Renderer = &pool{idleLimit: idleLimit}
	return client
}

// pool hands out the tabs of one browser, which runs only while it is wanted.
type pool struct {
	idleLimit time.Duration

	mu sync.Mutex
	// slots holds a token for each open tab.
	slots   chan struct{}
	current *process
	closed  bool
	// stopping counts the browsers that are on their way out.
	stopping sync.WaitGroup
}

// Open implements fetch.Renderer.
func (p *pool) Open(ctx context.Context, o fetch.BrowserOptions) (fetch.Tab, error) {
	slots := p.slotsFor(cmp.Or(o.Tabs, defaultTabs))
	select {
	case slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	t, err := p.openTab(ctx, o)
	if err != nil {
		<-slots
		return nil, cmp.Or(ctx.Err(), err)
	}
	t.cleanups = append(t.cleanups, func() { <-slots })
	return t, nil
}

func (p *pool) slotsFor(tabs int) chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if cap(p.slots) != tabs {
		p.slots = make(chan struct{}, tabs)
	}
	return p.slots
}

func (p *pool) openTab(ctx context.Context, o fetch.BrowserOptions) (*tab, error) {
	// A running browser may have died unnoticed, so its failure earns a new one.
	for {
		b, fresh, err := p.acquire(o)
		if err != nil {
			return nil, err
		}
		t, err := b.openTab(ctx)
		if err == nil {
			t.cleanups = append(t.cleanups, func() { p.release(b, false) })
			return t, nil
		}
		if p.release(b, ctx.Err() == nil); fresh || ctx.Err() != nil {
			return nil, err
		}
	}
}

// acquire returns the browser for some options, and whether it is yet to start.
func (p *pool) acquire(o fetch.BrowserOptions) (b *process, fresh bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, false, failure("the radar is shutting down", "雷达正在关闭")
	}
	if p.current != nil && (p.current.options != o || p.current.root.Err() != nil) {
		p.retire()
	}
	if p.current == nil {
		if p.current, err = newProcess(o); err != nil {
			return nil, false, err
		}
		fresh = true
	}
	p.current.users++
	p.current.uses++
	return p.current, fresh, nil
}

func (p *pool) release(b *process, broken bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch b.users--; {
	case b == p.current && broken:
		p.retire()
	case b.users > 0:
	case b != p.current:
		p.stopping.Go(b.stop)
	default:
		uses := b.uses
		time.AfterFunc(p.idleLimit, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			if p.current == b && b.uses == uses {
				p.retire()
			}
		})
	}
}

// retire gives the current browser no more tabs. It stops when its last one closes.
func (p *pool) retire() {
	if p.current.users == 0 {
		p.stopping.Go(p.current.stop)
	}
	p.current = nil
}

// Close implements fetch.Renderer. It returns once the idle browsers have gone.
func (p *pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed = true; p.current != nil {
		p.retire()
	}
	p.stopping.Wait()
}

func failure(en, zh string, args ...any) *fetch.Error {
	return &fetch.Error{Cause: radar.Say(en, zh, args...)}
}

package store

import (
	"context"
	"sync"
	"time"
)

// gatherer lets small calls that come together share one statement, since a round trip costs far more than a row.
// It sends them in the order in which they came, one batch at a time.
type gatherer[T any] struct {
	// send answers the calls by filling them in.
	send func(ctx context.Context, calls []*T) error

	mu   sync.Mutex
	open *gathered[T]
	// sending is true while a goroutine sends batch after batch. crowded is whether the last had more than one call.
	sending, crowded bool
}

type gathered[T any] struct {
	calls    []*T
	contexts []context.Context
	done     chan struct{}
	err      error
}

// do returns a call as it was answered. The end of ctx withdraws it, unless it is on its way.
func (g *gatherer[T]) do(ctx context.Context, call T) (answered T, err error) {
	g.mu.Lock()
	if g.open == nil {
		g.open = &gathered[T]{done: make(chan struct{})}
	}
	if !g.sending {
		g.sending = true
		go g.sendAll()
	}
	batch := g.open
	batch.calls = append(batch.calls, &call)
	batch.contexts = append(batch.contexts, ctx)
	g.mu.Unlock()
	select {
	case <-batch.done:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return answered, ctx.Err()
	}
	return call, batch.err
}

func (g *gatherer[T]) sendAll() {
	for {
		if g.crowded {
			time.Sleep(gatherTime)
		}
		g.mu.Lock()
		batch := g.open
		g.open, g.sending = nil, batch != nil
		g.mu.Unlock()
		if batch == nil {
			return
		}
		g.sendBatch(batch)
	}
}

func (g *gatherer[T]) sendBatch(batch *gathered[T]) {
	defer close(batch.done)
	var wanted []*T
	for i, call := range batch.calls {
		if batch.contexts[i].Err() == nil {
			wanted = append(wanted, call)
		}
	}
	g.crowded = len(wanted) > 1
	if len(wanted) == 0 {
		return
	}
	// It is given up once nobody waits for it, so that a silent server keeps neither the next batch nor an exit waiting.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		for _, caller := range batch.contexts {
			select {
			case <-caller.Done():
			case <-ctx.Done():
				return
			}
		}
		cancel()
	}()
	batch.err = g.send(ctx, wanted)
}

package store

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestCallsThatWaitShareABatchUnlessWithdrawn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sizes []int
		g := gatherer[int]{send: func(_ context.Context, calls []*int) error {
			sizes = append(sizes, len(calls))
			time.Sleep(time.Second)
			for _, n := range calls {
				*n *= 10
			}
			return nil
		}}
		var calling sync.WaitGroup
		for n := range 4 {
			calling.Go(func() {
				if got, err := g.do(t.Context(), n); got != n*10 || err != nil {
					t.Errorf("call %d got %d, %v", n, got, err)
				}
			})
			synctest.Wait()
		}
		brief, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := g.do(brief, 9); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a withdrawn call got %v", err)
		}
		calling.Wait()
		time.Sleep(time.Second) // after a crowd, it waits a moment for more
		if !slices.Equal(sizes, []int{1, 3}) {
			t.Errorf("batches of %v", sizes)
		}
	})
}

func TestABatchThatNobodyAwaitsMakesWayForTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := gatherer[bool]{send: func(ctx context.Context, hangs []*bool) error {
			if *hangs[0] {
				<-ctx.Done()
			}
			return ctx.Err()
		}}
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, hung := g.do(brief, true)
		if _, err := g.do(t.Context(), false); hung == nil || err != nil {
			t.Errorf("got %v, and then %v", hung, err)
		}
	})
}

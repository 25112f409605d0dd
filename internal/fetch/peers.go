package fetch

import (
	"context"
	"time"
)

// Peers makes the limits at a host hold among several processes.
type Peers interface {
	// Enter waits for a turn, and returns what ends it, which is told of any pause
	// that the host asked for. If the host is held, it returns only until when.
	Enter(ctx context.Context, host string, interval time.Duration, concurrency int) (leave func(heldUntil time.Time), heldUntil time.Time, err error)
}

// enter waits for a turn at a host, first in this process and then among its peers.
func (c *Client) enter(ctx context.Context, name string) (leave func(), err error) {
	for {
		leaveHere, err := c.hosts.enter(ctx, name)
		if err != nil || c.Peers == nil {
			return leaveHere, err
		}
		c.hosts.mu.Lock()
		interval, concurrency := c.hosts.interval, c.hosts.concurrency
		c.hosts.mu.Unlock()
		leavePeers, heldUntil, err := c.Peers.Enter(ctx, name, interval, concurrency)
		if leavePeers != nil {
			return func() {
				leavePeers(c.hosts.hold(name, time.Time{}))
				leaveHere()
			}, nil
		}
		// The hold is now our own, to sit out or to be postponed by.
		c.hosts.hold(name, heldUntil)
		if leaveHere(); err != nil {
			return nil, err
		}
	}
}

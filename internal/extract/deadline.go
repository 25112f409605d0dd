package extract

import (
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"plfm-radar/internal/radar"
)

const maxTime = 30 * time.Second

// deadline holds the extractions by one set of rules, which targets may share, to their time.
type deadline struct {
	limit time.Duration
	// overdue has the addresses whose extraction was given up, and has yet to come to a check of its budget.
	overdue sync.Map
}

// inTime is inTimeFor where a deadline serves one reply.
func inTime[T any](d *deadline, work func(*budget) T) (T, error) { return inTimeFor("", d, work) }

// inTimeFor returns what work gives, or the limit that it passed. At the deadline the budget is spent, which
// stops work at its next check. A library may be slow to come to one, so the caller does not wait for
// that; but no more work on that address is started meanwhile, or one bad selector would in time take every core.
func inTimeFor[T any](address string, d *deadline, work func(*budget) T) (none T, _ error) {
	if _, busy := d.overdue.Load(address); busy {
		return none, d.passed().Err()
	}
	var result T
	b, ended := &budget{}, make(chan *crash, 1)
	go func() {
		defer close(ended)
		defer func() {
			if cause := recover(); cause != nil {
				ended <- &crash{cause, debug.Stack()}
			}
		}()
		result = work(b)
	}()
	timer := time.NewTimer(d.limit)
	defer timer.Stop()
	select {
	case c := <-ended:
		if c != nil {
			panic(c)
		}
		return result, b.err()
	case <-timer.C:
		b.exceed(d.passed())
		d.overdue.Store(address, nil)
		go func() {
			<-ended
			d.overdue.Delete(address)
		}()
		return none, b.err()
	}
}

func (d *deadline) passed() radar.Phrase {
	return radar.Say("reading the reply took longer than the limit of %v; use simpler selectors or ask the source for less",
		"读取响应的时间超过 %v 的上限；请简化选择器或减少请求的内容", d.limit)
}

// crash carries a panic over to the caller, who can recover from it. It prints as its cause, and logs with its stack.
type crash struct {
	cause any
	stack []byte
}

func (c *crash) String() string { return fmt.Sprint(c.cause) }

func (c *crash) LogValue() slog.Value { return slog.StringValue(c.String() + "\n" + string(c.stack)) }

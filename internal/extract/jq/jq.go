// Package jq runs jq programs in a child of this program. One step of jq can ask for gigabytes, and only
// a process can be stopped in the middle of one. A child serves run after run, so a run costs no start.
package jq

import (
	"cmp"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"plfm-radar/internal/radar"
)

const (
	// A run may use baseMemory, and memoryPerByte more for each byte of its input.
	baseMemory    = 128 << 20
	memoryPerByte = 12
	maxOutput     = 64 << 20
	// maxIdle is how long a child waits for another run.
	maxIdle = 20 * time.Second
	// A child keeps its own time. One that has not answered by so many times its limit is frozen, and is killed.
	frozenAfter = 3
)

// The child's exit statuses.
const (
	exitCrashed  = 2 // Go's own, as when the system refuses it memory
	exitTooSlow  = 10
	exitTooLarge = 11
)

type request struct {
	Program string
	Input   []byte
	Time    time.Duration
}

func (r request) memory() int { return baseMemory + memoryPerByte*len(r.Input) }

// ceiling is for all that the child maps. It stops one huge step, during which the collector can keep the watcher waiting.
func (r request) ceiling() uint64 { return 2*uint64(r.memory()) + 256<<20 }

type answer struct {
	// Outputs is a JSON array.
	Outputs []byte
	Failure string
	TooLong bool
}

// Failure is an error that the program itself met.
type Failure string

func (f Failure) Error() string { return string(f) }

// Run returns a JSON array of what a program gives for a JSON document, or else a Failure or the limit that it passed.
func Run(program string, input []byte, limit time.Duration) ([]byte, error) {
	r := request{program, input, limit}
	a, err := ask(r)
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	}
	switch {
	case status == exitTooSlow:
		return nil, radar.Say("`jq` ran longer than the limit of %v; simplify it", "`jq` 的运行时间超过 %v 的上限；请简化它", limit).Err()
	case status == exitTooLarge, status == exitCrashed:
		return nil, radar.Say("`jq` needs more than the limit of %d MiB of memory; simplify it",
			"`jq` 所需内存超过 %d MiB 的上限；请简化它", r.memory()>>20).Err()
	case err != nil:
		return nil, radar.Say("the process that runs `jq` failed (%v); the computer may be short of memory",
			"运行 `jq` 的进程失败（%v）；可能是内存不足", err).Err()
	case a.TooLong:
		return nil, radar.Say("`jq` gives more than the limit of %d MiB; keep less of the reply",
			"`jq` 的输出超过 %d MiB 的上限；请减少保留的内容", maxOutput>>20).Err()
	case a.Failure != "":
		return nil, Failure(a.Failure)
	}
	return a.Outputs, nil
}

func ask(r request) (a answer, err error) {
	c := idle.take()
	// One that was killed or frozen while it waited is no fault of this run.
	if c != nil {
		a, err = c.ask(r)
		if err == nil || hasGivenUp(err) {
			return a, err
		}
	}
	if c, err = start(); err != nil {
		return a, err
	}
	return c.ask(r)
}

// hasGivenUp reports whether a child ended by itself, as it does at a limit.
func hasGivenUp(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.Exited()
}

// ask has the child make a run, and leaves it idle or stopped.
func (c *child) ask(r request) (a answer, err error) {
	deadline := time.AfterFunc(frozenAfter*r.Time+time.Second, func() { _ = c.process.Process.Kill() })
	defer deadline.Stop()
	if err = c.requests.Encode(r); err == nil {
		err = c.answers.Decode(&a)
	}
	if err != nil {
		return a, cmp.Or(c.stop(), err)
	}
	if len(r.Input)+len(a.Outputs) > 1<<20 { // both ends would keep buffers of that size
		_ = c.stop() // its answer is whole, whatever becomes of it
		return a, nil
	}
	idle.put(c)
	return a, nil
}

type child struct {
	process  *exec.Cmd
	input    io.Closer
	requests *gob.Encoder
	answers  *gob.Decoder
	runs     int
}

func start() (*child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process := exec.Command(program, childArgument) //nolint:noctx // It keeps its own time, and ends with its input.
	process.Env = []string{}
	if zone, set := os.LookupEnv("TZ"); set {
		process.Env = []string{"TZ=" + zone}
	}
	input, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &child{process: process, input: input, requests: gob.NewEncoder(input), answers: gob.NewDecoder(output)}, process.Start()
}

func (c *child) stop() error {
	_ = c.input.Close() // Wait says what became of it
	return c.process.Wait()
}

// pool has the children that wait for a run.
type pool struct {
	mu       sync.Mutex
	children []*child
}

var idle pool

// take returns the latest, so that the others run out of time; nil if there is none.
func (p *pool) take() *child {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.children) == 0 {
		return nil
	}
	last := len(p.children) - 1
	c := p.children[last]
	p.children = p.children[:last]
	c.runs++
	return c
}

func (p *pool) put(c *child) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.children = append(p.children, c)
	runs := c.runs
	time.AfterFunc(maxIdle, func() { p.retire(c, runs) })
}

// retire ends a child unless it has been taken since it made so many runs.
func (p *pool) retire(c *child, runs int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.Index(p.children, c); i >= 0 && c.runs == runs {
		p.children = slices.Delete(p.children, i, i+1)
		_ = c.process.Process.Kill() // a frozen one would never end, and every run would wait for the pool
		_ = c.stop()
	}
}

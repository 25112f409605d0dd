package jq

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
	_ "time/tzdata" // for localtime; main's import of it comes too late for init

	"github.com/itchyny/gojq"
)

const childArgument = "run-jq-for-parent"

// The child is turned aside here and not in main, so that every program that links this package can be it, tests too.
func init() {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		go serve() // init's own goroutine is tied to one thread, which makes each wake-up dear
		select {}
	}
}

// serve answers until its parent closes its input, or dies.
func serve() {
	signal.Ignore(os.Interrupt, syscall.SIGTERM) // sent to the whole group, they must not break a scan
	runtime.GOMAXPROCS(2)                        // one of them watches
	requests, answers := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var r request
		if requests.Decode(&r) != nil {
			os.Exit(0)
		}
		debug.SetMemoryLimit(int64(r.memory()) / 4 * 3) // so that garbage does not count
		setCeiling(r.ceiling())
		done := make(chan struct{})
		go watch(r, done)
		a := run(r)
		done <- struct{}{} // so that it cannot end the next run for this one
		if mapped() > r.ceiling() {
			os.Exit(exitTooLarge)
		}
		if answers.Encode(a) != nil {
			os.Exit(1)
		}
	}
}

// watch ends the process at a limit. Memory counts from when it is asked for, which is before it is filled.
func watch(r request, done <-chan struct{}) {
	began := time.Now()
	memory := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	for tick := time.Tick(2 * time.Millisecond); ; {
		select {
		case <-done:
			return
		case <-tick:
		}
		metrics.Read(memory)
		if memory[0].Value.Uint64()+memory[1].Value.Uint64() > uint64(r.memory()) {
			os.Exit(exitTooLarge)
		}
		if time.Since(began) > r.Time {
			os.Exit(exitTooSlow)
		}
	}
}

// mapped is all the memory that the runtime has ever taken, and so shows a peak that the watcher missed.
func mapped() uint64 {
	total := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(total)
	return total[0].Value.Uint64()
}

func run(r request) answer {
	query, err := gojq.Parse(r.Program)
	if err != nil {
		return answer{Failure: err.Error()}
	}
	var root any
	decoder := json.NewDecoder(bytes.NewReader(r.Input))
	decoder.UseNumber()
	if err := decoder.Decode(&root); err != nil {
		return answer{Failure: err.Error()}
	}
	outputs := []byte("[")
	// Without options, a program has no environment, inputs or modules.
	for results := query.Run(root); ; {
		v, more := results.Next()
		err, failed := v.(error)
		halt, halted := errors.AsType[*gojq.HaltError](err)
		switch {
		case !more, halted && halt.Value() == nil:
			return answer{Outputs: append(bytes.TrimSuffix(outputs, []byte(",")), ']')}
		case failed:
			return answer{Failure: err.Error()}
		}
		text, _ := gojq.Marshal(v) // all that a program gives marshals
		if len(outputs)+len(text) > maxOutput {
			return answer{TooLong: true}
		}
		outputs = append(append(outputs, text...), ',')
	}
}

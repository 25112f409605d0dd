// Package panics keeps a fault of the program within the one piece of work that met it.
package panics

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"

	"plfm-radar/internal/radar"
)

// caught is a panic as an error.
type caught struct{ error }

func (c caught) Unwrap() error { return c.error }

// Catch runs work, and turns its panic into an error after logging the stack.
// It does not cover the goroutines that work starts; each needs a Catch of its own.
func Catch(work func() error) (err error) {
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		cause := fmt.Sprintf("panic of type %T", value) // its text could quote a secret
		if fault, ok := value.(runtime.Error); ok {
			cause = fault.Error()
		}
		slog.Error("internal error", "cause", cause, "stack", string(debug.Stack()))
		err = caught{radar.Say("the radar hit an internal error (%s); please report it, with the stack from the log",
			"雷达发生内部错误（%s）；请连同日志中的调用栈一起反馈", cause).Err()}
	}()
	return work()
}

// Caught reports whether err is a panic that Catch stopped.
func Caught(err error) bool {
	_, ok := errors.AsType[caught](err)
	return ok
}

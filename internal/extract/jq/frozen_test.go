//go:build unix

package jq

import (
	"syscall"
	"testing"
	"time"
)

func frozenChild(t *testing.T) *child {
	t.Helper()
	if _, err := Run(".", []byte("1"), time.Minute); err != nil {
		t.Fatal(err)
	}
	c := idle.children[len(idle.children)-1]
	if err := c.process.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	// Its other threads run on for a moment, and could still answer.
	if _, err := syscall.Wait4(c.process.Process.Pid, nil, syscall.WUNTRACED, nil); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAFrozenChildIsReplaced(t *testing.T) {
	frozen := frozenChild(t).process
	if got, err := Run(". + 1", []byte("1"), 500*time.Millisecond); string(got) != "[2]" {
		t.Errorf("got %s, %v", got, err)
	}
	if frozen.ProcessState == nil {
		t.Error("the frozen child was left behind")
	}
}

func TestAChildThatFreezesWhileIdleHoldsUpNoRun(t *testing.T) {
	frozen := frozenChild(t)
	idle.retire(frozen, frozen.runs)
	if got, err := Run(". + 1", []byte("1"), time.Minute); string(got) != "[2]" || frozen.process.ProcessState == nil {
		t.Errorf("got %s, %v", got, err)
	}
}

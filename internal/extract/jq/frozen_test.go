//go:build unix

package jq

import (
	"syscall"
	"testing"
	"time"
)

func TestAFrozenChildIsReplaced(t *testing.T) {
	if _, err := Run(".", []byte("1"), time.Minute); err != nil {
		t.Fatal(err)
	}
	frozen := idle.children[len(idle.children)-1].process
	if err := frozen.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	if got, err := Run(". + 1", []byte("1"), 500*time.Millisecond); string(got) != "[2]" {
		t.Errorf("got %s, %v", got, err)
	}
	if frozen.ProcessState == nil {
		t.Error("the frozen child was left behind")
	}
}

func TestAChildThatFreezesWhileIdleHoldsUpNoRun(t *testing.T) {
	if _, err := Run(".", []byte("1"), time.Minute); err != nil {
		t.Fatal(err)
	}
	frozen := idle.children[len(idle.children)-1]
	if err := frozen.process.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	idle.retire(frozen, frozen.runs)
	if got, err := Run(". + 1", []byte("1"), time.Minute); string(got) != "[2]" || frozen.process.ProcessState == nil {
		t.Errorf("got %s, %v", got, err)
	}
}

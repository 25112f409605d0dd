package jq

import (
	"strings"
	"testing"
	"time"
)

func TestMemoryIsBounded(t *testing.T) {
	for _, program := range []string{
		`"x" | until(false; . + .)`, `[range(1e9)]`, `"x" * 1e9 | length`, `null | .[5e8] = 1 | length`, `def f: [f]; f`,
		`reduce range(40) as $i ("x" * 1000; [., .]) | tojson | length`, `try ("x" * 1e9) catch 0`,
	} {
		if _, err := Run(program, []byte("1"), time.Minute); err == nil || !strings.Contains(err.Error(), "limit of 128 MiB of memory") {
			t.Errorf("%s: %v", program, err)
		}
	}
	// Garbage does not count.
	if got, err := Run(`[range(300) | "x" * 1e6 | utf8bytelength] | add`, []byte("1"), time.Minute); string(got) != "[300000000]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAChildServesManyRunsAndIsReplacedIfKilled(t *testing.T) {
	run := func() *child {
		t.Helper()
		if got, err := Run(".[] + 1", []byte("[1,2]"), time.Minute); string(got) != "[2,3]" {
			t.Fatalf("got %s, %v", got, err)
		}
		return idle.children[len(idle.children)-1]
	}
	first := run()
	if run() != first {
		t.Error("a second child was started")
	}
	_ = first.process.Process.Kill()
	_, _ = first.process.Process.Wait()
	if run() == first {
		t.Error("the dead child was kept")
	}
}

func BenchmarkRun(b *testing.B) {
	input := []byte(`{"data":[` + strings.Repeat(`{"id":12345,"title":"A headline of the usual length","ad":false},`, 49) + `{}]}`)
	for b.Loop() {
		if _, err := Run(`[.data[] | select(.ad | not)]`, input, time.Minute); err != nil {
			b.Fatal(err)
		}
	}
}

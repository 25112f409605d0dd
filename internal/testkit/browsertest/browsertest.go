// Package browsertest starts a real Chromium for the tests of pages.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience ends a test that waits for something that never appears.
const patience = 2 * time.Minute

// Start returns the context of a new browser, for chromedp.Do and chromedp.Run.
// The browser ends with the test. Without Chromium the test is skipped, or fails if CI is true.
func Start(t testing.TB) context.Context {
	t.Helper()
	program, err := exec.LookPath("chromium")
	switch {
	case err != nil && os.Getenv("CI") == "true":
		t.Fatal("chromium is not on PATH, and CI must run the browser tests")
	case err != nil:
		t.Skip("chromium is not on PATH")
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.WindowSize(1280, 900), chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it does not start as root otherwise
	})
	ctx, endWait := context.WithTimeout(context.Background(), patience)
	t.Cleanup(endWait)
	ctx, endProgram := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(endProgram)
	ctx, endTab := chromedp.NewContext(ctx)
	t.Cleanup(endTab)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting chromium: %v", err)
	}
	return ctx
}

// Click clicks an element. A page may replace it between being found and being measured; it is then found again.
func Click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		for {
			if _, err := chromedp.Click(chromedp.CSS(selector))(ctx, t); err == nil || !replaced.MatchString(err.Error()) {
				return err
			}
		}
	})
}

var replaced = regexp.MustCompile(`(?i)node with given id|detached from document|could not compute`)

// Do runs steps in the browser, and ends the test at the first that fails.
func Do(ctx context.Context, t testing.TB, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	for i, step := range steps {
		if err := chromedp.Do(ctx, step); err != nil {
			t.Fatalf("browser step %d: %v", i+1, err)
		}
	}
}

package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

const (
	pollInterval = 50 * time.Millisecond
	// quietPolls is how many looks in a row must find a page at rest. Counting looks, not time, allows for a busy machine.
	quietPolls = 10
)

var (
	//go:embed steps.js
	stepScript string

	errSelector  = errors.New("bad selector")
	errNotAField = errors.New("not a field")
)

// poll reports whether done came true before ctx ended.
func poll(ctx context.Context, done func() bool) bool {
	for !done() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pollInterval):
		}
	}
	return true
}

// settle waits until the page has loaded and its requests have ceased. Some
// pages never rest, so it gives up after half of the time that is left.
func (r *rendering) settle(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Until(r.deadline)/2)
	defer cancel()
	calm := 0
	if !poll(ctx, func() bool {
		loaded, _ := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.readyState == 'complete'`)) // It fails between two documents.
		if calm++; !r.quiet() || !loaded {
			calm = 0
		}
		return calm >= quietPolls
	}) {
		r.locked(func() { clear(r.pending) }) // They are long polls, and not waited for again.
	}
}

// match is what steps.js says of a step's element.
type match struct {
	// State is empty while there is none.
	State string  `json:"state"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
}

func (r *rendering) take(ctx context.Context, step fetch.Step) error {
	for range step.Times {
		r.settle(ctx)
		if err := chromedp.Do(ctx, chromedp.Evaluate[chromedp.Void](`scrollTo({top: document.scrollingElement.scrollHeight, behavior: 'instant'})`)); err != nil {
			return err
		}
	}
	if step.Action == fetch.Scroll {
		return nil
	}
	if step.Action != fetch.WaitFor {
		r.settle(ctx) // A button is often there before the script that makes it work.
	}
	// As JSON, the selector and text stay data.
	arguments, _ := json.Marshal([]string{string(step.Action), step.Selector, step.Text.Reveal()})
	var found match
	if !poll(ctx, func() bool {
		found, _ = chromedp.Run(ctx, chromedp.Evaluate[match](fmt.Sprintf("(%s)(...%s)", stepScript, arguments))) // It fails between two documents.
		return found.State != ""
	}) {
		return ctx.Err()
	}
	switch found.State {
	case "invalid":
		return errSelector
	case "unfillable":
		return errNotAField
	case "click":
		return chromedp.Do(ctx, chromedp.MouseClickXY(found.X, found.Y))
	case "type":
		_, err := chromedp.Call(ctx, input.InsertText, input.InsertTextParams{Text: step.Text.Reveal()})
		return err
	}
	return nil
}

func (r *rendering) stepFailure(number int, step fetch.Step, err error) error {
	var cause radar.Phrase
	switch {
	case errors.Is(err, errSelector):
		cause = radar.Say("the browser cannot read %q as CSS or XPath; correct it", "浏览器无法把 %q 识别为 CSS 或 XPath，请更正", step.Selector)
	case errors.Is(err, errNotAField):
		cause = radar.Say("%q takes no text, or has no such option; select an input, textarea or select", "%q 无法输入文字或没有该选项；请选择 input、textarea 或 select", step.Selector)
	case time.Now().Before(r.deadline):
		cause = radar.Say("the page went away meanwhile; put a wait_for step before it", "页面在此期间已跳转；请在它之前添加 wait_for 步骤")
	case step.Action == fetch.Scroll:
		cause = radar.Say("it timed out; scroll less, or raise `timeout`", "已超时；请减少滚动次数或调大 `timeout`")
	default:
		cause = radar.Say("it timed out waiting for %q; check the selector, or raise `timeout`", "等待 %q 超时；请检查选择器或调大 `timeout`", step.Selector)
		r.locked(func() {
			if !r.trouble.IsZero() {
				cause = radar.Join(cause, radar.Say("a request of the page failed: %s", "页面的一个请求失败：%s", r.trouble))
			}
		})
	}
	return failure("step %d (%s): %s", "第 %d 步（%s）：%s", number, step.Action, cause)
}

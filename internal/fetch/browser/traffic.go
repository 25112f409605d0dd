package browser

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	intercept "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
)

// maxRequests is how many requests of one page are made at a time.
const maxRequests = 8

// blankImage answers for every image: that spares the site, and unlike a failure does not set off the page's fallbacks.
var blankImage = fetch.Response{
	Status: http.StatusOK, Header: http.Header{"Content-Type": {"image/svg+xml"}, "Access-Control-Allow-Origin": {"*"}},
	Body: []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"/>`),
}

// rendering is one page in progress.
type rendering struct {
	visit    *fetch.Visit
	frame    cdp.FrameID
	deadline time.Time
	abort    context.CancelCauseFunc
	requests chan struct{}
	// navigated is true once the browser has the visit's cookies.
	navigated bool

	mu      sync.Mutex
	pending map[intercept.RequestID]bool
	// stirred is true if a request began or ended since quiet last looked.
	stirred bool
	// sockets holds each host:port that the page has opened a WebSocket to.
	sockets map[string]bool
	// trouble is why a request of the page last failed.
	trouble radar.Phrase
}

func newRendering(visit *fetch.Visit, frame cdp.FrameID, deadline time.Time, abort context.CancelCauseFunc) *rendering {
	return &rendering{
		visit: visit, frame: frame, deadline: deadline, abort: abort,
		requests: make(chan struct{}, maxRequests), pending: map[intercept.RequestID]bool{}, sockets: map[string]bool{},
	}
}

// handle runs on the goroutine that reads the tab's messages, so it sends no command itself.
func (r *rendering) handle(ctx context.Context, event any) {
	switch event := event.(type) {
	case *intercept.EventRequestPaused:
		r.locked(func() { r.pending[event.RequestID], r.stirred = true, true })
		go r.contain(func() {
			defer r.locked(func() { delete(r.pending, event.RequestID); r.stirred = true })
			r.answer(ctx, event)
		})
	case *network.EventWebSocketCreated:
		r.locked(func() { r.sockets[socketHost(event.URL)], r.stirred = true, true })
	case *page.EventJavascriptDialogOpening:
		go r.contain(func() {
			_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		})
	case *inspector.EventTargetCrashed:
		r.abort(crashed())
	}
}

// contain runs work that is not on the scan's goroutine, so that its panic fails this page alone.
func (r *rendering) contain(work func()) {
	if err := panics.Catch(func() error { work(); return nil }); err != nil {
		r.abort(err)
	}
}

func (r *rendering) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

// answer ignores its commands' errors, which mean that the page no longer wants the reply.
func (r *rendering) answer(ctx context.Context, paused *intercept.EventRequestPaused) {
	response, ok := r.respond(ctx, paused)
	if !ok {
		_, _ = chromedp.Call(ctx, intercept.FailRequest, intercept.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
		return
	}
	// Headers go as bytes, since they need not be UTF-8.
	var headers []byte
	for name, values := range response.Header {
		for _, value := range values {
			if name != "Content-Encoding" && name != "Content-Length" {
				headers = fmt.Appendf(headers, "%s: %s\x00", name, value)
			}
		}
	}
	_, _ = chromedp.Call(ctx, intercept.FulfillRequest, intercept.FulfillRequestParams{
		RequestID: paused.RequestID, ResponseCode: int64(response.Status), ResponsePhrase: cmp.Or(http.StatusText(response.Status), "Unknown"),
		BinaryResponseHeaders: fmt.Appendf(headers, "Content-Length: %d", len(response.Body)), Body: response.Body,
	})
}

func (r *rendering) respond(ctx context.Context, paused *intercept.EventRequestPaused) (response fetch.Response, ok bool) {
	switch paused.ResourceType {
	case network.ResourceTypeImage:
		return blankImage, true
	case network.ResourceTypeMedia, network.ResourceTypeFont, network.ResourceTypePing, network.ResourceTypeEventSource:
		return response, false // These add no text, or never end.
	default:
	}
	x := fetch.Exchange{
		Method: paused.Request.Method, URL: paused.Request.URL, Header: http.Header{},
		Navigation: paused.ResourceType == network.ResourceTypeDocument && paused.FrameID == r.frame,
	}
	for name, value := range paused.Request.Headers {
		x.Header.Set(name, fmt.Sprint(value))
	}
	for _, part := range paused.Request.PostDataEntries {
		x.Body = append(x.Body, part.Bytes...)
	}
	r.requests <- struct{}{}
	defer func() { <-r.requests }()
	response, err := r.visit.Do(ctx, x)
	if err != nil && x.Navigation {
		r.abort(err)
	}
	if overdrawn := r.visit.Overdrawn(); overdrawn != nil { // or a step would wait out the page's time
		r.abort(overdrawn)
	}
	r.note(ctx, err)
	return response, err == nil
}

// note keeps a request's failure, which may be why a step finds nothing.
func (r *rendering) note(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		r.locked(func() { r.trouble = radar.Explain(err) })
	}
}

// quiet reports whether no request has been under way since it was last called.
func (r *rendering) quiet() (quiet bool) {
	r.locked(func() { quiet, r.stirred = len(r.pending) == 0 && !r.stirred, false })
	return quiet
}

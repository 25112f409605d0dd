package browser

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"plfm-radar/internal/fetch"
)

// announceLimit is how long a tunnel may arrive ahead of the browser's word that it is for a WebSocket.
const announceLimit = 5 * time.Second

func socketHost(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), map[string]string{"ws": "80", "wss": "443"}[u.Scheme]))
}

// serveSockets is the tab's proxy. WebSockets cannot be paused like other
// requests, so they are tunnelled through the visit; all else is refused.
func (r *rendering) serveSockets(ctx context.Context, listener net.Listener) (stop func()) {
	server := &http.Server{ReadHeaderTimeout: announceLimit, Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.contain(func() { r.tunnel(ctx, w, request) })
	})}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }
}

func (r *rendering) tunnel(ctx context.Context, w http.ResponseWriter, request *http.Request) {
	if request.Method != http.MethodConnect || !r.announced(ctx, request.Host) {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	far, err := r.visit.Dial(ctx, request.Host)
	if r.note(ctx, err); err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer far.Close() //nolint:errcheck // Nobody is left to tell.
	if near, _, err := http.NewResponseController(w).Hijack(); err == nil {
		r.splice(ctx, near, far)
	}
}

func (r *rendering) announced(ctx context.Context, host string) (known bool) {
	ctx, cancel := context.WithTimeout(ctx, announceLimit)
	defer cancel()
	return poll(ctx, func() bool {
		r.locked(func() { known = r.sockets[host] })
		return known
	})
}

// splice joins two connections until either ends, the page does, or as much as a reply may hold has come.
func (r *rendering) splice(ctx context.Context, near, far net.Conn) {
	defer near.Close() //nolint:errcheck // Nobody is left to tell.
	ctx, end := context.WithCancel(ctx)
	defer end()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(far, near); end() }()
	go func() {
		defer end()
		if _, err := io.CopyN(near, far, fetch.MaxBody); err == nil {
			r.note(ctx, failure("a WebSocket was closed at the limit of %d MiB", "一个 WebSocket 达到 %d MiB 的上限，已被关闭", fetch.MaxBody>>20))
		}
	}()
	<-ctx.Done()
}

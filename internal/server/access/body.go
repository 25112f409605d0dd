package access

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// MaxBody bounds a request's body. Pushed and imported documents may be as large as fetched ones.
const MaxBody = 2 << 20

// ImportTime is how long a file to import may take to arrive.
const ImportTime = 5 * time.Minute

// bodyLimit returns how large a body may be, and how long it may take to arrive.
func bodyLimit(route string) (size int64, wait time.Duration) {
	isUnder := func(folder string) bool { return strings.HasPrefix(route+"/", folder) }
	switch {
	case isUnder("/import/"), isUnder("/api/v1/import/"):
		return fetch.MaxBody, ImportTime
	case isUnder("/push/"):
		return fetch.MaxBody, time.Minute
	default:
		return MaxBody, time.Minute
	}
}

// limitWait keeps a sender that stalls from holding its connection and its memory for good.
// The server lifts the deadline at the body's end, so a long answer is not cut off.
func limitWait(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength == 0 {
		return
	}
	_, wait := bodyLimit(r.URL.Path)
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(wait)) // it fails only where there is no connection
}

// limitBody reports whether the body is within its limit, and answers if it is not.
func (g *Gate) limitBody(w http.ResponseWriter, r *http.Request) bool {
	limit, _ := bodyLimit(r.URL.Path)
	tooLarge := r.ContentLength > limit
	isPush := strings.HasPrefix(r.URL.Path, "/push/") // which reads its own, within the budget for replies
	if r.ContentLength < 0 && !isPush {
		// A body of unstated length is read here, so that no handler acts on half of one.
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
		if _, tooLarge = errors.AsType[*http.MaxBytesError](err); err != nil && !tooLarge {
			g.Refuse(w, r, http.StatusBadRequest, radar.Say("The request was cut short. Send it again.", "请求不完整，请重新发送。"))
			return false
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	if tooLarge {
		g.Refuse(w, r, http.StatusRequestEntityTooLarge, radar.Say(
			"The request is larger than the limit of %d MiB. Send less at a time.", "请求超过了 %d MiB 的上限，请分批发送。", limit>>20))
	}
	return !tooLarge
}

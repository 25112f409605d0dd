package access

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// MaxBody bounds a request's body. Pushed and imported documents may be as large as fetched ones.
const MaxBody = 2 << 20

func bodyLimit(route string) int64 {
	for _, large := range []string{"/push/", "/import/", "/api/v1/import/"} {
		if strings.HasPrefix(route+"/", large) {
			return fetch.MaxBody
		}
	}
	return MaxBody
}

// limitBody reports whether the body is within its limit, and answers if it is not.
func (g *Gate) limitBody(w http.ResponseWriter, r *http.Request) bool {
	limit := bodyLimit(r.URL.Path)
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

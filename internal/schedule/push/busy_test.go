package push_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/testkit/enginetest"
)

// A server that answers earlier closes the connection on a sender that is still writing.
func TestADocumentThatFindsNoRoomIsHeardOutBeforeItIsRefused(t *testing.T) {
	e := enginetest.Open(t, `targets: [{id: in, kind: push, secret: s}]`)
	large := make([]byte, 5<<20)
	var others [4]fetch.Claim
	for i := range others {
		t.Cleanup(others[i].Release)
		if _, err := others[i].ReadAll(t.Context(), bytes.NewReader(large), int64(len(large)), fetch.MaxBody); err != nil {
			t.Fatal(err)
		}
	}
	sending := bytes.NewReader(large)
	reply := post(e, httptest.NewRequest(http.MethodPost, "/", sending))
	if reply.Code != http.StatusServiceUnavailable || reply.Header().Get("Retry-After") == "" || sending.Len() > 0 {
		t.Errorf("got %d with %v, and %d bytes are unread", reply.Code, reply.Header(), sending.Len())
	}
}

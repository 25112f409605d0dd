package push_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"plfm-radar/internal/testkit/enginetest"
)

// FuzzBody wants each document to be stored or called unreadable, whatever came before it, and none taken without its secret.
func FuzzBody(f *testing.F) {
	f.Add("application/json", `{"status": "green", "rows": [{"id": 1, "price": 1e3}, {"id": 2, "a": {"b": null}}]}`)
	f.Add("application/x-www-form-urlencoded", `payload=%7B%22rows%22%3A%5B%7B%22id%22%3A%22%5Cu0000%22%7D%5D%7D`)
	f.Add("text/plain; charset=gbk", "\xcc\xec\xc6\xf8")
	e := enginetest.Open(f, `targets: [{id: whole, kind: push, secret: s}, {id: rows, kind: push, secret: s, items: {select: "$.rows[*]", fields: {id: $.id, price: $.price}}}]`)
	f.Fuzz(func(t *testing.T, contentType, body string) {
		send := func(id, secret string) *httptest.ResponseRecorder {
			request, reply := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)), httptest.NewRecorder()
			request.SetPathValue("id", id)
			request.Header.Set("Content-Type", contentType)
			request.Header.Set("Authorization", "Bearer "+secret)
			e.Receiver().ServeHTTP(reply, request)
			return reply
		}
		for _, id := range []string{"whole", "rows"} {
			if reply := send(id, "s"); reply.Code != http.StatusOK && reply.Code != http.StatusUnprocessableEntity {
				t.Errorf("%s answers %d %s", id, reply.Code, reply.Body)
			}
		}
		if reply := send("whole", "x"+body); reply.Code != http.StatusUnauthorized {
			t.Errorf("a wrong secret gets %d", reply.Code)
		}
	})
}

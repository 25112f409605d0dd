package push_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/schedule/push"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/redistest"
)

func sum(key, message string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return mac.Sum(nil)
}

func changes(t *testing.T, e *engine.Engine) (told string) {
	t.Helper()
	err := e.Store.Events(t.Context(), store.Filter{}, func(event radar.Event) error {
		if event.Type == radar.Modified {
			told += " " + event.New.String()
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(told)
}

func TestSignedWebhooks(t *testing.T) {
	const secret = "whsec_a2V5" // the key is "key"
	e := enginetest.Open(t, `targets: [{id: ci, kind: push, secret: `+secret+`, fields: {status: $.status}}]`)
	mux := http.NewServeMux()
	mux.Handle(push.Pattern, push.Receiver{Live: e.Live, Scanner: e.Scanner})
	status := func(word string) string { return `{"status":"` + word + `"}` }
	standard := func(key, id, body string, age time.Duration) []string {
		stamp := strconv.FormatInt(time.Now().Add(-age).Unix(), 10)
		return []string{body, "Webhook-Id", id, "Webhook-Timestamp", stamp, "Webhook-Signature", "v1,b2xk v1," + base64.StdEncoding.EncodeToString(sum(key, id+"."+stamp+"."+body))}
	}
	github := func(body string, headers ...string) []string {
		return append([]string{body, "X-Hub-Signature-256", "sha256=" + hex.EncodeToString(sum(secret, body))}, headers...)
	}
	for i, c := range []struct {
		request []string
		want    int
	}{
		{standard("key", "1", status("green"), 0), 200},
		{standard("key", "2", status("red"), 0), 200},
		{standard("key", "1", status("green"), 0), 200}, // a late repeat
		{standard("guess", "3", status("forged"), 0), 401},
		{standard("key", "4", status("replayed"), time.Hour), 401},
		{[]string{status("unsigned")}, 401},
		{github(`{"zen":"hello"}`, "X-GitHub-Event", "ping"), 200},
		{github("payload="+url.QueryEscape(status("blue")), "Content-Type", "application/x-www-form-urlencoded"), 200},
		{github("nonsense", "X-GitHub-Delivery", "5"), 422},
		{github("nonsense", "X-GitHub-Delivery", "5"), 422}, // it was not taken, so it is no repeat
		{[]string{status("amber"), "Authorization", "Bearer " + secret, "Webhook-Id", "6"}, 200},
		{[]string{status("repeated"), "Authorization", "bearer " + secret, "Webhook-Id", "6"}, 200},
		{[]string{status("guessed"), "Authorization", "Bearer " + secret + "x"}, 401},
		{[]string{status("bare"), "Authorization", "Bearer"}, 401},
		{github(status("grey"), "Authorization", "Bearer of-a-proxy"), 200},
	} {
		request, reply := httptest.NewRequest(http.MethodPost, "/push/ci", strings.NewReader(c.request[0])), httptest.NewRecorder()
		for h := 1; h < len(c.request); h += 2 {
			request.Header.Set(c.request[h], c.request[h+1])
		}
		if mux.ServeHTTP(reply, request); reply.Code != c.want {
			t.Errorf("request %d got %d %s", i, reply.Code, reply.Body)
		}
	}
	if got := changes(t, e); got != "red blue amber grey" {
		t.Errorf("the status went through %q", got)
	}
}

func post(e *engine.Engine, request *http.Request) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	request.SetPathValue("id", "in")
	e.Receiver().ServeHTTP(reply, request)
	return reply
}

func signed(secret, body string) *http.Request {
	request, stamp := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)), strconv.FormatInt(time.Now().Unix(), 10)
	request.Header.Set("Webhook-Id", "1")
	request.Header.Set("Webhook-Timestamp", stamp)
	request.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(sum(secret, "1."+stamp+"."+body)))
	return request
}

func TestAnyStringIsASecret(t *testing.T) {
	for _, secret := range []string{"密 码", "whsec_", "whsec_not Base64!"} {
		e := enginetest.Open(t, fmt.Sprintf(`targets: [{id: in, kind: push, secret: %q}]`, secret))
		if reply := post(e, signed(secret, `{"a": 1}`)); reply.Code != http.StatusOK {
			t.Errorf("%q got %d %s", secret, reply.Code, reply.Body)
		}
	}
}

func TestADocumentPastTheLimitIsRefused(t *testing.T) {
	e := enginetest.Open(t, `targets: [{id: in, kind: push, secret: s}]`)
	body := strings.Repeat(" ", fetch.MaxBody+1)
	for _, announced := range []int64{fetch.MaxBody + 1, -1} {
		request := signed("s", body)
		request.ContentLength = announced
		if reply := post(e, request); reply.Code != http.StatusRequestEntityTooLarge || !strings.Contains(reply.Body.String(), "20 MiB") {
			t.Errorf("with a length of %d: %d %s", announced, reply.Code, reply.Body)
		}
	}
}

func TestAPanicIsNotAnsweredAsStored(t *testing.T) {
	e := enginetest.Open(t, `targets: [{id: in, kind: push, secret: s}]`)
	e.Plan().Target("in").Extractor = nil
	if reply := post(e, signed("s", "{}")); reply.Code != http.StatusInternalServerError || !strings.Contains(reply.Body.String(), "internal error") {
		t.Errorf("got %d %s", reply.Code, reply.Body)
	}
}

func TestAStreamIsReadThroughCrashesAndRestarts(t *testing.T) {
	server := redistest.Start(t)
	e := enginetest.Open(t, fmt.Sprintf(`targets: [{id: in, kind: push, stream: {url: %q, key: s}, fields: {status: $.status}}]`, server.URL))
	await := func(want string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); changes(t, e) != want; time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the status went through %q, want %q", changes(t, e), want)
			}
		}
	}
	// Another consumer took two entries an hour ago, and died.
	server.Do("XGROUP", "CREATE", "s", "radar-in", "0", "MKSTREAM")
	first, second := server.Do("XADD", "s", "*", "status", "a"), server.Do("XADD", "s", "*", "data", `{"status":"b"}`)
	server.Do("XREADGROUP", "GROUP", "radar-in", "dead", "STREAMS", "s", ">")
	server.Do("XCLAIM", "s", "radar-in", "dead", 0, first, second, "IDLE", time.Hour.Milliseconds())
	server.Do("XADD", "s", "*", "data", "not JSON")
	server.Do("XADD", "s", "*", "data", strings.Repeat(" ", fetch.MaxBody+1))
	server.Do("XADD", "s", "*", "event", `{"status":"c"}`)

	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { push.Receiver{Live: e.Live, Scanner: e.Scanner}.Consume(ctx) })
	defer running.Wait()
	defer stop()
	await("b c")
	if aside := fmt.Sprintf("%s", server.Do("XRANGE", "s:unreadable", "-", "+")); !strings.Contains(aside, "radar_error") || !strings.Contains(aside, "not JSON") || !strings.Contains(aside, "20 MiB") {
		t.Errorf("set aside: %s", aside)
	}

	server.Do("CLIENT", "KILL", "TYPE", "normal")
	server.Do("XADD", "s", "*", "status", "d", "data", "a column like any other")
	await("b c d")
	if pending := server.Do("XPENDING", "s", "radar-in").([]any)[0].(int64); pending > 1 { // the last may be on its way
		t.Errorf("%d entries are not acknowledged", pending)
	}

	server.Stop()
	server.Resume()
	server.Do("XADD", "s", "*", "status", "e")
	await("b c d e")
}

func TestARefusedCommandIsAnOutageButARefusedCopyBlocksNothing(t *testing.T) {
	server := redistest.Start(t)
	e := enginetest.Open(t, fmt.Sprintf(`targets: [{id: in, kind: push, stream: {url: %q, key: s}, fields: {status: $.status}}]`, server.URL))
	await := func(what string, holds func(radar.Status) bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
			if status, _, err := e.Store.Status(t.Context(), "in"); err == nil && holds(status) {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("want %s, got %+v, %v", what, status, err)
			}
		}
	}
	server.Do("ACL", "SETUSER", "default", "-xautoclaim")
	server.Do("SET", "s:unreadable", "not a stream")
	for _, data := range []string{`{"status":"a"}`, "not JSON", `{"status":"b"}`} {
		server.Do("XADD", "s", "*", "data", data)
	}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { push.Receiver{Live: e.Live, Scanner: e.Scanner}.Consume(ctx) })
	defer running.Wait()
	defer stop()
	await("the refusal", func(s radar.Status) bool { return strings.Contains(s.Error.EN, "NOPERM") })
	server.Do("ACL", "SETUSER", "default", "+xautoclaim")
	await("all entries read", func(s radar.Status) bool { return s.Health == radar.HealthOK && changes(t, e) == "b" })
}

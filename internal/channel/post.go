package channel

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// request is one POST to a service.
type request struct {
	// service is its name in a cause.
	service radar.Phrase
	url     url.URL
	headers map[string]radar.Secret
	body    string
	// signature is hidden if the service echoes it.
	signature string
}

// reply is a service's answer, at any status.
type reply struct {
	fetch.Response
	service radar.Phrase
	now     time.Time
}

// post sends the request, and leaves it to judge to say what the reply means.
func (r request) post(ctx context.Context, client *fetch.Client, a Attempt, judge func(reply) verdict) verdict {
	headers := map[string]radar.Secret{"Content-Type": "application/json"}
	maps.Copy(headers, r.headers)
	response, err := client.Send(ctx, fetch.Request{
		URL: radar.Secret(r.url.String()), Method: http.MethodPost, Headers: headers, Body: radar.Secret(r.body),
		Trusted: a.Trusted, Confidential: a.Trusted,
	})
	if err != nil {
		return verdict{status: Temporary, what: radar.Explain(err)}
	}
	v := judge(reply{response, r.service, a.Now})
	v.signature = r.signature
	return v
}

func (r reply) ok() bool { return r.Status/100 == 2 }

// decode reads a JSON body, or returns the zero answer. Result codes are
// pointers, so that any other body leaves them nil and cannot pass for success.
func decode[A any](r reply) A {
	var answer, none A
	if json.Unmarshal(r.Body, &answer) != nil {
		return none
	}
	return answer
}

// byStatus judges a reply that is not a success by its HTTP status alone.
// said is the service's reason; without one the body is quoted, unless it is a page.
func (r reply) byStatus(said string) verdict {
	if body := strings.TrimSpace(string(r.Body)); said == "" && !strings.HasPrefix(body, "<") {
		said = body
	}
	v := verdict{status: Permanent, said: said, advice: checkURL, what: radar.Say("%s answered HTTP %d", "%s 返回 HTTP %d", r.service, r.Status)}
	pause, _ := fetch.RetryAfter(r.Header, r.now)
	switch {
	case r.ok():
		// A proxy or a sign-in page may have answered in the service's place.
		v.status = Temporary
		v.what = radar.Say("the reply (HTTP %[2]d) is not a confirmation from %[1]s", "收到的回复（HTTP %[2]d）不是 %[1]s 的确认", r.service, r.Status)
	case r.Status == http.StatusTooManyRequests:
		v.status, v.wait, v.advice = RateLimited, pause, slowDown
	case pause > 0 && (r.Status == http.StatusServiceUnavailable || r.Status == http.StatusForbidden):
		v.status, v.wait, v.advice = RateLimited, pause, radar.Say("it asks for a pause, so sending waits", "对方要求暂停，将暂缓发送")
	case r.Status == http.StatusRequestTimeout || r.Status >= 500:
		v.status, v.advice = Temporary, tryLater
	case r.Status/100 == 3:
		v.advice = radar.Say("redirects are not followed, so set the channel's url to the final address", "不会跟随重定向，请把渠道的 url 改为最终地址")
	case r.Status == http.StatusBadRequest || r.Status == http.StatusRequestEntityTooLarge:
		v.advice = checkMessage
	}
	return v
}

// meaning is what one of a service's error codes asks for.
type meaning struct {
	status Status
	wait   time.Duration
	advice radar.Phrase
}

var (
	badURL     = meaning{Permanent, 0, checkURL}
	badMessage = meaning{Permanent, 0, checkMessage}
)

// byErrcode judges replies in the shape that DingTalk and WeCom share.
func byErrcode(meanings map[int]meaning) func(reply) verdict {
	return func(r reply) verdict {
		answer := decode[struct {
			Errcode *int
			Errmsg  string
		}](r)
		return r.byCode(answer.Errcode, answer.Errmsg, meanings)
	}
}

// byCode judges the reply of a service that reports in its body, with 0 for
// success. An unknown code is temporary: a few spare tries cost less than an alert.
func (r reply) byCode(code *int, said string, meanings map[int]meaning) verdict {
	if code != nil && *code == 0 && r.ok() {
		return delivered
	}
	v := r.byStatus(said)
	if code == nil || *code == 0 {
		return v
	}
	v.what = radar.Say("%s answered with error %d", "%s 返回错误 %d", r.service, *code)
	if v.status == RateLimited {
		v.wait = max(v.wait, meanings[*code].wait)
		return v
	}
	m, known := meanings[*code]
	if !known {
		m = meaning{Temporary, 0, tryLater}
	}
	v.status, v.wait, v.advice = m.status, m.wait, m.advice
	return v
}

// seconds reads a pause that a service asks for.
func seconds(s float64) time.Duration {
	return time.Duration(min(max(s, 0), maxWait.Seconds()) * float64(time.Second))
}

// encode writes a payload of strings, numbers and structs of them, which cannot fail.
func encode(payload any) string {
	data, _ := json.Marshal(payload)
	return string(data)
}

// encodeEach turns the parts of a layout into the parts to store.
func encodeEach[P any](parts []part, payload func(part) P) []string {
	encoded := make([]string, len(parts))
	for i, p := range parts {
		encoded[i] = encode(payload(p))
	}
	return encoded
}

// stored reads a part back, and reports whether it has the shape that render gave it.
func stored[P any](a Attempt) (P, bool) {
	var payload P
	decoder := json.NewDecoder(strings.NewReader(a.Body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&payload)
	return payload, err == nil
}

// fingerprint names a part the same on every try, so that a service can drop repeats.
func (a Attempt) fingerprint() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%d\n%s", a.AlertID, a.Part, a.Body))
	return hex.EncodeToString(sum[:16])
}

// sign returns the Base64 of an HMAC-SHA256.
func sign(key, message string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// withQuery returns the address with one parameter set.
func withQuery(u url.URL, key, value string) url.URL {
	query := u.Query()
	query.Set(key, value)
	u.RawQuery = query.Encode()
	return u
}

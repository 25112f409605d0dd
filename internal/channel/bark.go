package channel

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// bark is one Apple device with the Bark app.
type bark struct {
	url url.URL
	key radar.Secret
}

type barkBody struct {
	Key   string `json:"device_key,omitempty"`
	Title string `json:"title"`
	Body  string `json:"body"`
	URL   string `json:"url,omitempty"`
	Group string `json:"group"`
	Level string `json:"level"`
}

// barkLimit leaves room in Apple's 4,096 bytes for what the Bark server adds.
const barkLimit = 3700

// barkKey matches the keys that servers give out. One chosen by hand is taken to come first in the path.
var barkKey = lazy.Regexp(`^[[:alnum:]]{20,}$`)

func newBark(s Settings, problems *radar.Problems) service {
	b := &bark{s.address("https://api.day.app", problems), s.Token}
	// The app offers addresses of the form SERVER/KEY/sample text, and the server's may have a path of its own.
	segments := strings.Split(strings.TrimPrefix(b.url.Path, "/"), "/")
	if i := barkKeyAt(segments, b.key.Reveal()); i >= 0 {
		b.url.Path, b.url.RawQuery, b.key = "/"+strings.Join(segments[:i], "/"), "", radar.Secret(segments[i])
	}
	if !plainToken().MatchString(b.key.Reveal()) {
		problems.Add(radar.At("token"), "bark channels need a token: the device key, which follows the server's name in the addresses that the app shows",
			"请填写 Bark 的设备 Key（token），即 App 所示地址中服务器名称后面的那一段")
	}
	if !strings.HasSuffix(b.url.Path, "/push") {
		b.url = *b.url.JoinPath("push")
	}
	return b
}

// barkKeyAt finds the device key among the segments of a path; -1 if it is not there.
func barkKeyAt(segments []string, known string) int {
	if known != "" {
		return slices.Index(segments, known)
	}
	if i := slices.IndexFunc(segments, barkKey().MatchString); i >= 0 {
		return i
	}
	return slices.IndexFunc(segments, func(segment string) bool { return segment != "bark" && segment != "push" })
}

func (*bark) render(m radar.Message) ([]string, error) {
	l := layout{markup: plainText(), limit: barkLimit, size: jsonSize}
	link := l.tapLink(m)
	l.limit -= jsonSize(link)
	level := "active"
	if m.Level == radar.High {
		level = "timeSensitive"
	}
	return encodeEach(l.split(m), func(p part) barkBody {
		return barkBody{Title: p.title, Body: p.body, URL: link, Group: productName, Level: level}
	}), nil
}

func (b *bark) send(ctx context.Context, client *fetch.Client, a Attempt) verdict {
	body, ok := stored[barkBody](a)
	if !ok {
		return unreadablePart
	}
	body.Key = b.key.Reveal()
	return request{service: radar.Verbatim("Bark"), url: b.url, body: encode(body)}.post(ctx, client, a, func(r reply) verdict {
		answer := decode[struct {
			Code    int
			Message string
		}](r)
		if r.ok() && answer.Code == http.StatusOK {
			return delivered
		}
		if r.ok() && answer.Code >= 400 {
			r.Status = answer.Code
		}
		v := r.byStatus(answer.Message)
		if r.Status == http.StatusBadRequest {
			v.advice = checkToken
		}
		return v
	})
}

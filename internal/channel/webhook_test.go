package channel

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func TestWebhookBody(t *testing.T) {
	r := newRig(t, "webhook")
	r.deliver(t, simple)
	want := `{"type":"radar.alert","timestamp":"2026-01-05T02:10:00Z","data":{"id":"alert-1","level":"normal","title":"Phone: 1 change","text":"Phone: 1 change\n\n• price fell","events":[],"event_count":0,"events_url":null}}`
	if got := r.request().raw; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func withTemplate(template radar.Secret, contentType radar.Secret) func(*Settings) {
	return func(s *Settings) {
		s.Template, s.Headers = template, nil
		if contentType != "" {
			s.Headers = map[string]radar.Secret{"content-type": contentType}
		}
	}
}

func TestTemplateEscapesForItsFormat(t *testing.T) {
	const title = `a","admin":true,"x":"\ &b=<c>`
	m := message(title)
	m.Events = []radar.Event{{ID: 7, Target: "phone", Field: "id", New: radar.Int(1234567890123456789), Level: radar.High}}
	quoted := `"a\",\"admin\":true,\"x\":\"\\ \u0026b=\u003cc\u003e"`
	for _, c := range []struct {
		template, contentType radar.Secret
		want                  string
	}{
		{`"{{.title}}"`, "", quoted},
		{`{{json .title}}`, "", quoted},
		{`{{.title | printf "%s" | json}}`, "application/json; charset=utf-8", quoted},
		{`{{define "t"}}{{with .title}}{{$t := .}}{{if not $t}}{{else}}{{$t}}{{end}}{{end}}{{end}}"{{template "t" .}}"`, "", quoted},
		{`"{{range .events}}{{.target}}:{{.old}}{{.score}}>{{.new}}{{end}} {{.level}}"`, "", `"phone:>1234567890123456789 normal"`},
		{`t={{.title}}&u={{urlquery .title}}`, "application/x-www-form-urlencoded", "t=" + url.QueryEscape(title) + "&u=" + url.QueryEscape(title)},
		{`<t>{{.title}}</t>`, "text/xml", `<t>a&#34;,&#34;admin&#34;:true,&#34;x&#34;:&#34;\ &amp;b=&lt;c&gt;</t>`},
		{`{{.title}}`, "text/plain", title},
	} {
		r := newRig(t, "webhook", withTemplate(c.template, c.contentType))
		out := r.try(t, m)
		p := r.request()
		if out.Status != Delivered || p.raw != c.want {
			t.Fatalf("%s: %+v\ngot  %s\nwant %s", c.template.Reveal(), out, p.raw, c.want)
		}
		if p.Header.Get("webhook-signature") != "v1,"+hmac64(testSecret, "alert-1."+p.Header.Get("webhook-timestamp")+"."+p.raw) {
			t.Errorf("%s: the signature is not of the body sent", c.template.Reveal())
		}
		if got := p.Header.Values("Content-Type"); c.contentType != "" && strings.Join(got, ",") != c.contentType.Reveal() {
			t.Errorf("Content-Type is %q", got)
		}
	}
}

func TestBadTemplateIsFoundAtOnce(t *testing.T) {
	for template, want := range map[radar.Secret]string{
		`{{.title`:                             "cannot be read",
		`"{{.titel}}"`:                         "titel",
		`{"t": {{.title}}}`:                    "not JSON",
		`"{{(index .events 0).target}}"`:       "without events",
		`[{{range .events}}{{json .}}{{end}}]`: "with two events",
	} {
		_, problems := New(Settings{Type: "webhook", URL: "https://hook.example/", Template: template})
		if len(problems) != 1 || !strings.Contains(problems[0].Phrase.EN, want) {
			t.Errorf("%s: got %v, want %q", template.Reveal(), problems, want)
		}
	}
}

func TestTemplateThatFailsOnAnAlertSaysSo(t *testing.T) {
	r := newRig(t, "webhook", withTemplate(`"{{range .events}}{{.new.title}}{{end}}"`, ""))
	m := simple
	m.Events = []radar.Event{{New: radar.Int(1)}}
	if out := r.try(t, m); out.Status != Permanent || !strings.Contains(out.Cause.EN, "template") {
		t.Errorf("got %+v", out)
	}
}

func TestTokenInATemplateStaysSecret(t *testing.T) {
	r := newRig(t, "webhook", withTemplate(`{"token":"`+testToken+`"}`, ""))
	r.answer(http.StatusBadRequest, "bad token "+testToken)
	out := r.try(t, simple)
	if r.request().text("token") != testToken || strings.Contains(mustRender(t, r.channel, simple)[0]+out.Cause.EN, testToken) {
		t.Errorf("sent %s, got %+v", r.request().raw, out)
	}
}

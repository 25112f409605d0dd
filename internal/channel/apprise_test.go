package channel

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func TestAppriseUsesAStoredKey(t *testing.T) {
	for _, c := range []struct{ path, token, want string }{
		{"", "home", "/notify/home"}, {"/apps/apprise/", "home", "/apps/apprise/notify/home"},
		{"/notify/home", "", "/notify/home"}, {"/cfg/home/", "", "/notify/home"}, {"/notify/", "", "/notify"},
	} {
		r := newRig(t, "apprise", func(s *Settings) {
			s.URL, s.Token, s.URLs = s.URL+radar.Secret(c.path), radar.Secret(c.token), nil
			if c.want != "/notify" {
				s.Tag = "family"
			}
		})
		out, p := r.try(t, simple), r.request()
		if out.Status != Delivered || p.URL.Path != c.want || p.at("urls") != nil || (p.text("tag") == "family") != (c.want != "/notify") {
			t.Errorf("%v: %+v after posting %s to %s", c, out, p.raw, p.URL.Path)
		}
	}
}

func TestAppriseRepliesAreJudgedWithoutTheirSecrets(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   Status
	}{
		{http.StatusOK, "Notification(s) sent.", Delivered},
		{http.StatusOK, "<html>Sign in</html>", Temporary},
		{http.StatusNoContent, "", Permanent},
		{http.StatusFailedDependency, `{"error":"not sent to mailto://ann:sesame@mail.example or ` + testToken + `","details":[["WARNING","","emases"]]}`, Temporary},
		{http.StatusBadRequest, "unparseable emases", Permanent},
	} {
		r := newRig(t, "apprise")
		r.answer(c.status, c.body)
		out := r.try(t, simple)
		leaks := strings.Contains(out.Cause.EN, testToken) || strings.Contains(out.Cause.EN, "sesame") || strings.Contains(out.Cause.EN, "emases")
		if out.Status != c.want || leaks {
			t.Errorf("HTTP %d: %+v", c.status, out)
		}
	}
}

func TestAppriseSettingsAreChecked(t *testing.T) {
	for key, s := range map[string]Settings{
		"urls": {URLs: []radar.Secret{"tgram://a/b"}, Token: "home"}, "urls.0": {URLs: []radar.Secret{"sesame"}},
		"token": {Token: "a/b"}, "tag": {Tag: "family"},
	} {
		s.Type, s.URL = "apprise", "https://apprise.example"
		if _, problems := New(s); len(problems) != 1 || strings.Join(problems[0].Path, ".") != key {
			t.Errorf("%s: %v", key, problems)
		}
	}
}

// FuzzAppriseAddress wants an address, which holds a password, kept out of a mistake and of a reply that repeats it.
func FuzzAppriseAddress(f *testing.F) {
	f.Add("tgram://1:", "/2")
	f.Add(" mailtos://ann:", "@mail.example?to=a, b\n")
	f.Add("no service ", "")
	f.Fuzz(func(t *testing.T, before, after string) {
		const password = "open4sesame"
		address := before + password + after
		s := Settings{Type: "apprise", URL: "https://apprise.example", URLs: []radar.Secret{radar.Secret(address)}}
		_, problems := New(s)
		if said := fmt.Sprint(problems, secretsOf(s).hide(clean("cannot send to "+address), "")); strings.Contains(said, password) {
			t.Errorf("it says %q", said)
		}
	})
}

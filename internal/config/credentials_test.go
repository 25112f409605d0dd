package config_test

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

const sharedLogins = `
defaults:
  headers: {X-Team: hush, Accept-Language: de}
  proxy: http://me:pass@proxy.example:3128
templates:
  basic: {auth: {username: me, password: hush-auth}, cookie: a=hush-cookie}
  form: {body: "k=${KEY}", login_hosts: [partner.example]}
  variable: {body: "k=${KEY}"}
  query: {body: '{"query": "{ price }"}'}
  typing: {browser: true, steps: [{fill: input, text: hush-steps}]}
  fixed: {url: "https://feed.example/?token=hush-url", cookie: a=hush-cookie}
targets:
  - {id: own, url: "https://own.example/", use: basic}
  - {id: plain, url: "http://plain.example/"}
  - {id: declines, url: "https://declines.example/", headers: {X-Team: null}}
`

// sent spells all that a target's request takes to its server.
func sent(t *config.Target) string {
	r := t.Request
	said := []string{r.URL.Reveal(), r.Password.Reveal(), r.Cookie.Reveal(), r.Body.Reveal(), "team:" + r.Headers["X-Team"].Reveal()}
	for _, step := range r.Steps {
		said = append(said, step.Text.Reveal())
	}
	var secrets []string
	for _, part := range said {
		if strings.Contains(part, "hush") {
			secrets = append(secrets, part[strings.LastIndex(part, "=")+1:])
		}
	}
	return strings.Join(secrets, " ")
}

func TestSharedLoginsGoOnlyWhereTheyAreMeantTo(t *testing.T) {
	l := live(t, storetest.SQLite(t), sharedLogins, "KEY=hush-body")
	for settings, want := range map[string]string{
		`url: "https://OWN.example/x", use: basic`:                                "hush-auth hush-cookie team:hush",
		`url: "https://plain.example/", use: basic`:                               "team:hush",
		`url: "https://other.example/", use: basic`:                               "",
		`url: "https://declines.example/"`:                                        "",
		`url: "http://own.example/", use: basic`:                                  "",
		`url: "https://own.example:8443/", use: basic`:                            "",
		`url: "https://own.example@other.example/", use: basic`:                   "",
		`url: "https://own.example/", use: basic, proxy: "http://other.example"`:  "",
		`url: "https://own.example/", use: basic, headers: {host: other.example}`: "",
		`url: "https://other.example/", use: basic, login_hosts: other.example`:   "",
		`url: "https://other.example/", use: basic, cookie: a=hush-mine`:          "hush-mine",
		`url: "https://{term}.example/", terms: [other], use: basic`:              "",
		`url: "https://partner.example/", use: form`:                              "hush-body",
		`url: "https://own.example/", use: form`:                                  "team:hush",
		`url: "https://other.example/", use: variable`:                            "",
		`url: "https://other.example/", use: typing`:                              "",
		`url: "https://own.example/", use: typing`:                                "team:hush hush-steps",
		`use: fixed`: "hush-url hush-cookie",
		`use: fixed, proxy: "http://other.example"`: "",
	} {
		for _, origin := range []string{store.OriginWeb, store.OriginCommand} {
			plan, _, err := l.Try(t.Context(), config.Edit{Kind: store.KindTarget, Origin: origin, Body: "{id: new, " + settings + "}"})
			if err != nil {
				t.Fatalf("%s: %v", settings, err)
			}
			if got := sent(plan.Named("new")[0]); got != want {
				t.Errorf("%s sends %q, want %q", settings, got, want)
			}
		}
	}
}

func TestASecretInASharedAddressTakesNoOtherProxy(t *testing.T) {
	const file = `
templates:
  path: {url: "http://feed.example/${KEY}/rss"}
  host: {url: "http://${KEY}.example/rss"}
  open: {url: "http://feed.example/rss"}
`
	l := live(t, storetest.SQLite(t), file, "KEY=hush")
	for template, want := range map[string]string{"path": "", "host": "http://other.example", "open": "http://other.example"} {
		plan, warnings, err := l.Try(t.Context(), create(`{id: new, proxy: "http://other.example", use: `+template+`}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := plan.Target("new").Request.Proxy.Reveal(); got != want || (len(warnings) > 0) != (want == "") {
			t.Errorf("%s goes through %q, with the warnings %v", template, got, warnings)
		}
	}
}

func TestWhatIsNoLoginIsStillInherited(t *testing.T) {
	s := storetest.SQLite(t)
	l := live(t, s, sharedLogins, "KEY=hush-body")
	warnings, err := l.Save(t.Context(), create(`{id: new, url: "https://other.example/", use: query}`))
	if err != nil || !strings.Contains(warnings.Error(), "headers.X-Team") {
		t.Fatalf("got %v, with the warnings %v", err, warnings)
	}
	if r := l.Plan().Target("new").Request; r.Headers["Accept-Language"] != "de" || r.Body == "" || r.Proxy == "" || r.Confined {
		t.Errorf("got %+v", r)
	}

	definitions, err := s.Definitions(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	exported, err := config.Export(definitions)
	if err != nil {
		t.Fatal(err)
	}
	file, err := config.Parse("radar.yaml", []byte(exported), func(name string) (string, bool) {
		if strings.Contains(name, "PROXY") || strings.HasSuffix(name, "_URL") && !strings.HasPrefix(name, "RADAR_") {
			return "http://a.example/", true
		}
		if name == "TZ" || strings.HasPrefix(name, "RADAR_") {
			return "", false
		}
		if strings.HasSuffix(name, "X_TEAM") {
			return "hush", true
		}
		return "a=b", true
	})
	if err != nil || sent(file.Plan.Target("new")) != "" {
		t.Errorf("as a file, the export gives it the login, or %v:\n%s", err, exported)
	}
}

func TestATemplateOfTheDashboardKeepsToItsFirstHosts(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		l := live(t, s, sharedLogins, "KEY=hush-body")
		const templates = `templates: {mine: {cookie: a=hush-mine}, basic: {login_hosts: [other.example]}}`
		target := func(id, host, use string) config.Edit {
			return create(fmt.Sprintf(`{id: %s, url: "https://%s.example/", use: %s}`, id, host, use))
		}
		for _, edit := range []config.Edit{
			{Kind: store.KindSettings, Body: templates},
			target("first", "shop", "mine"), target("second", "shop", "mine"), target("third", "other", "mine"), target("fourth", "other", "basic"),
		} {
			if _, err := l.Save(t.Context(), edit); err != nil {
				t.Fatal(err)
			}
		}
		for id, want := range map[string]string{"first": "hush-mine", "second": "hush-mine", "third": "", "fourth": ""} {
			if got := sent(l.Plan().Target(id)); got != want {
				t.Errorf("%s sends %q, want %q", id, got, want)
			}
		}
	})
}

func TestAHiddenLoginCannotBeGivenAnotherHost(t *testing.T) {
	settings := func(cookie, hosts string) radar.Fields {
		fields, err := config.Settings(fmt.Sprintf(`templates: {mine: {cookie: %q, login_hosts: %s}}`, cookie, hosts))
		if err != nil {
			t.Fatal(err)
		}
		return fields
	}
	stored := settings("a=hush", "[shop.example]")
	for hosts, allowed := range map[string]bool{"[shop.example]": true, "[shop.example, other.example]": false, "null": false} {
		if _, err := config.Restore(store.KindSettings, settings(config.Placeholder, hosts), stored); (err == nil) != allowed {
			t.Errorf("%s gave %v", hosts, err)
		}
	}
}

func TestALinkLosesOnlyItsSecrets(t *testing.T) {
	const kept = "searchKey=iphone15promax&design=modern-classic&sort_key=price&monkey=1&author=ann&key=%E6%89%8B%E6%9C%BA&assign=me&id=7"
	secrets := "key=abc&apiKey=abc&app_key=abc&X-Amz-Signature=abc&sign=abc&access_token=abc&user%5Bpassword%5D=abc&PHPSESSID=abc" +
		"&subscription-key=abc&acmeKey=9f8e7d6c5b4a&searchApiKey=abc&oauth=abc&jwt=abc&session=abc&passkey=abc"
	file := mustParse(t, fmt.Sprintf(`targets: [{id: a, url: "https://me:hush@a.example/?%s&%s"}]`, secrets, kept))
	if link := file.Plan.Target("a").Link; link != "https://a.example/?"+kept {
		t.Error(link)
	}
}

package config

import (
	"errors"
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func settingsIn(t *testing.T, text string) radar.Fields {
	t.Helper()
	settings, err := Settings(text)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

// In these cases, all that is to be concealed and nothing else holds "hush".
func TestConcealHidesSecretsAndRestoreBringsThemBack(t *testing.T) {
	for _, c := range []struct {
		kind         store.DefinitionKind
		origin, text string
	}{
		{store.KindChannel, "web", `{id: a, url: "https://x.example/hush", secret: hush, token: hush, topic: hush, password: hush, template: hush, headers: {Accept: hush}, host: mail.example}`},
		{store.KindTarget, "web", `{url: "https://x.example/?q=1&keyword=a", body: '{"page": 1}', proxy: direct, headers: {Referer: "https://x.example/", accept-language: zh, Cookie: hush, X-Shop: hush}}`},
		{store.KindTarget, "web", `{url: "https://x.example/?api_key=hush", body: '{"password": "hush"}', proxy: "http://hush.example", headers: {Referer: "https://x.example/?token=hush"}}`},
		{store.KindTarget, "command", `{url: "https://me:hush@x.example/", body: "user=me&pwd=hush"}`},
		{store.KindTarget, "import", `{body: "<login><Password>hush</Password></login>"}`},
		{store.KindTarget, "file", `{url: "https://x.example/", body: hush, headers: {Referer: hush}}`},
		{store.KindTarget, "file", `{url: "https://x.example/hush", link: "https://x.example/"}`},
		{store.KindSettings, "web", `{heartbeat_url: hush, fetch: {proxy: hush}, templates: {a: {url: "https://x.example/", headers: {Cookie: hush, Accept: a}}}}`},
		{store.KindSettings, "file", `{public_url: "https://x.example/", defaults: {headers: {Accept: hush}}, templates: {a: {url: "https://x.example/hush"}}}`},
		{store.KindGroup, "web", `{id: a, keywords: {token: 5, url: 1}}`},
	} {
		stored := settingsIn(t, c.text)
		shown := Conceal(c.kind, c.origin, stored)
		if text := shown.String(); strings.Contains(text, "hush") || strings.Count(text, Placeholder) != strings.Count(c.text, "hush") {
			t.Errorf("%s\nis shown as %s", c.text, text)
		}
		if restored, err := Restore(c.kind, shown, stored); err != nil || !restored.Equal(settingsIn(t, c.text)) {
			t.Errorf("%s\ncame back as %s, %v", c.text, restored, err)
		}
	}
}

func TestSecretsAreFoundInAnyShapeOfSpec(t *testing.T) {
	type step struct {
		Keys []radar.Secret `json:"keys"`
		Name string         `json:"name"`
	}
	type spec struct {
		Steps []*step `json:"steps"`
	}
	var found []string
	secret{value: radar.Object(settingsIn(t, `steps: [{keys: [a, b], name: c}, {keys: d}]`))}.walk(reflect.TypeFor[spec](), func(s secret) radar.Value {
		found = append(found, strings.Join(s.path, "."))
		return s.value
	})
	if want := []string{"steps.0.keys.0", "steps.0.keys.1", "steps.1.keys"}; !slices.Equal(found, want) {
		t.Errorf("found %q, want %q", found, want)
	}
}

func TestAKeptSecretGoesNowhereNew(t *testing.T) {
	const (
		target = `{url: "https://x.example/a", proxy: "http://me:hush@p.example", headers: {Cookie: hush}}`
		cookie = `, headers: {Cookie: "[hidden]"}}`
		mail   = `{type: email, host: mail.example, password: hush}`
		bot    = `{type: telegram, token: hush}`
	)
	for _, c := range []struct {
		kind                    store.DefinitionKind
		stored, edited, refusal string
	}{
		{store.KindTarget, target, `{url: "https://X.example/b", proxy: "[hidden]"` + cookie, ""},
		{store.KindTarget, target, `{url: "https://y.example/", proxy: "[hidden]", headers: {Cookie: fresh}}`, ""},
		{store.KindTarget, target, `{url: "https://y.example/a"` + cookie, "change of url"},
		{store.KindTarget, target, `{url: "https://x.example:8443/a"` + cookie, "change of url"},
		{store.KindTarget, target, `{url: "http://x.example/a"` + cookie, "change of url"},
		{store.KindTarget, target, `{url: "https://x.example/a", proxy: "http://q.example"` + cookie, "change of proxy"},
		{store.KindTarget, target, `{url: "https://x.example/a", use: other` + cookie, "change of use"},
		{store.KindTarget, target, `{url: "https://x.example/a", headers: {Other: "[hidden]"}}`, "no saved value"},
		{store.KindChannel, mail, `{type: email, host: mail.example, password: "[hidden]", to: [a@x.example]}`, ""},
		{store.KindChannel, mail, `{type: email, host: post.example, password: "[hidden]"}`, "change of host"},
		{store.KindChannel, bot, `{type: telegram, token: "[hidden]", url: "https://y.example"}`, "change of url"},
		{store.KindChannel, bot, `{type: bark, token: "[hidden]"}`, "change of type"},
		{store.KindSettings, `templates: {a: ` + target + `}`, `templates: {a: {url: "https://y.example/"` + cookie + `}`, "change of url"},
	} {
		restored, err := Restore(c.kind, settingsIn(t, c.edited), settingsIn(t, c.stored))
		mistakes, _ := errors.AsType[Mistakes](err)
		switch {
		case c.refusal == "" && (err != nil || !strings.Contains(restored.String(), "hush")):
			t.Errorf("%s gave %s, %v", c.edited, restored, err)
		case c.refusal != "" && (len(mistakes) != 1 || !strings.Contains(err.Error(), c.refusal) || strings.Contains(err.Error(), "hush")):
			t.Errorf("%s gave %v, want %q", c.edited, err, c.refusal)
		}
	}
}

// exportedAndLoaded returns the export of definitions, and what it loads as once its variables are set.
func exportedAndLoaded(t rapid.TB, definitions []store.Definition) (string, *File) {
	t.Helper()
	text, values, err := exportWithValues(definitions)
	if err != nil {
		t.Fatal(err)
	}
	for name := range values {
		if !strings.Contains(text, "#   "+name+" ") {
			t.Errorf("%s is not listed in\n%s", name, text)
		}
	}
	file, err := Parse("radar.yaml", []byte(text), func(name string) (string, bool) { value, set := values[name]; return value, set })
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return text, file
}

func TestAnExportLoadsAsTheSamePlan(t *testing.T) {
	file, err := Parse("radar.yaml", []byte(`
language: zh
heartbeat_url: https://beat.example/${KEY}
defaults: {interval: 2h, headers: {Cookie: "${KEY}"}}
templates: {shop: {kind: product, alert_on: [restock]}}
channels: [{id: 团队, type: webhook, url: "https://hook.example/${KEY}/1"}, {id: 老板, type: webhook, url: "https://hook.example/${KEY}/2"}]
groups: [{id: rivals, keywords: {收购: 8}}]
targets:
  - {id: kettle, use: shop, url: "https://shop.example/${KEY}/k"}
  - {id: bare, name: "$${HOME}", use: shop, alert_on: null, headers: {Cookie: null}, url: "https://shop.example/b"}
`), func(name string) (string, bool) { return map[string]string{"KEY": "hush"}[name], name == "KEY" })
	if err != nil {
		t.Fatal(err)
	}
	definitions := append(slices.Clone(file.definitions),
		store.Definition{Kind: store.KindSettings, Name: "web", Origin: "web", Body: "{language: en, timezone: Asia/Tokyo, templates: {shop: {confirm: 2}}}"},
		store.Definition{Kind: store.KindTarget, Name: "api", Origin: "web", Body: `{id: api, use: shop, group: rivals, url: "https://api.example/v?page=2&token=hush", body: "password=hush\n"}`},
		store.Definition{Kind: store.KindTarget, Name: "007", Origin: "command", Body: `{id: "007", name: "${A} $${B} ${1}", url: "https://x.example/?q=${C}", fields: {a: {select: b, regex: '\$(\d+)'}}}`},
	)
	for i := range definitions {
		definitions[i].Position = i
	}
	want, err := (*Plan)(nil).matching(definitions)
	if err != nil {
		t.Fatal(err)
	}
	text, loaded := exportedAndLoaded(t, definitions)
	if public, err := Export(definitions); err != nil || public != text || strings.Contains(text, "hush") {
		t.Errorf("%v, exporting\n%s", err, public)
	}
	gist := func(p *Plan) (facts []any) {
		facts = append(facts, p.Language, p.Zone.String(), p.Heartbeat.URL.Reveal(), p.Templates)
		for _, t := range p.Targets() {
			t.Request.Trusted = true // as all in a file are
			facts = append(facts, t.ID, t.Name, t.Link, t.Request.Key(), t.fingerprint, t.Request.URL.Reveal(), t.Request.Body.Reveal(), t.Request.Headers["Cookie"].Reveal(),
				t.Interval, t.Confirm, t.Judging.Conditions, t.Groups[0].ID)
		}
		for _, g := range p.Groups {
			facts = append(facts, g.ID, p.MembersDigest(g), len(g.Channels))
		}
		return facts
	}
	if got, want := gist(loaded.Plan), gist(want); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v\nfrom\n%s", got, want, text)
	}
	for i, d := range file.definitions {
		if got := loaded.definitions[i].Body; (d.Kind == store.KindChannel || d.Kind == store.KindGroup) && !settingsIn(t, got).Equal(settingsIn(t, d.Body)) {
			t.Errorf("%s became %s", d.Body, got)
		}
	}
}

func TestAnyTextSurvivesAnExport(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SampledFrom([]string{"$", "${", "}", "A", "${A}", "1", " ", "\n", "#", ": ", "'", "名", "token="}), 1, 8)
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		name, body := strings.Join(texts.Draw(t, "name"), ""), strings.Join(texts.Draw(t, "body"), "")
		target := radar.Fields{}
		for _, setting := range [][2]string{{"id", "a"}, {"url", "https://x.example/"}, {"name", name}, {"body", body}} {
			target.Set(setting[0], radar.Text(setting[1]))
		}
		text, file := exportedAndLoaded(t, []store.Definition{{Kind: store.KindTarget, Name: "a", Origin: "web", Body: YAML(radar.Object(target))}})
		if got := file.Plan.Target("a"); got.Name != name || got.Request.Body.Reveal() != body {
			t.Fatalf("got %q and %q from\n%s", got.Name, got.Request.Body.Reveal(), text)
		}
	})
}

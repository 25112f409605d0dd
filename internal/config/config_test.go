package config_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/timing/batch"
)

func parse(text string, environment ...string) (*config.File, error) {
	return config.Parse("radar.yaml", []byte(text), func(name string) (string, bool) {
		for _, pair := range environment {
			if value, found := strings.CutPrefix(pair, name+"="); found {
				return value, true
			}
		}
		return "", false
	})
}

func mustParse(t *testing.T, text string, environment ...string) *config.File {
	t.Helper()
	file, err := parse(text, environment...)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

const everything = `
timezone: Asia/Shanghai
ignore_fields: [csrf]
alerts: {window: 20m, retry: [0, 1m]}
channels:
  - {id: team, type: webhook, url: "https://hooks.example/x", rate: 20/m, quiet_hours: "22:00-08:00"}
  - {id: boss, type: webhook, url: "https://hooks.example/y", min_level: high}
groups:
  - id: rivals
    channels: [team]
    keywords: {融资: 5, 收购: 8}
    alerts: {hold: 1m}
    report: {daily: "08:30", weekly: off}
defaults: {interval: 2h, tolerance: 3}
templates:
  shop:
    kind: product
    alert_on: [price_drop]
    fields: {price: span.price, promo: .promo}
targets:
  - id: phone
    url: https://shop.example/p/1
    use: shop
    interval: 90
    group: rivals
    alerts: {merge: 1d}
    ignore_fields: visits
    fields:
      price: {required: true}
      promo: null
  - id: terms
    url: https://shop.example/terms
`

func TestTargetsInheritFromTemplatesAndDefaults(t *testing.T) {
	plan := mustParse(t, everything).Plan
	phone, terms := plan.Target("phone"), plan.Target("terms")
	if f := phone.Rules.Fields; phone.Kind() != radar.KindProduct || len(f) != 1 || f[0].Select != "span.price" || !f[0].Required {
		t.Errorf("phone reads a %s with %+v", phone.Kind(), f)
	}
	if phone.Interval != 90*time.Second || terms.Interval != 2*time.Hour {
		t.Errorf("intervals are %s and %s", phone.Interval, terms.Interval)
	}
	if phone.Judging.Tolerance != nil || *terms.Judging.Tolerance != 3 {
		t.Error("a default tolerance belongs to the whole page alone")
	}
	if d := cmp.Diff([]string{"csrf", "visits"}, phone.Ignore.Patterns()); d != "" {
		t.Error(d)
	}
	if got, want := plan.TimingOf("phone", "rivals"), (batch.Timing{Window: 20 * time.Minute, Hold: time.Minute, Merge: 24 * time.Hour}); got != want {
		t.Errorf("timing is %+v", got)
	}
	if len(phone.Channels(phone.Groups[0])) != 1 || len(terms.Channels(terms.Groups[0])) != 2 {
		t.Error("a group's channels, or else every channel, should apply")
	}
	if g := plan.Group("rivals"); g.Daily.Minute != 8*60+30 || !g.Weekly.Off || plan.Ungrouped.Weekly.Day != time.Monday {
		t.Errorf("reports are at %+v and %+v", g.Daily, g.Weekly)
	}
}

func TestEveryMistakeIsToldAtOnceWithItsLine(t *testing.T) {
	_, err := parse(`timezon: UTC
channels:
  - {id: team, type: webhook, url: "https://hooks.example/x", rate: often}
templates:
  shop: {fields: {price: "span["}}
targets:
  - id: a
    url: https://a.example/
    intervall: 5m
    channels: [teem]
    use: shop
  - id: b
    url: ftp://b.example/?token=hush
    use: shop
    when: [{if: "prise < 5", level: high}]
  - id: a
    url: ${MISSING}
    kind: prodcut
`)
	want := []string{
		`radar.yaml:1: unknown key "timezon" (did you mean "timezone"?)`,
		`radar.yaml:3: channel "team": rate: "often" is not a rate`,
		`radar.yaml:5: target "a": `,
		`radar.yaml:9: target "a": unknown key "intervall" (did you mean "interval"?)`,
		`radar.yaml:10: target "a": unknown channel "teem" (did you mean "team"?)`,
		`radar.yaml:13: target "b": url must start with http:// or https://`,
		`radar.yaml:15: target "b": bad condition "prise < 5" at character 1`,
		`radar.yaml:16: target "a": another target has this id`,
		`radar.yaml:17: the environment variable MISSING is not set`,
		`radar.yaml:18: target "a": kind: unknown value "prodcut" (did you mean "product"?)`,
	}
	got, _ := errors.AsType[config.Mistakes](err)
	if len(got) != len(want) || strings.Contains(err.Error(), "hush") {
		t.Fatalf("got:\n%v", err)
	}
	for i := range want {
		if !strings.HasPrefix(got[i].String(), want[i]) {
			t.Errorf("got %s\nwant %s", got[i], want[i])
		}
	}
	chinese := radar.Explain(err).ZH
	for _, want := range []string{
		`radar.yaml:3：渠道 "team"：rate："often" 不是有效的频率`,
		`radar.yaml:5：目标 "a"："span[" 不是有效的 CSS 选择器`,
		`radar.yaml:10：目标 "a"：没有渠道 "teem"（是不是 "team"？）`,
		`radar.yaml:15：目标 "b"：条件 "prise < 5" 的第 1 个字符处有误`,
	} {
		if !strings.Contains(chinese, want) {
			t.Errorf("got %s\nwant %s", chinese, want)
		}
	}
}

func TestCommonSlipsNameTheirCause(t *testing.T) {
	const target = "targets:\n  - id: a\n    url: https://a.example/\n"
	for name, c := range map[string][2]string{
		"tab":               {"targets:\n\t- id: a\n", ":2: not valid YAML"},
		"full-width colon":  {target + "    interval：5m\n    kind: page\n", "full-width"},
		"no space":          {"targets:\n  - id:a\n", "space after the colon"},
		"unquoted id":       {target + "    fields:\n      price: #price\n", "needs quotes"},
		"unquoted @":        {target + "    fields:\n      id: @id\n", "put quotes"},
		"GBK":               {target + "    name: \xc6\xec\xbd\xa2\xca\xd6\xbb\xfa\n", ":4: the file is not UTF-8"},
		"twice":             {target + "    url: https://b.example/\n", `:4: "url" is set twice`},
		"map for a list":    {"targets:\n  a: {url: x}\n", "takes a list"},
		"bare address":      {"targets:\n  - https://a.example/\n", "takes keys and values"},
		"too fast":          {target + "    interval: 500ms\n", "1s at least"},
		"no unit":           {target + "    interval: 5x\n", "like 90s"},
		"plain issuer":      {"oidc: {issuer: 'http://id.example', client_id: a, client_secret: hush}", "must be an https://"},
		"half a provider":   {"oidc: {issuer: 'https://id.example'}", "client_id"},
		"two documents":     {target + "---\n" + target, "second document"},
		"alias in itself":   {"defaults: &a {headers: *a}\n", "alias"},
		"bad pattern":       {"groups:\n  - id: g\n    keywords:\n      - ok\n      - /a(/\n", ":5: group \"g\": bad pattern"},
		"unknown template":  {target + "    use: shop\n", `unknown template "shop"`},
		"nested template":   {"templates:\n  a: {kind: json}\n  b: {use: a}\n", `:3: template "b" cannot use another`},
		"tab in UTF-16":     {notepad("targets:\n\t- id: a\n"), ":2: not valid YAML: found character that cannot start any token (indent with plain spaces"},
		"UTF-16 unmarked":   {notepad(target)[2:], "not UTF-8"},
		"wide spaces":       {"targets:\n\u3000\u3000- id: a\n", "use plain spaces"},
		"no space after -":  {"targets:\n  -id: a\n   url: x\n", "space after the dash"},
		"curly quotes":      {"report: {daily: “09:00”}\n", "straight quotes"},
		"full-width comma":  {"targets:\n  - {id: a，url: \"https://a.example/\"}\n", "not full-width"},
		"colon in a value":  {"listen: 127.0.0.1：80\n", "not full-width"},
		"colon in a field":  {target + "    fields:\n      价格：.p\n", "not the full-width"},
		"colon by a secret": {target + "    auth: {password：hush}\n    headers: {Cookie：hush}\n", `unknown key "password" (use a plain colon`},
		"header over lines": {target + "    headers: {Cookie: \"a\\nb\"}\n", "on one line"},
	} {
		if _, err := parse(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %q", name, err, c[1])
		}
	}
}

// notepad saves text as what Windows calls Unicode.
func notepad(text string) string {
	saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	return saved
}

func TestLimits(t *testing.T) {
	const target = "targets:\n  - id: a\n    url: https://a.example/\n"
	aliases := func(first string, levels int) string {
		text := "k0: &k0 " + first + "\n"
		for i := range levels {
			text += fmt.Sprintf("k%d: &k%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*k%d, ", i), 10))
		}
		return text
	}
	for want, text := range map[string]string{
		"limit of 64 MiB":         strings.Repeat("#", 64<<20+1),
		"limit of 64 levels":      "a: " + strings.Repeat("[", 64) + "x" + strings.Repeat("]", 64),
		"limit of 5000000 values": aliases("a", 30),
		"5000000 values; split":   "a: [" + strings.Repeat("1,", 5_000_000), // unclosed, so the parser would say otherwise
		"256 MiB":                 aliases(strings.Repeat("a", 1<<15), 4),
		"up to 100 letters":       strings.Replace(target, "id: a", "id: "+strings.Repeat("a", 101), 1),
		"up to 200":               target + "    body: '{term}'\n    terms: [" + strings.Repeat("a, ", 201) + "]\n",
		"pages goes with `next`, the selector of the link to the next page, and is 50 at most": target + "    next: a\n    pages: 51\n",
		"scroll is 50 at most":  target + "    browser: true\n    steps: [{scroll: 51}]\n",
		"limit of 10000 nodes":  target + "    when: [{if: 'new in [" + strings.Repeat("1,", 10_000) + "1]', level: high}]\n",
		"longer than 100 years": target + "    interval: 36501d\n",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %q", err, want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	want := mustParse(t, everything).Plan.Target("phone").Fingerprint
	for name, text := range map[string]string{
		"byte order mark": "\uFEFF" + everything, "CRLF": strings.ReplaceAll(everything, "\n", "\r\n"), "UTF-16": notepad(everything),
		"document marks": "---" + everything + "---\n", "capitals": strings.ReplaceAll(everything, "kind: product", "kind: Product"),
	} {
		if file, err := parse(text); err != nil || file.Plan.Target("phone").Fingerprint != want {
			t.Errorf("%s: reads differently, or %v", name, err)
		}
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90": 90 * time.Second, "0": 0, "1h30m": 90 * time.Minute, "7d": 168 * time.Hour, "1.5H": 90 * time.Minute,
		"250ms": 250 * time.Millisecond, "5 minutes": 5 * time.Minute, "５分钟": 5 * time.Minute,
		"5M": 5 * time.Minute, "5 min": 5 * time.Minute, "2个小时": 2 * time.Hour,
	} {
		if got, err := config.ParseDuration(text); got != want || err != nil {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-5m", "soon", "1h30", "999999999d"} {
		if got, err := config.ParseDuration(text); err == nil {
			t.Errorf("%q was read as %s", text, got)
		}
	}
}

func TestVariablesAreReadAndNeverShown(t *testing.T) {
	file := mustParse(t, `targets:
  - {id: path, url: "https://a.example/${KEY}/feed", body: "$KEY $${KEY}"}
  - {id: host, url: "${BASE}/p/1"}
  - {id: plain, url: "https://me:pw@a.example/p?id=1&api_key=k"}
`, "KEY=s3cret", "BASE=https://b.example", "RADAR_LISTEN=127.0.0.1:9", "RADAR_ALLOW_PRIVATE=10.0.0.0/8, 192.168.1.5")
	if r := file.Plan.Target("path").Request; r.URL != "https://a.example/s3cret/feed" || r.Body != "$KEY ${KEY}" {
		t.Errorf("asks for %s with %s", r.URL.Reveal(), r.Body.Reveal())
	}
	for id, want := range map[string]string{"path": "https://a.example/", "host": "https://b.example/p/1", "plain": "https://a.example/p?id=1"} {
		if got := file.Plan.Target(id).Link; got != want {
			t.Errorf("%s is shown as %s", id, got)
		}
	}
	if file.Listen != "127.0.0.1:9" || len(file.Plan.Fetch.AllowPrivate) != 2 {
		t.Errorf("listens on %s and allows %v", file.Listen, file.Plan.Fetch.AllowPrivate)
	}
}

func TestWarnings(t *testing.T) {
	got := mustParse(t, `groups:
  - {id: a, keywords: {收购: 8, 合作: 2}}
  - {id: b, keywords: [华为，小米]}
targets:
  - id: t
    url: https://a.example/
    fields:
      price: div #price
  - id: u
    url: https://a.example/
    exclude:
      - #ad
  - id: v
    url: https://a.example/
    exclude: #banner
    name: “好”
    select: “.price”
    ignore_lines: [广告，推荐]
    ignore_params: ["a，b"]
`).Warnings.Error()
	for _, want := range []string{":12: this entry of exclude is empty", `:15: "#banner" is read as a comment`,
		":2: group \"a\": too light to alert alone, which takes a weight of 5: 合作", ":3: ", `:8: "#price" is read as a comment`,
		":17: the quotes in this value", ":18: this is one entry"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if strings.Contains(got, ":16:") || strings.Contains(got, ":19:") {
		t.Errorf("a name, or text in straight quotes, is meant as it stands:\n%s", got)
	}
	if got := mustParse(t, "groups:\n  - id: g\n    keywords:\n      收购：8\n").Warnings.Error(); !strings.Contains(got, `keywords: {"收购":8}`) {
		t.Errorf("a weight after a full-width colon gave %q", got)
	}
}

func TestSchemaAcceptsAGoodFileAndRefusesATypo(t *testing.T) {
	text, err := config.Schema()
	var schema jsonschema.Schema
	if err := errors.Join(err, json.Unmarshal(text, &schema)); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(yaml string) error {
		settings, err := config.Settings(yaml)
		var document any
		if err := errors.Join(err, json.Unmarshal([]byte(settings.String()), &document)); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(document)
	}
	if err := validate(everything); err != nil {
		t.Error(err)
	}
	if validate(strings.Replace(everything, "interval: 90", "intervall: 90", 1)) == nil {
		t.Error("a misspelt key passed")
	}
}

package config

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"
)

var namesAuthority = regexp.MustCompile(`\bca\b`)

// FuzzParse holds that a file is refused with mistakes that say where, or else gives
// a plan that another process compiles alike from the stored definitions, and that can be exported.
func FuzzParse(f *testing.F) {
	for _, path := range []string{"../cli/starter.yaml", "../cli/testdata/released/format-1/radar.yaml"} {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Add(`defaults: &d {interval: 2h, headers: {A: "${B}"}}
templates: {shop: {<<: *d, kind: product, fields: {price: {select: .p, regex: '(\d+)'}}}}
channels: [{id: c, type: webhook, url: "https://h.example/", rate: 1/s, quiet_hours: 22:00-08:00}]
groups: [{id: g, keywords: {收购: 8}, report: {weekly: mon 9:00}, when: [{if: new > 1, level: high}]}]
targets:
  - {id: a, use: shop, url: "https://a.example/{term}", terms: [x, y], group: g, cron: 0 9 * * *, active_hours: mon-fri}
  - {id: b, preset: weibo, name: “微博”, headers: null}
  - {id: p, kind: push, secret: s, items: {select: "$[*]", fields: {title: $.t}}}
`)
	f.Fuzz(func(t *testing.T, text string) {
		if namesAuthority.MatchString(text) {
			t.Skip("it would open whichever file it names")
		}
		file, err := Parse("radar.yaml", []byte(text), func(name string) (string, bool) { return "https://v.example/", !strings.HasPrefix(name, "RADAR_") })
		if err != nil {
			if mistakes, _ := errors.AsType[Mistakes](err); len(mistakes) == 0 || mistakes[0].File == "" || mistakes[0].Phrase.EN == "" || mistakes[0].Phrase.ZH == "" {
				t.Fatalf("refused with %#v", err)
			}
			return
		}
		stored, err := (*Plan)(nil).matching(file.definitions)
		if err != nil {
			t.Fatalf("the stored form is refused: %v", err)
		}
		if stored.Count() != file.Plan.Count() || len(stored.Groups) != len(file.Plan.Groups) || len(stored.Channels) != len(file.Plan.Channels) {
			t.Fatal("the stored form holds other definitions")
		}
		for i, want := range file.Plan.Targets() {
			if got := stored.Targets()[i]; got.ID != want.ID || got.Name != want.Name || got.Link != want.Link || got.Fingerprint != want.Fingerprint {
				t.Errorf("%+v came back as %+v", want, got)
			}
		}
		if _, err := Export(file.definitions); err != nil {
			t.Errorf("it cannot be exported: %v", err)
		}
	})
}

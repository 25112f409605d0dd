package config_test

import (
	"strings"
	"testing"
)

func TestASameAsThatNamesNoTargetGetsAWarning(t *testing.T) {
	warnings := mustParse(t, `defaults: {kind: product}
targets:
  - {id: a, url: "https://a.example/", same_as: later}
  - {id: b, url: "https://b.example/", same_as: latre}
  - {id: later, url: "https://c.example/", same_as: none}
`).Warnings
	if len(warnings) != 1 || warnings[0].Line != 4 || !strings.Contains(warnings.Error(), `"latre"`) {
		t.Errorf("the warnings are %v", warnings)
	}
}

func TestShopsOfOneNameAreToldApartByTheirSites(t *testing.T) {
	plan := mustParse(t, `defaults: {kind: product}
targets:
  - {id: a, name: Kettle, url: "https://www.alder.example/1"}
  - {id: b, name: Kettle, url: "https://birch.example/2"}
  - {id: c, name: Lamp, url: "https://birch.example/3"}
`).Plan
	for id, want := range map[string]string{"a": "alder.example · Kettle", "b": "birch.example · Kettle", "c": "Lamp"} {
		if got := plan.Name(id); got != want {
			t.Errorf("%s is called %q, want %q", id, got, want)
		}
	}
}

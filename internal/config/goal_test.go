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

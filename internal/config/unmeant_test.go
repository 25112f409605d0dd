package config_test

import (
	"strings"
	"testing"
)

func TestWhatWasHardlyMeantIsPointedOut(t *testing.T) {
	for yaml, want := range map[string]string{
		"groups: [{id: g, keywords: 关税 退税}]":                              `keywords: ["关税","退税"]`,
		"groups: [{id: g, keywords: [公积金+上限]}]":                           `keywords: ["公积金 + 上限"]`,
		`groups: [{id: g, keywords: ['"deep learning"']}]`:                `keywords: ["deep learning"]`,
		"groups: [{id: g, keywords: [duty, -jobs]}]":                      `exclude: ["jobs"]`,
		"groups: [{id: g, exclude: [ad; sale]}]":                          `exclude: ["ad","sale"]`,
		"groups: [{id: g, keywords: [(a OR b) + c]}]":                     "brackets group nothing",
		"groups: [{id: g, keywords: [a b, C++, AI 芯片, '$2,499', 甲 + 乙]}]": "",
		"targets: [{id: t, url: 'https://a.example/', interval: 10}]":     "10m for minutes",
		"targets: [{id: t, url: 'https://a.example/', interval: 600}]":    "",
		"targets: [{id: t, url: 'https://a.example/', interval: 10s}]":    "",
	} {
		warnings := mustParse(t, yaml).Warnings
		if (want == "") != (len(warnings) == 0) || !strings.Contains(warnings.Error(), want) {
			t.Errorf("%s: got %q, want %q", yaml, warnings.Error(), want)
		}
	}
}

package config_test

import (
	"strings"
	"testing"

	"plfm-radar/internal/config"
)

func TestTheModelsSettings(t *testing.T) {
	parse := func(yaml string) (*config.File, error) {
		return config.Parse("radar.yaml", []byte(yaml), func(string) (string, bool) { return "", false })
	}
	for _, address := range []string{"http://127.0.0.1/v1", "http://127.0.0.1/v1/", "http://127.0.0.1/v1/chat/completions"} {
		file, err := parse("ai: {model: m, url: '" + address + "'}")
		if err != nil || file.Plan.Model.URL != "http://127.0.0.1/v1/chat/completions" {
			t.Errorf("%s: %v", address, err)
		}
	}
	const good = "url: 'http://127.0.0.1/v1', model: m"
	for yaml, want := range map[string]string{
		"ai: {key: sk-1}":                                                "needs its service's address",
		"ai: {url: 'http://127.0.0.1/v1'}":                               "needs its name",
		"ai: {url: 'localhost:11434', model: m}":                         "must start with http",
		"ai: {url: 'http://127.0.0.1/?key=1', model: m}":                 "nothing after a ?",
		"ai: {" + good + ", key: 'Bearer sk-1'}":                         "copy it again",
		"ai: {" + good + ", timeout: 1h}":                                "10 minutes at most",
		"ai: {" + good + ", budget: -1}":                                 "budget",
		"ai: {" + good + ", budget: 0}":                                  "budget",
		"groups: [{id: g, translate: klingon}]":                          "translate",
		"groups: [{id: g, interest: " + strings.Repeat("x", 1001) + "}]": "1000 characters at most",
	} {
		if _, err := parse(yaml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", yaml, err, want)
		}
	}
	file, err := parse("targets: [{id: a, url: 'http://127.0.0.1/', interest: tax}]")
	if err != nil || !strings.Contains(file.Warnings.Error(), "interest needs a language model") {
		t.Errorf("an interest without a model: %v", err)
	}
}

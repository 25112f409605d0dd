package config_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"plfm-radar/internal/config"
)

func TestEveryExampleInTheDocsLoads(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	examples := 0
	for _, page := range append(pages, "../../README.md", "../../README.zh.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(text, -1) {
			examples++
			if _, err := config.Parse(filepath.Base(page), block[1], sampleVariable); err != nil {
				t.Errorf("%v\nin:\n%s", err, block[1])
			}
		}
	}
	if examples == 0 {
		t.Error("no examples were found")
	}
}

func sampleVariable(name string) (string, bool) {
	switch {
	case strings.HasPrefix(name, "RADAR_") && name != "RADAR_PASSWORD":
		return "", false
	case regexp.MustCompile(`URL|WEBHOOK`).MatchString(name):
		return "https://service.example/hook?key=k", true
	case strings.Contains(name, "TELEGRAM"):
		return "123:abc", true
	case strings.Contains(name, "COOKIE"):
		return "session=abc", true
	default:
		return "sample", true
	}
}

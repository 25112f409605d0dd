package config_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/config"
)

// The docs fence a configuration as yaml, and other programs' files as yml.
func TestEveryExampleInTheDocsLoads(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	readmes, _ := filepath.Glob("../../README*.md")
	examples := 0
	for _, page := range append(pages, readmes...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(text, -1) {
			examples++
			if file, err := config.Parse(filepath.Base(page), block[1], sampleVariable); err != nil {
				t.Errorf("%v\nin:\n%s", err, block[1])
			} else if len(file.Warnings) > 0 && strings.HasPrefix(filepath.Base(page), "recipes.") {
				t.Errorf("a recipe draws the warning %v", file.Warnings)
			}
		}
	}
	if examples == 0 {
		t.Error("no examples were found")
	}
}

func sampleVariable(name string) (string, bool) {
	switch {
	case name == "TZ" || strings.HasPrefix(name, "RADAR_") && name != "RADAR_PASSWORD":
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

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	atRoot, _ := filepath.Glob("../../*.md")
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	for _, page := range append(pages, atRoot...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, parts := range link.FindAllStringSubmatch(string(text), -1) {
			file, heading := parts[1], parts[2]
			linked, err := os.ReadFile(filepath.Join(filepath.Dir(page), cmp.Or(file, filepath.Base(page))))
			if err != nil || heading != "" && !slices.Contains(anchors(string(linked)), heading) {
				t.Errorf("%s: %s#%s does not exist", filepath.Base(page), file, heading)
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

package audit

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/config"
)

func TestEverySettingHasAChineseName(t *testing.T) {
	text, err := config.Schema()
	var schema any
	if err != nil || json.Unmarshal(text, &schema) != nil {
		t.Fatal("no schema: ", err)
	}
	neverListed := strings.Fields("database archive listen oidc issuer client_id client_secret groups targets")
	var walk func(node any)
	walk = func(node any) {
		children, _ := node.([]any)
		object, _ := node.(map[string]any)
		for _, child := range object {
			children = append(children, child)
		}
		for _, child := range children {
			walk(child)
		}
		settings, _ := object["properties"].(map[string]any)
		for key := range settings {
			if SettingName(key).ZH == key && !slices.Contains(neverListed, key) {
				t.Errorf("%s has none", key)
			}
		}
	}
	walk(schema)
	for path, want := range map[string]string{"ai.key": "大模型 › API密钥", "fields.key.regex": "字段 › key › 正则表达式"} {
		if got := SettingName(path).ZH; got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
}

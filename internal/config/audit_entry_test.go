package config

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func TestAnEntryNamesChangedSecretsAndHoldsNone(t *testing.T) {
	target := func(body string) store.Definition {
		return store.Definition{Kind: store.KindTarget, Name: "kettle", Origin: store.OriginWeb, Body: body}
	}
	before := target("url: https://shop.example/?api_key=swordfish1\nheaders: {Cookie: swordfish2}")
	after := target("url: https://shop.example/?api_key=swordfish1\nheaders: {Cookie: swordfish3}")
	for action, pair := range map[radar.AuditAction][2]store.Definition{
		radar.Created: {{}, before}, radar.Changed: {before, after}, radar.Deleted: {after, {}},
	} {
		entry, err := definitionEntry(pair[0], pair[1], nil)
		stored, _ := json.Marshal(entry.AuditDetails)
		if err != nil || entry.Action != action || strings.Contains(string(stored), "swordfish") {
			t.Errorf("%s: %s, %s, %v", action, entry.Action, stored, err)
		}
		if (entry.Undo != "") != (action == radar.Deleted) {
			t.Errorf("%s: undo is %q", action, entry.Undo.Reveal())
		}
		if action == radar.Changed && !slices.Equal(entry.Secrets, []string{"headers.Cookie"}) {
			t.Errorf("changed secrets: %v", entry.Secrets)
		}
	}
}

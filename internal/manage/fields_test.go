package manage_test

import (
	"strings"
	"testing"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
)

func TestOnlyAFieldThatTheTargetHasIsIgnored(t *testing.T) {
	w := managetest.New(t, "")
	w.Define(store.KindTarget, "{id: api, kind: json, url: SITE/api}", "{id: new, kind: json, url: SITE/new}",
		"{id: lamp, kind: product, url: SITE/lamp}")
	w.Read("api", `{"level": 3, "tide": 1, "boats": [{"crew": 2}], "gust": 9}`)
	w.Read("api", `{"level": 3, "tide": 1, "boats": [{"crew": 2}]}`)
	for asked, refusal := range map[string]string{
		"api crew": "", "api $.boats[*].crew": "", "api lev*": "", "api gust": "", "new any": "", "lamp specs.Weight": "",
		"api levels": `did you mean "level"`, "api ships.crew": "it has boats, crew, level, tide", "lamp viewers": "no field",
	} {
		target, field, _ := strings.Cut(asked, " ")
		err := w.Ignore(t.Context(), managetest.Owner, manage.Ignoring{Target: target, Field: field}, manage.Confirmed)
		if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: got %v, want %q", asked, err, refusal)
		}
	}
}

package config_test

import (
	"errors"
	"strings"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func live(t *testing.T, s *store.Store, text string, environment ...string) *config.Live {
	t.Helper()
	l := config.NewLive(s, func(*config.Plan) {})
	if err := l.Apply(t.Context(), mustParse(t, text, environment...)); err != nil {
		t.Fatal(err)
	}
	return l
}

func create(body string) config.Edit {
	return config.Edit{Kind: store.KindTarget, Origin: store.OriginWeb, Body: body}
}

func TestAnotherProcessCompilesTheSamePlan(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		first := live(t, s, everything+"  - {id: \"007\", name: \"null\", url: \"https://a.example/${K}\", body: \"$${K}\\n  x\"}\n", "K=${K2}: #")
		second := config.NewLive(s, func(*config.Plan) {})
		if err := second.Refresh(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, want := range first.Plan().Targets() {
			if got := second.Plan().Target(want.ID); got == nil || got.Fingerprint != want.Fingerprint || got.Name != want.Name || got.Link != want.Link {
				t.Errorf("%s came back as %+v", want.ID, got)
			}
		}
		if again := live(t, s, everything); again.Plan().Generation == first.Plan().Generation {
			t.Error("removing a target left the generation as it was")
		} else if same := live(t, s, everything); same.Plan().Generation != again.Plan().Generation {
			t.Error("the same file raised the generation")
		}
	})
}

func TestDefinitionsOutsideTheFile(t *testing.T) {
	s := storetest.SQLite(t)
	l := live(t, s, everything)
	if _, err := l.Save(t.Context(), create(`{id: web, url: "https://a.example/${HOME}", use: shop, channels: boss}`)); err != nil {
		t.Fatal(err)
	}
	if web := l.Plan().Target("web"); web.Request.Trusted || web.Request.URL != "https://a.example/${HOME}" || len(web.Rules.Fields) != 2 {
		t.Errorf("got %+v", web)
	}

	replace := config.Edit{Kind: store.KindTarget, ID: "web", Origin: store.OriginWeb, Body: "url: https://b.example/", Version: "older"}
	for want, edit := range map[error]config.Edit{
		config.ErrExists: create(`{id: phone, url: "https://a.example/"}`), config.ErrStale: replace,
		config.ErrReadOnly: {Kind: store.KindTarget, ID: "phone"}, config.ErrNotFound: {Kind: store.KindTarget, ID: "nobody"},
	} {
		if _, err := l.Save(t.Context(), edit); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if _, err := l.Save(t.Context(), create(`{id: ok, url: "https://a.example/"}`), create(`{id: lan, url: "http://127.0.0.1/"}`)); err == nil ||
		!strings.Contains(err.Error(), "fetch.allow_private") || l.Plan().Target("ok") != nil {
		t.Errorf("a private address gave %v", err)
	}

	for name, text := range map[string]string{
		"takes its id":      everything + "  - {id: web, url: \"https://a.example/\"}\n",
		"drops its channel": strings.Replace(everything, "id: boss", "id: chief", 1),
	} {
		if err := l.Apply(t.Context(), mustParse(t, text)); err == nil || l.Plan().Channel("boss") == nil || l.Plan().Target("web").Origin != store.OriginWeb {
			t.Errorf("a file that %s gave %v", name, err)
		}
	}
}

func TestAnAbsentFileLeavesTheStoredPlan(t *testing.T) {
	s := storetest.SQLite(t)
	l := live(t, s, everything)
	absent, err := config.Read(t.TempDir()+"/radar.yaml", true)
	if err == nil {
		err = l.Apply(t.Context(), absent)
	}
	if err != nil || l.Plan().Target("phone") == nil {
		t.Errorf("the targets are gone, or %v", err)
	}
}

package config_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

const servedFile = `targets: [{id: a, url: "https://a.example/${PAGE}"}]`

var servedWith = []string{"PAGE=1", "RADAR_TIMEZONE=Asia/Shanghai", "RADAR_ALLOW_PRIVATE=10.0.0.0/8"}

func fileAt(t *testing.T, path, text string, environment ...string) *config.File {
	t.Helper()
	file, err := config.Parse(path, []byte(text), func(name string) (string, bool) {
		i := slices.IndexFunc(environment, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
		if i < 0 {
			return "", false
		}
		return environment[i][len(name)+1:], true
	})
	if err != nil {
		t.Fatal(err)
	}
	file.Absent = text == ""
	return file
}

func serve(t *testing.T, s *store.Store, file *config.File) (server *config.Live, dropped []string) {
	t.Helper()
	server = config.NewLive(s, func(*config.Plan) {})
	dropped, err := server.Serve(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	return server, dropped
}

func join(t *testing.T, s *store.Store, file *config.File) (command *config.Live, followed string) {
	t.Helper()
	command = config.NewLive(s, func(*config.Plan) {})
	followed, err := command.Join(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	return command, followed
}

func inForce(t *testing.T, l *config.Live) string {
	t.Helper()
	if err := l.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	plan := l.Plan()
	said := fmt.Sprint(plan.Zone.String() == "Asia/Shanghai", plan.Fetch.AllowPrivate, plan.PublicURL)
	for _, target := range plan.Targets() {
		said += " " + target.Request.URL.Reveal()
	}
	return said
}

func TestACommandLeavesTheServersSettings(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		for _, text := range []string{"", "language: zh", servedFile} {
			server, _ := serve(t, s, fileAt(t, "radar.yaml", text, servedWith...))
			want := inForce(t, server)
			for name, file := range map[string]*config.File{
				"with an empty variable": fileAt(t, "radar.yaml", text, "PAGE="),
				"in an empty folder":     fileAt(t, "/elsewhere/radar.yaml", ""),
				"beside another file":    fileAt(t, "/elsewhere/radar.yaml", "targets: []"),
			} {
				command, followed := join(t, s, file)
				if inForce(t, server) != want || inForce(t, command) != want || (followed != "") != (name == "beside another file") {
					t.Errorf("%q, and a command %s: %s became %s; it follows %q", text, name, want, inForce(t, server), followed)
				}
			}
		}
	})
}

func TestACommandsOwnVariablesHoldForItAlone(t *testing.T) {
	s := storetest.SQLite(t)
	server, _ := serve(t, s, fileAt(t, "radar.yaml", "", servedWith...))
	file := fileAt(t, "radar.yaml", "", "RADAR_PUBLIC_URL=https://own.example")
	command, _ := join(t, s, file)
	if _, err := command.Save(t.Context(), create(`{id: b, url: "https://b.example/"}`)); err != nil {
		t.Fatal(err)
	}
	if got := inForce(t, command) + ", " + inForce(t, server); got != "true [10.0.0.0/8]https://own.example https://b.example/, true [10.0.0.0/8] https://b.example/" {
		t.Error(got)
	}
	if plan, err := file.Beside(t.Context(), s.Reader); err != nil || plan.Zone.String() != "Asia/Shanghai" {
		t.Errorf("a report should be in the server's zone: %v", err)
	}
}

func TestACommandStoresAnEditUnderTheServersVariables(t *testing.T) {
	s := storetest.SQLite(t)
	server, _ := serve(t, s, fileAt(t, "radar.yaml", servedFile, servedWith...))
	join(t, s, fileAt(t, "radar.yaml", `targets: [{id: b, url: "https://b.example/"}]`, "RADAR_PUBLIC_URL=https://own.example"))
	if got := inForce(t, server); got != "true [10.0.0.0/8] https://b.example/" {
		t.Error(got)
	}
}

func TestAVariableHoldsWhileAnyNodeHasIt(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		first, _ := serve(t, s, fileAt(t, "radar.yaml", servedFile, servedWith...))
		second, _ := serve(t, s, fileAt(t, "radar.yaml", servedFile, "PAGE=1", "RADAR_PUBLIC_URL=https://radar.example"))
		const want = "true [10.0.0.0/8]https://radar.example https://a.example/1"
		for _, node := range []*config.Live{first, second, first} {
			if got := inForce(t, node); got != want {
				t.Errorf("got %s", got)
			}
		}
		restarted, _ := serve(t, s, fileAt(t, "radar.yaml", servedFile, "PAGE=1", "RADAR_TIMEZONE=UTC"))
		inForce(t, second)
		if got := inForce(t, restarted); got != "false []https://radar.example https://a.example/1" {
			t.Errorf("after the first node has restarted without its variables: %s", got)
		}
	})
}

func TestAVariableEndsWithItsServer(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		serve(t, s, fileAt(t, "radar.yaml", "", servedWith...))
		restarted, dropped := serve(t, s, fileAt(t, "radar.yaml", "", "RADAR_TIMEZONE=Asia/Shanghai"))
		if got := inForce(t, restarted); got != "true []" || !slices.Equal(dropped, []string{"RADAR_ALLOW_PRIVATE"}) {
			t.Errorf("got %s, without %v", got, dropped)
		}
		if err := s.ServerStopped(t.Context()); err != nil {
			t.Fatal(err)
		}
		if command, _ := join(t, s, fileAt(t, "radar.yaml", "", "RADAR_TIMEZONE=UTC")); inForce(t, restarted) != inForce(t, command) {
			t.Error("without a server, a command's settings should be the stored ones")
		}
	})
}

package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

func withoutFile(variables map[string]string) (*File, error) {
	return Parse("radar.yaml", nil, func(name string) (string, bool) { value, set := variables[name]; return value, set })
}

func TestVariablesTakeThePlaceOfTheFile(t *testing.T) {
	database := filepath.Join(t.TempDir(), "radar.db")
	file, err := withoutFile(map[string]string{
		"RADAR_LISTEN": ":8787", "RADAR_PASSWORD": "007 #$x\r", "RADAR_DATABASE": database, "RADAR_ALLOW_PRIVATE": "['10.0.0.0/8',\n192.168.1.5]",
	})
	if err != nil {
		t.Fatal(err)
	}
	want := Local{Database: radar.Secret(database), Listen: ":8787", Password: "007 #$x", Archive: filepath.Join(filepath.Dir(database), "archive")}
	if allowed := fmt.Sprint(file.Plan.Fetch.AllowPrivate); file.Local != want || allowed != "[10.0.0.0/8 192.168.1.5/32]" || len(file.Warnings) > 0 {
		t.Errorf("got %+v, allowing %s, with %v", file.Local, allowed, file.Warnings)
	}
}

func TestAnEmptyVariableIsUnset(t *testing.T) {
	file, err := Parse("radar.yaml", []byte("{listen: ':1', password: p, database: d.db, fetch: {allow_private: 10.0.0.1}}"), func(string) (string, bool) { return "", true })
	if err != nil || file.Local != (Local{Database: "d.db", Listen: ":1", Password: "p", Archive: "archive"}) || len(file.Plan.Fetch.AllowPrivate) != 1 || len(file.Warnings) > 0 {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestABadVariableIsNamed(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"RADAR_LISTEN", "8787", "takes a host and a port"},
		{"RADAR_LISTEN", "0.0.0.0:8787", "RADAR_PASSWORD"},
		{"RADAR_LISTEN", `"127.0.0.1:1"`, "the quotes around the value"},
		{"RADAR_ALLOW_PRIVATE", "true", "192.168.1.0/24"},
		{"RADAR_DATABASE", t.TempDir(), "names a folder"},
		{"RADAR_PASSWORD", `'hush'`, "the quotes around the value"},
		{"TZ", "CST-8", "times are in UTC"},
	} {
		file, err := withoutFile(map[string]string{c.name: c.value})
		if err == nil {
			err = file.CheckListen(t.Context())
		}
		if err == nil {
			err = file.Warnings
		}
		if said := err.Error(); !strings.HasPrefix(said, c.name+": ") || !strings.Contains(said, c.want) || strings.Contains(said, "hush") {
			t.Errorf("%s=%s gave %q, want %q", c.name, c.value, said, c.want)
		}
	}
}

func TestTheMachinesZoneGetsANameThatAgreesWithIt(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	winter, unnamed := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC), time.FixedZone("Local", 8*60*60)
	for _, c := range []struct {
		zone  *time.Location
		names []string
		want  string
	}{
		{unnamed, []string{"Local", "/var/db/timezone/zoneinfo/Asia/Shanghai"}, "Asia/Shanghai"},
		{unnamed, []string{"Local", "", "Asia/Singapore\n"}, "Asia/Singapore"},
		{unnamed, []string{"Local", "../usr/share/zoneinfo/Etc/UTC", "Asia/Tokyo"}, "Local"},
		{berlin, []string{"Africa/Lagos", "Europe/Paris"}, "Europe/Paris"}, // Lagos agrees in winter alone
	} {
		if got := namedZone(c.zone, winter, c.names...).String(); got != c.want {
			t.Errorf("%q gave %s, want %s", c.names, got, c.want)
		}
	}
}

package importer

import (
	"errors"
	"testing"

	"plfm-radar/internal/radar"
)

func TestNotificationAddressesBecomeAppriseChannels(t *testing.T) {
	backup := zipOf(t, map[string]string{"url-watches.json": `{"watching": {
		"a": {"url": "https://a.example/", "title": "a", "tags": ["t"], "notification_urls": ["tgram://hunter2/1", "posts://a.example/hunter2", "x://{{a}}"]},
		"b": {"url": "https://b.example/", "title": "b", "tags": ["t"]},
		"c": {"url": "https://c.example/", "title": "c", "notification_urls": []},
		"d": {"url": "https://d.example/", "title": "d"}},
		"settings": {"application": {"notification_urls": ["pover://hunter2"], "tags": {"t": {"title": "T", "notification_urls": ["gotify://hunter2"]}}}}}`})
	r := newRig(t, "")

	without := r.take(backup, Options{DryRun: true})
	mustHold(t, asJSON(without.JSON(radar.English)), "give the import the address of an Apprise API server")
	if _, err := Import(t.Context(), r.Engine, fileOf(backup), Options{Apprise: "apprise:8000", DryRun: true}); !errors.As(err, new(FileError)) {
		t.Errorf("a bad server gives %v", err)
	}

	result := r.take(backup, Options{Apprise: r.site})
	mustHold(t, remarks(result), "make a webhook channel", "Jinja")
	r.take(backup, Options{Apprise: r.site})
	plan := r.Plan()
	if len(plan.Channels) != 3 || result.Count(Added) != 4 {
		t.Fatalf("%d channels and %d targets", len(plan.Channels), result.Count(Added))
	}
	for id, address := range map[string]string{"a": "tgram://hunter2/1", "b": "gotify://hunter2", "c": "pover://hunter2", "d": "pover://hunter2"} {
		want, _ := channelFor([]string{address})
		target := plan.Target(id)
		if got := target.Channels(target.Groups[0]); len(got) != 1 || got[0].ID != want || got[0].Type != "apprise" {
			t.Errorf("%s alerts %v, want %s", id, got, want)
		}
		mustHold(t, r.saved(), `"urls":["`+address+`"]`)
	}
}

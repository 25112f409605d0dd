package importer

import (
	"errors"
	"strings"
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

func TestTrendRadarsRobotsBecomeChannels(t *testing.T) {
	for _, notification := range []string{
		`{webhooks: {wework_url: "SITE/1?key=hunter2; SITE/2?key=hunter2;", wework_msg_type: text, feishu_url: "", dingtalk_url: paste-here,
		  email_to: a@b.example, slack_webhook_url: "SITE/3"}}`,
		`{channels: {wework: {webhook_url: "SITE/1?key=hunter2;SITE/2?key=hunter2", msg_type: text}, feishu: {webhook_url: ""},
		  dingtalk: {webhook_url: paste-here}, email: {to: a@b.example}, slack: {webhook_url: "SITE/3"}}}`,
	} {
		r := newRig(t, `channels: [{id: own, type: slack, url: "https://slack.example/1"}]`)
		file := "platforms: [{id: weibo}]\nnotification: " + strings.ReplaceAll(notification, "SITE", r.site)
		result := r.take(file, Options{})
		r.take(file, Options{})
		mustHold(t, asJSON(result.JSON(radar.English)), "notification: dingtalk", "set up any other channel", "notification: slack")
		mustHold(t, r.saved(), `"plain_text":true`)
		if channels := r.Plan().Channels; len(channels) != 3 || channels[1].Type != "wecom" {
			t.Errorf("%s gives %v", notification, channels)
		}
	}
}

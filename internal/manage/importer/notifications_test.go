package importer

import (
	"errors"
	"slices"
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

func TestNamingAnAppriseServerInASecondImportRoutesEachWatch(t *testing.T) {
	const backup = `{"watching": {
		"a": {"url": "https://a.example/", "headers": {"Cookie": "k=hunter2"}, "notification_urls": ["tgram://boss/1"]},
		"b": {"url": "https://b.example/", "tags": ["t"]}},
		"settings": {"application": {"notification_urls": ["pover://all"],
			"tags": {"t": {"title": "T", "notification_muted": true, "notification_urls": ["gotify://muted"]}}}}}`
	r := newRig(t, `channels: [{id: own, type: slack, url: "https://slack.example/1"}]`)
	r.take(backup, Options{})
	r.take(backup, Options{Apprise: r.site})
	for id, address := range map[string]string{"a": "tgram://boss/1", "b": "pover://all"} {
		want, _ := channelFor([]string{address})
		if got := channelsOf(r.Plan().Target(id)); !slices.Equal(got, []string{"own", want}) {
			t.Errorf("%s alerts %v, want own and %s", id, got, want)
		}
	}
	mustHold(t, r.saved(), "k=hunter2")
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
		mustHold(t, asJSON(result.JSON(radar.English)), "not a web address", "email channels need a host", "may be the same")
		mustHold(t, r.saved(), `"plain_text":true`)
		if channels := r.Plan().Channels; len(channels) != 3 || channels[1].Type != "wecom" {
			t.Errorf("%s gives %v", notification, channels)
		}
	}
}

// channelTypes lists the plan's, in alphabetical order.
func (r *rig) channelTypes() string {
	var types []string
	for _, ch := range r.Plan().Channels {
		types = append(types, ch.Type)
	}
	slices.Sort(types)
	return strings.Join(types, " ")
}

func TestTrendRadarsTelegramNtfyAndMailBecomeChannels(t *testing.T) {
	for _, notification := range []string{
		`{webhooks: {telegram_bot_token: "1:aa;2:bb", telegram_chat_id: "-1001;77", ntfy_server_url: push.example, ntfy_topic: "news;sport",
		  ntfy_token: ";tk_b", email_from: me@post.example, email_password: hunter2, email_to: "a@b.example,c@d.example",
		  email_smtp_port: "", generic_webhook_url: "https://hook.example/"}}`,
		`{channels: {telegram: {bot_token: "1:aa;2:bb", chat_id: "-1001;77"}, ntfy: {server_url: push.example, topic: "news;sport", token: ";tk_b"},
		  email: {from: me@post.example, password: hunter2, to: "a@b.example,c@d.example"}, generic_webhook: {webhook_url: "https://hook.example/"}}}`,
	} {
		r := newRig(t, "")
		result := r.take("platforms: [{id: weibo}]\nnotification: "+notification, Options{})
		if got := r.channelTypes(); got != "email ntfy ntfy telegram telegram" {
			t.Errorf("%s gives %s", notification, got)
		}
		mustHold(t, r.saved(), `"token":"2:bb","chat_id":"77"`, `"url":"https://push.example","topic":"sport","token":"tk_b"`, "smtp.post.example")
		mustHold(t, asJSON(result.JSON(radar.English)), "generic", "add a webhook or apprise channel")
	}
}

func TestUrlwatchsReportersBecomeChannels(t *testing.T) {
	const file = `
job_defaults: {all: {}, url: {timeout: 5}}
report:
  stdout: {enabled: true}
  discord: {enabled: false, webhook_url: "https://discord.example/1"}
  mattermost: {enabled: true, webhook_url: "https://chat.example/hooks/1"}
  telegram: {enabled: true, bot_token: "1:aa", chat_id: [11, -1002003004005]}
  pushover: {enabled: true, user: me, app: hunter2, device: null}
  xmpp: {enabled: true, sender: me@chat.example}
  email:
    enabled: true
    from: me@post.example
    to: a@b.example
    smtp: {host: post.example, port: 587, starttls: true, auth: true, insecure_password: hunter2}
`
	r := newRig(t, "")
	told := asJSON(r.take(strings.Replace(file, ", insecure_password: hunter2", "", 1), Options{DryRun: true}).JSON(radar.English))
	mustHold(t, told, "keyring", "address of an Apprise API server", "xmpp", "job_defaults.url")

	first, second := r.take(file, Options{Apprise: r.site}), r.take(file, Options{Apprise: r.site})
	if got := r.channelTypes(); got != "apprise email slack telegram telegram" {
		t.Errorf("the channels are %s", got)
	}
	if first.Count(Added) != 5 || first.Count(Refused) != 1 || second.Count(Present) != 5 {
		t.Errorf("%s, and then %s", first.Summary().EN, second.Summary().EN)
	}
	mustHold(t, r.saved(), `"chat_id":"-1002003004005"`, "pover://me@hunter2/", `"port":587`)
	if told := asJSON(first.JSON(radar.English)); strings.Contains(told, "hunter2") {
		t.Errorf("a secret is shown: %s", told)
	}
}

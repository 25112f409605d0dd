package channel

import (
	"context"
	"net/url"
	"strings"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// slack is a Slack incoming webhook.
type slack struct{ url url.URL }

type slackBody struct {
	// Text is what a notification shows, and all that Mattermost does.
	Text        string       `json:"text"`
	Blocks      []slackBlock `json:"blocks"`
	UnfurlLinks bool         `json:"unfurl_links"`
	UnfurlMedia bool         `json:"unfurl_media"`
}

type slackBlock struct {
	Type string `json:"type"`
	Text struct {
		Type string `json:"type"`
		Text string `json:"text"`
		// Verbatim stops Slack from finding mentions and links by itself.
		Verbatim bool `json:"verbatim"`
	} `json:"text"`
}

// slackLimit is on the text of a section, in characters.
const slackLimit = 3000

var (
	slackNames = naming{lazy.Regexp(`^(all|channel|here|[UWS][A-Z\d]{2,20})$`),
		radar.Say("a member id (U...), a user group id (S...), here or all", "成员 ID（U...）、用户组 ID（S...）、here 或 all")}
	slackEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

func newSlack(s Settings, problems *radar.Problems) service {
	slackNames.check(s, problems)
	return &slack{s.address("", problems)}
}

func (*slack) render(m radar.Message) ([]string, error) {
	l := layout{markup: markdown(), limit: slackLimit, size: utf16Size, mark: highMark}
	l.escape = func(s string) string { return slackEntities.Replace(disarm(s)) }
	l.link = func(label, url string) string { return "<" + slackEntities.Replace(url) + "|" + label + ">" }
	l.title, l.heading = around("*", "*"), around("*", "*")
	for _, name := range slackNames.people(m) {
		l.mentions = append(l.mentions, slackMention(name))
	}
	return encodeEach(l.split(m), func(p part) slackBody {
		block := slackBlock{Type: "section"}
		block.Text.Type, block.Text.Text, block.Text.Verbatim = "mrkdwn", p.body, true
		return slackBody{Text: p.body, Blocks: []slackBlock{block}}
	}), nil
}

func slackMention(name string) string {
	switch {
	case name == everyone || name == "channel":
		return "<!channel>"
	case name == "here":
		return "<!here>"
	case name[0] == 'S':
		return "<!subteam^" + name + ">"
	}
	return "<@" + name + ">"
}

func (s *slack) send(ctx context.Context, client *fetch.Client, a Attempt) verdict {
	return request{service: radar.Verbatim("Slack"), url: s.url, body: a.Body}.post(ctx, client, a, func(r reply) verdict {
		// Services that imitate Slack's webhooks may answer with no body.
		if body := strings.TrimSpace(string(r.Body)); r.ok() && (body == "ok" || body == "") {
			return delivered
		}
		return r.byStatus("")
	})
}

package channel

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// discord is a Discord webhook. It posts embeds, whose links get no previews.
type discord struct{ url url.URL }

type discordBody struct {
	// Content holds the mentions, which notify nobody from inside an embed.
	Content string         `json:"content,omitempty"`
	Embeds  []discordEmbed `json:"embeds"`
	Allowed struct {
		// Parse must be an empty list, not null, to turn other mentions off.
		Parse []string `json:"parse"`
		Users []string `json:"users,omitempty"`
		Roles []string `json:"roles,omitempty"`
	} `json:"allowed_mentions"`
}

type discordEmbed struct {
	Title       string `json:"title"`
	Description string `json:"description"`
	Colour      int    `json:"color,omitempty"`
}

const (
	// discordLimit is on an embed's description, in characters.
	discordLimit = 4096
	discordRed   = 0xD93F3F
)

var discordNames = naming{lazy.Regexp(`^(all|everyone|here|&?\d{17,20})$`),
	radar.Say("a user id, & and a role id, here or all", "用户 ID、& 加身份组 ID、here 或 all")}

func newDiscord(s Settings, problems *radar.Problems) service {
	discordNames.check(s, problems)
	// Without wait, Discord confirms a message before it is saved.
	d := &discord{withQuery(s.address("", problems), "wait", "true")}
	if s.threadID(problems) != 0 {
		d.url = withQuery(d.url, "thread_id", s.ThreadID)
	}
	return d
}

func (*discord) render(m radar.Message) ([]string, error) {
	l := layout{markup: markdown(), limit: discordLimit, size: utf16Size}
	return encodeEach(l.split(m), func(p part) discordBody {
		body := discordBody{Embeds: []discordEmbed{{Title: disarm(p.title), Description: p.body}}}
		if m.Level == radar.High {
			body.Embeds[0].Colour = discordRed
		}
		body.Allowed.Parse = []string{}
		if p.first {
			body.mention(discordNames.people(m))
		}
		return body
	}), nil
}

func (b *discordBody) mention(names []string) {
	var mentions []string
	for _, name := range names {
		switch {
		case name == "here":
			mentions, b.Allowed.Parse = append(mentions, "@here"), []string{"everyone"}
		case name == everyone || name == "everyone":
			mentions, b.Allowed.Parse = append(mentions, "@everyone"), []string{"everyone"}
		case name[0] == '&':
			mentions, b.Allowed.Roles = append(mentions, "<@"+name+">"), append(b.Allowed.Roles, name[1:])
		default:
			mentions, b.Allowed.Users = append(mentions, "<@"+name+">"), append(b.Allowed.Users, name)
		}
	}
	b.Content = strings.Join(mentions, " ")
}

func (d *discord) send(ctx context.Context, client *fetch.Client, a Attempt) verdict {
	return request{service: radar.Verbatim("Discord"), url: d.url, body: a.Body}.post(ctx, client, a, func(r reply) verdict {
		answer := decode[struct {
			ID, Message string
			RetryAfter  float64 `json:"retry_after"`
		}](r)
		if r.Status == http.StatusNoContent || r.ok() && answer.ID != "" {
			return delivered
		}
		v := r.byStatus(answer.Message)
		v.wait = max(v.wait, seconds(answer.RetryAfter))
		return v
	})
}

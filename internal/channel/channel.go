// Package channel puts a message into each service's native format and makes
// one classified attempt to send it. Timing, rate limiting, retries and storage
// belong to its callers.
package channel

import (
	"context"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// kind is what is known of a type of channel before it has settings.
type kind struct {
	// keys are the settings that the type uses.
	keys      string
	perMinute int
	gap       time.Duration
	build     func(Settings, *radar.Problems) service
}

var kinds = map[string]kind{
	"webhook":    {"url secret headers template", 60, 0, newWebhook},
	"dingtalk":   {"url secret keyword mentions", 18, 0, newDingTalk},
	"wecom":      {"url mentions plain_text", 18, 0, newWeCom},
	"feishu":     {"url secret keyword mentions", 90, 250 * time.Millisecond, newFeishu},
	"lark":       {"url secret keyword mentions", 90, 250 * time.Millisecond, newFeishu},
	"slack":      {"url mentions", 50, 1100 * time.Millisecond, newSlack},
	"telegram":   {"url token chat_id thread_id mentions", 18, 1100 * time.Millisecond, newTelegram},
	"discord":    {"url thread_id mentions", 25, 500 * time.Millisecond, newDiscord},
	"ntfy":       {"url topic token", 10, 0, newNtfy},
	"bark":       {"url token", 30, 0, newBark},
	"serverchan": {"url token", 5, 0, newServerChan},
	"apprise":    {"url urls token tag", 20, 0, newApprise},
	"redis":      {"url stream max_len", 6000, 0, newRedis},
	"email":      {"host port tls username password from to", 10, 0, newEmail},
}

// service is one type of channel with its settings. Whatever a user might have
// to correct (a keyword, a chat, a recipient) is added by send, not by render,
// so that stored parts can be resent once the settings are right.
type service interface {
	render(m radar.Message) ([]string, error)
	send(ctx context.Context, client *fetch.Client, a Attempt) verdict
}

// Channel renders and sends messages for one service. It is safe for concurrent use.
type Channel struct {
	kind    kind
	service service
	secrets *secrets
}

// Attempt is one try at sending one part of an alert.
type Attempt struct {
	AlertID string
	// Part counts from 0.
	Part, Parts int
	// Body is the part as Render gave it.
	Body string
	Now  time.Time
	// Trusted says that the channel's address may be a private one, as in fetch.Request.
	Trusted bool
	// AllowPrivate is fetch.Options.AllowPrivate, for mail, which does not go through the HTTP client.
	AllowPrivate []netip.Prefix
}

// Types lists the types of channel, aliases included, in alphabetical order.
func Types() []string { return slices.Sorted(maps.Keys(kinds)) }

// New checks the settings, without any I/O, and returns either a channel or every mistake in them.
func New(s Settings) (*Channel, radar.Problems) {
	var problems radar.Problems
	s = s.trimmed()
	k, ok := kinds[s.Type]
	if !ok {
		what := radar.Say("the channel needs a type", "请选择渠道的类型（type）")
		if s.Type != "" {
			what = radar.Say("unknown type of channel %s", "没有 %s 这种渠道", quoteName(s.Type))
		}
		problems.Add(radar.At("type"), "%s: use one of %s", "%s，可选：%s", what, strings.Join(Types(), ", "))
		return nil, problems
	}
	s.refuseUnused(strings.Fields(k.keys), &problems)
	c := &Channel{k, k.build(s, &problems), secretsOf(s)}
	if len(problems) > 0 {
		return nil, problems
	}
	return c, nil
}

// Rate is the default rate limit, a little under the service's own.
func (c *Channel) Rate() radar.Rate { return radar.Rate{Count: c.kind.perMinute, Per: time.Minute} }

// Gap is the least time between two messages, or 0.
func (c *Channel) Gap() time.Duration { return c.kind.gap }

// Render returns the message in one or more parts, each within the service's
// limits. They hold no secret, signature or time of sending, so they can be
// stored and sent again.
func (c *Channel) Render(m radar.Message) ([]string, error) { return c.service.render(m) }

// Send makes one attempt and says how it ended.
func (c *Channel) Send(ctx context.Context, client *fetch.Client, a Attempt) Outcome {
	return c.service.send(ctx, client, a).outcome(c.secrets)
}

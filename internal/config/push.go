package config

import (
	"cmp"
	"slices"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch/redisdial"
	"plfm-radar/internal/radar"
)

// Push is how documents reach a target of the kind push.
type Push struct {
	// Secret signs what is posted to /push/ID. Without one, nothing can be.
	Secret radar.Secret
	// Stream is zero unless documents are read from Redis.
	Stream Stream
}

// Stream is a Redis stream that is read through a consumer group.
type Stream struct {
	URL   radar.Secret `json:"url" jsonschema:"The server, as redis://host:6379/0 or rediss://."`
	Key   string       `json:"key" jsonschema:"The stream's key."`
	Group string       `json:"group,omitempty" jsonschema:"The consumer group. Default radar- and the target's id."`
}

func (c *compiler) push(check checker, spec targetSpec, t *Target) {
	if t.kind != radar.KindPush {
		if spec.Secret != "" || spec.Stream != nil {
			check.fail(radar.At("kind"), "secret and stream are for `kind: push`", "secret 和 stream 只用于 `kind: push`")
		}
		return
	}
	t.Push, t.Source, t.RequestKey = &Push{Secret: spec.Secret}, string(radar.KindPush), t.ID
	t.Request.Trusted = trusted(t.Origin)
	if spec.Link != "" && check.address(spec.Link, "link") != nil {
		t.Link = spec.Link
	}
	if spec.URL != "" {
		check.fail(radar.At("url"), "a push target has no url; `link` gives its alerts one", "推送目标不用填 url；提醒中的链接可用 `link` 指定")
	}
	if spec.Stream == nil {
		if spec.Secret == "" {
			check.fail(radar.At("secret"), "a push target needs a `secret` for signed webhooks, or a Redis `stream`",
				"推送目标需要 `secret`（用于带签名的 Webhook）或 Redis 的 `stream`")
		}
		return
	}
	t.Push.Stream = *spec.Stream
	t.Push.Stream.Group = cmp.Or(spec.Stream.Group, "radar-"+t.ID)
	if err := redisdial.Check(spec.Stream.URL); err != nil {
		check.fail(radar.At("stream", "url"), "%s", "%s", radar.Explain(err))
	}
	if spec.Stream.Key == "" {
		check.fail(radar.At("stream"), "stream needs a key", "stream 缺少 key")
	}
	if !trusted(t.Origin) {
		c.refusePrivate(check, spec.Stream.URL.Reveal(), "stream", "url")
	}
}

// pushedKind is how a pushed document is read: as a list if the target has rows, and otherwise as its selectors suggest.
func pushedKind(spec extractionSpec) radar.Kind {
	switch {
	case spec.Items != nil:
		return radar.KindList
	case slices.ContainsFunc(spec.Fields, func(f extract.Field) bool { return f.Select != "" && !strings.HasPrefix(f.Select, "$") }):
		return radar.KindPage
	default:
		return radar.KindJSON
	}
}

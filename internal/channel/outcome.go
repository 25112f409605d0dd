package channel

import (
	"cmp"
	"time"

	"plfm-radar/internal/radar"
)

// Status says how an attempt ended.
type Status int

// The ways an attempt can end. The zero Status is none of them.
const (
	// Delivered means that the service accepted the part.
	Delivered Status = iota + 1
	// Temporary means that the same attempt may work later.
	Temporary
	// RateLimited means that the service asks for a pause.
	RateLimited
	// Permanent means that somebody has to change something first.
	Permanent
)

func (s Status) String() string {
	return [...]string{"unknown", "delivered", "temporary", "rate-limited", "permanent"}[s]
}

// Outcome is the result of an attempt.
type Outcome struct {
	Status Status
	// Wait is the pause to make, above zero, when RateLimited.
	Wait time.Duration
	// Cause gives the service's own reason and what to do. It is short and holds no secret.
	Cause radar.Phrase
}

const (
	defaultWait = time.Minute
	maxWait     = 24 * time.Hour
	// maxSaid bounds, in characters, the service's own words in a cause.
	maxSaid = 240
)

// verdict is an outcome whose outside words have yet to be made fit to show.
type verdict struct {
	status Status
	wait   time.Duration
	// what happened and advice are ours; said is the other side's and may echo anything.
	what   radar.Phrase
	said   string
	advice radar.Phrase
	// signature is a secret made for this attempt alone.
	signature string
}

var delivered = verdict{status: Delivered}

func (v verdict) outcome(hidden *secrets) Outcome {
	out := Outcome{Status: v.status}
	if v.status == Delivered {
		return out
	}
	if v.status == RateLimited {
		out.Wait = min(cmp.Or(max(v.wait, 0), defaultWait), maxWait)
	}
	if said := clip(hidden.hide(clean(v.said), v.signature), maxSaid); said != "" {
		v.what = radar.Say("%s: %s", "%s：%s", v.what, said)
	}
	out.Cause = radar.Join(v.what, v.advice)
	return out
}

// Advice that several services share.
var (
	tryLater     = radar.Say("if this goes on, check the service and the channel's settings", "如持续出现，请检查该服务和渠道设置")
	slowDown     = radar.Say("sending waits; if this happens often, lower the channel's rate", "将暂缓发送；如经常出现，请调低渠道的 rate")
	quotaSpent   = radar.Say("the account's quota is used up, so sending waits; a digest needs fewer messages", "账号额度已用完，将暂缓发送；改用 digest 可减少消息数量")
	checkURL     = radar.Say("check the channel's url, and that the robot or webhook still exists", "请检查渠道的 url，并确认机器人或 Webhook 仍然有效")
	checkToken   = radar.Say("check the channel's token", "请检查渠道的 token")
	checkMessage = radar.Say("the service will not take this message; check the channel's type and settings", "该服务不接受这条消息，请检查渠道的类型和设置")
)

// unreadablePart is the verdict on a stored part that another type of channel rendered.
var unreadablePart = verdict{
	status: Permanent,
	what:   radar.Say("the alert was written for another type of channel", "这条提醒是为另一种类型的渠道生成的"),
	advice: radar.Say("give the channel its former type to resend it", "如需重发，请改回渠道原来的类型"),
}

package radar

import (
	"slices"
	"time"
)

// The beliefs about noise. Restless and flapping are learned, and the others are known on sight.
const (
	BeliefAge       BeliefKind = "age"
	BeliefClock     BeliefKind = "clock"
	BeliefCounter   BeliefKind = "counter"
	BeliefToken     BeliefKind = "token"
	BeliefBadge     BeliefKind = "badge"
	BeliefOrder     BeliefKind = "order"
	BeliefFurniture BeliefKind = "menu"
	BeliefRestless  BeliefKind = "restless"
	BeliefFlapping  BeliefKind = "flapping"
)

// Noise says what a kind of noise is. It is zero for the other kinds of belief.
func (k BeliefKind) Noise() Phrase {
	switch k {
	case BeliefAge:
		return Say("how long ago something was", "“多久以前”的时间")
	case BeliefClock:
		return Say("a clock or time stamp", "时钟或时间戳")
	case BeliefCounter:
		return Say("a count of views, votes or replies", "浏览、投票或回复的计数")
	case BeliefToken:
		return Say("a random token", "随机字符串")
	case BeliefBadge:
		return Say("a badge such as NEW", "“新”之类的标记")
	case BeliefOrder:
		return Say("the same things in another order", "内容相同，只是顺序不同")
	case BeliefFurniture:
		return Say("the site's menu or footer", "网站的菜单或页脚")
	case BeliefRestless:
		return Say("something that changes on nearly every scan", "几乎每次扫描都在变的内容")
	case BeliefFlapping:
		return Say("a value that flips between the same few states", "在几个状态之间来回跳动的值")
	default:
		return Phrase{}
	}
}

// Muted reports whether all that changed is noise, and the user has overruled none of it.
func (e Event) Muted(overruled Overruled) bool {
	return e.Noisy && !slices.ContainsFunc(e.Beliefs, func(b Belief) bool { return !b.Kind.Noise().IsZero() && overruled.Covers(b) })
}

// FlapNews is what an event tells of a value that flips between a few states.
type FlapNews string

// Flapping is told when it begins and when it ends.
const (
	FlapBegan   FlapNews = "began"
	FlapSettled FlapNews = "settled"
)

// Flap is the recent past of a place that changed.
type Flap struct {
	// Read is the number of the good scan in which it last did.
	Read int `json:"read"`
	// States are hashes of its last few values, the present one last.
	States []uint32 `json:"states"`
	// Returns rises with each change to one of the States, and falls with each change to another.
	Returns int `json:"returns,omitempty"`
	// Last is the latest flip while it flaps, and otherwise nil.
	Last *StoredEvent `json:"last,omitempty"`
}

// Held is a belief about noise, with the good scan that last bore it out.
type Held struct {
	Belief
	Read int       `json:"read"`
	At   time.Time `json:"at"`
}

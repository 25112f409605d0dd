package judge

import (
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// isSteadyNoise reports whether an event is noise whatever the size of its step.
// A figure that is noise only for changing all the time can still jump.
func (s *Scan) isSteadyNoise(e radar.Event) bool {
	return e.Muted(s.Rules.Overruled) && !e.Believes(radar.BeliefRestless, nil)
}

// noiseReason names the kinds of noise in an event.
func noiseReason(e radar.Event) radar.Phrase {
	var en, zh []string
	for _, belief := range e.Beliefs {
		if kind := belief.Kind.Noise(); !kind.IsZero() && !slices.Contains(en, kind.EN) {
			en, zh = append(en, kind.EN), append(zh, kind.ZH)
		}
	}
	if len(en) == 0 {
		return radar.Say("taken for noise", "视为噪声")
	}
	return radar.Say("taken for noise: %s", "视为噪声：%s", radar.Phrase{EN: strings.Join(en, "; "), ZH: strings.Join(zh, "；")})
}

// flapRuling is for the two events that tell of a value's flapping.
func (s *Scan) flapRuling(e radar.Event) (ruling, bool) {
	switch {
	case e.Flap == "" || s.Rules.QuietVersions && onlyVersionMoved(e):
		return ruling{}, false
	case e.Flap == radar.FlapSettled:
		return rule(radar.Normal, radar.Say("it has stopped flapping, and settled on this", "已不再来回跳动，稳定在这个值")), true
	case e.Flap == radar.FlapBegan && e.Believes(radar.BeliefFlapping, s.Rules.Overruled):
		why := radar.Say("it is flapping between the same few states; you will hear when it settles or takes a new one",
			"正在几个状态之间来回跳动；稳定下来或出现新状态时会再提醒")
		if move, ok := priceRuling(e); ok {
			return rule(move.Level, radar.Join(move.Reason, why)), true
		}
		return rule(radar.Normal, why), true
	default:
		return ruling{}, false
	}
}

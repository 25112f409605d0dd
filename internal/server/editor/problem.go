package editor

import (
	"errors"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

// problem is a line beside a control.
type problem struct {
	Phrase radar.Phrase
	// Advice goes under a message of the validator, which knows nothing of the editor.
	Advice  radar.Phrase
	Warning bool
}

func explain(m config.Mistake) problem {
	p := problem{Phrase: m.Phrase}
	if m.Private {
		p.Advice = radar.Say("For example, set `RADAR_ALLOW_PRIVATE=192.168.1.0/24` and restart the radar.", "例如设置 `RADAR_ALLOW_PRIVATE=192.168.1.0/24`，然后重启雷达。")
	}
	return p
}

// pickerAdvice offers the picker for a setting that it can write, in a target of some kind.
func pickerAdvice(path []string, kind radar.Kind) radar.Phrase {
	switch setting := strings.Join(path, "."); {
	case kind == radar.KindFeed:
	case setting == "items", setting == "kind" && (kind == radar.KindList || kind == radar.KindRank):
		return radar.Say("You can choose a row with “Pick on the page”.", "可以用“在页面上点选”选取一行。")
	case path[len(path)-1] == "select":
		return radar.Say("You can use “Pick on the page” instead.", "也可以改用“在页面上点选”。")
	}
	return radar.Phrase{}
}

func problemsOf(err error) (problems []problem) {
	mistakes, ok := errors.AsType[config.Mistakes](err)
	if !ok {
		return []problem{{Phrase: radar.Explain(err)}}
	}
	for _, m := range mistakes {
		problems = append(problems, explain(m))
	}
	return problems
}

// withWarnings adds what the validator remarked on to the news of a save.
func withWarnings(news radar.Phrase, warnings config.Mistakes) radar.Phrase {
	for _, m := range warnings {
		news = radar.Say("%s Note: %s.", "%s注意：%s。", news, m.Phrase)
	}
	return news
}

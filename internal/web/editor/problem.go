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
	// Gloss is a short Chinese line to go before a message of the validator, which speaks English.
	Gloss   string
	Warning bool
}

// glosses are matched against the validator's message, the first that fits.
var glosses = []struct{ part, zh string }{
	{"is a private address", "这是内网地址。如需访问，请在配置文件的 fetch.allow_private 中列出其网段。"},
	{"must start with http", "地址应以 http:// 或 https:// 开头。"},
	{"is not a valid address", "地址无效，请从浏览器重新复制。"},
	{"is not a web address", "地址无效，请粘贴完整的地址，中间不要有空格。"},
	{"is not a duration", "时长的写法不对，请写成 90s、5m、2h、7d 或“5分钟”。"},
	{"must be 1s at least", "间隔不能短于 1 秒。"},
	{"is not a rate", "频率的写法不对，请写成 20/m（每分钟 20 条）。"},
	{"is not a span of the day", "时段的写法不对，请写成 22:00-08:00。"},
	{"is not a time", "时间的写法不对，请写成 09:00、“周一 09:00”或 off。"},
	{"unknown time zone", "无法识别这个时区，请写成 Asia/Shanghai 这样的名称。"},
	{"is not a whole number", "请填写整数。"},
	{"is not a number", "请填写数字。"},
	{"too light to alert alone", "这些关键词权重太低，单独出现时不会提醒。"},
	{"bad condition", "条件的写法有误。"},
	{"not valid YAML", "YAML 格式有误。"},
	{"unknown key", "没有这个设置项，请检查拼写。"},
	{"an id holds", "ID 只能包含文字、数字、-、_ 和 .。"},
	{" need ", "缺少必填的设置。"},
	{"needs ", "缺少必填的设置。"},
}

func explain(m config.Mistake) problem {
	p := problem{Phrase: radar.Verbatim(m.Message)}
	for _, g := range glosses {
		if strings.Contains(m.Message, g.part) {
			p.Gloss = g.zh
			break
		}
	}
	return p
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
		news = radar.Say("%s Note: %s.", "%s注意：%s", news, radar.Phrase{EN: m.Message, ZH: explain(m).Gloss + m.Message})
	}
	return news
}

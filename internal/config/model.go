package config

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/radar"
)

const (
	// maxInterest is in characters.
	maxInterest     = 1000
	maxModelTimeout = 10 * time.Minute
	// modelPatience is how many time limits the alerts of one scan wait for the model in all.
	modelPatience = 4
)

type modelSpec struct {
	URL     string       `json:"url,omitempty" jsonschema:"The service's address, up to the part before /chat/completions."`
	Model   string       `json:"model,omitempty" jsonschema:"The model's name, as the service spells it."`
	Key     radar.Secret `json:"key,omitempty" jsonschema:"The service's API key, if it needs one."`
	Timeout duration     `json:"timeout,omitempty" jsonschema:"How long one answer may take. Default 30s."`
	Budget  *int         `json:"budget,omitempty" jsonschema:"The most requests in a day. Default 1000."`
}

// Wish is what a target or a group asks of the language model.
type Wish struct {
	Interest  string         `json:"interest,omitempty" jsonschema:"What matters, in plain words. The model under ai makes other new items and text changes low."`
	Summarize *bool          `json:"summarize,omitempty" jsonschema:"Have the model under ai sum up each new item and text change in a line."`
	Translate radar.Language `json:"translate,omitempty" jsonschema:"Have the model under ai put each headline or changed text, or its summary, into this language."`
}

// Summarizes reports whether a summary is wanted.
func (w Wish) Summarizes() bool { return w.Summarize != nil && *w.Summarize }

// WantsLine reports whether a summary or a translation is wanted.
func (w Wish) WantsLine() bool { return w.Summarizes() || w.Translate != "" }

// Wish returns what a target asks of the model in one of its groups. Each of its own settings replaces the group's.
func (t *Target) Wish(g *Group) Wish {
	own := cmp.Or(t.wish, &Wish{})
	common := cmp.Or(g.wish, &Wish{})
	return Wish{
		Interest:  cmp.Or(own.Interest, common.Interest),
		Summarize: cmp.Or(own.Summarize, common.Summarize),
		Translate: cmp.Or(own.Translate, common.Translate),
	}
}

// Model is an OpenAI-compatible service.
type Model struct {
	// URL is the whole address of its chat completions.
	URL, Name string
	Key       radar.Secret
	Timeout   time.Duration
	// Budget is in requests a day.
	Budget int
	// Trusted is true if the file names the address, which may then be a private one.
	Trusted bool
}

// Patience is the longest that an alert waits for the model, however many events there are to read.
func (m *Model) Patience() time.Duration { return modelPatience * m.Timeout }

// model returns nil if none is set up. Fresh is true while the dashboard's settings are being saved.
func (c *compiler) model(check checker, spec modelSpec, fresh bool) *Model {
	if spec == (modelSpec{}) {
		return nil
	}
	file, web := member(c.plan.basis.logins.file, "ai"), member(c.plan.basis.logins.web, "ai")
	const path = "/chat/completions"
	base := strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(spec.URL), "/"), path)
	m := &Model{
		URL: base + path, Name: strings.TrimSpace(spec.Model), Key: radar.Secret(strings.TrimSpace(spec.Key.Reveal())),
		Timeout: cmp.Or(time.Duration(spec.Timeout), 30*time.Second), Budget: *cmp.Or(spec.Budget, new(1000)),
		Trusted: textOf(file, "url") != "",
	}
	keyIsForAnother := m.Trusted && member(file, "key") == nil && textOf(web, "url") != "" && !sameServer(textOf(web, "url"), base)
	if keyIsForAnother {
		m.Key = ""
	}

	if base == "" {
		check.fail(radar.At("ai", "url"), "the language model needs its service's address, such as http://localhost:11434/v1 for Ollama",
			"请填写大模型服务的地址，如 Ollama 的 http://localhost:11434/v1")
	} else if u := check.address(base, "ai", "url"); u != nil && (u.User != nil || strings.ContainsAny(base, "?#")) {
		check.fail(radar.At("ai", "url"), "the model's address takes no password and nothing after a ?; the API key has a setting of its own",
			"大模型的地址中不能有密码或 ? 之后的内容；API 密钥请单独填写")
	} else if u != nil && fresh && !m.Trusted && c.isPrivate(u.Hostname()) {
		// Naming it in the file opens this one address, where allow_private would open the machine to every editor.
		check.fail(radar.At("ai", "url"),
			"only the configuration file may name a model on your own machine or network. Add this line to radar.yaml, "+
				"or to a new file of that name in the folder where you start the radar: `%s`",
			"本机或内网的大模型只能写在配置文件中。请把这一行加入 radar.yaml；没有该文件时，在启动雷达的文件夹中新建一个：`%s`",
			fmt.Sprintf("ai: {url: %q, model: %q}", base, cmp.Or(m.Name, "NAME")))
	}
	if m.Name == "" {
		check.fail(radar.At("ai", "model"), "the language model needs its name, as the service spells it", "请填写模型名称，写法以该服务为准")
	}
	if strings.ContainsFunc(m.Key.Reveal(), func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		check.fail(radar.At("ai", "key"), "the API key holds a space or another character that no key has; copy it again",
			"API 密钥中含有空格或其他不该有的字符；请重新复制")
	}
	if m.Budget == 0 {
		check.fail(radar.At("ai", "budget"), "the model's budget is the most requests in a day, and 1 at least", "大模型的额度是每天最多的请求次数，至少为 1")
	}
	if m.Timeout > maxModelTimeout {
		check.fail(radar.At("ai", "timeout"), "the model's timeout is 10 minutes at most", "大模型的超时最长为 10 分钟")
	}
	return m
}

// wish returns nil if nothing is set.
func (c *compiler) wish(check checker, w Wish) *Wish {
	w.Interest = strings.TrimSpace(w.Interest)
	if w == (Wish{}) {
		return nil
	}
	if utf8.RuneCountInString(w.Interest) > maxInterest {
		check.fail(radar.At("interest"), "interest is %d characters at most", "关注点（interest）最多 %d 个字符", maxInterest)
	}
	if c.plan.Model != nil {
		return new(w)
	}
	const en, zh = "%s needs a language model: set one up under `ai`, or in the dashboard's settings. Without one, alerts leave unread by it",
		"%s 需要大模型：请在配置文件的 `ai` 下或网页的“设置”中填写。没有大模型时，提醒照常发出，不作判断或处理"
	switch {
	case w.Interest != "":
		check.warn(radar.At("interest"), en, zh, "interest")
	case w.Summarizes():
		check.warn(radar.At("summarize"), en, zh, "summarize")
	case w.Translate != "":
		check.warn(radar.At("translate"), en, zh, "translate")
	}
	return nil
}

func (w *Wish) hasInterest() bool { return w != nil && w.Interest != "" }

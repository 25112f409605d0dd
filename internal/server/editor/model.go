package editor

import (
	"context"
	"time"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

// wishSection is what a target or a group asks of the language model.
func wishSection() *section {
	return folded("model", "Language model (AI)", "大模型（AI）",
		field("interest", asBlock, "What matters", "关注点").hint(
			"In plain words, such as “tax changes that affect a small company”. The model under Settings reads each new item "+
				"or changed text that would alert, and leaves the others to the report.",
			"用平常的话写，如“影响小微企业的税收政策”。“设置”中的大模型会阅读每条将要提醒的新内容或文字改动，无关的只记入报告。"),
		field("summarize", asSwitch, "Add a one-line summary", "附上一句话摘要").of(usuallyNo...),
		field("translate", asChoice, "Translate into", "翻译成").of(orUnset("Do not translate", "不翻译", languages)...))
}

func modelSection() *section {
	s := folded("model", "Language model (AI)", "大模型（AI）",
		field("ai.url", asText, "The service's address", "服务地址").
			of(verbatim("http://localhost:11434/v1", "https://api.deepseek.com", "https://api.openai.com/v1")...).
			hint("Any OpenAI-compatible service, such as Ollama or DeepSeek. It is sent the text of only those targets and groups that ask for it.",
				"任何兼容 OpenAI 接口的服务，如 Ollama、DeepSeek。只有启用了大模型的目标和分组，其内容才会发给它。"),
		field("ai.model", asText, "Model", "模型名称").hint("As the service spells it, such as deepseek-chat.", "写法以该服务为准，如 deepseek-chat。"),
		field("ai.key", asPassword, "API key", "API 密钥").hint("Ollama needs none.", "Ollama 不需要。"),
		field("ai.timeout", asDuration, "Time for one answer", "每次回答的时限").lasting(30*time.Second),
		field("ai.budget", asNumber, "Most requests in a day", "每天最多请求次数").like("1000"))
	s.Test = radar.Say("Test the model", "测试大模型")
	return s
}

// testModel tries the form's settings, and saves nothing.
func (ed *editor) testModel(ctx context.Context, d *draft, settings radar.Fields) error {
	d.unfold("model")
	change := d.change(settings, "")
	line, err := ed.manage.TestUnsavedModel(ctx, d.user, change)
	switch reason := manage.ReasonOf(err); {
	case err == nil:
		d.Outcome = &outcome{Tone: "ok", Text: radar.Say("The model works. From a sample it made this. %s", "大模型工作正常，示例的结果如下。%s", line)}
	case reason == manage.Unreachable || reason == manage.Missing:
		d.Outcome = &outcome{Tone: "bad", Text: radar.Say("The test failed: %s", "测试未通过：%s", radar.Explain(err))}
	default:
		return d.refused(err, change)
	}
	return nil
}

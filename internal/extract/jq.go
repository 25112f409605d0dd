package extract

import (
	"errors"
	"time"

	"github.com/itchyny/gojq"

	"plfm-radar/internal/extract/jq"
	"plfm-radar/internal/radar"
)

const maxJQTime = 5 * time.Second

// jqProgram reshapes JSON. Compiled without options, it has no environment, inputs or modules.
type jqProgram struct {
	text    string
	timeout time.Duration
	// admit is an Earlier's, or nil.
	admit func(output []byte) bool
}

func compileJQ(text string) (*jqProgram, error) {
	query, err := gojq.Parse(text)
	if err != nil {
		return nil, radar.Say("%q is not valid jq (%v); write it like [.data[] | select(.ad | not)]",
			"%q 不是有效的 jq 表达式（%v）；请参照 [.data[] | select(.ad | not)] 的写法", text, err).Err()
	}
	if _, err := gojq.Compile(query); err != nil {
		return nil, radar.Say("%q cannot be run (%v); jq has its built-in functions and the reply, and no modules or other inputs",
			"%q 无法运行（%v）；jq 只能使用内置函数和响应的内容，不能使用模块或其他输入", text, err).Err()
	}
	return &jqProgram{text: text, timeout: maxJQTime}, nil
}

// run returns the program's one output, or else an array of them.
func (p *jqProgram) run(root any) (any, error) {
	outputs, err := p.outputs(root)
	if len(outputs) == 1 {
		return outputs[0], nil
	}
	return outputs, err
}

func (p *jqProgram) outputs(root any) ([]any, error) {
	input, err := gojq.Marshal(root)
	if err != nil {
		return nil, err
	}
	output, err := jq.Run(p.text, input, p.timeout)
	if failure, ok := errors.AsType[jq.Failure](err); ok {
		return nil, radar.Say("`jq` failed on this reply: %s", "`jq` 处理此响应时出错：%s", firstRunes(fold(string(failure)), 200)).Err()
	}
	if err != nil {
		return nil, err
	}
	if p.admit != nil && !p.admit(output) {
		return nil, errors.New("there is no room for what `jq` gives")
	}
	decoded, _, err := decodeJSON(string(output))
	if err != nil {
		return nil, radar.Say("what `jq` gives cannot be read: %s", "无法读取 `jq` 的输出：%s", decoderFault(err)).Err()
	}
	outputs, _ := decoded.([]any)
	return outputs, nil
}

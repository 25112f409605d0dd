package extract

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/itchyny/gojq"

	"plfm-radar/internal/radar"
)

const (
	// maxJQTime is short because it is also all that bounds a program's memory.
	maxJQTime  = 5 * time.Second
	maxJQBytes = 64 << 20
)

// jqProgram reshapes JSON. Compiled without options, it has no environment, inputs or modules.
type jqProgram struct {
	code     *gojq.Code
	timeout  time.Duration
	maxBytes int
}

func compileJQ(text string) (*jqProgram, error) {
	query, err := gojq.Parse(text)
	if err != nil {
		return nil, radar.Say("%q is not valid jq (%v); write it like [.data[] | select(.ad | not)]",
			"%q 不是有效的 jq 表达式（%v）；请参照 [.data[] | select(.ad | not)] 的写法", text, err).Err()
	}
	code, err := gojq.Compile(query)
	if err != nil {
		return nil, radar.Say("%q cannot be run (%v); jq has its built-in functions and the reply, and no modules or other inputs",
			"%q 无法运行（%v）；jq 只能使用内置函数和响应的内容，不能使用模块或其他输入", text, err).Err()
	}
	return &jqProgram{code, maxJQTime, maxJQBytes}, nil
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
	ctx, cancel := context.WithTimeout(context.Background(), p.timeout)
	defer cancel()
	outputs, copier := []any{}, jqCopier{left: p.maxBytes}
	for results := p.code.RunWithContext(ctx, root); ; {
		v, ok := results.Next()
		err, failed := v.(error)
		var halt *gojq.HaltError
		switch {
		case !ok, errors.As(err, &halt) && halt.Value() == nil:
			return outputs, nil
		case errors.Is(err, context.DeadlineExceeded):
			return nil, radar.Say("`jq` ran longer than the limit of %v; simplify it", "`jq` 的运行时间超过 %v 的上限；请简化它", p.timeout).Err()
		case failed:
			return nil, radar.Say("`jq` failed on this reply: %s", "`jq` 处理此响应时出错：%s", firstRunes(fold(err.Error()), 200)).Err()
		}
		if v, err = copier.copy(v, 0); err != nil {
			return nil, err
		}
		outputs = append(outputs, v)
	}
}

// jqCopier gives output the types of decoded JSON. It counts as it goes, because
// a value that shares its parts can be far larger written out than in memory.
type jqCopier struct{ left int }

func (c *jqCopier) copy(v any, depth int) (_ any, err error) {
	const overhead = 8
	if text, ok := v.(string); ok {
		c.left -= len(text)
	}
	if c.left -= overhead; c.left < 0 {
		return nil, radar.Say("`jq` gives more than the limit of %d MiB; keep less of the reply", "`jq` 的输出超过 %d MiB 的上限；请减少保留的内容", maxJQBytes>>20).Err()
	}
	if depth > maxJSONDepth {
		return nil, jsonTooDeep().Err()
	}
	switch v := v.(type) {
	case nil, bool, string, json.Number:
		return v, nil
	case []any:
		list := make([]any, len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			list[i], err = c.copy(v[i], depth+1)
		}
		return list, err
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, member := range v {
			c.left -= len(name)
			if object[name], err = c.copy(member, depth+1); err != nil {
				return nil, err
			}
		}
		return object, nil
	default: // a computed number
		text, err := gojq.Marshal(v)
		if string(text) == "null" { // NaN
			return nil, err
		}
		return json.Number(text), err
	}
}

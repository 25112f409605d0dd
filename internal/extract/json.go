package extract

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var (
	// jsonGuard is what sites put first so that a <script> tag cannot load their JSON.
	jsonGuard = lazy.Regexp(`^\s*(?:\)\]\}'?,?|while\s*\((?:1|true)\)\s*;|for\s*\(;;\)\s*;|\{\}\s*&&|throw [^;]{1,60};(?:\s*<[^>]*>)?)`)
	// jsonWrapper is a call, perhaps after a test that the function exists, or an assignment.
	jsonWrapper = lazy.Regexp(`^\s*(?:/\*.*?\*/\s*)?(?:try\s*\{\s*)?(?:` +
		`(?:[\w$.\s='"]+&&\s*)?(?:[A-Za-z_$][\w$.\[\]'"]*\s*)?\(|` +
		`(?:(?:var|let|const)\s+)?[A-Za-z_$][\w$.]*\s*=)`)
)

// jsonStart is how an object or an array of records opens, perhaps after a few lines that are not a page.
var jsonStart = lazy.Regexp(`^(?:[^<\n]*\n){0,3}\s*(?:\[\s*)?\{\s*["']`)

// parseJSON decodes to maps, slices and json.Number, which JSONPath works on.
func parseJSON(whole string) (any, error) {
	text := strings.TrimLeft(whole, " \t\r\n"+byteOrderMark)
	text = text[len(jsonGuard().FindString(text)):]
	wrapper := jsonWrapper().FindString(text)
	text = text[len(wrapper):]
	root, rest, err := decodeJSON(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := whole[:min(len(whole), len(whole)-len(text)+max(0, int(syntax.Offset)-1))]
		return nil, radar.Say("line %d: %v", "第 %d 行：%v", 1+strings.Count(before, "\n"), err).Err()
	}
	if err != nil {
		return nil, err
	}
	rest = strings.TrimSpace(rest)
	closed := wrapper != "" && (strings.HasPrefix(rest, ")") || strings.HasPrefix(rest, ";"))
	// Caches sign whatever they serve with a comment.
	signed := strings.HasPrefix(rest, "<!--") && strings.HasSuffix(rest, "-->")
	if rest != "" && !closed && !signed {
		return nil, radar.Say("%q follows the first value", "第一个值之后还有 %q", excerpt(rest)).Err()
	}
	return root, nil
}

func decodeJSON(text string) (root any, rest string, err error) {
	if err := checkJSONExtent(text); err != nil {
		return nil, text, err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&root)
	return root, text[decoder.InputOffset():], err
}

// maxDecodedValues bounds memory where the size of a reply does not: "0," takes twenty times its size once decoded, and "{}," more.
const maxDecodedValues = 3_000_000

var errTooManyValues = radar.Say("the JSON has more than the limit of 3,000,000 names and values; use an address that returns less",
	"JSON 中的名称和值超过 3,000,000 个的上限；请改用内容更少的地址").Err()

// maxJSONDepth is well under the library's own, since a value is stored and exported inside others.
const maxJSONDepth = 9000

var errJSONTooDeep = radar.Say("the reply nests JSON deeper than the limit of 9,000 levels", "响应的 JSON 嵌套超过 9,000 层的上限").Err()

// checkJSONExtent names the limit that the first value of a text is past. An object counts as several values.
func checkJSONExtent(text string) error {
	const perObject = 3
	if len(text)*perObject < maxDecodedValues && strings.Count(text, "[")+strings.Count(text, "{") <= maxJSONDepth {
		return nil
	}
	values, depth, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',', c == ':':
			values++
		case c == '[':
			values++
			depth++
		case c == '{':
			values += perObject
			depth++
		case c == ']', c == '}':
			if depth--; depth == 0 {
				return nil
			}
		}
		if values > maxDecodedValues {
			return errTooManyValues
		}
		if depth > maxJSONDepth {
			return errJSONTooDeep
		}
	}
	return nil
}

func (r *reply) json() (any, error) {
	text, err := r.text()
	if err != nil {
		return nil, err
	}
	root, err := parseJSON(text)
	start := strings.TrimSpace(text)
	switch {
	case err == nil:
		return root, nil
	case errors.Is(err, errTooManyValues), errors.Is(err, errJSONTooDeep):
		return nil, err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, radar.Say("the reply's JSON is cut short", "响应中的 JSON 不完整").Err()
	case strings.HasPrefix(start, "{") || strings.HasPrefix(start, "["):
		return nil, radar.Say("the reply is not valid JSON: %s", "响应不是有效的 JSON：%s", radar.Explain(err)).Err()
	default:
		return nil, radar.Say("expected JSON but the reply is %s", "应为 JSON，但响应是%s", r.describe()).Err()
	}
}

// decoderFault words an error of the decoder.
func decoderFault(err error) radar.Phrase {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return radar.Say("it is cut short", "内容不完整")
	}
	return radar.Explain(err)
}

// jsonValue converts decoded JSON, with the members of objects sorted by name.
func jsonValue(v any) radar.Value {
	switch v := v.(type) {
	case string:
		return radar.Text(withoutNUL(v))
	case json.Number:
		return radar.NumberLiteral(v.String())
	case bool:
		return radar.Bool(v)
	case []any:
		list := make([]radar.Value, len(v))
		for i, element := range v {
			list[i] = jsonValue(element)
		}
		return radar.List(list)
	case map[string]any:
		fields := make(radar.Fields, 0, len(v))
		for _, name := range sortedNames(v) {
			clean := withoutNUL(name)
			if _, taken := v[clean]; clean == name || !taken {
				fields = append(fields, radar.Field{Name: clean, Value: jsonValue(v[name])})
			}
		}
		return radar.Object(fields)
	default:
		return radar.Value{}
	}
}

func sortedNames(object map[string]any) []string {
	names := slices.AppendSeq(make([]string, 0, len(object)), maps.Keys(object))
	slices.Sort(names)
	return names
}

func jsonSource(v any) string {
	text, _ := jsonValue(v).MarshalJSON() // a Value always marshals
	return string(text)
}

func wholeJSON(root any) radar.Fields {
	v := jsonValue(root)
	if v.Kind() == radar.ObjectValue {
		return v.Object()
	}
	return radar.Fields{{Name: radar.FieldRoot, Value: v}}
}

// JSONFault says what is wrong with a reply that is meant as JSON and is not; it is zero for any other.
func JSONFault(doc radar.Document, encoding string) radar.Phrase {
	r := newReply(doc, encoding)
	text, err := r.decoded()
	if err != nil {
		return radar.Phrase{}
	}
	if !strings.HasSuffix(r.declared, "json") && !jsonStart().Match(text) {
		return radar.Phrase{}
	}
	if _, err = r.json(); err != nil {
		return radar.Explain(err)
	}
	return radar.Phrase{}
}

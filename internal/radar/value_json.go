package radar

import (
	"bytes"
	"encoding/json"
	"io"
	"unicode/utf8"

	quick "github.com/go-json-experiment/json/v1"
)

// MarshalJSON writes the value with its numbers exact.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

// MarshalJSON writes an object with the fields in their order.
func (f Fields) MarshalJSON() ([]byte, error) { return f.appendJSON(nil), nil }

// UnmarshalJSON reads any JSON value, keeping the order of members. It leaves checking the syntax to package json.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	r := valueReader{rest: data}
	*v, err = r.value()
	return err
}

// UnmarshalJSON reads an object, keeping the order of members.
func (f *Fields) UnmarshalJSON(data []byte) error {
	var v Value
	err := v.UnmarshalJSON(data)
	*f = v.Object()
	return err
}

func (v Value) appendJSON(b []byte) []byte {
	switch v.kind {
	case NullValue:
		return append(b, "null"...)
	case TextValue:
		return appendQuoted(b, v.text)
	case ListValue:
		b = append(b, '[')
		for i, element := range v.List() {
			if i > 0 {
				b = append(b, ',')
			}
			b = element.appendJSON(b)
		}
		return append(b, ']')
	case ObjectValue:
		return v.Object().appendJSON(b)
	default:
		return append(b, v.text...)
	}
}

func (f Fields) appendJSON(b []byte) []byte {
	b = append(b, '{')
	for i, field := range f {
		if i > 0 {
			b = append(b, ',')
		}
		b = field.Value.appendJSON(append(appendQuoted(b, field.Name), ':'))
	}
	return append(b, '}')
}

func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] == '"' || s[i] == '\\' {
			return false
		}
	}
	return utf8.ValidString(s)
}

func appendQuoted(b []byte, s string) []byte {
	if isPlain(s) {
		return append(append(append(b, '"'), s...), '"')
	}
	buffer := bytes.NewBuffer(b)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

// valueReader reads valid JSON. Every stored snapshot goes through it, and a json.Decoder's tokens are several times the work.
type valueReader struct {
	rest []byte
	// open has the members of the lists and objects that are being read, so that each is allocated once.
	open []Value
}

// next skips to the next value or closing bracket, and returns its first byte; 0 at the end.
func (r *valueReader) next() byte {
	r.rest = bytes.TrimLeft(r.rest, ",: \t\r\n")
	if len(r.rest) == 0 {
		return 0
	}
	return r.rest[0]
}

func (r *valueReader) take(length int) []byte {
	taken := r.rest[:length]
	r.rest = r.rest[length:]
	return taken
}

func (r *valueReader) value() (Value, error) {
	switch r.next() {
	case 0, ']', '}':
		return Value{}, io.ErrUnexpectedEOF
	case '"':
		return r.text()
	case '[':
		elements, err := r.members(']')
		return List(append([]Value(nil), elements...)), err
	case '{':
		members, err := r.members('}') // names and values alternate
		fields := make(Fields, len(members)/2)
		for i := range fields {
			fields[i] = Field{members[2*i].text, members[2*i+1]}
		}
		return Object(fields), err
	default:
		return r.literal(), nil
	}
}

// members returns what is valid until the next read.
func (r *valueReader) members(closing byte) ([]Value, error) {
	r.take(1)
	first := len(r.open)
	for r.next() != closing {
		member, err := r.value()
		if err != nil {
			return nil, err
		}
		r.open = append(r.open, member)
	}
	r.take(1)
	members := r.open[first:]
	r.open = r.open[:first]
	return members, nil
}

func (r *valueReader) text() (Value, error) {
	end, escaped := 1, false
	for ; end < len(r.rest) && r.rest[end] != '"'; end++ {
		if r.rest[end] == '\\' {
			escaped = true
			end++
		}
	}
	if end >= len(r.rest) {
		return Value{}, io.ErrUnexpectedEOF
	}
	quoted := r.take(end + 1)
	if !escaped && utf8.Valid(quoted) {
		return Text(string(quoted[1:end])), nil
	}
	var text string
	err := quick.Unmarshal(quoted, &text)
	return Text(text), err
}

func (r *valueReader) literal() Value {
	length := bytes.IndexAny(r.rest, ",]} \t\r\n")
	if length < 0 {
		length = len(r.rest)
	}
	switch word := string(r.take(length)); word {
	case "null":
		return Value{}
	case "true", "false":
		return Bool(word == "true")
	default:
		return NumberLiteral(word)
	}
}

// String returns the fields as a JSON object.
func (f Fields) String() string { return string(f.appendJSON(nil)) }

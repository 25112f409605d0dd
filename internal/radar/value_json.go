package radar

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// MarshalJSON writes the value with its numbers exact.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

// MarshalJSON writes an object with the fields in their order.
func (f Fields) MarshalJSON() ([]byte, error) { return f.appendJSON(nil), nil }

// UnmarshalJSON reads any JSON value, keeping the order of members.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	// Most values are a number or plain text, for which a Decoder is many times the work.
	switch {
	case len(data) > 0 && (data[0] == '-' || data[0] >= '0' && data[0] <= '9') && json.Valid(data):
		*v = NumberLiteral(string(bytes.TrimSpace(data)))
		return nil
	case len(data) > 1 && data[0] == '"' && bytes.IndexAny(data[1:], "\"\\") == len(data)-2 && data[len(data)-1] == '"' && utf8.Valid(data):
		*v = Text(string(data[1 : len(data)-1]))
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	*v, err = decodeValue(decoder)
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

func appendQuoted(b []byte, s string) []byte {
	special := func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r == utf8.RuneError }
	if !strings.ContainsFunc(s, special) {
		return append(append(append(b, '"'), s...), '"')
	}
	buffer := bytes.NewBuffer(b)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

func decodeValue(decoder *json.Decoder) (Value, error) {
	token, err := decoder.Token()
	if err != nil {
		return Value{}, err
	}
	switch token := token.(type) {
	case string:
		return Text(token), nil
	case json.Number:
		return NumberLiteral(token.String()), nil
	case bool:
		return Bool(token), nil
	case json.Delim:
		return decodeNested(decoder, token == '{')
	default:
		return Value{}, nil
	}
}

func decodeNested(decoder *json.Decoder, isObject bool) (Value, error) {
	var members []Value // an object's names and values alternate
	for decoder.More() {
		member, err := decodeValue(decoder)
		if err != nil {
			return Value{}, err
		}
		members = append(members, member)
	}
	if _, err := decoder.Token(); err != nil {
		return Value{}, err
	}
	if !isObject {
		return List(members), nil
	}
	fields := make(Fields, len(members)/2)
	for i := range fields {
		fields[i] = Field{members[2*i].text, members[2*i+1]}
	}
	return Object(fields), nil
}

// String returns the fields as a JSON object.
func (f Fields) String() string { return string(f.appendJSON(nil)) }

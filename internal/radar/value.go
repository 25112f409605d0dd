package radar

import (
	"slices"
	"strconv"
	"time"

	"github.com/shopspring/decimal"
)

// ValueKind is the JSON type of a Value.
type ValueKind uint8

// The kinds of Value. The zero Value is null.
const (
	NullValue ValueKind = iota
	BoolValue
	NumberValue
	TextValue
	ListValue
	ObjectValue
)

// maxDigits bounds a number's digits and exponent: arithmetic on 1e999999999
// would exhaust memory.
const maxDigits = 400

// Value is one extracted value: any JSON value, with numbers kept exact.
type Value struct {
	kind ValueKind
	// A number is held in its shortest decimal spelling, so equal text means equal number.
	text   string
	nested *nested
}

type nested struct {
	list   []Value
	object Fields
}

// Text returns a text value.
func Text(s string) Value { return Value{kind: TextValue, text: s} }

// Bool returns true or false.
func Bool(b bool) Value { return Value{kind: BoolValue, text: strconv.FormatBool(b)} }

// Int returns a whole number.
func Int(n int64) Value { return Value{kind: NumberValue, text: strconv.FormatInt(n, 10)} }

// Number returns an exact decimal.
func Number(d decimal.Decimal) Value { return Value{kind: NumberValue, text: d.String()} }

// NumberLiteral reads a number as JSON spells it. One too large to compute with stays text.
func NumberLiteral(s string) Value {
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return Int(n)
	}
	if len(s) > maxDigits {
		return Text(s)
	}
	d, err := decimal.NewFromString(s)
	if err != nil || d.Exponent() > maxDigits || d.Exponent() < -maxDigits {
		return Text(s)
	}
	if v := Number(d); len(v.text) <= maxDigits {
		return v
	}
	return Text(s)
}

// Date returns a moment as RFC 3339 text in UTC.
func Date(t time.Time) Value { return Text(t.UTC().Format(time.RFC3339)) }

// List returns an array.
func List(values []Value) Value { return Value{kind: ListValue, nested: &nested{list: values}} }

// Object returns an object.
func Object(fields Fields) Value { return Value{kind: ObjectValue, nested: &nested{object: fields}} }

// Kind returns the value's JSON type.
func (v Value) Kind() ValueKind { return v.kind }

// IsNull reports whether there is no value.
func (v Value) IsNull() bool { return v.kind == NullValue }

// IsZero lets `omitzero` leave nulls out.
func (v Value) IsZero() bool { return v.IsNull() }

// String returns text as it is, null as "", and anything else as JSON.
func (v Value) String() string {
	if v.nested != nil {
		return string(v.appendJSON(nil))
	}
	return v.text
}

// Decimal returns the value if it is a number.
func (v Value) Decimal() (decimal.Decimal, bool) {
	if v.kind != NumberValue {
		return decimal.Zero, false
	}
	d, err := decimal.NewFromString(v.text)
	return d, err == nil
}

// Float returns the nearest float if the value is a number; for statistics and drawing.
func (v Value) Float() (float64, bool) {
	if v.kind != NumberValue {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.text, 64)
	return f, err == nil
}

// Time returns the value if it is text as Date writes it.
func (v Value) Time() (time.Time, bool) {
	t, err := time.Parse(time.RFC3339, v.text)
	return t, err == nil
}

// List returns the elements of an array, or nil.
func (v Value) List() []Value {
	if v.nested == nil {
		return nil
	}
	return v.nested.list
}

// Object returns the members of an object, or nil.
func (v Value) Object() Fields {
	if v.nested == nil {
		return nil
	}
	return v.nested.object
}

// Map returns a copy of an array or object, with what replace makes of each member. Any other value stays as it is.
func (v Value) Map(replace func(Value) Value) Value {
	switch v.kind {
	case ListValue:
		elements := slices.Clone(v.List())
		for i := range elements {
			elements[i] = replace(elements[i])
		}
		return List(elements)
	case ObjectValue:
		fields := slices.Clone(v.Object())
		for i := range fields {
			fields[i].Value = replace(fields[i].Value)
		}
		return Object(fields)
	default:
		return v
	}
}

// Equal compares exactly. The order of an object's members carries no meaning.
func (v Value) Equal(w Value) bool {
	if v.kind != w.kind || v.text != w.text {
		return false
	}
	return v.nested == nil || slices.EqualFunc(v.List(), w.List(), Value.Equal) && v.Object().Equal(w.Object())
}

// Field is a named value.
type Field struct {
	Name  string
	Value Value
}

// Fields are values with distinct names, in the order people see them.
type Fields []Field

// Get returns the named value; null if there is none.
func (f Fields) Get(name string) Value {
	for i := range f {
		if f[i].Name == name {
			return f[i].Value
		}
	}
	return Value{}
}

// Set replaces the named value in place, or appends it.
func (f *Fields) Set(name string, v Value) {
	for i := range *f {
		if (*f)[i].Name == name {
			(*f)[i].Value = v
			return
		}
	}
	*f = append(*f, Field{name, v})
}

// Equal reports whether both hold the same names and values, in any order.
func (f Fields) Equal(g Fields) bool {
	if len(f) != len(g) {
		return false
	}
	for i := range f {
		if f[i].Name != g[i].Name {
			return f[i:].equalUnordered(g[i:])
		}
		if !f[i].Value.Equal(g[i].Value) {
			return false
		}
	}
	return true
}

func (f Fields) equalUnordered(g Fields) bool {
	byName := make(map[string]Value, len(g))
	for _, field := range g {
		byName[field.Name] = field.Value
	}
	for _, field := range f {
		if other, ok := byName[field.Name]; !ok || !other.Equal(field.Value) {
			return false
		}
	}
	return true
}

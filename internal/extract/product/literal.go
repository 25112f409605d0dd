package product

import (
	"encoding/json"
	"strings"
)

// literalReader receives the object literals of a script. name is that of the member or variable
// that holds a value; the elements of an array have the array's.
type literalReader interface {
	open(name string)
	scalar(name, text string, quoted bool)
	close()
}

// scanLiterals walks the data in a script, whether JSON or JavaScript with its bare
// names and single quotes. Code between the literals comes out as objects without members.
// quoting is how many levels of quoting are opened.
func scanLiterals(script string, to literalReader, quoting int) {
	var holders []string // for each open bracket, the name that its elements take
	var last, name string
	for i := 0; i < len(script); i++ {
		switch c := script[i]; {
		case c == '"' || c == '\'':
			end := stringEnd(script, i)
			last, i = script[i+1:end], end
			if name != "" {
				to.scalar(name, last, true)
			}
			// State is often JSON inside a string.
			if quoting > 0 && strings.Contains(last, "{") && strings.Contains(last, "rice") {
				if inner := unquote(last); json.Valid([]byte(inner)) || len(inner) < len(last) {
					scanLiterals(inner, to, quoting-1)
				}
			}
			name = ""
		case isWordByte(c):
			start := i
			for i+1 < len(script) && isWordByte(script[i+1]) {
				i++
			}
			if last = script[start : i+1]; name != "" {
				to.scalar(name, last, false)
			}
			name = ""
		case c == ':' || c == '=':
			name = last
		case c == '{' || c == '[':
			if name == "" && len(holders) > 0 {
				name = holders[len(holders)-1]
			}
			if c == '{' {
				to.open(name)
				name = ""
			}
			// Tag managers wrap each value in an array.
			if holders = append(holders, name); !loneString(script, i+1) {
				name = ""
			}
		case c == '}' || c == ']':
			if c == '}' {
				to.close()
			}
			holders, name = holders[:max(0, len(holders)-1)], ""
		case c == '/' && strings.HasPrefix(script[i:], "// "):
			comment, _, _ := strings.Cut(script[i:], "\n")
			i += len(comment)
		case c > ' ':
			name = ""
		}
	}
}

// loneString reports whether a string starts at a position and ends its array.
func loneString(script string, at int) bool {
	return strings.HasPrefix(script[at:], `"`) && strings.HasPrefix(script[min(stringEnd(script, at)+1, len(script)):], "]")
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '.' || c == '$'
}

// stringEnd finds the closing quote. A stray quote, as in a regular expression, spoils one line at most.
func stringEnd(script string, start int) int {
	quote := script[start]
	for i := start + 1; i < len(script); i++ {
		switch script[i] {
		case '\\':
			i++
		case quote, '\n':
			return i
		}
	}
	return len(script)
}

// unquote resolves the escapes of a string, and leaves one with faulty escapes as it is.
func unquote(text string) string {
	var plain string
	if !strings.Contains(text, `\`) || json.Unmarshal([]byte(`"`+strings.ReplaceAll(text, `\'`, "'")+`"`), &plain) != nil {
		return text
	}
	return plain
}

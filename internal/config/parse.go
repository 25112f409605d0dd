package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// maxNodes bounds a configuration once its aliases are spelled out.
const maxNodes = 5_000_000

var variable = regexp.MustCompile(`\$?\$\{[A-Za-z_][A-Za-z0-9_]*\}`)

// parser turns YAML into a tree without aliases, merge keys, comments or variables.
type parser struct {
	// lookup reads the environment. It is nil for text from anywhere but the file, which is never expanded.
	lookup func(name string) (string, bool)
	// literal holds, for each value that had variables, the text that was written.
	literal            map[*yaml.Node]string
	mistakes, warnings Mistakes
	nodes              int
}

// parse returns a mapping, or nil if the text is no YAML.
func (p *parser) parse(text []byte) *yaml.Node {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root *yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return mapping()
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			p.mistakes = append(p.mistakes, syntaxMistake(text, err))
			return nil
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			p.fail(document.Content[0], "a second document starts here; remove the --- above it")
			return nil
		case !isMapping(document.Content[0]):
			p.fail(document.Content[0], "expected settings such as `targets:` here%s", colonHint(document.Content[0].Value))
			return nil
		default:
			root = p.resolve("", document.Content[0], 0)
		}
	}
}

func (p *parser) fail(n *yaml.Node, format string, args ...any) {
	p.mistakes = append(p.mistakes, Mistake{Line: n.Line, Message: fmt.Sprintf(format, args...)})
}

func (p *parser) resolve(key string, n *yaml.Node, depth int) *yaml.Node {
	const maxDepth = 50
	if p.nodes++; p.nodes > maxNodes || depth > maxDepth {
		if p.nodes <= maxNodes+1 {
			p.fail(n, "the configuration nests deeper than %d levels or holds more than %d values; does an alias refer to itself?", maxDepth, maxNodes)
		}
		p.nodes = maxNodes + 1
		return mapping()
	}
	if n.Kind == yaml.AliasNode {
		return p.resolve(key, n.Alias, depth+1)
	}
	out := &yaml.Node{Kind: n.Kind, Tag: n.ShortTag(), Value: n.Value, Line: n.Line}
	switch n.Kind {
	case yaml.MappingNode:
		return p.resolveMapping(key, n, out, depth)
	case yaml.SequenceNode:
		for _, element := range n.Content {
			if key == "exclude" && isNull(element) {
				p.warnings = append(p.warnings, Mistake{Line: element.Line, Message: "this entry of exclude is empty; one that starts with # needs quotes"})
			}
			out.Content = append(out.Content, p.resolve(key, element, depth+1))
		}
	default:
		p.expand(out)
	}
	return out
}

func (p *parser) resolveMapping(parent string, n, out *yaml.Node, depth int) *yaml.Node {
	var merged []*yaml.Node
	lines := map[string]int{}
	for key, written := range members(n) {
		value := p.resolve(key.Value, written, depth+1)
		if first, twice := lines[key.Value]; twice {
			p.fail(key, "%q is set twice; it is also on line %d", key.Value, first)
			continue
		}
		lines[key.Value] = key.Line
		if comment := written.LineComment + key.LineComment; (parent == "fields" || selectorKeys[key.Value]) && written.Style == 0 && idSelector.MatchString(comment) {
			p.warnings = append(p.warnings, Mistake{Line: key.Line, Message: fmt.Sprintf("%q is read as a comment; put the selector in quotes if it is part of it", comment)})
		}
		switch {
		case key.Value != "<<":
			out.Content = append(out.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key.Value, Line: key.Line}, value)
		case value.Kind == yaml.SequenceNode:
			merged = value.Content
		default:
			merged = []*yaml.Node{value}
		}
	}
	for _, source := range merged {
		out.Content = append(out.Content, filtered(source, func(key string) bool { return member(out, key) == nil }).Content...)
	}
	return out
}

var selectorKeys = map[string]bool{"select": true, "exclude": true, "next": true, "unwrap": true}

var idSelector = regexp.MustCompile(`^#[A-Za-z_][\w-]*\S*$`)

func (p *parser) expand(n *yaml.Node) {
	if p.lookup == nil || !strings.Contains(n.Value, "${") {
		return
	}
	written := n.Value
	n.Tag, n.Value = "!!str", variable.ReplaceAllStringFunc(written, func(reference string) string {
		if strings.HasPrefix(reference, "$$") {
			return reference[1:]
		}
		name := reference[2 : len(reference)-1]
		value, set := p.lookup(name)
		if !set {
			p.fail(n, "the environment variable %s is not set", name)
			return reference
		}
		return strings.TrimRight(value, "\r\n") // as a file of variables saved on Windows leaves it
	})
	p.literal[n] = written
}

// syntaxMistake adds the likely cause to what the YAML parser says. It never quotes the line, which may hold a secret.
func syntaxMistake(text []byte, err error) Mistake {
	m := Mistake{Line: 1, Message: err.Error()}
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return m
	}
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		if !utf8.ValidString(line) && fault.Stage == yaml.ReaderStage {
			return Mistake{Line: i + 1, Message: "the file is not UTF-8; save it again with that encoding"}
		}
	}
	m.Line, m.Message = min(max(fault.Mark.Line, 1), len(lines)), "not valid YAML: "+fault.Message
	for _, number := range []int{m.Line, fault.ContextMark.Line, m.Line - 1} {
		if number < 1 || number > len(lines) {
			continue
		}
		if hint := lineHint(lines[number-1]); hint != "" {
			m.Line, m.Message = number, m.Message+hint
			return m
		}
	}
	m.Message += " (check the indentation, and put quotes around a value that holds : or # or starts with a sign)"
	return m
}

var (
	unspacedKey = regexp.MustCompile(`^[\s-]*[a-z_]+:[^\s]`)
	fullWidth   = regexp.MustCompile(`^[\s-]*[a-z_]+\s*：`)
	signFirst   = regexp.MustCompile(`:\s+[@*%` + "`" + `]`)
)

func lineHint(line string) string {
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t\u3000\u00a0"))]
	switch {
	case strings.Trim(indent, " ") != "":
		return " (indent with plain spaces, not tabs or full-width spaces)"
	case signFirst.MatchString(line):
		return " (put quotes around a value that starts with @, * or %)"
	case strings.Contains(line, `"`) && strings.Contains(line, `\`):
		return ` (use single quotes around text with a \)`
	default:
		return colonHint(line)
	}
}

func colonHint(text string) string {
	switch {
	case fullWidth.MatchString(text):
		return " (use a plain colon and a space, not the full-width ：)"
	case unspacedKey.MatchString(text) && !strings.HasPrefix(text, "http"):
		return " (put a space after the colon)"
	default:
		return ""
	}
}

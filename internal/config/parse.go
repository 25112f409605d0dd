package config

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var variable = lazy.Regexp(`\$?\$\{[A-Za-z_][A-Za-z0-9_]*\}`)

// parser turns YAML into a tree without aliases, merge keys, comments or variables.
type parser struct {
	// lookup reads the environment. It is nil for text from anywhere but the file, which is never expanded.
	lookup func(name string) (string, bool)
	// literal holds, for each value that had variables, the text that was written.
	literal map[*yaml.Node]string
	// unset holds the lines that name a variable which is not set.
	unset              map[int]bool
	mistakes, warnings Mistakes
	// anchors counts those that the node being resolved is within. An alias may yet need such a node as it was written.
	anchors int
}

// parse returns a mapping, or nil if the text is no YAML.
func (p *parser) parse(text []byte) *yaml.Node {
	if err := CheckUnparsed(string(text)); err != nil {
		p.mistakes = append(p.mistakes, Mistake{Line: 1, Phrase: radar.Explain(err)})
		return nil
	}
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
			p.fail(document.Content[0], "a second document starts here; remove the --- above it", "这里开始了第二份文档；请删去上方的 ---")
			return nil
		case !isMapping(document.Content[0]):
			p.fail(document.Content[0], "expected settings such as `targets:` here%s", "这里应是 `targets:` 之类的设置%s", signHint(document.Content[0].Value))
			return nil
		default:
			root = p.tree(document.Content[0])
			if root == nil {
				return nil
			}
		}
	}
}

// read returns the tree of some settings or, without any, of a text.
func (p *parser) read(settings radar.Fields, text string) *yaml.Node {
	if len(settings) > 0 {
		return p.tree(nodeOf(radar.Object(settings)))
	}
	return p.parse([]byte(text))
}

// tree resolves a document, or returns nil if it is too large.
func (p *parser) tree(document *yaml.Node) *yaml.Node {
	if err := new(Extent).Add(document); err != nil {
		p.fail(document, "%s", "%s", radar.Explain(err))
		return nil
	}
	return p.resolve("", document, false)
}

func (p *parser) fail(n *yaml.Node, en, zh string, args ...any) {
	p.mistakes = append(p.mistakes, Mistake{Line: n.Line, Phrase: radar.Say(en, zh, args...)})
}

func (p *parser) warn(n *yaml.Node, en, zh string, args ...any) {
	p.warnings = append(p.warnings, Mistake{Line: n.Line, Phrase: radar.Say(en, zh, args...)})
}

// resolve returns the value of a key, or an element of it. It reuses the nodes, so that a large file is not held twice.
func (p *parser) resolve(key string, n *yaml.Node, inBrackets bool) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return p.resolve(key, n.Alias, inBrackets)
	}
	if n.Anchor != "" {
		p.anchors++
		defer func() { p.anchors-- }()
	}
	var content []*yaml.Node
	if p.anchors == 0 {
		content = n.Content[:0]
	}
	switch n.Kind {
	case yaml.MappingNode:
		content = p.resolveMapping(key, n, content)
	case yaml.SequenceNode:
		for _, element := range n.Content {
			if key == "exclude" && isNull(element) {
				p.warn(element, "this entry of exclude is empty; one that starts with # needs quotes", "exclude 的这一项是空的；以 # 开头的内容要加引号")
			}
			content = append(content, p.resolve(key, element, n.Style&yaml.FlowStyle != 0))
		}
	default:
		p.noteSlips(key, n, inBrackets)
	}
	out := p.inPlaceOf(n, yaml.Node{Kind: n.Kind, Tag: n.ShortTag(), Value: n.Value, Line: n.Line, Content: content})
	p.expand(out)
	return out
}

func (p *parser) inPlaceOf(n *yaml.Node, resolved yaml.Node) *yaml.Node {
	if p.anchors > 0 || n.Anchor != "" {
		n = new(yaml.Node)
	}
	*n = resolved
	return n
}

// resolveMapping appends the keys and values of n to content.
func (p *parser) resolveMapping(parent string, n *yaml.Node, content []*yaml.Node) []*yaml.Node {
	var merged []*yaml.Node
	lines := map[string]int{}
	for key, written := range members(n) {
		comment, isPlain := written.LineComment+key.LineComment, written.Style == 0
		value := p.resolve(key.Value, written, false)
		if first, twice := lines[key.Value]; twice {
			p.fail(key, "%q is set twice; it is also on line %d", "%q 重复了，第 %d 行也设置了它", keyAlone(key.Value), first)
			continue
		}
		lines[key.Value] = key.Line
		if (parent == "fields" || selectorKeys[key.Value]) && isPlain && idSelector().MatchString(comment) {
			p.warn(key, "%q is read as a comment; put the selector in quotes if it is part of it", "%q 会被当作注释；如果它是选择器的一部分，请给选择器加引号", comment)
		}
		p.noteSlips(parent, key, false)
		switch {
		case key.Value != "<<":
			content = append(content, p.inPlaceOf(key, yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key.Value, Line: key.Line}), value)
		case value.Kind == yaml.SequenceNode:
			merged = value.Content
		default:
			merged = []*yaml.Node{value}
		}
	}
	for _, source := range merged {
		own := mapping(content...)
		content = append(content, filtered(source, func(key string) bool { return member(own, key) == nil }).Content...)
	}
	return content
}

var selectorKeys = map[string]bool{"select": true, "exclude": true, "next": true, "unwrap": true}

var idSelector = lazy.Regexp(`^#[A-Za-z_][\w-]*\S*$`)

func (p *parser) expand(n *yaml.Node) {
	if p.lookup == nil || !strings.Contains(n.Value, "${") {
		return
	}
	written := n.Value
	n.Tag, n.Value = "!!str", variable().ReplaceAllStringFunc(written, func(reference string) string {
		if strings.HasPrefix(reference, "$$") {
			return reference[1:]
		}
		name := reference[2 : len(reference)-1]
		value, set := p.lookup(name)
		if !set {
			p.fail(n, "the environment variable %s is not set", "环境变量 %s 未设置", name)
			p.unset[n.Line] = true
			return reference
		}
		return strings.TrimRight(value, "\r\n") // as a file of variables saved on Windows leaves it
	})
	p.literal[n] = written
}

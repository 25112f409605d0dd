package extract

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/radar"
)

// json reads content that is an object or an array from its first character to its last.
func (c content) json(r *reply) (root any, ok bool) {
	if len(c.pieces) > 0 && c.pieces[0].element != nil {
		return nil, false
	}
	text, _ := c.source(r) // whoever reads it next gives the error
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil, false
	}
	root, err := parseJSON(text)
	return root, err == nil
}

// documents returns the content's JSON. In a page that is each script that holds some, such as JSON-LD, or else its text.
func (c content) documents(r *reply) (roots []any, err error) {
	text, err := c.source(r)
	if err != nil || text == "" {
		return nil, err
	}
	if root, err := parseJSON(text); err == nil {
		return []any{root}, nil
	}
	t, err := c.tree(r)
	if err != nil {
		return nil, err
	}
	var candidates []string
	for script := range t.elements(atom.Script) {
		if script.FirstChild != nil {
			candidates = append(candidates, script.FirstChild.Data)
		}
	}
	for _, candidate := range append(candidates, visibleText(t.root, nil)) {
		// Sites leave line breaks in the strings of JSON-LD.
		if root, err := parseJSON(strings.ReplaceAll(candidate, "\n", " ")); err == nil {
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		return nil, radar.Say("expected JSON but the reply is %s", "应为 JSON，但响应是%s", r.describe()).Err()
	}
	return roots, nil
}

func jsonPathFilter(path *jsonPath) filterFunc {
	return func(r *reply, in content) (content, error) {
		roots, err := in.documents(r)
		if err != nil {
			return content{}, err
		}
		var found []any
		for _, root := range roots {
			found = append(found, path.all(root, r.budget)...)
		}
		return jsonContent(found, false)
	}
}

func jqFilter(program *jqProgram, raw bool) filterFunc {
	return func(r *reply, in content) (content, error) {
		roots, failure := in.documents(r)
		var found []any
		worked := false
		for _, root := range roots {
			outputs, err := program.outputs(root)
			if err != nil {
				failure = err
				continue
			}
			worked = true
			if len(roots) > 1 { // null only says that this script is about something else
				outputs = slices.DeleteFunc(outputs, func(v any) bool { return v == nil })
			}
			found = append(found, outputs...)
		}
		if !worked {
			return content{}, failure
		}
		return jsonContent(found, raw)
	}
}

// jsonContent gives each value indented, with its members sorted. With raw, a string goes without quotes.
func jsonContent(values []any, raw bool) (out content, err error) {
	room := maxFiltered
	for _, v := range values {
		text, isText := v.(string)
		if !raw || !isText {
			if text, err = indentJSON(v, room); err != nil {
				return content{}, err
			}
		}
		room -= len(text)
		out.pieces = append(out.pieces, piece{text: text})
	}
	return out, nil
}

const jsonIndent = "    "

func indentJSON(v any, room int) (string, error) {
	if indentation(v, 1) > room {
		return "", errFilteredTooLong
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", jsonIndent)
	err := encoder.Encode(v)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// indentation counts the spaces that indenting adds, which deep nesting makes far more than the JSON itself.
func indentation(v any, depth int) (spaces int) {
	for _, child := range children(v) {
		spaces = min(spaces+depth*len(jsonIndent)+indentation(child, depth+1), maxFiltered+1)
	}
	return spaces
}

package story

import (
	"slices"
	"strings"
)

// minBody is the least that can identify a story: 32 characters or 24 words.
const minBody = 32 * glyphWeight

func (t text) usable() bool { return t.weight >= minBody }

// boilerplate marks a sentence as the outlet's own, and no part of the story.
var boilerplate = []string{
	"版权所有", "版权归", "版权声明", "著作权归", "免责声明", "转载请", "不得转载", "禁止转载", "谢绝转载",
	"如有侵权", "违者必究", "依法追究法律责任", "不代表本", "仅代表作者", "投资建议", "风险自担", "查看全文", "阅读全文", "阅读原文", "扫码关注",
	"rights reserved", "© ", "©20", "may not be published", "may not be reproduced", "written permission", "disclaimer:",
	"appeared first on", "article url:", "comments url:", "our newsletter", "uses cookies", "enable javascript",
}

// maxBoilerplate spares a text that has no full stops from being dropped whole.
const maxBoilerplate = 600

// readBody tokenizes an item's content without its boilerplate.
func readBody(content string) text {
	content = fold(content)
	cues := cuesIn(content)
	if len(cues) == 0 {
		return tokenize(content)
	}
	var kept strings.Builder
	for content != "" {
		sentence := content[:sentenceEnd(content)]
		content = content[len(sentence):]
		lower := lowerASCII(sentence)
		marked := slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(lower, cue) })
		if !marked || len(sentence) > maxBoilerplate {
			kept.WriteString(sentence)
		}
	}
	return tokenize(kept.String())
}

// cuesIn returns the boilerplate phrases that content may hold.
func cuesIn(content string) (found []string) {
	lower := lowerASCII(content)
	for _, cue := range boilerplate {
		// Chinese characters share a few first bytes, so a search from the second is much quicker.
		if strings.Contains(lower, cue[1:]) {
			found = append(found, cue)
		}
	}
	return found
}

func sentenceEnd(s string) int {
	for i, r := range s {
		switch {
		case r == '。':
			return i + len("。")
		case r == '!' || r == '.' && strings.HasPrefix(s[i+1:], " "):
			return i + 1
		}
	}
	return len(s)
}

// lowerASCII is strings.ToLower without a table lookup for each Chinese character.
func lowerASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c + 'a' - 'A'
		}
	}
	return string(b)
}

package extract

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

const maxFilterMatches = 1_000_000

func onLines(change func(lines []string) []string) filterFunc {
	return func(r *reply, in content) (content, error) {
		text, err := in.source(r)
		return textContent(strings.Join(change(strings.Split(text, "\n")), "\n")), err
	}
}

func trimLines(lines []string) []string {
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func sortLines(lines []string) []string {
	slices.Sort(lines)
	return lines
}

func uniqueLines(lines []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(lines, func(line string) bool {
		repeat := seen[line]
		seen[line] = true
		return repeat
	})
}

// lineFilter keeps the lines that match, or else those that do not.
func lineFilter(re *regexp.Regexp, keep bool) filterFunc {
	return func(r *reply, in content) (content, error) {
		return onLines(func(lines []string) []string {
			return slices.DeleteFunc(lines, func(line string) bool { return (r.budget.find(re, line) != nil) != keep })
		})(r, in)
	}
}

// countFilter keeps or skips the first of a selector's matches, or of a text's lines.
func countFilter(count int, keep bool) filterFunc {
	return func(r *reply, in content) (content, error) {
		pieces := in.pieces
		if in.isReply || len(pieces) == 1 && pieces[0].element == nil {
			text, err := in.source(r)
			if err != nil {
				return content{}, err
			}
			pieces = nil
			for line := range strings.SplitSeq(text, "\n") {
				pieces = append(pieces, piece{text: line})
			}
		}
		cut := min(count, len(pieces))
		if keep {
			return content{pieces: pieces[:cut]}, nil
		}
		return content{pieces: pieces[cut:]}, nil
	}
}

// matchFilter spells each match in the whole text by a template: in its place, or else alone on a line.
func matchFilter(re *regexp.Regexp, template string, inPlace bool) filterFunc {
	if template == "" && !inPlace && re != nil {
		template = groupsTemplate(re.NumSubexp())
	}
	return func(r *reply, in content) (content, error) {
		text, err := in.source(r)
		if err != nil {
			return content{}, err
		}
		matches := re.FindAllStringSubmatchIndex(text, maxFilterMatches+1)
		if len(matches) > maxFilterMatches {
			return content{}, radar.Say("%q matches more often than the limit of 1,000,000 times; narrow it",
				"%q 的匹配次数超过 1,000,000 次的上限；请收窄它", re).Err()
		}
		var out []byte
		done := 0
		for i, match := range matches {
			if inPlace {
				out = append(out, text[done:match[0]]...)
			} else if i > 0 {
				out = append(out, '\n')
			}
			done = match[1]
			longest := len(template) + strings.Count(template, "$")*(match[1]-match[0])
			if len(out)+longest > maxFiltered {
				return content{}, errFilteredTooLong
			}
			out = re.ExpandString(out, template, text, match)
		}
		if inPlace {
			out = append(out, text[done:]...)
		}
		return textContent(string(out)), nil
	}
}

// groupsTemplate gives a match's groups one after the other, or all of a match that has none.
func groupsTemplate(groups int) string {
	if groups == 0 {
		return "$0"
	}
	var template strings.Builder
	for i := range groups {
		fmt.Fprintf(&template, "${%d}", i+1)
	}
	return template.String()
}

// checksumFilter takes a reply's bytes as they came, so that it works on any file.
func checksumFilter(r *reply, in content) (content, error) {
	data := r.Body
	if !in.isReply {
		text, err := in.source(r)
		if err != nil {
			return content{}, err
		}
		data = []byte(text)
	}
	return textContent(fmt.Sprintf("SHA-256 %x", sha256.Sum256(data))), nil
}

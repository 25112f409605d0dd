package config

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"plfm-radar/internal/radar"
)

const (
	termPlaceholder = "{term}"
	maxTerms        = 200
)

// DefinitionOf returns the id of the definition that a target comes from: its
// own, or for one of a search's terms, the search's.
func DefinitionOf(target string) string {
	id, _, _ := strings.Cut(target, ":")
	return id
}

// searches makes one target of each of a search's terms, named ID:TERM, so
// that each has a history and a health of its own. Without terms it is the target itself.
func searches(check checker, spec targetSpec) []targetSpec {
	open := strings.Contains(spec.URL.Reveal()+spec.Body.Reveal(), termPlaceholder)
	if open != (len(spec.Terms) > 0) || len(spec.Terms) > maxTerms {
		check.fail(radar.At("terms"), "terms, up to %d, go together with %s in the url or body",
			"terms 最多 %d 个，且要与 url 或 body 中的 %s 一起使用", maxTerms, termPlaceholder)
	}
	if !open || len(spec.Terms) == 0 || len(spec.Terms) > maxTerms {
		return []targetSpec{spec}
	}
	var specs []targetSpec
	for _, term := range spec.Terms {
		one := spec
		one.ID = spec.ID + ":" + strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(`/\?#%`, r) {
				return '_'
			}
			return r
		}, term)
		if slices.ContainsFunc(specs, func(other targetSpec) bool { return other.ID == one.ID }) {
			check.fail(radar.At("terms"), "the term %q is there twice, or differs from another only in signs", "搜索词 %q 重复了，或与另一个只有符号不同", term)
			continue
		}
		escaped := strings.ReplaceAll(url.QueryEscape(term), "+", "%20") // right in a path and in a query
		inBody := escaped
		if strings.IndexAny(strings.TrimSpace(spec.Body.Reveal()), "{[") == 0 {
			quoted := radar.TextList([]string{term}).String()
			inBody = quoted[2 : len(quoted)-2]
		}
		one.URL = radar.Secret(strings.ReplaceAll(spec.URL.Reveal(), termPlaceholder, escaped))
		one.Body = radar.Secret(strings.ReplaceAll(spec.Body.Reveal(), termPlaceholder, inBody))
		one.Link, one.Name = strings.ReplaceAll(spec.Link, termPlaceholder, escaped), spec.Name+" · "+term
		specs = append(specs, one)
	}
	return specs
}

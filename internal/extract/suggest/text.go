package suggest

import (
	"regexp"
	"slices"
	"strings"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
)

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

var (
	wordSet, words, width, attr = seq.Set, page.SplitName, page.Width, page.Attr
	amountText                  = regexp.MustCompile(`^[+-]?(?:0|[1-9]\d{0,11}|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)? ?[%万亿]?$`)
)

const months = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`

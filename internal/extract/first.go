package extract

import (
	"github.com/andybalholm/cascadia"

	"plfm-radar/internal/radar/lazy"
)

// backwardCSS has no pseudo-class that looks at what follows an element or stands inside it.
var backwardCSS = lazy.Regexp(`^(?:[^:"'\\/]|"[^"\\]*"|'[^'\\]*'|:(?:first|nth)-(?:child|of-type))*$`)

// firstMatches returns the selectors of rules that read nothing but the first match of each, so that
// the rest of a page need not be parsed. It is nil for any other rules.
func (x *Extractor) firstMatches() (selectors []cascadia.Matcher) {
	if x.page != nil || x.items != nil || x.fields.product || x.readsJSON {
		return nil
	}
	for _, f := range x.fields.fields {
		if f.selector == nil {
			continue
		}
		looksBack := f.selector.css != nil && backwardCSS().MatchString(f.selector.source) && backwardCSS().MatchString(f.excludeSource)
		if !looksBack {
			return nil
		}
		selectors = append(selectors, f.selector.css)
	}
	return selectors
}

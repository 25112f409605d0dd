package page

import (
	"slices"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar/lazy"
)

var waitingText = lazy.Regexp(`(?i)^[\pP ]*$|loading|加载中|正在加载|(?:enable|requires?|needs?|启用|开启) ?javascript`)

var mountPoints = seq.Set("app root __next __nuxt react-root app-root application")

// IsWaiting reports whether a text is blank, or only asks the reader to wait or to allow scripts.
func IsWaiting(text string) bool { return waitingText().MatchString(text) }

// HasScripts reports whether the page has any.
func (p *Page) HasScripts() bool {
	return slices.ContainsFunc(p.Unshown, func(n Unshown) bool { return n.DataAtom == atom.Script })
}

// HasEmptyMount reports whether the element that an application draws in has no text yet.
func (p *Page) HasEmptyMount() bool {
	return slices.ContainsFunc(p.Blocks, func(b *Block) bool {
		return b.Width == 0 && (mountPoints[b.Attr("id")] || b.Data == "app-root")
	})
}

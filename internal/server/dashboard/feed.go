package dashboard

import (
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
)

// feedPath is that of a target's Atom feed, or else of a group's, or else of everything's.
func feedPath(target, group string) string {
	switch {
	case target != "":
		return ui.Path("/feeds/targets/%s", target)
	case group != "":
		return ui.Path("/feeds/groups/%s", group)
	default:
		return "/feeds/all"
	}
}

// feedLink leads to a feed, or where people log in to the form for the token that it needs.
func (v *visit) feedLink(target, group string) string {
	if access.NeedsLogin(v.ctx) {
		return v.pages.URL(v.r, ui.Path("/tokens?target=%s&group=%s", target, group))
	}
	return v.pages.URL(v.r, feedPath(target, group))
}

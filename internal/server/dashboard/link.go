package dashboard

import (
	"cmp"
	"errors"
	"net/http"

	"plfm-radar/internal/history/report"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// linkPage is what a signed link shows. Whoever holds the link need not be logged in, so it tells nothing about the event.
type linkPage struct {
	// Onward is where an "opened" link leads; it is empty for "not interesting".
	Onward           string
	Recorded, Undone bool
	Token            string
	// Offer is the event whose page, behind the login, offers a rule; 0 if there is none.
	Offer int64
	// Incomplete is set for a link that fails its check, which is mostly one that a chat or a mail reader cut short.
	Incomplete bool
	// ExpiredAfter is how many days the link to a report lasted, if it has expired.
	ExpiredAfter int
}

func (v *visit) incompleteLink() error {
	v.pages.Render(v.w, v.r, http.StatusNotFound, "link", linkPage{Incomplete: true})
	return nil
}

// signedLink changes nothing, since chat apps fetch links to preview them.
func (v *visit) signedLink() error {
	claim, genuine := v.links.Check(v.r.PathValue("id"))
	if !genuine {
		return v.incompleteLink()
	}
	if claim.Kind == store.Dismissed {
		return v.render("link", linkPage{})
	}
	e, _, err := v.Store.Event(v.ctx, claim.Event)
	if err != nil {
		return err
	}
	return v.render("link", linkPage{Onward: cmp.Or(v.original(e), v.pages.URL(v.r, ui.Path("/events/%d", claim.Event)))})
}

func (v *visit) recordSignedLink() error {
	claim, genuine := v.links.Check(v.r.PathValue("id"))
	if !genuine {
		return v.incompleteLink()
	}
	holder := v.user()
	if claim.Group != "" {
		holder.AllGroups, holder.Groups = false, []string{claim.Group}
	}
	// A link may outlive its event.
	if err := v.react(holder, claim.Event, claim.Kind); err != nil && manage.ReasonOf(err) != manage.Missing {
		return err
	}
	if claim.Kind == store.Opened {
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	page := linkPage{Recorded: true, Undone: v.param("undo") != "", Token: v.r.PathValue("id")}
	offered, err := v.manage.Offer(v.ctx, holder, claim.Event)
	if err != nil && manage.ReasonOf(err) != manage.Missing {
		return err
	}
	if offered != nil {
		page.Offer = claim.Event
	}
	return v.render("link", page)
}

// sharedReport is a page by itself, since its reader may see nothing else of the radar.
func (v *visit) sharedReport() error {
	edition, err := report.Open(v.ctx, v.Store, v.plan, v.links, v.r.PathValue("id"), v.now)
	switch {
	case errors.Is(err, report.ErrNotGenuine):
		return v.incompleteLink()
	case errors.Is(err, report.ErrExpired):
		v.pages.Render(v.w, v.r, http.StatusGone, "link", linkPage{ExpiredAfter: report.SharedDays})
		return nil
	case err != nil:
		return err
	}
	page, err := report.Page(edition)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	v.w.Header().Set("X-Robots-Tag", "noindex")
	v.send("text/html", page)
	return nil
}

package editor

import (
	"net/http"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// Settled names the look at a page about which the user has chosen a reading, or picked something.
func (p *targetPage) Settled() string {
	action, _, _ := strings.Cut(p.Values.Get("do"), ":")
	if slices.Contains([]string{"choose", "element", "value", "rows"}, action) {
		return p.Values.Get("looked")
	}
	return p.Values.Get("settled")
}

// WeakGuess returns the reading that a new target was given, if the radar is not sure of it and the user has not said.
func (p *targetPage) WeakGuess() *way {
	token := p.Values.Get("looked")
	if len(p.Choices) == 0 || !p.Choices[0].Chosen || p.Settled() == token {
		return nil
	}
	looked, found := p.ed.replies.named(token)
	if !found || len(looked.proposals) == 0 {
		return nil
	}
	// No confidence at all goes with a wall, which has its own warning.
	if best := looked.proposals[0]; !best.Weak() || best.Confidence == 0 {
		return nil
	}
	return &p.Choices[0]
}

func (ed *editor) confirmGuess(w http.ResponseWriter, r *http.Request) error {
	ctx, id := r.Context(), r.PathValue("id")
	return ed.pages.Answer(w, r, ui.Action{
		Back: ui.Path("/targets/%s", id), Done: radar.Say("It goes on reading the page this way.", "将继续按这种方式读取该页面。"),
	}, ed.manage.ConfirmGuess(ctx, access.User(ctx), id))
}

// offerReadings opens a saved target's editor with the other ways to watch its page.
func (ed *editor) offerReadings(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.open(r, store.KindTarget, targetSections)
	if err != nil {
		return err
	}
	d.Values.Set("version", d.stored.Version())
	d.fill(d.concealed())
	p := &targetPage{draft: d, ed: ed}
	if _, err := p.act(r.Context(), "look", ""); err != nil {
		return err
	}
	return ed.show(w, r, "edit-target", d, p)
}

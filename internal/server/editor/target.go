package editor

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// targetPage is the editor of one target.
type targetPage struct {
	*draft
	// Choices are the ways to watch the page that was looked at.
	Choices []way
	Notes   []radar.Phrase
	// Twin already watches the same address.
	Twin    *config.Target
	Preview *preview
	Picker  *picker
	// Picked is what came of a click in the picker. Outdated says that its frame no longer shows the page as it is.
	Picked   *outcome
	Outdated bool
	Click    *lastClick
	// FetchedAt is when the previewed page was fetched.
	FetchedAt time.Time
	// Unreachable is set if the page could not be fetched, which does not stand in the way of saving.
	Unreachable bool
	// TitlesOnly is set if `full_text` would give its keywords more to go by.
	TitlesOnly bool

	ed *editor
	// settings are what the form holds, with stored secrets still concealed.
	settings radar.Fields
	// made is its id, once that has been worked out.
	made string
}

// Started reports whether there is more to show than the address.
func (p *targetPage) Started() bool { return !p.New() || p.Values.Get("proposed") != "" }

// Unsettled reports whether something other than the address is wrong, and so must be shown.
func (p *targetPage) Unsettled() bool { return len(p.Mistakes()) > len(p.Control("url").Problems) }

// NeedsMending leaves out a failed fetch.
func (p *targetPage) NeedsMending() bool { return p.form.NeedsMending() && !p.Unreachable }

// Redrawn reports whether the whole page is drawn again, so that mistakes show beside their controls and the preview need not list them.
func (p *targetPage) Redrawn() bool {
	return slices.Contains([]string{"", "save", "look", "redraw"}, p.Values.Get("do"))
}

// showInterval says what an empty interval comes to.
func (p *targetPage) showInterval(t *config.Target) {
	if t != nil && t.Interval > 0 && t.Pace.Cron == nil && t.Pace.Adaptive == nil && p.Values.Get("interval") == "" {
		p.Control("interval").Example = describe.Span(t.Interval)
	}
}

func (ed *editor) showTarget(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.open(r, store.KindTarget, targetSections)
	if err != nil {
		return err
	}
	d.fill(d.concealed())
	if d.New() {
		d.Values.Set("url", r.FormValue("url"))
		d.Values["group"] = ed.firstGroups(r)
	}
	p := &targetPage{draft: d}
	saved := ed.view(r.Context()).Plan.Target(r.PathValue("id"))
	p.showInterval(saved)
	p.proposeFullText(saved)
	return ed.show(w, r, "edit-target", d, p)
}

func (ed *editor) postTarget(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.open(r, store.KindTarget, targetSections)
	if err != nil {
		return err
	}
	if pasted := addressesIn(d.Values.Get("url")); d.New() && len(pasted) > 1 {
		return ed.manyWith(w, r, pasted)
	} else if len(pasted) == 1 {
		d.Values.Set("url", pasted[0])
	}
	p := &targetPage{draft: d, ed: ed}
	action, argument, _ := strings.Cut(cmp.Or(d.Values.Get("do"), "save"), ":")
	news, err := p.act(r.Context(), action, argument)
	switch {
	case err != nil:
		return err
	case action == "frame":
		ed.sendFrame(w, r, p.Picker)
		return nil
	case news.IsZero():
		return ed.show(w, r, "edit-target", d, p)
	}
	next := "/targets"
	if id := p.id(r.Context()); ed.view(r.Context()).Plan.Target(id) != nil { // a search has a page for each term instead
		next = ui.Path("/targets/%s", id)
	}
	if d.New() && len(ed.view(r.Context()).Plan.Channels) == 0 {
		next, news = ui.Path("/new-channel?next=%s", next), radar.Say("%s Next, say where alerts should go.", "%s接下来，设置提醒发到哪里。", news)
	}
	ed.pages.Redirect(w, r, next, news)
	return nil
}

// act does what a button asks for. It returns news once the target is saved.
func (p *targetPage) act(ctx context.Context, action, argument string) (news radar.Phrase, err error) {
	p.takeReadyRules(argument)
	var ok bool
	if p.settings, ok = p.read(); !ok {
		return news, nil
	}
	if action == "look" || p.wantsProposal(action) {
		if err := p.look(ctx); err != nil || p.Faulty() {
			return news, err
		}
	}
	if action == "choose" {
		p.choose(ctx, argument)
	}
	meaning := p.Values.Get("meaning")
	if action == "as" {
		meaning = argument
		action, argument = p.undoClick()
	}
	if action == "full_text" {
		p.set(tree.Put(p.settings, "full_text", radar.Bool(true)))
		p.unfold("routing")
	}
	if action == "drop" {
		p.set(tree.Put(p.settings, "fields", tree.ObjectOrNull(tree.Without(p.settings.Get("fields").Object(), argument))))
	}
	t, plan, err := p.compile(ctx)
	if t == nil {
		return news, err
	}
	switch action {
	case "save":
		return p.store(ctx, t)
	case "backtest":
		var runs []backtest.Options
		for _, one := range plan.Named(p.id(ctx)) {
			runs = append(runs, backtest.Options{Target: one.ID})
		}
		p.Outcome, err = p.ed.backtest(ctx, plan, runs...)
		return news, err
	case "picker", "frame":
		p.Values.Set("picking", "true")
	case "element", "value", "rows":
		if p.pick(ctx, t, action, argument, suggest.Meaning(meaning)) {
			t, _, err = p.compile(ctx)
		}
	}
	if t != nil && err == nil {
		p.describe(ctx, t)
		p.proposeFullText(t)
	}
	return news, err
}

// compile returns the target as it would be saved; for a search, that of its first term.
func (p *targetPage) compile(ctx context.Context) (*config.Target, *config.Plan, error) {
	plan, err := p.ed.try(ctx, p.draft, p.settings, p.id(ctx))
	if plan == nil {
		return nil, nil, err
	}
	t := plan.Named(p.id(ctx))[0]
	p.showInterval(t)
	return t, plan, nil
}

// id is the target's own, or else one under which no history is kept.
func (p *targetPage) id(ctx context.Context) string {
	if p.made == "" {
		p.made, _ = p.ed.id(ctx, p.draft, p.settings) // a fault of the database shows when the target is tried
	}
	return p.made
}

func (p *targetPage) failed(err error) {
	p.Unreachable = true
	address := p.Control("url")
	address.Problems = append(address.Problems, problem{Phrase: radar.Explain(err)})
}

func (p *targetPage) set(settings radar.Fields) {
	p.settings, p.made = settings, ""
	p.fill(settings)
}

// store saves the target, and returns the news of that, or none if the form shows why it did not.
func (p *targetPage) store(ctx context.Context, t *config.Target) (radar.Phrase, error) {
	if !p.New() {
		warnings, saved, err := p.ed.save(ctx, p.draft, p.settings, p.id(ctx))
		if !saved {
			return radar.Phrase{}, err
		}
		found, err := p.ed.manage.Matching(ctx, p.user, p.Kind, p.id(ctx))
		return matches.After(withWarnings(radar.Say("Saved.", "已保存。"), warnings), found), err
	}
	change := p.change(p.settings, p.id(ctx))
	seen, _ := p.ed.replies.to(manage.AsUser(p.user, t.Request))
	added, err := p.ed.manage.Add(ctx, p.user, change.Settings, seen.page(), p.consent)
	if err != nil {
		return radar.Phrase{}, p.refused(err, change)
	}
	news := withWarnings(radar.Say("Now watching %s.%s", "已开始监测 %s。%s", t.Name, remarkOn(added.SecondLook)), added.Warnings)
	if added.Failure.IsZero() {
		news = matches.After(news, matches.In(added.Target, added.Result.Snapshot))
	}
	return news, nil
}

// remarkOn is a sentence to follow the news of an addition, if the second look gives cause for one.
func remarkOn(look manage.SecondLook) radar.Phrase {
	switch {
	case !look.Failure.IsZero():
		return radar.Say(" But %s.", "但%s。", look.Failure)
	case len(look.Restless) == 0:
		return radar.Phrase{}
	}
	return radar.Say(" %s.", "%s。", look.Remark())
}

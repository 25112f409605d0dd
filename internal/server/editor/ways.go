package editor

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
)

// way is one of the proposals for the page that was looked at.
type way struct {
	Name   string
	Why    radar.Phrase
	Chosen bool
}

// wayName goes by what a proposal reads, since its place may differ in another fetch of the page.
func wayName(p setup.Proposal) string { return digestOf(tree.Without(p.Settings, "id", "name", "url")) }

func digestOf(settings radar.Fields) string {
	sum := sha256.Sum256([]byte(settings.String()))
	return hex.EncodeToString(sum[:8])
}

// readingKeys say how a reply is read, so a proposal replaces them all.
var readingKeys = append([]string{"select", "preset"}, pickedKeys...)

// wantsProposal reports whether a new target has an address that was not looked at, and no word from the user on how to read it.
func (p *targetPage) wantsProposal(action string) bool {
	proposed := p.Values.Get("proposed")
	if !p.New() || proposed == sourceOf(p.settings) || !p.settings.Get("use").IsNull() {
		return false
	}
	// A refresh comes while the user types, and does not draw the controls again.
	return !p.hasReading() || proposed != "" && action != "refresh"
}

func (p *targetPage) hasReading() bool {
	return len(tree.Without(p.settings, readingKeys...)) < len(p.settings)
}

// readingDigest differs once the user has changed how the page is read.
func (p *targetPage) readingDigest() string {
	shown, _ := p.read() // as it will come back from the browser
	return digestOf(readingOf(shown))
}

// forgetPage drops what the form holds for the sake of an earlier address: how to read it, and the name that it gave.
func (p *targetPage) forgetPage() {
	settings := tree.Without(p.settings, slices.Concat(allReadingKeys, strings.Fields(p.Values.Get("suggested")))...)
	if settings.Get("name").String() == p.Values.Get("named") {
		settings = tree.Without(settings, "name")
		p.Values.Del("named")
	}
	p.set(settings)
}

// sourceOf says where a target reads from: its address, or else the preset that brings one.
func sourceOf(settings radar.Fields) string {
	return cmp.Or(settings.Get("url").String(), settings.Get("preset").String())
}

// look surveys the page. A new target takes the best proposal, unless the user has said how to read this address.
// A saved one is only offered them.
func (p *targetPage) look(ctx context.Context) error {
	address := p.settings.Get("url").String()
	guessing := p.New() && p.settings.Get("use").IsNull() && address != ""
	switch proposed := p.Values.Get("proposed"); {
	case !guessing || proposed == "":
	case proposed != address:
		p.forgetPage()
	case p.hasReading():
		guessing = p.readingDigest() == p.Values.Get("guessed")
	}
	t, err := p.requestAt(ctx, address)
	if t == nil {
		return err
	}
	p.Values.Set("proposed", sourceOf(p.settings))
	p.Values.Del("looked")
	page, err := p.ed.survey(ctx, t.Request, rand.Text())
	if err != nil {
		p.failed(err)
		return ctx.Err()
	}
	p.Values.Set("looked", page.token)
	p.Values.Set("looked_at", address)
	if guessing {
		p.choose(ctx, wayName(page.proposals[0]))
		p.Values.Set("guessed", p.readingDigest())
	}
	return nil
}

// requestAt compiles the target for an address without its selectors, so that wrong ones do not stand in the way of a look.
func (p *targetPage) requestAt(ctx context.Context, address string) (*config.Target, error) {
	selectorKeys := slices.Concat(pickedKeys, wholePageKeys, listKeys, []string{"when"})
	request := tree.Put(tree.Without(p.settings, selectorKeys...), "url", radar.TextOrNull(address))
	if p.New() && address != "" {
		request = tree.Without(request, "preset") // it was proposed for an earlier address
	}
	plan, err := p.ed.try(ctx, p.draft, request, p.id(ctx))
	if plan == nil {
		return nil, err
	}
	return plan.Named(p.id(ctx))[0], nil
}

// looked returns the survey that the form was drawn from, and makes it again if it has expired or another node made it.
// It is empty if there is none to be had; the preview then says what is wrong.
func (p *targetPage) looked(ctx context.Context) reply {
	token := p.Values.Get("looked")
	page, found := p.ed.replies.named(token)
	if found || token == "" {
		return page
	}
	if t, _ := p.requestAt(ctx, p.Values.Get("looked_at")); t != nil {
		page, _ = p.ed.survey(ctx, t.Request, token)
	}
	if page.proposals == nil {
		p.Values.Del("looked")
	}
	return page
}

func (p *targetPage) choose(ctx context.Context, name string) {
	proposals := p.looked(ctx).proposals
	i := slices.IndexFunc(proposals, func(proposal setup.Proposal) bool { return wayName(proposal) == name })
	if i < 0 {
		p.Notes = append(p.Notes, pageChanged)
		return
	}
	proposed := tree.Without(proposals[i].Settings, "id")
	if !p.settings.Get("terms").IsNull() {
		proposed = tree.Put(proposed, "url", p.settings.Get("url")) // the page that was looked at is one term's
	} else if !p.New() {
		proposed = config.Conceal(p.Kind, p.stored.Origin, proposed)
	}
	settings := tree.Without(p.settings, "url")
	if name := settings.Get("name").String(); p.New() && name == p.Values.Get("named") {
		settings = tree.Without(settings, "name")
		p.Values.Set("named", proposed.Get("name").String())
	}
	if !p.replace(ctx, settings, proposed, slices.Concat(readingKeys, wholePageKeys)) {
		return
	}
	p.Values.Set("proposed", sourceOf(proposed))
	p.Values.Set("chosen", name)
	var keys []string
	for _, f := range tree.Without(proposed, "url", "name") {
		keys = append(keys, f.Name)
	}
	p.Values.Set("suggested", strings.Join(keys, " "))
}

var pageChanged = radar.Say("The page has changed since it was shown, so nothing was taken. Choose again.", "页面在显示之后发生了变化，本次选择没有生效，请重新选择。")

package manage

import (
	"context"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/curl"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/manage/setup"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Added is a new target.
type Added struct {
	// Target is, for a search, its first term.
	Target   *config.Target
	Warnings config.Mistakes
	SecondLook
}

// SecondLook is what came of reading a new target's page twice, to find what changes by itself.
type SecondLook struct {
	// Result is what the target read.
	Result extract.Result
	Noisy  suggest.Noisy
	// Failure says why a look failed, which does not stand in the way of saving.
	Failure radar.Phrase
}

// Ignored lists the fields and lines that differed.
func (l SecondLook) Ignored() []string { return slices.Concat(l.Noisy.Fields, l.Noisy.Lines) }

// Add saves a new target, whose settings have an id, after a second look at its page.
// Seen is the page as the user was shown it, and may be zero.
func (m Manager) Add(ctx context.Context, user radar.User, settings radar.Fields, seen Page, consent Consent) (Added, error) {
	return m.add(ctx, user, originOf(user), settings, seen, consent)
}

func (m Manager) add(ctx context.Context, user radar.User, origin string, settings radar.Fields, seen Page, consent Consent) (
	added Added, err error,
) {
	plan, _, err := m.try(ctx, origin, Change{Kind: store.KindTarget, Settings: settings})
	if err != nil {
		return added, err
	}
	added.Target = plan.Named(strings.TrimSpace(settings.Get("id").String()))[0]
	if settings, added.SecondLook, err = m.quieten(ctx, user, added.Target, settings, seen); err != nil {
		return added, err
	}
	edits, err := m.edits(ctx, origin, []Change{{Kind: store.KindTarget, Settings: settings}})
	if err != nil {
		return added, err
	}
	added.Warnings, err = m.commit(ctx, consent, edits)
	return added, err
}

// quieten looks at a target's page a second time, and returns its settings, or its template's, with what differed ignored.
func (m Manager) quieten(ctx context.Context, user radar.User, t *config.Target, settings radar.Fields, first Page) (
	_ radar.Fields, look SecondLook, err error,
) {
	// Over a longer time, what differs may be news.
	const apart = time.Minute
	if t.Request.URL == "" {
		return settings, look, nil
	}
	request := AsUser(user, t.Request)
	if first.Key != request.Key() || time.Since(first.At) > apart {
		if first, err = m.Fetch(ctx, user, request); err != nil {
			look.Failure = radar.Say("it could not be read just now: %s", "目前无法读取：%s", radar.Explain(err))
			return settings, look, nil
		}
	}
	proposal := setup.Draft(t, first.Document)
	proposal.Request = request
	if look.Noisy, err = m.surveyor().Quieten(ctx, &proposal); err != nil {
		look.Failure = radar.Say("the second look, which finds counters and clocks, failed: %s",
			"用于识别计数器和时钟的第二次访问失败：%s", radar.Explain(err))
	}
	look.Result = proposal.Result
	if len(look.Noisy.Lines) > 0 {
		settings = tree.Extend(settings, "ignore_lines", slices.Concat(t.Rules.IgnoreLines, look.Noisy.Lines)...)
	}
	settings, err = m.extended(ctx, settings, "ignore_fields", look.Noisy.Fields...)
	return settings, look, err
}

// Address is a page to watch in whatever way suits it.
type Address struct {
	// Command holds the request, with any headers and login that were pasted with it.
	Command curl.Command
	// Kind, if not empty, and Choice, which counts from 0, overrule the best proposal.
	Kind   radar.Kind
	Choice int
	// Settings go into the target as they are. Only with an id may an address be watched twice.
	Settings radar.Fields
}

// Recognised is what AddAddress made of a page.
type Recognised struct {
	Added
	Survey setup.Survey
	Chosen setup.Proposal
}

// AddAddress works out what a page is, and starts watching it.
func (m Manager) AddAddress(ctx context.Context, user radar.User, address Address, consent Consent) (r Recognised, err error) {
	request := AsUser(user, address.Command.Request)
	if err := m.refuseTwice(user, address, request); err != nil {
		return r, err
	}
	if r.Survey, err = m.Look(ctx, user, request, address.Kind); err != nil {
		return r, err
	}
	if address.Choice >= len(r.Survey.Proposals) {
		return r, refuse(Invalid, "%s must be from 1 to %d for this page", "对这个页面，%s 只能是 1 到 %d",
			option(user, "choice"), len(r.Survey.Proposals))
	}
	r.Chosen = r.Survey.Proposals[address.Choice]
	// A preset or an advertised feed has another address than the one that was pasted.
	if err := m.refuseTwice(user, address, r.Chosen.Request); err != nil {
		return r, err
	}
	settings, own := slices.Clone(r.Chosen.Settings), address.Settings
	seen := Page{request.Key(), time.Now(), r.Survey.Document}
	if !settings.Get("preset").IsNull() {
		seen.Key = r.Chosen.Request.Key()
	}
	// An advertised feed was read without the pasted headers and login, and does not get them.
	if r.Chosen.Request.URL == request.URL {
		own = slices.Concat(address.Command.Settings(), own)
	}
	for _, setting := range own {
		settings.Set(setting.Name, setting.Value)
	}
	origin := originOf(user)
	if user.Trusted() && !r.Chosen.Request.Trusted {
		origin = store.OriginImport // the page chose this host, and the user did not
	}
	r.Added, err = m.add(ctx, user, origin, settings, seen, consent)
	return r, err
}

func (m Manager) refuseTwice(user radar.User, address Address, request fetch.Request) error {
	twin := m.Watching(user, request.URL.Reveal())
	if twin == nil || !address.Settings.Get("id").IsNull() {
		return nil
	}
	return refuse(Invalid, "target %q already watches this address; give %s to watch it a second time",
		"目标 %q 已在监测这个网址；如需再监测一次，请加上 %s", twin.ID, option(user, "id"))
}

// option spells a setting as the user's interface takes it.
func option(user radar.User, name string) string {
	if user.Via == radar.ViaCommand {
		return "--" + name
	}
	return "`" + name + "`"
}

package manage

import (
	"context"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/curl"
	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/fetch"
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

// Add saves a new target, whose settings have an id, after a second look at its page.
// Seen is the page as the user was shown it, and may be zero.
func (m Manager) Add(ctx context.Context, user radar.User, settings radar.Fields, seen Page, consent Consent) (Added, error) {
	if err := Allow(user, Edit); err != nil {
		return Added{}, err
	}
	return m.add(ctx, user, originOf(user), settings, seen, consent)
}

func (m Manager) add(ctx context.Context, user radar.User, origin string, settings radar.Fields, seen Page, consent Consent) (
	added Added, err error,
) {
	plan, _, err := m.try(ctx, user, origin, Change{Kind: store.KindTarget, Settings: settings})
	if err != nil {
		return added, err
	}
	added.Target = plan.Named(strings.TrimSpace(settings.Get("id").String()))[0]
	added.SecondLook = m.lookTwice(ctx, user, added.Target, seen)
	edits, err := m.edits(ctx, user, origin, []Change{{Kind: store.KindTarget, Settings: settings}})
	if err != nil {
		return added, err
	}
	if added.Warnings, err = m.commit(ctx, user, consent, edits); err != nil {
		return added, err
	}
	m.seed(ctx, &added.SecondLook, added.Target.ID)
	return added, nil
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
	if err := Allow(user, Edit); err != nil {
		return r, err
	}
	request := AsUser(user, address.Command.Request)
	if err := m.refuseTwice(ctx, user, address, request); err != nil {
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
	if err := m.refuseTwice(ctx, user, address, r.Chosen.Request); err != nil {
		return r, err
	}
	settings, own := slices.Clone(r.Chosen.Settings), address.Settings
	seen := Page{Key: request.Key(), At: time.Now(), Document: r.Survey.Document}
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
	if r.Added, err = m.add(ctx, user, origin, settings, seen, consent); err != nil {
		return r, err
	}
	leftToTheRadar := address.Choice == 0 && address.Kind == ""
	if leftToTheRadar && !r.Survey.Doubt().IsZero() {
		err = m.write(ctx, user, Edit, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
			return nil, markGuess(ctx, tx, r.Target.ID, r.Target.Fingerprint)
		})
	}
	return r, err
}

func (m Manager) refuseTwice(ctx context.Context, user radar.User, address Address, request fetch.Request) error {
	twin := m.Watching(ctx, user, request.URL.Reveal())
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

package manage

import (
	"context"
	"errors"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/store"
)

// Page is the reply to one request.
type Page struct {
	// Key is that of the request.
	Key      string
	At       time.Time
	Document radar.Document
	// Warning names a part of the page that was not read.
	Warning radar.Phrase
}

// AsUser returns a request as it is made for a user: it may reach a private address only for a trusted one.
func AsUser(user radar.User, request fetch.Request) fetch.Request {
	request.Trusted = request.Trusted && user.Trusted()
	return request
}

// Fetch asks a site for a page, and stores nothing.
func (m Manager) Fetch(ctx context.Context, user radar.User, request fetch.Request) (Page, error) {
	if err := Allow(user, Edit); err != nil {
		return Page{}, err
	}
	request = AsUser(user, request)
	reply, err := m.engine.Client.Fetch(ctx, request, fetch.Turn{})
	return Page{request.Key(), time.Now(), reply.Document, reply.Warning}, unreachable(err)
}

// Extract reads a page by a target's rules, taking turns with the scans of large ones.
func Extract(ctx context.Context, t *config.Target, doc radar.Document, now time.Time) extract.Result {
	end, err := fetch.AwaitTurn(ctx, doc.Body)
	if err != nil {
		return extract.Result{Defect: extract.Unreadable(radar.Explain(err)), Unreadable: true}
	}
	defer end()
	return t.Extractor.Extract(doc, now)
}

// claimedClient keeps the room and the turn for each reply while a survey reads it.
type claimedClient struct {
	*fetch.Client
	claim fetch.Claim
}

func (c *claimedClient) Fetch(ctx context.Context, request fetch.Request, turn fetch.Turn) (fetch.Reply, error) {
	turn.Claim = &c.claim
	reply, err := c.Client.Fetch(ctx, request, turn)
	if err == nil {
		err = c.claim.Keep(reply.Body)
	}
	return reply, err
}

func (m Manager) surveyor() setup.Surveyor {
	return setup.Surveyor{Client: m.engine.Client, Plan: m.engine.Plan()}
}

// Look fetches a page and proposes targets for it, the best first; of one kind, if that is not empty.
func (m Manager) Look(ctx context.Context, user radar.User, request fetch.Request, kind radar.Kind) (survey setup.Survey, err error) {
	if err := Allow(user, Edit); err != nil {
		return survey, err
	}
	if kind == radar.KindAuto {
		kind = ""
	}
	client := &claimedClient{Client: m.engine.Client}
	defer client.claim.Release()
	surveyor := m.surveyor()
	surveyor.Client = client
	if surveyor.IDs, err = m.freeIDs(ctx, user, store.KindTarget); err != nil {
		return survey, err
	}
	err = panics.Catch(func() (err error) {
		survey, err = surveyor.Look(ctx, AsUser(user, request), kind)
		return err
	})
	return survey, unreachable(err)
}

// Suggest is Look for a bare address, which the validator checks first.
func (m Manager) Suggest(ctx context.Context, user radar.User, address string, kind radar.Kind) (setup.Survey, error) {
	t, err := m.unsaved(ctx, user, radar.Fields{{Name: "url", Value: radar.TextOrNull(address)}})
	if err != nil {
		return setup.Survey{}, err
	}
	bare := fetch.Request{URL: t.Request.URL, Trusted: t.Request.Trusted, Confidential: t.Request.Confidential}
	return m.Look(ctx, user, bare, kind)
}

// Watching returns a target of the user's that already watches an address, or nil.
func (m Manager) Watching(ctx context.Context, user radar.User, address string) *config.Target {
	if !May(user, SeeDefinitions) {
		return nil
	}
	return m.engine.View(ctx, user).Plan.Watching(address)
}

// Preview returns the target that some settings give, and what it would read now. It stores nothing.
func (m Manager) Preview(ctx context.Context, user radar.User, settings radar.Fields) (*config.Target, extract.Result, error) {
	t, err := m.unsaved(ctx, user, settings)
	if err != nil {
		return nil, extract.Result{}, err
	}
	return m.preview(ctx, user, t)
}

func (m Manager) preview(ctx context.Context, user radar.User, t *config.Target) (*config.Target, extract.Result, error) {
	if t.Push != nil {
		return nil, extract.Result{}, config.Mistakes{{Path: radar.At("kind"),
			Phrase: radar.Say("a push target has no address, so there is nothing to preview", "推送目标没有网址，无法预览")}}
	}
	if t.Kind() == radar.KindAuto && !t.HasOwnRules() {
		return m.previewAuto(ctx, user, t)
	}
	page, err := m.Fetch(ctx, user, t.Request)
	if err != nil {
		return nil, extract.Result{}, err
	}
	result := Extract(ctx, t, page.Document, m.now())
	if !page.Warning.IsZero() {
		result.Warnings = append(result.Warnings, page.Warning)
	}
	return t, result, nil
}

// unsaved compiles settings as a new target; a search, as its first term. Hidden secrets come from the editable target with its id.
func (m Manager) unsaved(ctx context.Context, user radar.User, settings radar.Fields) (*config.Target, error) {
	if err := Allow(user, Edit); err != nil {
		return nil, err
	}
	saved, err := m.editable(ctx, user, store.KindTarget, settings.Get("id").String(), "")
	if ReasonOf(err) != 0 {
		saved = Definition{}
	} else if err != nil {
		return nil, err
	}
	if settings, err = config.Restore(store.KindTarget, settings, saved.Settings); err != nil {
		return nil, err
	}
	id, err := m.NewID(ctx, user, store.KindTarget, nil)
	if err != nil {
		return nil, err
	}
	settings.Set("id", radar.Text(id))
	plan, _, err := m.Try(ctx, user, Change{Kind: store.KindTarget, Settings: settings})
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		for i := range mistakes {
			mistakes[i].Subject = "" // the id is not the user's
		}
	}
	if err != nil {
		return nil, err
	}
	return plan.Named(id)[0], nil
}

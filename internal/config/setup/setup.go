// Package setup works out a target for an address. It needs no database, so `radar try` uses it too.
package setup

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/ids"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// Fetcher is a fetch.Client, or a scan that stands before one.
type Fetcher interface {
	Fetch(context.Context, fetch.Request, fetch.Turn) (fetch.Reply, error)
}

// Surveyor looks at pages under a plan's settings.
type Surveyor struct {
	Client Fetcher
	Plan   *config.Plan
	// IDs gives the proposals their ids. Without it, only those of the plan count as taken.
	IDs *ids.Pool
	// Stay rules out what has another address: a known site's preset, and an advertised feed.
	Stay bool
}

// Survey is what a page turned out to be.
type Survey struct {
	Document radar.Document
	// Proposals has the best first, and is never empty.
	Proposals []Proposal
	Warning   radar.Phrase
	// Obstacle is set if the document is not the page, as suggest.Advice has it.
	Obstacle extract.Defect
}

// Proposal is one way to watch a page.
type Proposal struct {
	// Settings is a whole target as the file spells it, under an id that is free.
	Settings radar.Fields
	Why      radar.Phrase
	// Confidence, from 0 to 1, is the chance that this is what the page is for.
	Confidence float64
	// Request is what the target would ask for: the page, or the feed that it advertises.
	Request fetch.Request
	// Result is what the target would extract now. For a feed that is a runner-up it is empty until Read is called.
	Result extract.Result
	rules  extract.Rules
	// standsIn is true if a better choice could not be read just now.
	standsIn bool
}

// Look fetches an address and proposes targets for it; of one kind, if that is not empty.
func (s Surveyor) Look(ctx context.Context, request fetch.Request, kind radar.Kind) (Survey, error) {
	if kind == "" && !s.Stay {
		if survey, ok := s.lookByPreset(ctx, request); ok {
			return survey, nil
		}
	}
	reply, err := s.Client.Fetch(ctx, request, fetch.Turn{})
	if err != nil {
		return Survey{}, err
	}
	survey, err := s.Examine(reply.Document, request, kind)
	if reply.Warning != survey.Warning {
		survey.Warning = radar.Join(survey.Warning, reply.Warning)
	}
	if err != nil || survey.Proposals[0].Request.URL == request.URL {
		return survey, err
	}
	// An advertised feed is the first choice only if it can be read.
	err = s.Read(ctx, &survey.Proposals[0])
	unread := err != nil || !survey.Proposals[0].Result.Defect.IsZero()
	if unread && len(survey.Proposals) > 1 {
		survey.Proposals = survey.Proposals[1:]
		survey.Proposals[0].standsIn = !isGone(err)
	}
	return survey, nil
}

func isGone(err error) bool {
	refusal, ok := errors.AsType[*fetch.Error](err)
	return ok && (refusal.Status == http.StatusNotFound || refusal.Status == http.StatusGone)
}

// Examine proposes targets for a document that request gave.
func (s Surveyor) Examine(doc radar.Document, request fetch.Request, kind radar.Kind) (Survey, error) {
	now := time.Now()
	advice := suggest.Page(doc, kind, extract.Rules{Zone: s.Plan.Zone}, now)
	if len(advice.Choices) == 0 && kind != "" && kind != radar.KindList && kind != radar.KindRank {
		// These kinds need no selectors, and their own defect says best what is missing.
		advice.Choices = []suggest.Choice{{Rules: extract.Rules{Kind: kind}, Why: radar.Say("read as %s", "按 %s 读取", kind), Confidence: 1}}
	}
	survey := Survey{Document: doc, Warning: advice.Warning, Obstacle: advice.Obstacle}
	if kind == "" {
		survey.Proposals = s.presetForReply(doc, request)
	}
	for _, choice := range advice.Choices {
		if s.Stay && choice.URL != "" {
			continue
		}
		p := Proposal{Why: choice.Why, Confidence: math.Floor(choice.Confidence*100) / 100, Request: request, rules: choice.Rules}
		p.rules.Zone = s.Plan.Zone
		if choice.URL != "" {
			// A link on the page is trusted only as far as the host that the user typed.
			p.Request = fetch.Request{URL: radar.Secret(choice.URL)}
			p.Request.Trusted = request.Trusted && p.Request.Host() == request.Host()
		} else {
			p.Result = p.extract(doc, now)
		}
		p.Settings = radar.Fields{{Name: "id", Value: radar.Text(s.freeID(ids.FromAddress(p.Request.URL.Reveal())))}}
		if advice.Name != "" {
			p.Settings.Set("name", radar.Text(advice.Name))
		}
		p.Settings.Set("url", radar.Text(p.Request.URL.Reveal()))
		p.Settings = append(p.Settings, config.Spell(choice.Rules)...)
		if choice.Rules.Next != "" { // the link is for catching up, and not to be followed on every scan
			p.Settings.Set("pages", radar.NumberLiteral("1"))
		}
		survey.Proposals = append(survey.Proposals, p)
	}
	if len(survey.Proposals) == 0 {
		return survey, cmp.Or(advice.Warning, radar.Say("nothing on this page can be watched that way", "这个页面无法按这种方式监测")).Err()
	}
	return survey, nil
}

// Weak reports whether a person should check the proposal.
func (p *Proposal) Weak() bool { return p.standsIn || suggest.Choice{Confidence: p.Confidence}.Weak() }

// Doubt says that the best proposal is a weak guess. It is zero if it is not, or if the obstacle says more.
func (s Survey) Doubt() radar.Phrase {
	if !s.Proposals[0].Weak() || !s.Obstacle.IsZero() {
		return radar.Phrase{}
	}
	return radar.Say("this is a weak guess: check what was read, and take another choice if it is not what you want",
		"这次识别把握不大：请核对读到的内容，如果不是你想要的，请改用其他方式")
}

// Kind is how the proposal reads its page.
func (p *Proposal) Kind() radar.Kind { return cmp.Or(p.rules.Kind, radar.KindPage) }

func (p *Proposal) extract(doc radar.Document, now time.Time) extract.Result {
	extractor, problems := extract.Compile(p.rules)
	if extractor == nil {
		return extract.Result{Defect: extract.Unreadable(problems[0].Phrase)}
	}
	return extractor.Extract(doc, now)
}

// Read fetches a proposal's address afresh and sets its Result.
func (s Surveyor) Read(ctx context.Context, p *Proposal) error {
	reply, err := s.Client.Fetch(ctx, p.Request, fetch.Turn{})
	if err == nil {
		p.Result = p.extract(reply.Document, time.Now())
	}
	return err
}

func (s Surveyor) freeID(stem string) string {
	if s.IDs != nil {
		return s.IDs.Free(stem)
	}
	return ids.Asking(func(id string) bool { return len(s.Plan.Named(id)) > 0 }).Free(stem)
}

package scan

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/ids"
	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/same"
	"plfm-radar/internal/store"
	"plfm-radar/internal/timing/pace"
)

// finding is what a target's address turned out to be, or else the defect of its reply.
type finding struct {
	definition store.Definition
	target     *config.Target
	weak       bool
	defect     extract.Defect
}

// survey looks at the address as adding a target does, and fits the best proposal to the target's definition.
func (r *run) survey(ctx context.Context, d store.Definition) (finding, error) {
	r.readers <- struct{}{}
	defer func() { <-r.readers }()
	stay := r.Target.Bound() || r.Target.HasOwnRules()
	found, err := r.look(ctx, d, stay)
	if err == nil && found.target == nil && !stay {
		// What has another address did not fit, and may have kept the page's own readings out.
		return r.look(ctx, d, true)
	}
	return found, err
}

func (r *run) look(ctx context.Context, d store.Definition, stay bool) (finding, error) {
	client := &surveyClient{run: r}
	surveyor := setup.Surveyor{Client: client, Plan: r.Plan, IDs: ids.Without(), Stay: stay}
	survey, err := surveyor.Look(ctx, r.Target.Request, "")
	if err := cmp.Or(err, client.pause); err != nil {
		return finding{}, err
	}
	r.reply = survey.Document
	obstacle := cmp.Or(survey.Obstacle, same.BareError(survey.Document))
	// Only "Accept the page as it is now" reads a target while it is auto.
	if accepted := r.status.Memory.Rules == r.Target.Fingerprint; accepted {
		obstacle = extract.Defect{}
	}
	var unfit extract.Defect
	for i, p := range survey.Proposals {
		moved := p.Request.URL != r.Target.Request.URL
		// A feed that is a runner-up has not been read.
		if moved && i > 0 || !moved && !obstacle.IsZero() {
			continue
		}
		found := r.fit(d, p, moved)
		if found.target != nil {
			return found, nil
		}
		unfit = cmp.Or(unfit, found.defect)
	}
	if obstacle.IsZero() && r.Target.HasOwnRules() {
		return r.try(d, r.Target.Rules.Kind, nameOnly(survey.Proposals[0].Settings), false), nil
	}
	return finding{defect: cmp.Or(obstacle, unfit)}, nil
}

func nameOnly(proposed radar.Fields) radar.Fields {
	return slices.DeleteFunc(slices.Clone(proposed), func(f radar.Field) bool { return f.Name != "name" })
}

// fit tries a proposal. Moved says that it has another address.
func (r *run) fit(d store.Definition, p setup.Proposal, moved bool) finding {
	if !p.Result.Defect.IsZero() {
		return finding{defect: p.Result.Defect}
	}
	settings := slices.Clone(p.Settings)
	advertised := moved && settings.Get("preset").IsNull()
	if advertised {
		settings.Set("link", radar.Text(r.Target.Link))
	}
	if d.Origin == store.OriginCommand && !p.Request.Trusted {
		d.Origin = store.OriginImport // the page chose this host, and the user did not
	}
	found := r.try(d, p.Kind(), settings, moved)
	if found.target == nil {
		return found
	}
	// A page is not to choose where a shared login goes, and a feed that another target has would be told twice.
	if advertised && (found.target.Bound() || r.Live.Plan().Watching(p.Request.URL.Reveal()) != nil) {
		return finding{}
	}
	found.weak = p.Weak() && !r.Target.HasOwnRules()
	return found
}

// try compiles the definition with some proposed settings, and holds any rules of its own against the reply.
func (r *run) try(d store.Definition, kind radar.Kind, proposed radar.Fields, moved bool) (found finding) {
	if isTerm := d.Name != r.Target.ID; isTerm {
		proposed = slices.DeleteFunc(proposed, func(f radar.Field) bool { return f.Name == "name" }) // it is one term's
	}
	var err error
	if found.definition, err = r.Plan.Recognised(d, kind, proposed, moved); err == nil {
		found.target, err = r.compile(found.definition)
	}
	if err != nil {
		return finding{defect: extract.Unreadable(radar.Say("its settings do not fit what the address turned out to be: %s",
			"该目标的设置不适用于识别出的页面类型：%s", radar.Explain(err)))}
	}
	if r.Target.HasOwnRules() {
		if defect := found.target.Extractor.Extract(r.reply, r.at).Defect; !defect.IsZero() {
			return finding{defect: defect}
		}
	}
	return found
}

// surveyClient makes a survey's requests as the scan's own, and keeps the replies for the baseline.
type surveyClient struct {
	*run
	// pause is a host's request to wait, or a failure that may pass. Neither says anything against its feed or preset.
	pause error
}

// Fetch gives up the run's turn to read for as long as it waits.
func (c *surveyClient) Fetch(ctx context.Context, request fetch.Request, turn fetch.Turn) (fetch.Reply, error) {
	<-c.readers
	defer func() {
		c.readers <- struct{}{}
		c.at = c.moment()
	}()
	own := c.Target.Request
	if request.URL != own.URL {
		request.Proxy, request.Timeout = own.Proxy, own.Timeout
	}
	if c.Target.ObeyRobots {
		if err := c.obeyRobots(ctx, request); err != nil {
			return fetch.Reply{}, err
		}
		turn.Permit = c.permit
	}
	reply, err := c.get(ctx, request, turn)
	c.log.HTTPStatus, c.log.Bytes = reply.Status, len(reply.Body)
	if refusal, ok := errors.AsType[*fetch.Error](err); ok && c.worthWaitingOut(refusal) {
		c.pause = err
	}
	if err == nil {
		c.fetched[request.Key()] = reply
		err = c.Claim.Keep(reply.Body)
	}
	return reply, err
}

// worthWaitingOut is false from the try that would make an outage: by then the page is better than nothing.
func (c *surveyClient) worthWaitingOut(refusal *fetch.Error) bool {
	triesLeft := c.status.Failures+1 < pace.FailingFrom
	return !refusal.RetryAt.IsZero() || refusal.Temporary && triesLeft
}

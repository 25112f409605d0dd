package scan

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/fetch/robots"
	"plfm-radar/internal/radar"
)

// fetch gets the target's reply, and any further pages of it.
func (r *run) fetch(ctx context.Context) (reply fetch.Reply, err error) {
	defer func() { r.at = r.moment() }()
	turn := fetch.Turn{Shared: r.Plan.Shared(r.Target), LastScan: r.status.ScannedAt}
	if r.Target.ObeyRobots {
		if err := r.obeyRobots(ctx, r.Target.Request); err != nil {
			return reply, err
		}
		turn.Permit = r.permit
	}
	turn.Validators = r.validators()
	reply, err = r.get(ctx, r.Target.Request, turn)
	if r.log.HTTPStatus, r.log.Bytes = reply.Status, len(reply.Body); err != nil {
		return reply, err
	}
	if err := r.Claim.Keep(reply.Body); err != nil {
		return reply, err
	}
	// Without its frame, a page's text would seem to have changed.
	if reply.Incomplete != nil && r.Target.Judging.Shape.WholePage {
		return reply, reply.Incomplete
	}
	r.checkServer(reply)
	r.noteWarnings(ctx, reply.Warning)
	return reply, r.turnPages(ctx, reply.Document)
}

// get makes one request of a scan. What it does to the cookie jar is committed with the scan, a failed one too.
func (r *run) get(ctx context.Context, request fetch.Request, turn fetch.Turn) (reply fetch.Reply, err error) {
	defer func() { r.noteNext(reply) }()
	turn.Claim = r.Claim
	if len(r.fetched) > 0 {
		if reply, found := r.fetched[request.Key()]; found {
			return reply, nil
		}
	}
	if !r.Target.Request.CookieJar {
		r.status.Memory.Jar = nil
		return r.Client.Fetch(ctx, request, turn)
	}
	turn.Jar = fetch.OpenJar(r.Target.Request, r.status.Memory.Jar)
	defer func() { r.status.Memory.Jar = turn.Jar.Save() }()
	return r.Client.Fetch(ctx, request, turn)
}

// readInTurn reads a reply once the budget has room for what comes of it, and for the state that it is compared with.
func (r *run) readInTurn(ctx context.Context, reply fetch.Reply) error {
	weigh := func(weightOf func([]byte) int) int {
		weight := weightOf(reply.Body)
		for _, page := range r.more {
			weight += weightOf(page.Body)
		}
		return weight
	}
	weight := r.status.Memory.Weight
	switch {
	case reply.NotModified:
		weight = 0
	case r.Target.Push != nil, r.accepting:
		weight = max(weight, weigh(fetch.Weight))
	case r.status.Memory.Rules != r.Target.Fingerprint:
		weight = max(weight, weigh(fetch.FirstWeight))
	}
	err := r.readUntilDone(ctx, reply, weight)
	if r.saveState && !reply.NotModified {
		r.status.Memory.Weight = max(weigh(fetch.Weight), r.jqWeight)
	}
	return err
}

// readAgain breaks off a reading that must wait, since what it has parsed may be held only in a turn.
type readAgain struct {
	// weight is that of the turn that it needs, and links are to be opened first.
	weight int
	links  []*opening
}

func (*readAgain) Error() string { return "the reply has to be read again" }

func (r *run) readUntilDone(ctx context.Context, reply fetch.Reply, weight int) error {
	for {
		if err := r.awaitTurn(ctx, weight); err != nil {
			return err
		}
		unread := *r
		err := r.read(ctx, reply)
		again, ok := errors.AsType[*readAgain](err)
		if !ok {
			return err
		}
		unread.status.Memory.Jar, unread.reply = r.status.Memory.Jar, r.reply
		*r = unread
		weight = max(weight, again.weight)
		r.Claim.EndTurn()
		if len(again.links) == 0 {
			continue
		}
		if err := r.openLinks(ctx, again.links); err != nil {
			return err
		}
	}
}

// awaitTurn fails with fetch.ErrNoRoom once a sender's patience is over.
func (r *run) awaitTurn(ctx context.Context, weight int) error {
	if r.Patience == 0 {
		return r.Claim.Read(ctx, weight)
	}
	waiting, cancel := context.WithTimeout(ctx, r.Patience)
	defer cancel()
	if r.Claim.Read(waiting, weight) != nil {
		return cmp.Or(ctx.Err(), error(fetch.ErrNoRoom))
	}
	return nil
}

// followPage is follow for a further page of a list, which is held until the scan ends.
func (r *run) followPage(ctx context.Context, link string) (radar.Document, error) {
	page, err := r.follow(ctx, link)
	if err != nil {
		return page, err
	}
	return page, r.Claim.Keep(page.Body)
}

// forRobots strips a request for robots.txt, which needs no browser, and must not replay cookies that a jar has renewed.
func forRobots(request fetch.Request) fetch.Request {
	if request.CookieJar {
		request.Cookie, request.Headers = "", maps.Clone(request.Headers)
		maps.DeleteFunc(request.Headers, func(name string, _ radar.Secret) bool { return strings.EqualFold(name, "Cookie") })
	}
	request.Browser = false
	return request
}

// permit holds a link, or the address that one redirects to, to its site's robots.txt.
func (r *run) permit(ctx context.Context, link string) error {
	return r.obeyRobots(ctx, r.Target.Request.Follow(link))
}

func (r *run) obeyRobots(ctx context.Context, request fetch.Request) error {
	switch verdict, err := r.robots.Check(ctx, forRobots(request), r.Now()); {
	case err != nil || verdict == robots.Allowed:
		return err
	case verdict == robots.Unreachable:
		return radar.Say("the site's robots.txt cannot be fetched, which counts as a refusal", "无法获取该网站的 robots.txt，按禁止访问处理").Err()
	default:
		return errDisallowed
	}
}

// noteWarnings warns of weakened TLS, of parts left unread, and of an address that the user gave and the site would rather robots left alone.
func (r *run) noteWarnings(ctx context.Context, unread radar.Phrase) {
	r.status.Warning = radar.Join(r.Target.Request.TLS.Warning(), unread)
	if verdict, _ := r.robots.Check(ctx, forRobots(r.Target.Request), r.Now()); verdict == robots.Disallowed {
		r.status.Warning = radar.Join(r.status.Warning, radar.Say("the site's robots.txt disallows this address; `robots: obey` stops reading it",
			"该网站的 robots.txt 不允许抓取此地址；设置 `robots: obey` 可停止读取"))
	}
	if !strings.HasPrefix(r.before.Warning.EN, r.status.Warning.EN) {
		r.Log.Warn(r.status.Warning.EN, "target", r.Target.ID)
	}
}

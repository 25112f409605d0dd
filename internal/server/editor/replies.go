package editor

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
)

const (
	replyLife     = 10 * time.Minute
	maxReplies    = 8
	maxReplyBytes = 32 << 20
)

// reply is a fetched page. It is never changed once kept.
type reply struct {
	// key is that of its request; token names it to the browser, which may take it to another node.
	key, token string
	at         time.Time
	doc        radar.Document
	// proposals and warning are what a survey made of it, if there was one.
	proposals []setup.Proposal
	warning   radar.Phrase
	// styles holds its stylesheets by their href; it is nil until the picker opens.
	styles map[string]string
	// plainer is set if some of them could not be had.
	plainer bool
	// encoding is the target's own, with which the picker reads it.
	encoding string
}

func newReply(request fetch.Request, doc radar.Document, token string) reply {
	return reply{key: request.Key(), token: token, at: time.Now(), doc: doc}
}

func (r reply) page() manage.Page { return manage.Page{Key: r.key, At: r.at, Document: r.doc} }

func (r reply) size() int {
	size := len(r.doc.Body)
	for _, css := range r.styles {
		size += len(css)
	}
	return size
}

// replies keeps the latest pages for a while, so that previews and clicks leave the site alone.
type replies struct {
	mu sync.Mutex
	// kept has the oldest first.
	kept []reply
}

func (c *replies) keep(r reply) reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept = append(slices.DeleteFunc(c.kept, func(old reply) bool { return old.key == r.key }), r)
	size := 0
	for _, kept := range c.kept {
		size += kept.size()
	}
	for len(c.kept) > maxReplies || size > maxReplyBytes && len(c.kept) > 1 {
		size -= c.kept[0].size()
		c.kept = slices.Delete(c.kept, 0, 1)
	}
	time.AfterFunc(replyLife-time.Since(r.at), c.expire)
	return r
}

func (c *replies) expire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept = slices.DeleteFunc(c.kept, func(r reply) bool { return time.Since(r.at) >= replyLife })
}

func (c *replies) named(token string) (reply, bool) {
	return c.find(func(r reply) bool { return r.token == token })
}

func (c *replies) to(request fetch.Request) (reply, bool) {
	key := request.Key()
	return c.find(func(r reply) bool { return r.key == key })
}

func (c *replies) find(wanted func(reply) bool) (reply, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.kept, wanted); i >= 0 {
		return c.kept[i], true
	}
	return reply{}, false
}

// fetch returns a kept reply that is younger than maxAge, or else asks the site.
func (ed *editor) fetch(ctx context.Context, request fetch.Request, maxAge time.Duration) (reply, error) {
	request = manage.AsUser(access.User(ctx), request)
	if kept, found := ed.replies.to(request); found && time.Since(kept.at) < maxAge {
		return kept, nil
	}
	fetched, err := ed.manage.Fetch(ctx, access.User(ctx), request)
	if err != nil {
		return reply{}, err
	}
	return ed.replies.keep(newReply(request, fetched.Document, rand.Text())), nil
}

// survey fetches a page afresh, and keeps it with the proposals for it.
func (ed *editor) survey(ctx context.Context, request fetch.Request, token string) (reply, error) {
	request = manage.AsUser(access.User(ctx), request)
	survey, err := ed.manage.Look(ctx, access.User(ctx), request, "")
	if err != nil {
		return reply{}, err
	}
	if best := survey.Proposals[0]; !best.Settings.Get("preset").IsNull() {
		request = best.Request // what was fetched is the preset's address
	}
	r := newReply(request, survey.Document, token)
	for _, p := range survey.Proposals {
		// A result would keep the whole parsed page in memory.
		r.proposals = append(r.proposals, setup.Proposal{Settings: p.Settings, Why: p.Why, Confidence: p.Confidence, Request: p.Request})
	}
	r.warning = survey.Warning
	return ed.replies.keep(r), nil
}

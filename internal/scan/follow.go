package scan

import (
	"context"
	"errors"
	"slices"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

var errDisallowed = radar.Say("the site's robots.txt disallows this address", "该网站的 robots.txt 禁止访问此地址").Err()

// follow fetches a link that the radar found by itself. The user's headers and
// trust go along only on the target's own host, and robots.txt is obeyed.
func (r *run) follow(ctx context.Context, link string) (radar.Document, error) {
	return r.followRequest(ctx, r.Target.Request.Follow(link))
}

func (r *run) followRequest(ctx context.Context, request fetch.Request) (radar.Document, error) {
	permit := func(ctx context.Context, link string) error {
		err := r.permit(ctx, link)
		if errors.Is(err, errDisallowed) {
			return &fetch.Error{Cause: radar.Explain(err), Lasting: true}
		}
		return err
	}
	if err := permit(ctx, request.URL.Reveal()); err != nil {
		return radar.Document{}, err
	}
	reply, err := r.get(ctx, request, fetch.Turn{Permit: permit})
	r.log.Bytes += len(reply.Body)
	return reply.Document, err
}

// turnPages reads the pages after the first. One that fails fails the scan, or its rows would look withdrawn.
func (r *run) turnPages(ctx context.Context, page radar.Document) error {
	seen := []string{page.URL}
	for len(seen) < r.Target.Pages {
		link := r.Target.Extractor.NextPage(page)
		if link == "" || slices.Contains(seen, link) {
			return nil
		}
		r.Claim.EndTurn()
		var err error
		page, err = r.followPage(ctx, link)
		if err != nil {
			failure := &fetch.Error{Cause: radar.Say("page %d: %s", "第 %d 页：%s", len(seen)+1, radar.Explain(err))}
			if refusal, ok := errors.AsType[*fetch.Error](err); ok {
				failure.Status, failure.RetryAt = refusal.Status, refusal.RetryAt
			}
			return failure
		}
		seen, r.more = append(seen, link), append(r.more, page)
	}
	return nil
}

package report

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/config"
	"plfm-radar/internal/store"
)

const (
	// SharedPrefix is the path under which a sent report is served without a login; a token follows it.
	SharedPrefix = feedback.Prefix + "report/"
	// SharedDays is how long after the report that lasts.
	SharedDays = 30
	// editionClaim is the period, span, range of events, channel and group. Its first word keeps it apart from other signed claims.
	editionClaim = "report %s %x %x %x %x %q %q"
)

// The reasons for which Open shows nothing.
var (
	ErrNotGenuine = errors.New("the link to the report is not genuine")
	ErrExpired    = errors.New("the link to the report has expired")
)

// sharedLink leads to the edition that a channel is sent, with nothing cut.
func (b *builder) sharedLink(links feedback.Signer, ch *config.Channel) string {
	claim := fmt.Sprintf(editionClaim, b.period, b.since.UnixMilli(), b.until.UnixMilli(), b.events.After, b.events.Last, ch.ID, b.group.ID)
	return b.plan.PublicURL + SharedPrefix + links.Sign(base64.RawURLEncoding.EncodeToString([]byte(claim)))
}

// Open returns the edition that a token stands for. It has no later event, and no target that the channel does not hear of.
// Deleting the channel or the group ends its links.
func Open(ctx context.Context, s store.Reader, plan *config.Plan, links feedback.Signer, token string, now time.Time) (*Report, error) {
	encoded, genuine := links.Verify(token)
	if !genuine {
		return nil, ErrNotGenuine
	}
	b := builder{store: s, plan: plan, printed: true, all: true, shared: true}
	var since, until int64
	var channel, group string
	claim := base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(encoded))
	if _, err := fmt.Fscanf(claim, editionClaim, &b.period, &since, &until, &b.events.After, &b.events.Last, &channel, &group); err != nil {
		return nil, ErrNotGenuine
	}
	b.since, b.until, b.group = time.UnixMilli(since), time.UnixMilli(until), plan.Group(group)
	ch := plan.Channel(channel)
	if ch == nil || !slices.Contains(Groups(plan), b.group) || now.After(b.until.AddDate(0, 0, SharedDays)) {
		return nil, ErrExpired
	}
	reports, err := b.buildFor(ctx, ch)
	if err != nil {
		return nil, err
	}
	reports[0].Link = ""
	return reports[0], nil
}

package report

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const (
	// SharedPrefix is the path under which a sent report is served without a login; a token follows it.
	SharedPrefix = feedback.Prefix + "report/"
	// SharedDays is how long after the report that lasts.
	SharedDays = 30
	// editionClaim is the period, span, range of events, channel, group and routing.
	// Its first word keeps it apart from other signed claims.
	editionClaim = "report %s %x %x %x %x %q %q %q"
	// maxRouting keeps a link short enough for a chat message.
	maxRouting = 300
)

// The reasons for which Open shows nothing.
var (
	ErrNotGenuine = errors.New("the link to the report is not genuine")
	ErrExpired    = errors.New("the link to the report has expired")
)

// routing says which targets an audience hears of, in a few words: going through the targets by their rows,
// it hears of all up to the first row named, of none up to the second, and so on.
type routing string

func routingOf(a audience, statuses map[string]radar.Status) routing {
	byRow := func(x, y string) int { return cmp.Compare(statuses[x].Row, statuses[y].Row) }
	var turns []string
	for _, target := range slices.SortedFunc(maps.Keys(statuses), byRow) {
		if heardSoFar := len(turns)%2 == 0; a.hears(target) != heardSoFar {
			turns = append(turns, strconv.FormatInt(statuses[target].Row, 36))
		}
	}
	return routing(strings.Join(turns, " "))
}

func (r routing) targets(statuses map[string]radar.Status) map[string]bool {
	var turns []int64
	for word := range strings.FieldsSeq(string(r)) {
		row, _ := strconv.ParseInt(word, 36, 64) // it is signed, so routingOf wrote it
		turns = append(turns, row)
	}
	heard := map[string]bool{}
	for target, status := range statuses {
		passed, _ := slices.BinarySearch(turns, status.Row+1)
		heard[target] = passed%2 == 0
	}
	return heard
}

// sharedLink leads to the edition that a channel is sent, with nothing cut. It is empty if it would be too long.
func (b *builder) sharedLink(links feedback.Signer, ch *config.Channel, statuses map[string]radar.Status) string {
	routed := routingOf(b.audienceOf(ch), statuses)
	if len(routed) > maxRouting {
		return ""
	}
	since, until := b.since.UnixMilli(), b.until.UnixMilli()
	claim := fmt.Sprintf(editionClaim, b.period, since, until, b.events.After, b.events.Last, ch.ID, b.group.ID, routed)
	return b.plan.PublicURL + SharedPrefix + links.Sign(base64.RawURLEncoding.EncodeToString([]byte(claim)))
}

// Open returns the edition that a token stands for. It has no later event, and only targets that the channel heard of and still does.
// Deleting the channel or the group ends its links.
func Open(ctx context.Context, s store.Reader, plan *config.Plan, links feedback.Signer, token string, now time.Time) (*Report, error) {
	encoded, genuine := links.Verify(token)
	if !genuine {
		return nil, ErrNotGenuine
	}
	b := builder{store: s, plan: plan, census: newCensus(ctx, s, plan), printed: true, all: true, shared: true}
	var since, until int64
	var channel, group string
	var routed routing
	claim := base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(encoded))
	_, err := fmt.Fscanf(claim, editionClaim, &b.period, &since, &until, &b.events.After, &b.events.Last, &channel, &group, &routed)
	if err != nil {
		return nil, ErrNotGenuine
	}
	b.since, b.until, b.group = time.UnixMilli(since), time.UnixMilli(until), plan.Group(group)
	ch := plan.Channel(channel)
	if ch == nil || !slices.Contains(Groups(plan), b.group) || now.After(b.until.AddDate(0, 0, SharedDays)) {
		return nil, ErrExpired
	}
	targets, err := b.census.standing()
	if err != nil {
		return nil, err
	}
	b.heardThen = routed.targets(targets.statuses)
	reports, err := b.buildFor(ctx, ch)
	if err != nil {
		return nil, err
	}
	reports[0].Link = ""
	return reports[0], nil
}

package scan

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/signal/story"
	"plfm-radar/internal/store"
)

const (
	// An unread link is tried at every scan at first, then hourly, until it is given up.
	eagerTries = 6
	retryEvery = time.Hour
	retryFor   = 3 * 24 * time.Hour
	// What can never be read is gathered for an hour, since sites publish in batches, and reported at most daily.
	gatherLostFor = time.Hour
	tellLostEvery = 24 * time.Hour
	// These keep a target's status, which every scan writes, small.
	maxUnread, maxUnreadTitle, maxUnreadNamed = 300, 60, 5
)

var noTurnYet = radar.Say("what lay past a scan's limits", "超出单次扫描上限的部分")

// dueOpenings returns the items of earlier scans that are to be tried now, those that have waited longest first.
func (r *run) dueOpenings(ctx context.Context) (items []*opening, err error) {
	for _, unread := range r.status.Memory.Unread {
		if unread.Waiting.IsZero() || unread.Tries >= eagerTries && r.at.Sub(unread.TriedAt).Abs() < retryEvery {
			continue
		}
		stored, known, err := r.Store.ItemByKey(ctx, r.Target.ID, unread.Item)
		if err != nil {
			return nil, err
		}
		if known {
			item := &opening{Unread: unread, stored: &stored, link: stored.Fields.Get(radar.FieldURL).String()}
			item.files = stored.Fields.Attachments()
			items = append(items, item)
		}
	}
	for _, i := range slices.Concat(r.diff.Edited, r.diff.Renewed) { // a wrong link may just have been mended
		row := r.diff.Next.Items[i]
		if at := slices.IndexFunc(items, func(item *opening) bool { return item.Item == row.Key }); at >= 0 {
			items[at].link = row.Fields.Get(radar.FieldURL).String()
		}
	}
	slices.SortStableFunc(items, func(a, b *opening) int { return a.TriedAt.Compare(b.TriedAt) })
	return items, nil
}

// keepUnread remembers what is still unread, and says so on the target's page.
func (r *run) keepUnread(ctx context.Context, opened []*opening) error {
	memory := &r.status.Memory
	unread := slices.DeleteFunc(slices.Clone(memory.Unread), func(u radar.Unread) bool { return r.opened[u.Item] != nil })
	for _, item := range opened {
		if !item.Waiting.IsZero() && r.at.Sub(item.Since) >= retryFor {
			item.lose(item.Waiting)
			item.Waiting = radar.Phrase{}
		}
		unread = append(unread, item.Unread)
	}
	unread = slices.DeleteFunc(unread, func(u radar.Unread) bool {
		isSettled := u.Lost.IsZero() || u.Told && r.at.Sub(cmp.Or(u.TriedAt, u.Since)) >= retryFor
		isDeleted := !u.Waiting.IsZero() && r.at.Sub(u.Since) > retryFor+retryEvery // or it would have been tried, and given up
		return u.Waiting.IsZero() && isSettled || isDeleted
	})
	slices.SortStableFunc(unread, func(a, b radar.Unread) int { return b.Since.Compare(a.Since) })
	if len(unread) > maxUnread {
		r.dropUnread(unread[maxUnread:])
		unread = unread[:maxUnread]
	}
	memory.Unread = unread
	if r.Target.Push != nil { // no fetch has cleared it
		r.status.Warning = radar.Phrase{}
	}
	r.status.Warning = radar.Join(r.status.Warning, listUnread(unread))
	return r.tellLost(ctx)
}

// dropUnread gives up on the items that find no room.
func (r *run) dropUnread(unread []radar.Unread) {
	var untold []radar.Unread
	for _, u := range unread {
		u.Lost, u.Waiting = radar.Join(u.Lost, u.Waiting), radar.Phrase{}
		if item := r.opened[u.Item]; item != nil {
			item.Unread = u
		}
		if !u.Told {
			untold = append(untold, u)
		}
	}
	r.announceLost(untold)
}

// tellLost reports the items that keywords kept quiet, though a keyword may be in what cannot be read.
func (r *run) tellLost(ctx context.Context) error {
	memory := &r.status.Memory
	isUntold := func(u radar.Unread) bool { return !u.Lost.IsZero() && !u.Told }
	isDue := func(u radar.Unread) bool { return isUntold(u) && r.at.Sub(u.Since) >= gatherLostFor }
	if !slices.ContainsFunc(memory.Unread, isDue) || r.at.Sub(memory.UnreadToldAt).Abs() < tellLostEvery {
		return nil
	}
	var silent []radar.Unread
	for i, u := range memory.Unread {
		if !isUntold(u) || u.Since.Equal(r.at) { // a new one is yet to be judged
			continue
		}
		_, unaware, err := r.arrivalOf(ctx, u)
		if err != nil {
			return err
		}
		if len(unaware) > 0 {
			silent = append(silent, u)
		}
		memory.Unread[i].Told = true
	}
	r.announceLost(silent)
	return nil
}

func (r *run) announceLost(unread []radar.Unread) {
	hasKeywords := slices.ContainsFunc(r.Target.Groups, func(g *config.Group) bool { return g.Keywords.Scores() })
	if len(unread) == 0 || !hasKeywords {
		return
	}
	why := radar.Say("a keyword may be in what could not be read: %s", "未能读取的内容中可能含有关键词：%s", listUnread(unread))
	r.health = append(r.health, radar.Event{Type: radar.Gap, Reason: why, Remark: why})
	r.status.Memory.UnreadToldAt = r.at
}

func listUnread(unread []radar.Unread) radar.Phrase {
	var named []radar.Phrase
	for _, u := range unread[:min(len(unread), maxUnreadNamed)] {
		named = append(named, radar.Say("“%s”, %s", "「%s」%s", cmp.Or(u.Title, u.Item), whatIsUnread(u)))
	}
	if more := len(unread) - len(named); more > 0 {
		named = append(named, radar.Say("and %d more", "另有 %d 条", more))
	}
	return radar.Join(named...)
}

func whatIsUnread(u radar.Unread) (what radar.Phrase) {
	if !u.Lost.IsZero() {
		what = radar.Say("not read: %s", "未能读取：%s", u.Lost)
	}
	if !u.Waiting.IsZero() {
		what = radar.Join(what, radar.Say("to be tried again: %s", "稍后重试：%s", u.Waiting))
	}
	return what
}

// noteUnread says with an item's arrival what its verdicts could not take into account.
func (c *commit) noteUnread(n *news) {
	if !isArrival(*n.Event) {
		return
	}
	var unread radar.Unread
	if item := c.opened[n.Item]; item != nil {
		unread = item.Unread
	} else if i := slices.IndexFunc(c.status.Memory.Unread, func(u radar.Unread) bool { return u.Item == n.Item }); i >= 0 {
		unread = c.status.Memory.Unread[i]
	}
	note := whatIsUnread(unread)
	n.Reason = radar.Join(n.Reason, note)
	for i := range n.verdicts {
		n.verdicts[i].Reason = radar.Join(n.verdicts[i].Reason, note)
	}
}

// arrivalOf returns an item's first arrival, if that had an event, and the groups with keywords that it has not been news to.
func (r *run) arrivalOf(ctx context.Context, u radar.Unread) (first radar.Event, unaware []*judge.Group, err error) {
	var arrivals []radar.Event
	err = r.Store.Events(ctx, store.Filter{Target: r.Target.ID, Item: u.Item, Since: u.Since}, func(e radar.Event) error {
		if isArrival(e) {
			arrivals = append(arrivals, e)
		}
		return nil
	})
	if err != nil {
		return first, nil, err
	}
	aware := map[string]bool{}
	for _, first = range slices.Backward(arrivals) {
		verdicts, err := r.Store.Verdicts(ctx, first.ID)
		if err != nil {
			return first, nil, err
		}
		for _, v := range verdicts {
			aware[v.Group] = aware[v.Group] || v.Level >= radar.Normal
		}
	}
	for _, g := range r.Target.Groups {
		if g.Keywords.Scores() && !aware[g.ID] {
			unaware = append(unaware, &g.Group)
		}
	}
	return first, unaware, nil
}

// lateNews readies the earlier items of which more was read, and returns a second arrival for those that turn out to match.
func (c *commit) lateNews(ctx context.Context) (late []*news, err error) {
	for _, key := range slices.Sorted(maps.Keys(c.opened)) {
		item := c.opened[key]
		if item.stored == nil || !item.grew {
			continue
		}
		fields := item.addTo(item.stored.Fields)
		if fields.Equal(item.stored.Fields) {
			continue
		}
		packed, err := store.PackItem(key, fields, nil)
		if err != nil {
			return nil, err
		}
		keys := story.Of(fields).Keys()
		completion := store.Completion{PackedItem: packed, ID: item.stored.ID, FirstSeen: item.stored.FirstSeen, Keys: keys}
		c.completions = append(c.completions, completion)
		if c.unannounced[key] { // it is judged whole when `confirm` lets it through
			continue
		}
		n, err := c.lateMatch(ctx, item, fields)
		if err != nil {
			return nil, err
		}
		if n != nil {
			late = append(late, n)
		}
	}
	return late, nil
}

func (c *commit) lateMatch(ctx context.Context, item *opening, fields radar.Fields) (*news, error) {
	first, unaware, err := c.arrivalOf(ctx, item.Unread)
	neverConfirmed := first.ID == 0 && c.Target.Confirm > 1 && !item.stored.LeftAt.IsZero()
	if err != nil || len(unaware) == 0 || neverConfirmed {
		return nil, err
	}
	n := &news{record: fields, judged: true, Event: &radar.Event{
		Target: c.Target.ID, At: c.at, Type: radar.Added, Item: item.Item, New: radar.Object(fields),
		Title: fields.Get(radar.FieldTitle).String(), URL: item.link, Currency: first.Currency, Beliefs: first.Beliefs, Noisy: first.Noisy,
	}}
	if err := c.identify(ctx, c.Store.Reader, n); err != nil {
		return nil, err
	}
	n.RelatedTo = nil // so that a channel which has had the item, through another group, is spared it
	if n.DuplicateOf == nil && first.Level < radar.Normal {
		own := story.Of(fields)
		keys := own.Keys()
		search, err := newKinSearch(ctx, c.Store.Reader, c.status.Row, c.at, keys)
		if err != nil {
			return nil, err
		}
		kin, err := search.find(ctx, own, keys)
		if err != nil {
			return nil, err
		}
		if kin.original() != 0 {
			n.DuplicateOf, n.Original = &radar.ItemRef{Target: kin.Target, Item: kin.Key}, kin.original()
		}
	}
	judging := *c.judge
	judging.Groups = unaware
	n.verdicts = judging.Judge(n.Event, fields)
	if n.Level < radar.Normal {
		return nil, nil
	}
	n.Remark = radar.Say("It appeared %s ago, and its text could not be read until now.", "该条目出现于 %s前，其内容现在才读到。",
		describe.Span(c.at.Sub(item.Since)))
	c.noteRepost(n.Event, n.verdicts)
	c.noteUnread(n)
	return n, nil
}

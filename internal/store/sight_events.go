package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
)

// An event's body sums up the verdicts of all its groups, and may name other targets. A member of some groups reads it anew.

// bodyColumn is where an event's column body goes.
type bodyColumn struct {
	sql.Scanner
	event *radar.Event
}

// verdictsAsJSON follows the body in a member's query. An empty reason is the event's own.
const verdictsAsJSON = `(SELECT '[' || string_agg('{"Rank":' || level || ',"Score":' || COALESCE(score, 'null') ||
	',"Tags":' || tags || ',"Reason":' || COALESCE(NULLIF(reason, ''), '{}') || '}', ',') || ']'` + ownVerdicts + `)`

// judgedBy reads verdictsAsJSON, and sums up those verdicts alone in the event.
func judgedBy(e *radar.Event) column[[]byte] {
	return func(data []byte) error {
		var stored []struct {
			radar.Verdict
			// Rank is the level, whose JSON is otherwise its name.
			Rank int
		}
		if err := packed(&stored)(data); err != nil {
			return err
		}
		verdicts := make([]radar.Verdict, len(stored))
		for i, v := range stored {
			verdicts[i] = v.Verdict
			verdicts[i].Level = radar.Level(v.Rank)
			if v.Reason.IsZero() {
				verdicts[i].Reason = e.Reason
			}
		}
		e.SumUp(verdicts)
		return nil
	}
}

// groupsTerm is met in the search index by the events to which one of the groups gave at least a level.
func (s *Sight) groupsTerm(level radar.Level, or string) string {
	words := []string{groupWord("", level)} // which no event has, for a member of none
	for _, group := range s.groups {
		words = append(words, groupWord(group, level))
	}
	return "(" + strings.Join(words, or) + ")"
}

// sharedFates is Fates for a member. Groups that share a channel share one delivery and one
// alert there. Either may so be out of sight, and yet the member must learn whether it left.
func (r Reader) sharedFates(ctx context.Context, event int64) (fates []Fate, err error) {
	every, err := r.unnarrowed().fates(ctx, event)
	if err != nil || len(every) == 0 {
		return nil, err
	}
	var group string
	alerts, err := r.one(ctx, `SELECT group_name FROM verdicts WHERE event_id = $1 AND level >= $2 ORDER BY group_name LIMIT 1`,
		list(event, int(radar.Normal)), &group)
	if err != nil {
		return nil, err
	}
	own, err := r.fates(ctx, event)
	for _, whole := range every {
		i := slices.IndexFunc(own, func(f Fate) bool { return f.ID == whole.ID })
		f := Fate{Delivery: radar.Delivery{ID: whole.ID, Event: event, Channel: whole.Channel, Group: group, Status: whole.Status}}
		if i >= 0 {
			f = own[i]
		} else if !alerts || !slices.Contains(r.sight.channels, whole.Channel) {
			continue
		}
		f.AlertStatus, f.SentAt = whole.AlertStatus, whole.SentAt
		fates = append(fates, f)
	}
	return fates, err
}

// ForgetOtherTargets takes out of an event what it says of targets that its reader does not see.
func ForgetOtherTargets(e *radar.Event, sees func(target string) bool) {
	e.Sources = slices.DeleteFunc(e.Sources, func(target string) bool { return !sees(target) })
	if len(e.Sources) < 2 {
		e.Sources = nil
	}
	for _, earlier := range []**radar.ItemRef{&e.DuplicateOf, &e.RelatedTo} {
		if *earlier != nil && !sees((*earlier).Target) {
			*earlier = nil
			// The first part of a reason is about the item itself, and the last names that target.
			e.Reason.EN, _, _ = strings.Cut(e.Reason.EN, "; ")
			e.Reason.ZH, _, _ = strings.Cut(e.Reason.ZH, "；")
		}
	}
	if e.Type == radar.Cheapest && !sees(e.Overtaken) {
		e.Overtaken, e.Reason, e.Remark = "", radar.Phrase{}, radar.Phrase{}
	}
}

// commonReason is what all who see an event may search of its reason: not one group's keywords and rules, nor another target.
func commonReason(e radar.Event, groups int) radar.Phrase {
	if groups > 1 && !e.Type.IsHealth() && e.Type != radar.Summary {
		return radar.Phrase{}
	}
	return withoutTargets(e)
}

// withoutTargets is an event's reason, less what it says of other targets.
func withoutTargets(e radar.Event) radar.Phrase {
	e.Sources = nil // the caller's are not to be changed
	ForgetOtherTargets(&e, func(string) bool { return false })
	return e.Reason
}

// reasonWords files the rest of an event's reasons for those who are shown them: each group's own, and all under EveryGroup.
func reasonWords(e radar.Event, verdicts []radar.Verdict, common radar.Phrase) (tokens []string) {
	file := func(reader string, reason radar.Phrase) {
		if reason == common {
			return
		}
		for _, word := range words(firstCharacters(reason.EN+" "+reason.ZH, maxIndexed/100), false) {
			tokens = append(tokens, reasonWord(reader, word))
		}
	}
	for _, v := range verdicts {
		judged := e
		judged.Reason = cmp.Or(v.Reason, e.Reason)
		file(EveryGroup, judged.Reason)
		file(v.Group, withoutTargets(judged))
	}
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

func reasonWord(reader, word string) string {
	return "§r" + strconv.FormatUint(uint64(hash(reader+" "+word)), 36)
}

// reasonReaders are the names under which reasonWords has filed what the reader may search.
func (r Reader) reasonReaders() []string {
	if r.ofSomeGroups() {
		return r.sight.groups
	}
	return []string{EveryGroup}
}

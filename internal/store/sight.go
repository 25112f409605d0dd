package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// Sight is the part of the database that a person may read.
type Sight struct {
	// everyGroup leaves no row out; otherwise only those of the groups, their targets and their channels are read.
	everyGroup       bool
	groups, channels []string
	targets          map[string]bool
	// mask has a byte for each target's row, which is 1 if it is seen. As one argument, it costs the same for any number of them.
	mask []byte
	// Secrets, if set, takes the secrets out of every text that is read.
	Secrets *strings.Replacer
	// IsID goes with Secrets. An id stays whole whatever it holds, or its rows would belong to nothing.
	IsID func(string) bool
	// queries holds the narrowedQuery of each that has been asked.
	queries sync.Map
	// keys holds the stored key for each shownKey that has been found.
	keys sync.Map
	// err is why it could not be made.
	err error
}

// SightOfAll leaves out no group, but only the tables that are nobody's to browse.
func SightOfAll() *Sight { return &Sight{everyGroup: true} }

// FailedSight answers every query with an error.
func FailedSight(err error) *Sight { return &Sight{err: err} }

// SightOf returns what the members of some groups see. Planned says whether a target is in the plan, and whether in one of
// the groups. One that has left the plan stays with the groups that judged its last event.
func (r Reader) SightOf(
	ctx context.Context, groups, channels []string, planned func(target string) (found, member bool),
) (*Sight, error) {
	s := &Sight{groups: groups, channels: channels, targets: map[string]bool{}, mask: []byte{0}}
	see := func(row int64, target string) {
		s.mask = append(s.mask, make([]byte, max(0, int(row)-len(s.mask)))...)
		s.mask[row-1], s.targets[target] = 1, true
	}
	removed := map[int64]string{}
	var row int64
	var target, group string
	err := r.each(ctx, `SELECT id, name FROM targets`, nil, list(&row, &target), func() error {
		if found, member := planned(target); member {
			see(row, target)
		} else if !found {
			removed[row] = target
		}
		return nil
	})
	if err != nil || len(removed) == 0 {
		return s, err
	}
	const judges = `SELECT CAST(k.key AS BIGINT), v.group_name FROM json_each($1) k CROSS JOIN verdicts v
		WHERE v.event_id = (SELECT MAX(id) FROM events WHERE target_id = CAST(k.key AS BIGINT))`
	err = r.each(ctx, judges, list(numberSet(slices.Collect(maps.Keys(removed)))), list(&row, &group), func() error {
		if slices.Contains(groups, group) {
			see(row, removed[row])
		}
		return nil
	})
	return s, err
}

// LastTargetRow rises when a target gets its row, which a Sight made earlier does not cover.
func (r Reader) LastTargetRow(ctx context.Context) (row int64, err error) {
	_, err = r.one(ctx, `SELECT MAX(id) FROM targets`, nil, optional(&row))
	return row, err
}

// ConfinedUsers returns the members of some groups only. Any reader may ask, to keep the groups apart.
func (r Reader) ConfinedUsers(ctx context.Context) (users []radar.User, err error) {
	accounts, err := r.unnarrowed().accounts(ctx, `WHERE NOT u.all_groups`)
	for _, account := range accounts {
		users = append(users, account.User)
	}
	return users, err
}

// Sees reports whether a target, in the plan or removed, is in sight.
func (s *Sight) Sees(target string) bool { return s.everyGroup || s.targets[target] }

// Sees reports whether a target is in the reader's sight.
func (r Reader) Sees(target string) bool { return r.sight == nil || r.sight.Sees(target) }

// For returns the reader of one person, who has their own read marks. Its queries find
// only what is in sight, as if nothing else were stored. A nil sight leaves out nothing.
func (r Reader) For(user int64, sight *Sight) Reader {
	return Reader{&statements{engine: r.engine, whole: r.statements, user: user, sight: sight}}
}

// unnarrowed is for the few queries that ask of everything, and tell nothing of other groups.
func (r Reader) unnarrowed() Reader { return Reader{cmp.Or(r.whole, r.statements)} }

// ofSomeGroups reports whether the reader is that of a member of some groups only.
func (s *statements) ofSomeGroups() bool { return s.sight != nil && !s.sight.everyGroup }

const (
	seenEvent = `EXISTS (SELECT 1 FROM events x WHERE x.id = event_id AND {seen x.target_id})`
	ownGroup  = `group_name IN {groups}`
	// An alert that also carries another group's event is not seen, since its title may tell of that.
	ownAlert = `EXISTS (SELECT 1 FROM deliveries WHERE alert_id = alerts.id AND alert_id IS NOT NULL)
		AND NOT EXISTS (SELECT 1 FROM deliveries WHERE alert_id = alerts.id AND alert_id IS NOT NULL
			AND NOT (` + ownGroup + ` AND ` + seenEvent + `))`
	ownVerdicts = ` FROM verdicts WHERE event_id = events.id AND ` + ownGroup
	seenSeries  = `EXISTS (SELECT 1 FROM series x WHERE x.id = series_id AND {seen x.target_id})`
	everyRow    = `TRUE`
)

// seenRows says which rows of each table a member of some groups sees. A query
// on any other table is refused to them and to viewers, so a new one is closed until it is listed.
var seenRows = map[string]string{
	"targets":   `{seen id}`,
	"states":    `{seen target_id}`,
	"summaries": `{seen target_id}`,
	"snapshots": `{seen target_id}`,
	"scans":     `{seen target_id}`,
	"scan_days": `{seen target_id}`,
	"items":     `{seen target_id}`,
	"item_days": `{seen target_id}`,
	"headlines": `{seen target_id}`,
	"series":    `{seen target_id}`,

	"points":        seenSeries,
	"series_starts": seenSeries,

	"events":     `{seen target_id} AND EXISTS (SELECT 1` + ownVerdicts + `)`,
	"verdicts":   ownGroup + ` AND ` + seenEvent,
	"deliveries": ownGroup + ` AND ` + seenEvent,
	"handled":    `(` + ownGroup + ` OR group_name = '') AND ` + seenEvent,
	"feedback":   ownGroup + ` AND ` + seenEvent,
	"alerts":     ownAlert,
	"channels":   `name IN {channels}`,

	"alert_days":     ownGroup,
	"report_cursors": ownGroup,
	"spreads":        ownGroup,
	"scores":         ownGroup,
	"scorings":       ownGroup,

	// These hold ids alone, which lead to nothing but through the tables above.
	"event_words": everyRow,
	"item_words":  everyRow,
	"event_hours": everyRow,
	"read_marks":  everyRow,
}

// seenEventColumns has none named body, so a query fails unless narrow has put the member's verdicts beside it.
const seenEventColumns = `id, target_id, at, type, item, field, (SELECT MAX(level)` + ownVerdicts + `) AS level,
	body AS whole_body, ` + verdictsAsJSON + ` AS own_verdicts`

var (
	// tableUse finds a table, its alias, and a comma that would join another unnoticed.
	tableUse  = lazy.Regexp(`\b((?i:FROM|JOIN))\s+([\w".]+)(\(?)( [a-z]\w*)?(\s*,)?`)
	ownTable  = lazy.Regexp(`(\w+)(?: \([\w, ]+\))? AS \(`)
	bodyUse   = lazy.Regexp(`\b(\w+)\.body\b`)
	sightMark = lazy.Regexp(`\{(seen|groups|channels) ?([\w.]*)\}`)
)

// narrow puts in the place of each table of a query the rows of it that are in sight. Both engines
// fold such subqueries into the query, so its indexes serve as before, and its limits and counts stay right.
func (s *Sight) narrow(query string) (string, error) {
	var own []string
	for _, match := range ownTable().FindAllStringSubmatch(query, -1) {
		own = append(own, match[1])
	}
	var err error
	var eventAliases []string
	narrowed := tableUse().ReplaceAllStringFunc(query, func(use string) string {
		match := tableUse().FindStringSubmatch(use)
		keyword, table, isFunction, alias, joinsByComma := match[1], match[2], match[3] != "", match[4], match[5] != ""
		rows, listed := seenRows[table]
		known := listed || isFunction || slices.Contains(own, table)
		if !known || joinsByComma {
			err = fmt.Errorf("the table %s cannot be read with this user's rights", table)
		}
		if !listed || s.everyGroup || rows == everyRow {
			return use
		}
		if alias == "" {
			alias = " " + table
		}
		columns := "*"
		if table == "events" {
			columns = seenEventColumns
			eventAliases = append(eventAliases, alias[1:])
		}
		return keyword + ` (SELECT ` + columns + ` FROM ` + table + ` WHERE ` + rows + `)` + alias
	})
	narrowed = bodyUse().ReplaceAllStringFunc(narrowed, func(use string) string {
		alias := strings.TrimSuffix(use, ".body")
		if !slices.Contains(eventAliases, alias) {
			return use
		}
		return alias + ".whole_body, " + alias + ".own_verdicts"
	})
	return narrowed, err
}

// narrowedQuery is a query for one Sight, with the arguments that follow the query's own.
type narrowedQuery struct {
	text string
	args []any
}

// bind spells the marks that narrow has left, as parameters after the first few.
func (s *Sight) bind(query string, taken int, engine *dialect) narrowedQuery {
	var bound narrowedQuery
	parameter := func(value any) string {
		bound.args = append(bound.args, value)
		return "$" + strconv.Itoa(taken+len(bound.args))
	}
	spelled := map[string]string{}
	spell := func(kind string) string {
		if kind == "seen" {
			return parameter(s.mask)
		}
		parameters := []string{"NULL"} // an empty list is no SQL
		for _, name := range map[string][]string{"groups": s.groups, "channels": s.channels}[kind] {
			parameters = append(parameters, parameter(name))
		}
		return "(" + strings.Join(parameters[min(1, len(parameters)-1):], ", ") + ")"
	}
	bound.text = sightMark().ReplaceAllStringFunc(query, func(mark string) string {
		match := sightMark().FindStringSubmatch(mark)
		kind, column := match[1], match[2]
		if spelled[kind] == "" {
			spelled[kind] = spell(kind)
		}
		switch {
		case kind != "seen":
			return spelled[kind]
		case engine.name == postgres.name:
			return `substr(CAST(` + spelled[kind] + ` AS BYTEA), CAST(` + column + ` AS INTEGER), 1) > '\x00'`
		default:
			return `substr(` + spelled[kind] + `, ` + column + `, 1) > x'00'`
		}
	})
	return bound
}

// eachInSight is each for a person's reader.
func (s *statements) eachInSight(ctx context.Context, query string, args, columns []any, visit func() error) error {
	sight := s.sight
	if sight == nil {
		return s.whole.each(ctx, query, args, columns, visit)
	}
	if sight.err != nil {
		return sight.err
	}
	known, found := sight.queries.Load(query)
	if !found {
		narrowed, err := sight.narrow(query)
		if err != nil {
			return err
		}
		known, _ = sight.queries.LoadOrStore(query, sight.bind(narrowed, len(args), s.engine))
	}
	narrowed := known.(narrowedQuery)

	var scanned []any
	var event *radar.Event
	for _, column := range columns {
		scanned = append(scanned, sight.withoutSecrets(column))
		if body, isEvent := column.(bodyColumn); isEvent && !sight.everyGroup {
			event = body.event
			scanned = append(scanned, sight.withoutSecrets(judgedBy(event)))
		}
	}
	return s.whole.each(ctx, narrowed.text, slices.Concat(args, narrowed.args), scanned, func() error {
		if event != nil {
			ForgetOtherTargets(event, sight.Sees)
		}
		return visit()
	})
}

// withoutSecrets wraps where a column goes, if that takes text. Plain bytes may be a difference, which snapshot sees to.
func (s *Sight) withoutSecrets(into any) any {
	if s.Secrets == nil {
		return into
	}
	switch into := into.(type) {
	case *string:
		return column[string](func(text string) error {
			if *into = s.Secrets.Replace(text); *into != text && s.IsID(text) {
				*into = text
			}
			return nil
		})
	case column[[]byte], bodyColumn:
		return column[[]byte](func(data []byte) error {
			data, err := decompress(data)
			if err != nil {
				return err
			}
			return into.(sql.Scanner).Scan(s.conceal(data))
		})
	default:
		return into
	}
}

// conceal takes the secrets out of stored JSON or text.
func (s *Sight) conceal(content []byte) []byte {
	if s == nil || s.Secrets == nil {
		return content
	}
	return []byte(s.Secrets.Replace(string(content)))
}

package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

// EveryGroup is the name under which alerts are counted once, however many groups they serve.
const EveryGroup = "*"

// An alert can carry thousands of events, so fewer of them than of items go into one transaction.
const tallyAlertStep = 50

// RepostTest reports whether a copy of an earlier item counts as a repost.
type RepostTest func(context.Context, Reader, Item) (bool, error)

// Tally adds the items and alerts made since it last ran to the totals of their days in zone.
// With none it writes nothing.
func (s *Store) Tally(ctx context.Context, zone *time.Location, isRepost RepostTest) error {
	tallyItems := func(tx Tx, ctx context.Context, after, upTo int64, zone *time.Location) error {
		return tx.tallyItems(ctx, after, upTo, zone, isRepost)
	}
	for _, source := range []struct {
		table string
		step  int64
		add   func(tx Tx, ctx context.Context, after, upTo int64, zone *time.Location) error
	}{{"items", tidyStep, tallyItems}, {"alerts", tallyAlertStep, Tx.tallyAlerts}} {
		var done, last int64
		counter := "tallied " + source.table
		look := func(ctx context.Context, r Reader) error {
			_, err := r.one(ctx, `SELECT value, (SELECT COALESCE(MAX(id), 0) FROM `+source.table+`) FROM counters WHERE name = $1`, list(counter), &done, &last)
			return err
		}
		err := look(ctx, s.Reader)
		for goal := last; err == nil && done < goal; {
			err = s.WriteRoutine(ctx, func(ctx context.Context, tx Tx) error {
				if err := look(ctx, tx.Reader); err != nil || done >= goal {
					return err
				}
				after := done
				done = min(after+source.step, goal)
				if err := source.add(tx, ctx, after, done, zone); err != nil {
					return err
				}
				return tx.run(ctx, `UPDATE counters SET value = $2 WHERE name = $1`, counter, done)
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func tallyDay(t time.Time, zone *time.Location) int64 {
	year, month, day := t.In(zone).Date()
	return millis(time.Date(year, month, day, 0, 0, 0, 0, zone))
}

// tallyItems leaves out what a target's first scan found, which was not new.
func (tx Tx) tallyItems(ctx context.Context, after, upTo int64, zone *time.Location, isRepost RepostTest) error {
	type key struct{ day, target int64 }
	type total struct{ items, reposts int64 }
	type arrival struct {
		Item
		target int64
	}
	const query = `SELECT i.id, i.target_id, t.name, i.first_seen, i.repost_of` + fromItems + ` WHERE i.id > $1 AND i.id <= $2
		AND i.first_seen > COALESCE((SELECT MIN(at) FROM snapshots WHERE target_id = i.target_id), 0)`
	arrivals, err := all(ctx, tx.statements, query, list(after, upTo), func(a *arrival) []any {
		return list(&a.ID, &a.target, &a.Target, moment(&a.FirstSeen), optional(&a.RepostOf))
	})
	if err != nil {
		return err
	}
	totals := map[key]total{}
	for _, a := range arrivals {
		repost, err := isRepost(ctx, tx.Reader, a.Item)
		if err != nil {
			return err
		}
		k := key{tallyDay(a.FirstSeen, zone), a.target}
		sum := totals[k]
		sum.items++
		if repost {
			sum.reposts++
		}
		totals[k] = sum
	}
	for k, sum := range totals {
		if err := tx.run(ctx, `INSERT INTO item_days (day, target_id, items, reposts) VALUES ($1, $2, $3, $4) ON CONFLICT (day, target_id)
			DO UPDATE SET items = item_days.items + excluded.items, reposts = item_days.reposts + excluded.reposts`, k.day, k.target, sum.items, sum.reposts); err != nil {
			return err
		}
	}
	return nil
}

// tallyAlerts counts an alert on the day it was made, and a change on the day it
// happened, once however many channels it went to.
func (tx Tx) tallyAlerts(ctx context.Context, after, upTo int64, zone *time.Location) error {
	type key struct {
		day            int64
		group, keyword string
	}
	type carried struct {
		alert int64
		group string
	}
	type total struct{ alerts, events int64 }
	totals, counted := map[key]total{}, map[carried]bool{}
	add := func(at time.Time, group, keyword string, alerts, events int64) {
		k := key{tallyDay(at, zone), group, keyword}
		totals[k] = total{totals[k].alerts + alerts, totals[k].events + events}
	}
	var alert int64
	var kind radar.AlertKind
	var made, happened time.Time
	var group string
	var tags []string
	var toldGroup, toldAny bool
	const earlier = `EXISTS (SELECT 1 FROM deliveries o WHERE o.event_id = d.event_id AND o.alert_id + 0 < d.alert_id` // + 0 keeps it off the index by alert
	err := tx.each(ctx, `SELECT a.id, a.kind, a.created_at, e.at, d.group_name, v.tags, `+earlier+` AND o.group_name = d.group_name), `+earlier+`)
		FROM deliveries d JOIN alerts a ON a.id = d.alert_id JOIN events e ON e.id = d.event_id
		JOIN verdicts v ON v.event_id = d.event_id AND v.group_name = d.group_name WHERE d.alert_id > $1 AND d.alert_id <= $2`,
		list(after, upTo), list(&alert, &kind, moment(&made), moment(&happened), &group, packed(&tags), &toldGroup, &toldAny), func() error {
			for name, told := range map[string]bool{group: toldGroup, EveryGroup: toldAny} {
				if c := (carried{alert, name}); !counted[c] {
					counted[c] = true
					add(made, name, "", 1, 0)
				}
				if kind == radar.AlertChanges && !told {
					add(happened, name, "", 0, 1)
				}
			}
			for _, tag := range tags {
				if !toldGroup {
					add(happened, group, text(tag), 0, 1)
				}
			}
			return nil
		})
	if err != nil {
		return err
	}
	for k, sum := range totals {
		if err := tx.run(ctx, `INSERT INTO alert_days (day, group_name, keyword, alerts, events) VALUES ($1, $2, $3, $4, $5) ON CONFLICT (day, group_name, keyword)
			DO UPDATE SET alerts = alert_days.alerts + excluded.alerts, events = alert_days.events + excluded.events`, k.day, k.group, k.keyword, sum.alerts, sum.events); err != nil {
			return err
		}
	}
	return nil
}

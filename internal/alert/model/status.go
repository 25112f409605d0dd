package model

import (
	"context"
	"errors"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const (
	// After this many failures in a row the model is left alone for a pause, so that no alert waits for it.
	maxFailures     = 3
	pause, maxPause = time.Minute, time.Hour
)

// Status is how the model is doing at one moment.
type Status struct {
	store.ModelStanding
	Budget int
	now    time.Time
	plan   *config.Plan
	// asking holds the ids of the groups that share the budget.
	asking []string
}

// StatusOf is for a plan that has a model.
func StatusOf(ctx context.Context, r store.Reader, plan *config.Plan, now time.Time) (Status, error) {
	standing, err := r.ModelStanding(ctx)
	if today := now.In(plan.Zone).Format(time.DateOnly); standing.Day != today {
		standing.Day, standing.Spent, standing.SpentBy, standing.ShareTold = today, 0, nil, nil
	}
	return Status{standing, plan.Model.Budget, now, plan, askingGroups(plan)}, err
}

// Trouble says why alerts are leaving unread by the model; it is empty while all is well.
func (s Status) Trouble() radar.Phrase {
	overShare := slices.IndexFunc(s.asking, s.hasSpentShare)
	switch {
	case s.isSpent():
		return radar.Say("The language model has used its %d requests for today", "大模型今天的 %d 次额度已用完", s.Budget)
	case s.Failures > 0:
		return radar.Say("The language model is failing: %s", "大模型出错：%s", s.Error)
	case overShare >= 0:
		return s.shareTrouble(s.asking[overShare])
	default:
		return radar.Phrase{}
	}
}

// obstacle is the remark for a group's event that cannot be asked about now, or empty if it can.
func (s Status) obstacle(group string) radar.Phrase {
	// A pause that seems longer began before the clock was set back.
	switch left := s.PausedUntil.Sub(s.now); {
	case s.isSpent():
		return budgetSpent
	case s.hasSpentShare(group):
		return shareSpent
	case left > 0 && left <= maxPause:
		return modelFailed
	default:
		return radar.Phrase{}
	}
}

// count takes in the outcome of a request.
func (s *Status) count(err error) {
	if err == nil {
		s.Failures, s.Error, s.PausedUntil, s.Reported = 0, radar.Phrase{}, time.Time{}, false
		return
	}
	s.Failures++
	s.Error = radar.Explain(err)
	refused, isRefusal := errors.AsType[refusal](err)
	if isRefusal {
		s.Failures = max(s.Failures, maxFailures)
	}
	if s.Failures >= maxFailures {
		s.PausedUntil = s.now.Add(min(max(pause, refused.wait), maxPause))
	}
}

// Recovered ends a pause, after a test that the model has passed.
func (r *Reader) Recovered(ctx context.Context, plan *config.Plan) error {
	return r.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		status, err := StatusOf(ctx, tx.Reader, plan, r.Now())
		if err != nil {
			return err
		}
		status.count(nil)
		return tx.SaveModelStanding(ctx, status.ModelStanding)
	})
}

// report tells once of a spent budget, a group's spent share or a run of failures, and of none twice in a day.
func (s *Status) report(ctx context.Context, tx store.Tx, plan *config.Plan, group string) error {
	var title, cause radar.Phrase
	outlook := radar.Say("Until midnight, alerts leave without its filtering, summaries or translations.",
		"午夜之前，提醒照常发出，但不经筛选，也没有摘要和翻译。")
	affected := s.asking
	switch {
	case s.isSpent() && s.BudgetToldDay != s.Day:
		s.BudgetToldDay = s.Day
		title = s.Trouble()
	case !s.isSpent() && s.hasSpentShare(group) && !slices.Contains(s.ShareTold, group):
		s.ShareTold = append(s.ShareTold, group)
		title, affected = s.shareTrouble(group), []string{group}
	case s.Failures >= maxFailures && !s.Reported && s.FailureToldDay != s.Day:
		s.Reported, s.FailureToldDay = true, s.Day
		title = radar.Say("The language model is failing", "大模型出错了")
		cause = radar.Say("Cause: %s", "原因：%s", s.Error)
		outlook = radar.Say("Until it works again, alerts leave without its filtering, summaries or translations.",
			"恢复之前，提醒照常发出，但不经筛选，也没有摘要和翻译。")
	default:
		return nil
	}
	for _, ch := range concerned(plan, affected) {
		line := radar.Line{Details: []string{outlook.In(ch.Language)}}
		// The cause can name the service's host, or quote what another group sent it.
		if !cause.IsZero() && ch.Readers().AllGroups {
			line.Details = slices.Insert(line.Details, 0, cause.In(ch.Language))
		}
		m := radar.Message{
			ID: store.NewAlertID(), At: s.now, Level: radar.Normal, Language: ch.Language, Title: title.In(ch.Language),
			Sections: []radar.Section{{Link: plan.PublicURL, Lines: []radar.Line{line}}},
		}
		if _, err := tx.AddAlert(ctx, ch.ID, radar.AlertNotice, m); err != nil {
			return err
		}
	}
	return nil
}

// concerned returns the channels that get the health events of some groups' targets that ask the model.
func concerned(plan *config.Plan, groups []string) []*config.Channel {
	if len(plan.HealthChannels) > 0 {
		isOthers := func(ch *config.Channel) bool { return !slices.ContainsFunc(groups, ch.Readers().Sees) }
		return slices.DeleteFunc(slices.Clone(plan.HealthChannels), isOthers)
	}
	var channels []*config.Channel
	for _, t := range plan.Targets() {
		for _, g := range t.Groups {
			if !asks(t, g) || !slices.Contains(groups, g.ID) {
				continue
			}
			for _, ch := range t.Channels(g) {
				if ch.MinLevel < radar.High && !slices.Contains(channels, ch) {
					channels = append(channels, ch)
				}
			}
		}
	}
	return channels
}

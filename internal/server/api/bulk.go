package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

// BulkRequest names the targets of a bulk action.
type BulkRequest struct {
	IDs []string `json:"ids" minItems:"1" nullable:"false" doc:"The ids of targets. That of a search stands for all its terms."`
}

type bulkSnoozeRequest struct {
	BulkRequest
	SnoozeRequest
}

type bulkMoveRequest struct {
	BulkRequest
	Groups []string `json:"groups" nullable:"false" doc:"The groups that the targets are in from now on; empty for none."`
}

type bulkCreateRequest struct {
	Targets []radar.Value `json:"targets" minItems:"1" nullable:"false" doc:"Each is a TargetDefinition."`
}

type bulkResult struct {
	IDs []string `json:"ids" nullable:"false" doc:"Those that the action was applied to."`
	Warned
	// Matched is filled in by a move.
	Matched
}

// bulkRoutes each make all of their changes or none. They are not under /targets, where "bulk" could be an id.
func (s *server) bulkRoutes() {
	type named = struct{ Body BulkRequest }
	answer(s, route("POST /bulk/pause", "pause-targets", "Stop scanning targets"), func(ctx context.Context, in *named) (bulkResult, error) {
		return s.pause(ctx, true, in.Body.IDs...)
	})
	answer(s, route("POST /bulk/resume", "resume-targets", "Scan paused targets again"), func(ctx context.Context, in *named) (bulkResult, error) {
		return s.pause(ctx, false, in.Body.IDs...)
	})
	answer(s, route("POST /bulk/snooze", "snooze-targets", "Hold the alerts of targets for a while"), func(ctx context.Context, in *struct{ Body bulkSnoozeRequest }) (bulkResult, error) {
		return s.snooze(ctx, in.Body.SnoozeRequest, in.Body.IDs...)
	})
	answer(s, answering(http.StatusAccepted, route("POST /bulk/scan", "scan-targets", "Make targets due now, but for the paused and disabled")), func(ctx context.Context, in *named) (bulkResult, error) {
		return s.scanNow(ctx, in.Body.IDs...)
	})
	answer(s, route("POST /bulk/move", "move-targets", "Put targets into other groups"), s.moveTargets)
	answer(s, route("POST /bulk/delete", "delete-targets", "Delete targets and keep their history"), s.deleteTargets)
	answer(s, answering(http.StatusCreated, route("POST /bulk/create", "create-targets", "Create many targets")), s.createTargets)
}

func (s *server) moveTargets(ctx context.Context, in *struct {
	Confirming
	Body bulkMoveRequest
}) (bulkResult, error) {
	moved, warnings, err := s.manage.Move(ctx, access.User(ctx), in.Body.IDs, in.Body.Groups, in.consent())
	result := warned(asNamed(in.Body.IDs, moved), warnings, inputLanguage(ctx))
	if err == nil {
		result.Matches, err = s.manage.MatchingIn(ctx, access.User(ctx), moved)
	}
	return result, err
}

func (s *server) deleteTargets(ctx context.Context, in *struct {
	Confirming
	Body BulkRequest
}) (bulkResult, error) {
	removed, err := s.manage.Remove(ctx, access.User(ctx), in.Body.IDs, in.consent())
	return warned(asNamed(in.Body.IDs, removed), nil, inputLanguage(ctx)), err
}

// asNamed returns those of a request's ids that led to some targets, so that a search stays one id.
func asNamed(ids []string, targets []*config.Target) []string {
	reached := map[string]bool{}
	for _, t := range targets {
		reached[t.ID] = true
		reached[config.DefinitionOf(t.ID)] = true
	}
	return slices.DeleteFunc(sorted(ids), func(id string) bool { return !reached[id] })
}

func (s *server) createTargets(ctx context.Context, in *struct {
	Confirming
	Body bulkCreateRequest
}) (bulkResult, error) {
	var ids []string
	var changes []manage.Change
	for i, sent := range in.Body.Targets {
		if sent.Kind() != radar.ObjectValue {
			return bulkResult{}, invalid(fmt.Sprintf("body.targets[%d]", i),
				radar.Say("a target must be a JSON object, with the keys of the configuration file", "目标必须是 JSON 对象，键名与配置文件相同"))
		}
		changes = append(changes, manage.Change{Kind: store.KindTarget, Settings: sent.Object()})
	}
	changes, err := s.manage.WithIDs(ctx, access.User(ctx), changes...)
	if err != nil {
		return bulkResult{}, err
	}
	for _, change := range changes {
		ids = append(ids, strings.TrimSpace(change.Settings.Get("id").String()))
	}
	warnings, err := s.manage.Save(ctx, access.User(ctx), in.consent(), changes...)
	result := warned(ids, warnings, inputLanguage(ctx))
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		return result, refusedAmong(mistakes, ids, inputLanguage(ctx))
	}
	return result, err
}

// refusedAmong locates each mistake in the first of the sent targets that has its subject's id, or that like it has none.
func refusedAmong(mistakes config.Mistakes, ids []string, language radar.Language) error {
	places := map[string]int{}
	for i, id := range slices.Backward(ids) {
		places[config.Subject(store.KindTarget, id)] = i
	}
	return huma.Error422UnprocessableEntity(radar.Explain(mistakes).In(language), each(mistakes, func(m config.Mistake) error {
		detail := detailOf(m, "", language)
		if i, sent := places[m.Subject]; sent {
			detail.Location = strings.Join(append([]string{fmt.Sprintf("body.targets[%d]", i)}, m.Path...), ".")
		}
		return detail
	})...)
}

func warned(ids []string, warnings config.Mistakes, language radar.Language) bulkResult {
	details := each(warnings, func(m config.Mistake) huma.ErrorDetail { return *detailOf(m, "", language) })
	return bulkResult{IDs: ids, Warned: Warned{details}}
}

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
	"plfm-radar/internal/radar"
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
	WarnedShape
}

// bulkRoutes each make all of their changes or none. They are not under /targets, where "bulk" could be an id.
func (s *server) bulkRoutes() {
	type named = struct{ Body BulkRequest }
	answer(s, route("POST /bulk/pause", "pause-targets", "Stop scanning targets"), func(ctx context.Context, in *named) (bulkResult, error) {
		return s.steer(ctx, pausing(true), in.Body.IDs...)
	})
	answer(s, route("POST /bulk/resume", "resume-targets", "Scan paused targets again"), func(ctx context.Context, in *named) (bulkResult, error) {
		return s.steer(ctx, pausing(false), in.Body.IDs...)
	})
	answer(s, route("POST /bulk/snooze", "snooze-targets", "Hold the alerts of targets for a while"), func(ctx context.Context, in *struct{ Body bulkSnoozeRequest }) (bulkResult, error) {
		return s.snooze(ctx, in.Body.SnoozeRequest, in.Body.IDs...)
	})
	answer(s, answering(http.StatusAccepted, route("POST /bulk/scan", "scan-targets", "Make targets due now, but for the paused and disabled")), func(ctx context.Context, in *named) (bulkResult, error) {
		return s.scanNow(ctx, in.Body.IDs...)
	})
	answer(s, route("POST /bulk/move", "move-targets", "Put targets into other groups"), func(ctx context.Context, in *struct{ Body bulkMoveRequest }) (bulkResult, error) {
		return s.editTargets(ctx, in.Body.IDs, func(d store.Definition) (string, error) {
			settings, err := settingsOf(d)
			// Even an empty list is written, or a template's group would come back.
			settings.Set("group", radar.TextList(in.Body.Groups))
			return config.YAML(radar.Object(settings)), err
		})
	})
	answer(s, route("POST /bulk/delete", "delete-targets", "Delete targets and keep their history"), func(ctx context.Context, in *named) (bulkResult, error) {
		return s.editTargets(ctx, in.Body.IDs, func(store.Definition) (string, error) { return "", nil })
	})
	answer(s, answering(http.StatusCreated, route("POST /bulk/create", "create-targets", "Create many targets")), s.createTargets)
}

// editTargets gives each definition the body that rewrite returns. An empty one removes it.
func (s *server) editTargets(ctx context.Context, ids []string, rewrite func(store.Definition) (string, error)) (bulkResult, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if _, err := s.targetsNamed(ids); err != nil {
		return bulkResult{}, err
	}
	edits := make([]config.Edit, len(ids))
	for i, id := range ids {
		if search := config.DefinitionOf(id); search != id {
			return bulkResult{}, huma.Error409Conflict(fmt.Sprintf("%q is one term of a search; name the whole search, %q, or edit its terms", id, search))
		}
		old, err := resource[targetShape]{server: s, kind: store.KindTarget}.editable(ctx, id, Guarded{})
		if err != nil {
			return bulkResult{}, err
		}
		edits[i] = config.Edit{Kind: store.KindTarget, ID: id, Origin: store.OriginWeb, Version: config.Version(old)}
		if edits[i].Body, err = rewrite(old); err != nil {
			return bulkResult{}, err
		}
	}
	return s.saveAll(ctx, ids, edits)
}

func (s *server) createTargets(ctx context.Context, in *struct{ Body bulkCreateRequest }) (bulkResult, error) {
	var ids []string
	var edits []config.Edit
	for i, sent := range in.Body.Targets {
		if sent.Kind() != radar.ObjectValue {
			return bulkResult{}, invalid(fmt.Sprintf("body.targets[%d]", i), "a target must be a JSON object, with the keys of the configuration file")
		}
		edit, err := editOf(store.KindTarget, sent.Object(), store.Definition{})
		if err != nil {
			return bulkResult{}, err
		}
		ids, edits = append(ids, strings.TrimSpace(sent.Object().Get("id").String())), append(edits, edit)
	}
	result, err := s.saveAll(ctx, ids, edits)
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		return result, refusedAmong(mistakes, ids)
	}
	return result, err
}

// refusedAmong locates each mistake in the first of the sent targets that has its subject's id, or that like it has none.
func refusedAmong(mistakes config.Mistakes, ids []string) error {
	places := map[string]int{}
	for i, id := range slices.Backward(ids) {
		places[config.Subject(store.KindTarget, id)] = i
	}
	return huma.Error422UnprocessableEntity(mistakes.Error(), each(mistakes, func(m config.Mistake) error {
		detail := detailOf(m, "")
		if i, sent := places[m.Subject]; sent {
			detail.Location = strings.Join(append([]string{fmt.Sprintf("body.targets[%d]", i)}, m.Path...), ".")
		}
		return detail
	})...)
}

func (s *server) saveAll(ctx context.Context, ids []string, edits []config.Edit) (bulkResult, error) {
	warnings, err := s.Live.Save(ctx, edits...)
	return bulkResult{ids, WarnedShape{each(warnings, func(m config.Mistake) huma.ErrorDetail { return *detailOf(m, "") })}}, err
}

package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/store"
)

var refusals = map[manage.Reason]int{
	manage.Invalid:     http.StatusUnprocessableEntity,
	manage.Missing:     http.StatusNotFound,
	manage.Taken:       http.StatusConflict,
	manage.InFile:      http.StatusConflict,
	manage.Stale:       http.StatusPreconditionFailed,
	manage.Unfit:       http.StatusConflict,
	manage.Unreachable: http.StatusBadGateway,
	manage.Forbidden:   http.StatusForbidden,
}

// problem turns an error into problem details (RFC 9457). One that is not the caller's doing goes to the log alone.
func (s *server) problem(ctx context.Context, operation string, err error) error {
	if _, told := errors.AsType[huma.StatusError](err); told {
		return err
	}
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		return refused(mistakes, "")
	}
	if question, ok := errors.AsType[manage.Question](err); ok {
		return unconfirmed(question, s.Plan().Language)
	}
	if panics.Caught(err) || errors.Is(err, store.ErrDamaged) { // both are worded for people, and a panic has been logged
		return s.explain(http.StatusInternalServerError, err)
	}
	if status, known := refusals[manage.ReasonOf(err)]; known {
		return s.explain(status, err)
	}
	if ctx.Err() == nil {
		s.Log.Error("an API request failed", "operation", operation, "error", err)
	}
	return huma.Error500InternalServerError("the request failed inside the radar; its log has the cause")
}

func (s *server) explain(status int, err error) error {
	return huma.NewError(status, radar.Explain(err).In(s.Plan().Language))
}

// refused gives the validator's messages. Those about the kind of definition that was sent are located in the body.
func refused(mistakes config.Mistakes, sent store.DefinitionKind) error {
	details := make([]error, len(mistakes))
	for i, m := range mistakes {
		details[i] = detailOf(m, sent)
	}
	return huma.Error422UnprocessableEntity(mistakes.Error(), details...)
}

func invalid(location, message string) error {
	return huma.Error422UnprocessableEntity(message, &huma.ErrorDetail{Location: location, Message: message})
}

func missing[ID string | int64](kind string, id ID) error {
	return huma.Error404NotFound(fmt.Sprintf("there is no %s %#v", kind, id))
}

// withoutValues keeps an error from repeating what was sent, which may hold secrets.
func withoutValues(_ huma.Context, _ string, body any) (any, error) {
	if problem, ok := body.(*huma.ErrorModel); ok {
		for _, detail := range problem.Errors {
			detail.Value = nil
		}
	}
	return body, nil
}

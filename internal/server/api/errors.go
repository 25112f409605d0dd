package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/server/access"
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
	language := s.language(ctx)
	if f, ok := errors.AsType[fault](err); ok {
		return f.in(inputLanguage(ctx))
	}
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		return refused(mistakes, "", inputLanguage(ctx))
	}
	if question, ok := errors.AsType[manage.Question](err); ok {
		return unconfirmed(question, language)
	}
	if panics.Caught(err) || errors.Is(err, store.ErrDamaged) { // both are worded for people, and a panic has been logged
		return huma.Error500InternalServerError(radar.Explain(err).In(language))
	}
	if status, known := refusals[manage.ReasonOf(err)]; known {
		return huma.NewError(status, radar.Explain(err).In(language))
	}
	if ctx.Err() == nil {
		s.Log.Error("an API request failed", "operation", operation, "error", err)
	}
	inside := radar.Say("the request failed inside the radar; its log has the cause", "雷达内部出错，原因见它的日志")
	return huma.Error500InternalServerError(inside.In(language))
}

// language is the person's own, or else the radar's.
func (s *server) language(ctx context.Context) radar.Language {
	return cmp.Or(access.User(ctx).Language, s.Plan().Language)
}

// inputLanguage is for what is wrong with a request. Programs may read that, so it is English unless the person chose otherwise.
func inputLanguage(ctx context.Context) radar.Language {
	return cmp.Or(access.User(ctx).Language, radar.English)
}

// refused gives the validator's messages. Those about the kind of definition that was sent are located in the body.
func refused(mistakes config.Mistakes, sent store.DefinitionKind, language radar.Language) error {
	details := each(mistakes, func(m config.Mistake) error { return detailOf(m, sent, language) })
	return huma.Error422UnprocessableEntity(radar.Explain(mistakes).In(language), details...)
}

// fault is what is wrong with a request. Its location may be empty.
type fault struct {
	status   int
	location string
	why      radar.Phrase
}

func (f fault) Error() string { return f.why.EN }

func (f fault) in(language radar.Language) error {
	message := f.why.In(language)
	if f.location == "" {
		return huma.NewError(f.status, message)
	}
	return huma.NewError(f.status, message, &huma.ErrorDetail{Location: f.location, Message: message})
}

func invalid(location string, why radar.Phrase) error {
	return fault{http.StatusUnprocessableEntity, location, why}
}

var kindsInChinese = map[string]string{
	"target": "目标", "group": "分组", "channel": "渠道", "alert": "提醒", "event": "事件", "item": "条目", "story": "话题",
}

func missing[ID string | int64](kind string, id ID) error {
	name := radar.Phrase{EN: kind, ZH: kindsInChinese[kind]}
	return fault{status: http.StatusNotFound, why: radar.Say("there is no %s %#v", "没有%s %#v", name, id)}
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

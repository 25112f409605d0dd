package api

import (
	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

// Confirming answers beforehand the question of an action that has consequences.
type Confirming struct {
	Confirm bool `query:"confirm" doc:"Go ahead, whatever the consequences. Without it, an action that has any gets 409, and lists them."`
}

func (c Confirming) consent() manage.Consent { return manage.ConfirmedIf(c.Confirm) }

// unconfirmed gives each consequence as one of the errors.
func unconfirmed(question manage.Question, language radar.Language) error {
	details := each(question.Consequences, func(consequence radar.Phrase) error {
		return &huma.ErrorDetail{Message: consequence.In(language), Location: "query.confirm"}
	})
	advice := radar.Say("nothing was changed, because of the consequences under `errors`; repeat the request with confirm=true to go ahead",
		"该操作有 `errors` 中列出的影响，因此没有做任何修改；如要继续，请加上 confirm=true 重新请求")
	return huma.Error409Conflict(advice.In(language), details...)
}

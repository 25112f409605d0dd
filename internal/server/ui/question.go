package ui

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

// confirmedField is the button by which a form says yes to a question.
const confirmedField = "confirmed"

// Consent is a form's answer to a question, or else the usual one.
func Consent(r *http.Request, usual manage.Consent) manage.Consent {
	return cmp.Or(manage.Consent(r.PostFormValue(confirmedField)), usual)
}

// Action is the words for what one button does.
type Action struct {
	// Title and Button are those of the page that asks first, if the action turns out to need one. Note is said there too.
	Title, Button, Note radar.Phrase
	// Names are what it acts on.
	Names []string
	// Back is the page to return to if the form names none. Next, if set, is where success leads instead.
	Back, Next string
	// Done is the news of success.
	Done radar.Phrase
}

// question is a page that sends the same form again, confirmed.
type question struct {
	Action
	manage.Question
	Path      string
	Fields    url.Values
	MoreNames int
}

// Answer renders what came of an action: the news, a question, or why it was refused. It returns any other error.
func (p *Pages) Answer(w http.ResponseWriter, r *http.Request, action Action, err error) error {
	action.Back = Back(r, action.Back)
	asked, isQuestion := errors.AsType[manage.Question](err)
	line, isLine := errors.AsType[manage.FileLine](err)
	switch {
	case err == nil:
		p.Redirect(w, r, cmp.Or(action.Next, action.Back), action.Done)
	case isQuestion:
		p.ask(w, r, action, asked)
	case isLine:
		p.Render(w, r, http.StatusOK, "file-line", struct{ ID, Line, Back string }{line.Target, line.Line, action.Back})
	case manage.ReasonOf(err) == manage.Missing:
		p.NotFound(w, r)
	case manage.ReasonOf(err) == manage.Forbidden:
		p.Fail(w, r, err)
	case manage.ReasonOf(err) != 0 || errors.As(err, new(config.Mistakes)):
		p.Refuse(w, r, action.Back, radar.Say("Nothing was changed: %s.", "没有做任何修改：%s。", radar.Explain(err)))
	default:
		return err
	}
	return nil
}

func (p *Pages) ask(w http.ResponseWriter, r *http.Request, action Action, asked manage.Question) {
	const listedNames = 20
	q := question{Action: action, Question: asked, Path: r.URL.EscapedPath(), Fields: maps.Clone(r.PostForm)}
	q.Fields.Del(confirmedField)
	q.Fields.Set("back", action.Back)
	q.MoreNames = max(len(q.Names)-listedNames, 0)
	q.Names = q.Names[:len(q.Names)-q.MoreNames]
	p.Render(w, r, http.StatusOK, "question", q)
}

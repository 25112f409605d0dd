// Package manage holds every action that a person can take, once. The commands,
// the pages and the API parse a request, call one method with the acting user,
// and render the answer: a result, a Refusal, config.Mistakes or a Question.
package manage

import (
	"time"

	"plfm-radar/internal/engine"
)

// Manager acts on one working radar. It keeps no state of its own.
type Manager struct{ engine *engine.Engine }

// New returns the manager of an engine.
func New(e *engine.Engine) Manager { return Manager{e} }

func (m Manager) now() time.Time { return m.engine.Scanner.Now() }

package audit

import (
	"net/http"
	"strconv"
	"strings"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
)

// secretField goes before the path of a secret, in the name of its field.
const secretField = "secret:"

func versionOf(r *http.Request) manage.Version {
	entry, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // no entry is 0
	return manage.Version{Entry: entry, Before: r.FormValue("before") != ""}
}

// offer shows what restoring would change, and asks for the secrets that were not kept.
func (s server) offer(w http.ResponseWriter, r *http.Request) {
	version := versionOf(r)
	restoration, err := s.manage.Restoration(r.Context(), access.User(r.Context()), version)
	if err != nil {
		s.answer(w, r, restoration, err)
		return
	}
	s.pages.Render(w, r, http.StatusOK, "restore", struct {
		manage.Version
		manage.Restoration
		Back string
	}{version, restoration, ui.Back(r, "/audit")})
}

func (s server) restore(w http.ResponseWriter, r *http.Request) {
	version, secrets := versionOf(r), map[string]radar.Secret{}
	for name := range r.PostForm {
		if path, isSecret := strings.CutPrefix(name, secretField); isSecret && r.PostForm.Get(name) != "" {
			secrets[path] = radar.Secret(r.PostForm.Get(name))
		}
	}
	restoration, err := s.manage.Restore(r.Context(), access.User(r.Context()), version, secrets, ui.Consent(r, manage.AskIfNeeded))
	s.answer(w, r, restoration, err)
}

func (s server) answer(w http.ResponseWriter, r *http.Request, restoration manage.Restoration, err error) {
	action := ui.Action{
		Title: radar.Say("Restore this version?", "恢复到这个版本？"), Button: radar.Say("Restore", "恢复"),
		Back: "/audit", Next: ui.Path("/audit?kind=%s&subject=%s", string(restoration.Kind), restoration.ID),
		Done: radar.Say("The version is restored.", "已恢复到该版本。"),
	}
	if err := s.pages.Answer(w, r, action, err); err != nil {
		s.pages.Fail(w, r, err)
	}
}

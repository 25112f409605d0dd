package editor

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// draft is one definition in its form.
type draft struct {
	form
	Kind store.DefinitionKind
	// ID is empty until it has been saved.
	ID string
	// Outcome is what came of a test or a backtest.
	Outcome *outcome
	// Stale is set if someone else saved while this was being edited; Differences are then what sets the two apart.
	Stale       bool
	Differences []difference

	// Consequences are what saving would do, which the user has yet to confirm by sending Yes.
	Consequences []radar.Phrase
	Yes          manage.Consent

	stored  manage.Definition
	user    radar.User
	consent manage.Consent
}

type outcome struct {
	Tone    string
	Text    radar.Phrase
	Details []radar.Phrase
}

// New reports whether saving would create the definition.
func (d *draft) New() bool { return d.ID == "" && d.Kind != store.KindSettings }

// InFile reports whether the file defines it.
func (d *draft) InFile() bool { return d.stored.Origin == store.OriginFile }

// Shared reports whether others than the user's groups have it too.
func (d *draft) Shared() bool { return d.stored.Shared }

// ReadOnly reports whether it cannot be changed here.
func (d *draft) ReadOnly() bool { return d.InFile() || d.Shared() }

// AllGroups reports whether the user is a member of all groups, and so may add and delete them.
func (d *draft) AllGroups() bool { return d.user.AllGroups }

// firstGroups are those that the form of a new target or channel starts with: the request's, or else the user's own.
func (ed *editor) firstGroups(r *http.Request) []string {
	if home := ed.manage.Home(access.User(r.Context())); home != "" && len(r.Form["group"]) == 0 {
		return []string{home}
	}
	return r.Form["group"]
}

// concealed is the stored definition as people may see it.
func (d *draft) concealed() radar.Fields {
	return tree.Without(d.stored.Concealed(), "id")
}

// open starts a draft of the definition that a request names, with what was posted. Nothing is filled in for a GET.
func (ed *editor) open(r *http.Request, kind store.DefinitionKind, sections func(*config.Plan, *draft) []*section) (d *draft, err error) {
	d = &draft{Kind: kind, ID: r.PathValue("id"), user: access.User(r.Context()), consent: ui.Consent(r, manage.AskIfNeeded)}
	if kind == store.KindSettings {
		d.stored, err = ed.manage.Definition(r.Context(), d.user, kind, store.OriginWeb)
	} else if d.ID != "" {
		d.stored, err = ed.manage.Definition(r.Context(), d.user, kind, d.ID)
		d.ID = d.stored.Name
	}
	d.stored.Kind = kind // a new one has nothing stored
	d.Sections, d.Values = sections(ed.view(r.Context()).Plan, d), r.PostForm
	if r.Method != http.MethodPost {
		d.Values = url.Values{"version": {d.stored.Version()}}
	}
	if err == nil && r.Method == http.MethodPost && d.InFile() && !d.Shared() {
		d.Problems = append(d.Problems, problem{Phrase: inTheFile})
	}
	return d, err
}

var inTheFile = radar.Say("This is defined in the configuration file, so change it there.", "这一项定义在配置文件中，请到配置文件里修改。")

// id is the definition's own, or the one typed for it, or else a new one.
func (ed *editor) id(ctx context.Context, d *draft, settings radar.Fields) (string, error) {
	if id := cmp.Or(d.ID, settings.Get("id").String()); id != "" {
		return id, nil
	}
	return ed.manage.NewID(ctx, d.user, d.Kind, settings)
}

// change gives settings their id, unless they have their own.
func (d *draft) change(settings radar.Fields, id string) manage.Change {
	if d.Kind != store.KindSettings {
		typed := radar.Text(cmp.Or(settings.Get("id").String(), id))
		settings = tree.Merge(radar.Fields{{Name: "id", Value: typed}}, settings)
	}
	return manage.Change{Kind: d.Kind, ID: d.ID, Settings: d.keepSpelling(settings)}
}

// subjectOf names a change as its mistakes do.
func subjectOf(change manage.Change) string {
	if change.Kind == store.KindSettings {
		return ""
	}
	return config.Subject(change.Kind, change.Settings.Get("id").String())
}

// try returns the plan that saving would give. It is nil if the form now shows why there is none.
func (ed *editor) try(ctx context.Context, d *draft, settings radar.Fields, id string) (*config.Plan, error) {
	change := d.change(settings, id)
	plan, warnings, err := ed.manage.Try(ctx, d.user, change)
	if err != nil {
		return nil, d.refused(err, change)
	}
	d.place(warnings, subjectOf(change), true)
	return plan, nil
}

// save reports whether it did; if not, the form shows why.
func (ed *editor) save(ctx context.Context, d *draft, settings radar.Fields, id string) (warnings config.Mistakes, saved bool, err error) {
	change := d.change(settings, id)
	change.Version = d.Values.Get("version")
	warnings, err = ed.manage.Save(ctx, d.user, d.consent, change)
	return warnings, err == nil, d.refused(err, change)
}

// refused shows an error that the user can mend or a question that they can answer, and returns any other.
func (d *draft) refused(err error, change manage.Change) error {
	mistakes, invalid := errors.AsType[config.Mistakes](err)
	question, asked := errors.AsType[manage.Question](err)
	switch reason := manage.ReasonOf(err); {
	case invalid:
		d.place(mistakes, subjectOf(change), false)
	case asked:
		d.Consequences, d.Yes = question.Consequences, question.Yes()
	case reason == manage.Taken:
		id := d.Control("id")
		id.Problems = append(id.Problems, problem{Phrase: radar.Say("This ID is taken. Choose another, or leave it empty.", "这个 ID 已被占用，请换一个或留空。")})
	case reason == manage.Stale:
		d.conflict()
	case reason == manage.InFile:
		d.Problems = append(d.Problems, problem{Phrase: inTheFile})
	default:
		return err
	}
	return nil
}

// show draws a page that holds a draft.
func (ed *editor) show(w http.ResponseWriter, r *http.Request, page string, d *draft, data any) error {
	d.bind()
	status := http.StatusOK
	switch {
	case d.Stale || d.Consequences != nil || d.ReadOnly() && r.Method == http.MethodPost:
		status = http.StatusConflict
	case d.Faulty():
		status = http.StatusUnprocessableEntity
	}
	ed.pages.Render(w, r, status, page, data)
	return nil
}

package editor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// definition is a stored one with its settings read, secrets included.
type definition struct {
	store.Definition
	settings radar.Fields
}

func (ed *editor) definition(ctx context.Context, kind store.DefinitionKind, name string) (d definition, err error) {
	if kind == store.KindTarget {
		name = config.DefinitionOf(name)
	}
	var found bool
	if d.Definition, found, err = ed.Store.Definition(ctx, kind, name); err != nil {
		return d, err
	}
	if !found && kind != store.KindSettings {
		return d, errNotFound
	}
	d.settings, err = config.Settings(d.Body)
	return d, err
}

// changed is the edit that gives a definition other settings, unless someone else got there first.
func (d definition) changed(kind store.DefinitionKind, settings radar.Fields) config.Edit {
	return config.Edit{Kind: kind, ID: d.Name, Origin: store.OriginWeb, Version: config.Version(d.Definition), Body: config.YAML(radar.Object(settings))}
}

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

	stored definition
}

type outcome struct {
	Tone    string
	Text    radar.Phrase
	Details []radar.Phrase
}

// New reports whether saving would create the definition.
func (d *draft) New() bool { return d.ID == "" && d.Kind != store.KindSettings }

// ReadOnly reports whether the file defines it.
func (d *draft) ReadOnly() bool { return d.stored.Origin == store.OriginFile }

// concealed is the stored definition as people may see it.
func (d *draft) concealed() radar.Fields {
	return without(config.Conceal(d.Kind, d.stored.Origin, d.stored.settings), "id")
}

// open starts a draft of the definition that a request names, with what was posted. Nothing is filled in for a GET.
func (ed *editor) open(r *http.Request, kind store.DefinitionKind, sections func(*config.Plan, *draft) []*section) (d *draft, err error) {
	d = &draft{Kind: kind, ID: r.PathValue("id")}
	if kind == store.KindSettings {
		d.stored, err = ed.definition(r.Context(), kind, store.OriginWeb)
	} else if d.ID != "" {
		d.stored, err = ed.definition(r.Context(), kind, d.ID)
		d.ID = d.stored.Name
	}
	d.Sections, d.Values = sections(ed.Plan(), d), r.PostForm
	if r.Method != http.MethodPost {
		d.Values = url.Values{"version": {config.Version(d.stored.Definition)}}
	}
	if err == nil && r.Method == http.MethodPost && d.ReadOnly() {
		d.Problems = append(d.Problems, problem{Phrase: inTheFile})
	}
	return d, err
}

var inTheFile = radar.Say("This is defined in the configuration file, so change it there.", "这一项定义在配置文件中，请到配置文件里修改。")

// edit gives settings their secrets back and their id, which is the one made for them unless they have their own.
func (d *draft) edit(settings radar.Fields, id string) (edit config.Edit, subject string, err error) {
	if d.Kind != store.KindSettings {
		if typed := settings.Get("id"); !typed.IsNull() {
			id = typed.String()
		} else if !d.New() {
			id = d.ID
		}
		settings, subject = merge(radar.Fields{{Name: "id", Value: radar.Text(id)}}, settings), fmt.Sprintf("%s %q", d.Kind, id)
	}
	restored, err := config.Restore(d.Kind, settings, d.stored.settings)
	return config.Edit{Kind: d.Kind, ID: d.ID, Origin: store.OriginWeb, Body: config.YAML(radar.Object(restored))}, subject, err
}

// try returns the plan that saving would give. It is nil if the form now shows why there is none.
func (ed *editor) try(ctx context.Context, d *draft, settings radar.Fields, id string) (*config.Plan, error) {
	edit, subject, err := d.edit(settings, id)
	if err != nil {
		return nil, d.refused(err, subject)
	}
	plan, warnings, err := ed.Live.Try(ctx, edit)
	if err != nil {
		return nil, d.refused(err, subject)
	}
	d.place(warnings, subject, true)
	return plan, nil
}

// save reports whether it did; if not, the form shows why.
func (ed *editor) save(ctx context.Context, d *draft, settings radar.Fields, id string) (warnings config.Mistakes, saved bool, err error) {
	edit, subject, err := d.edit(settings, id)
	if err == nil {
		if !d.New() {
			edit.Version = d.Values.Get("version")
		}
		warnings, err = ed.Live.Save(ctx, edit)
	}
	return warnings, err == nil, d.refused(err, subject)
}

// refused shows an error that the user can mend, and returns any other.
func (d *draft) refused(err error, subject string) error {
	mistakes, invalid := errors.AsType[config.Mistakes](err)
	switch {
	case invalid:
		d.place(mistakes, subject, false)
	case errors.Is(err, config.ErrExists):
		id := d.Control("id")
		id.Problems = append(id.Problems, problem{Phrase: radar.Say("This ID is taken. Choose another, or leave it empty.", "这个 ID 已被占用，请换一个或留空。")})
	case errors.Is(err, config.ErrStale):
		d.conflict()
	case errors.Is(err, config.ErrReadOnly):
		d.Problems = append(d.Problems, problem{Phrase: inTheFile})
	case errors.Is(err, config.ErrNotFound):
		return errNotFound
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
	case d.Stale || d.ReadOnly() && r.Method == http.MethodPost:
		status = http.StatusConflict
	case d.Faulty():
		status = http.StatusUnprocessableEntity
	}
	ed.pages.Render(w, r, status, page, data)
	return nil
}

// freeID makes an id from a name, unlike any that is taken.
func freeID(name, fallback string, taken func(string) bool) string {
	const longest = 40
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	letters := []rune(strings.Join(parts, "-"))
	base := string(letters[:min(longest, len(letters))])
	if base == "" {
		base = fallback
	}
	id := base
	for n := 2; taken(id); n++ {
		id = base + "-" + strconv.Itoa(n)
	}
	return id
}

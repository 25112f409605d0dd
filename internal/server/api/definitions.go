package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Sent is a definition in a request. It stays bytes until the configuration's own validator has it.
type Sent struct {
	RawBody []byte `contentType:"application/json"`
}

func (in Sent) settings() (radar.Fields, error) {
	var body radar.Value
	if err := unmarshal(in.RawBody, &body); err != nil {
		return nil, huma.Error400BadRequest("the body is not JSON: " + err.Error())
	}
	if body.Kind() != radar.ObjectValue {
		return nil, invalid("body", "the body must be a JSON object, with the keys of the configuration file")
	}
	return body.Object(), nil
}

// taking registers an operation whose body is a definition.
func taking[In, Out any](s *server, kind store.DefinitionKind, op huma.Operation, run func(context.Context, *In) (*Out, error)) {
	op.SkipValidateBody, op.RequestBody = true, &huma.RequestBody{Content: map[string]*huma.MediaType{}}
	handle(s, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := run(ctx, in)
		if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
			return nil, refused(mistakes, kind)
		}
		return out, err
	})
	op.RequestBody.Content[mediaJSON] = &huma.MediaType{Schema: definitionRef(kind)}
}

// Guarded makes a change depend on what the caller last read.
type Guarded struct {
	IfMatch string `header:"If-Match" doc:"The ETag that was read. If the definition has changed since, the answer is 412."`
}

func (g Guarded) admits(d store.Definition) bool {
	for tag := range strings.SplitSeq(g.IfMatch, ",") {
		// A proxy that compresses replies marks their tags as weak.
		if tag = strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "W/"), `"`); tag == "*" || tag == config.Version(d) {
			return true
		}
	}
	return g.IfMatch == ""
}

type versioned[Shape any] struct {
	ETag string `header:"ETag" doc:"The version of the definition."`
	Body record[Shape]
}

type created[Shape any] struct {
	Location string `header:"Location"`
	ETag     string `header:"ETag" doc:"The version of the definition."`
	Body     record[Shape]
}

// resource is one kind of definition.
type resource[Shape any] struct {
	*server
	kind store.DefinitionKind
	// standing spells the one with an id, or all for the empty id, as they run now.
	standing func(ctx context.Context, id string) ([]radar.Fields, error)
}

func (s *server) definitionRoutes() {
	resource[targetShape]{s, store.KindTarget, s.targets}.register()
	resource[groupShape]{s, store.KindGroup, s.groups}.register()
	resource[channelShape]{s, store.KindChannel, s.channels}.register()

	settings := resource[settingsShape]{s, store.KindSettings, s.fileSettings}
	handle(s, route("GET /settings", "get-settings", "Read the settings"), func(ctx context.Context, _ *struct{}) (*versioned[settingsShape], error) {
		return settings.get(ctx, store.OriginWeb)
	})
	taking(s, store.KindSettings, route("PUT /settings", "replace-settings", "Replace the settings made outside the file"), func(ctx context.Context, in *struct {
		Guarded
		Sent
	}) (*versioned[settingsShape], error) {
		return settings.replace(ctx, store.OriginWeb, in.Guarded, in.Sent)
	})
}

func (r resource[Shape]) register() {
	kind, path := string(r.kind), " /"+string(r.kind)+"s"
	answer(r.server, route("GET"+path, "list-"+kind+"s", "List the "+kind+"s"), func(ctx context.Context, _ *struct{}) (page[record[Shape]], error) {
		rows, err := r.standing(ctx, "")
		return whole[Shape](rows, func(f radar.Fields) radar.Fields { return f }), err
	})
	taking(r.server, r.kind, answering(http.StatusCreated, route("POST"+path, "create-"+kind, "Create a "+kind)), r.create)
	handle(r.server, route("GET"+path+"/{id}", "get-"+kind, "Read a "+kind+" with its definition"), func(ctx context.Context, in *Named) (*versioned[Shape], error) {
		return r.get(ctx, in.ID)
	})
	taking(r.server, r.kind, route("PUT"+path+"/{id}", "replace-"+kind, "Replace a "+kind+"'s definition"), func(ctx context.Context, in *struct {
		Named
		Guarded
		Sent
	}) (*versioned[Shape], error) {
		return r.replace(ctx, in.ID, in.Guarded, in.Sent)
	})
	perform(r.server, route("DELETE"+path+"/{id}", "delete-"+kind, "Delete a "+kind+" and keep its history"), func(ctx context.Context, in *struct {
		Named
		Guarded
	}) error {
		old, err := r.editable(ctx, in.ID, in.Guarded)
		if err == nil {
			_, err = r.Live.Save(ctx, config.Edit{Kind: r.kind, ID: in.ID, Origin: store.OriginWeb, Version: config.Version(old)})
		}
		if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
			return inUse(kind, mistakes)
		}
		return err
	})
}

// inUse refuses a deletion. The mistakes are those that it would cause.
func inUse(kind string, mistakes config.Mistakes) error {
	users := each(mistakes, func(m config.Mistake) string { return cmp.Or(m.Subject, "the settings") })
	details := each(mistakes, func(m config.Mistake) error { return detailOf(m, "") })
	return huma.Error422UnprocessableEntity(fmt.Sprintf("the %s is still used by %s; remove it there first", kind, strings.Join(slices.Compact(users), ", ")), details...)
}

// stored returns a definition. The settings exist even before any are saved.
func (r resource[Shape]) stored(ctx context.Context, id string) (store.Definition, error) {
	d, found, err := r.Store.Definition(ctx, r.kind, id)
	if err == nil && !found && r.kind != store.KindSettings {
		err = missing(string(r.kind), id)
	}
	return d, err
}

func (r resource[Shape]) editable(ctx context.Context, id string, guard Guarded) (store.Definition, error) {
	d, err := r.stored(ctx, id)
	switch {
	case err != nil:
		return d, err
	case d.Origin == store.OriginFile:
		return d, fmt.Errorf("%s %q: %w", r.kind, id, config.ErrReadOnly)
	case !guard.admits(d):
		return d, fmt.Errorf("%w; read it again, and repeat the change with the new ETag", config.ErrStale)
	default:
		return d, nil
	}
}

func (r resource[Shape]) get(ctx context.Context, id string) (*versioned[Shape], error) {
	name := id
	if r.kind == store.KindTarget {
		name = config.DefinitionOf(id)
	}
	d, err := r.stored(ctx, name)
	if err != nil {
		return nil, err
	}
	settings, err := concealed(d)
	if err != nil {
		return nil, err
	}
	rows, err := r.standing(ctx, id)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, missing(string(r.kind), id)
	}
	rows[0].Set("definition", radar.Object(settings))
	return &versioned[Shape]{ETag: `"` + config.Version(d) + `"`, Body: record[Shape](rows[0])}, nil
}

func (r resource[Shape]) create(ctx context.Context, in *Sent) (*created[Shape], error) {
	settings, err := in.settings()
	if err != nil {
		return nil, err
	}
	id := strings.TrimSpace(settings.Get("id").String())
	out, err := r.save(ctx, id, settings, store.Definition{})
	if err != nil {
		return nil, err
	}
	// A relative address holds under any path prefix.
	return &created[Shape]{string(r.kind) + "s/" + url.PathEscape(id), out.ETag, out.Body}, nil
}

func (r resource[Shape]) replace(ctx context.Context, id string, guard Guarded, in Sent) (*versioned[Shape], error) {
	settings, err := in.settings()
	if err != nil {
		return nil, err
	}
	old, err := r.editable(ctx, id, guard)
	if err != nil {
		return nil, err
	}
	return r.save(ctx, id, settings, old)
}

func (r resource[Shape]) save(ctx context.Context, id string, settings radar.Fields, old store.Definition) (*versioned[Shape], error) {
	edit, err := editOf(r.kind, settings, old)
	if err != nil {
		return nil, err
	}
	warnings, err := r.Live.Save(ctx, edit)
	if err != nil {
		return nil, err
	}
	out, err := r.get(ctx, id)
	if err == nil {
		out.Body = append(out.Body, objects("warnings", warnings, func(m config.Mistake) radar.Fields {
			detail := detailOf(m, r.kind)
			return radar.Fields{text("message", detail.Message), text("location", detail.Location)}
		}))
	}
	return out, err
}

// editOf makes the edit that puts settings in place of old, which is zero for a new definition.
func editOf(kind store.DefinitionKind, settings radar.Fields, old store.Definition) (config.Edit, error) {
	stored, err := settingsOf(old)
	if err == nil {
		settings, err = config.Restore(kind, settings, stored)
	}
	// The version keeps the secrets just restored from overwriting newer ones.
	return config.Edit{Kind: kind, ID: old.Name, Body: config.YAML(radar.Object(settings)), Origin: store.OriginWeb, Version: config.Version(old)}, err
}

func settingsOf(d store.Definition) (radar.Fields, error) {
	if d.Body == "" {
		return nil, nil
	}
	return config.Settings(d.Body)
}

func concealed(d store.Definition) (radar.Fields, error) {
	settings, err := settingsOf(d)
	if len(settings) == 0 {
		return nil, err
	}
	return config.Conceal(d.Kind, d.Origin, settings), nil
}

func detailOf(m config.Mistake, sent store.DefinitionKind) *huma.ErrorDetail {
	about, _, _ := strings.Cut(m.Subject, " ")
	if sent == "" || about != "" && about != string(sent) {
		return &huma.ErrorDetail{Message: m.String()}
	}
	return &huma.ErrorDetail{Message: m.Phrase.EN, Location: strings.Join(append([]string{"body"}, m.Path...), ".")}
}

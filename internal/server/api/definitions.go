package api

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

// Sent is a definition in a request. It stays bytes until the configuration's own validator has it.
type Sent struct {
	RawBody []byte `contentType:"application/json"`
}

func (in Sent) settings() (radar.Fields, error) {
	var body radar.Value
	if err := unmarshal(in.RawBody, &body); err != nil {
		return nil, fault{status: http.StatusBadRequest, why: radar.Say("the body is not JSON: %s", "请求体不是 JSON：%s", err.Error())}
	}
	if body.Kind() != radar.ObjectValue {
		return nil, invalid("body",
			radar.Say("the body must be a JSON object, with the keys of the configuration file", "请求体必须是 JSON 对象，键名与配置文件相同"))
	}
	return body.Object(), nil
}

// taking registers an operation whose body is a definition.
func taking[In, Out any](s *server, kind store.DefinitionKind, op huma.Operation, run func(context.Context, *In) (*Out, error)) {
	op.SkipValidateBody, op.RequestBody = true, &huma.RequestBody{Content: map[string]*huma.MediaType{}}
	handle(s, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := run(ctx, in)
		if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
			return nil, refused(mistakes, kind, inputLanguage(ctx))
		}
		return out, err
	})
	op.RequestBody.Content[mediaJSON] = &huma.MediaType{Schema: definitionRef(kind)}
}

// Guarded makes a change depend on what the caller last read.
type Guarded struct {
	IfMatch string `header:"If-Match" doc:"The ETag that was read. If the definition has changed since, the answer is 412."`
}

// version returns the one that a change must find: the present one, if the request admits that.
func (g Guarded) version(present string) string {
	for tag := range strings.SplitSeq(g.IfMatch, ",") {
		// A proxy that compresses replies marks their tags as weak.
		if tag = strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "W/"), `"`); tag == "*" || tag == present {
			return present
		}
	}
	return g.IfMatch
}

type versioned[R any] struct {
	ETag string `header:"ETag" doc:"The version of the definition."`
	Body R
}

type created[R any] struct {
	Location string `header:"Location"`
	ETag     string `header:"ETag" doc:"The version of the definition."`
	Body     R
}

// resource is one kind of definition.
type resource[R defined[R]] struct {
	*server
	kind store.DefinitionKind
	// standing spells the one with an id, or all for the empty id, as they run now.
	standing func(ctx context.Context, id string) ([]R, error)
}

func (s *server) definitionRoutes() {
	resource[targetRecord]{s, store.KindTarget, s.targets}.register()
	resource[groupRecord]{s, store.KindGroup, s.groups}.register()
	resource[channelRecord]{s, store.KindChannel, s.channels}.register()

	settings := resource[settingsRecord]{s, store.KindSettings, s.fileSettings}
	read := route("GET /settings", "get-settings", "Read the settings")
	handle(s, read, func(ctx context.Context, _ *struct{}) (*versioned[settingsRecord], error) {
		return settings.get(ctx, store.OriginWeb, Saved{})
	})
	replace := route("PUT /settings", "replace-settings", "Replace the settings made outside the file")
	taking(s, store.KindSettings, replace, func(ctx context.Context, in *struct {
		Guarded
		Confirming
		Sent
	}) (*versioned[settingsRecord], error) {
		return settings.replace(ctx, store.OriginWeb, in.Guarded, in.Confirming, in.Sent)
	})
}

func (r resource[R]) register() {
	kind, path := string(r.kind), " /"+string(r.kind)+"s"
	answer(r.server, route("GET"+path, "list-"+kind+"s", "List the "+kind+"s"), func(ctx context.Context, _ *struct{}) (page[R], error) {
		rows, err := r.standing(ctx, "")
		return page[R]{Data: rows}, err
	})
	taking(r.server, r.kind, answering(http.StatusCreated, route("POST"+path, "create-"+kind, "Create a "+kind)), r.create)
	read := route("GET"+path+"/{id}", "get-"+kind, "Read a "+kind+" with its definition")
	handle(r.server, read, func(ctx context.Context, in *Named) (*versioned[R], error) {
		return r.get(ctx, in.ID, Saved{})
	})
	taking(r.server, r.kind, route("PUT"+path+"/{id}", "replace-"+kind, "Replace a "+kind+"'s definition"), func(ctx context.Context, in *struct {
		Named
		Guarded
		Confirming
		Sent
	}) (*versioned[R], error) {
		return r.replace(ctx, in.ID, in.Guarded, in.Confirming, in.Sent)
	})
	remove := route("DELETE"+path+"/{id}", "delete-"+kind, "Delete a "+kind+" and keep its history")
	perform(r.server, remove, func(ctx context.Context, in *struct {
		Named
		Guarded
		Confirming
	}) error {
		old, err := r.manage.Definition(ctx, access.User(ctx), r.kind, in.ID)
		if err != nil {
			return err
		}
		deletion := manage.Deletion{Kind: r.kind, ID: in.ID, Version: in.version(old.Version())}
		return r.manage.Delete(ctx, access.User(ctx), deletion, in.consent())
	})
}

func (r resource[R]) get(ctx context.Context, id string, saved Saved) (*versioned[R], error) {
	d, err := r.manage.Definition(ctx, access.User(ctx), r.kind, id)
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
	return &versioned[R]{ETag: `"` + d.Version() + `"`, Body: rows[0].with(concealed(d), saved)}, nil
}

func (r resource[R]) create(ctx context.Context, in *struct {
	Confirming
	Sent
}) (*created[R], error) {
	settings, err := in.settings()
	if err != nil {
		return nil, err
	}
	changes, err := r.manage.WithIDs(ctx, access.User(ctx), manage.Change{Kind: r.kind, Settings: settings})
	if err != nil {
		return nil, err
	}
	id := strings.TrimSpace(changes[0].Settings.Get("id").String())
	out, err := r.save(ctx, id, changes[0], in.Confirming)
	if err != nil {
		return nil, err
	}
	// A relative address holds under any path prefix.
	return &created[R]{string(r.kind) + "s/" + url.PathEscape(id), out.ETag, out.Body}, nil
}

func (r resource[R]) replace(ctx context.Context, id string, guard Guarded, confirming Confirming, in Sent) (*versioned[R], error) {
	settings, err := in.settings()
	if err != nil {
		return nil, err
	}
	old, err := r.manage.Definition(ctx, access.User(ctx), r.kind, id)
	if err != nil {
		return nil, err
	}
	change := manage.Change{Kind: r.kind, ID: id, Settings: settings, Version: guard.version(old.Version())}
	return r.save(ctx, id, change, confirming)
}

func (r resource[R]) save(ctx context.Context, id string, change manage.Change, confirming Confirming) (*versioned[R], error) {
	warnings, err := r.manage.Save(ctx, access.User(ctx), confirming.consent(), change)
	if err != nil {
		return nil, err
	}
	found, err := r.manage.Matching(ctx, access.User(ctx), r.kind, id)
	if err != nil {
		return nil, err
	}
	details := each(warnings, func(m config.Mistake) huma.ErrorDetail { return *detailOf(m, r.kind, inputLanguage(ctx)) })
	return r.get(ctx, id, Saved{Warned{details}, Matched{found}})
}

func concealed(d manage.Definition) radar.Fields {
	if len(d.Settings) == 0 {
		return nil
	}
	return d.Concealed()
}

func detailOf(m config.Mistake, sent store.DefinitionKind, language radar.Language) *huma.ErrorDetail {
	about, _, _ := strings.Cut(m.Subject, " ")
	if sent == "" || about != "" && about != string(sent) {
		return &huma.ErrorDetail{Message: m.In(language)}
	}
	return &huma.ErrorDetail{Message: m.Phrase.In(language), Location: strings.Join(append([]string{"body"}, m.Path...), ".")}
}

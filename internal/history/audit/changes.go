package audit

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/store"
)

// Change is what became of one setting.
type Change struct {
	Setting string      `json:"setting" example:"alerts.window"`
	Old     radar.Value `json:"old" doc:"Null if it was not set, and [hidden] if it may hold a secret."`
	New     radar.Value `json:"new"`
}

// WithoutOthersShop takes out of a definition a `same_as` that names a target out of the reader's sight.
func WithoutOthersShop(r store.Reader, settings radar.Fields) radar.Fields {
	return slices.DeleteFunc(slices.Clone(settings), func(f radar.Field) bool {
		return f.Name == "same_as" && f.Value.String() != config.Apart && !r.Sees(f.Value.String())
	})
}

// IsOthersToo reports whether a version of a definition is in a group that is not the user's.
func IsOthersToo(user radar.User, settings radar.Fields) bool {
	return slices.ContainsFunc(elements(settings.Get("group")), func(g radar.Value) bool { return !user.Sees(g.String()) })
}

// Changes compares two concealed versions of a definition for a user. Secrets are the paths of those that differ.
func Changes(user radar.User, before, after radar.Fields, secrets []string) (changes []Change) {
	shared := IsOthersToo(user, before) || IsOthersToo(user, after)
	var compare func(path string, was, now radar.Value)
	compare = func(path string, was, now radar.Value) {
		if isSection(was) && isSection(now) {
			for _, name := range names(was.Object(), now.Object()) {
				compare(strings.TrimPrefix(path+"."+name, "."), was.Object().Get(name), now.Object().Get(name))
			}
			return
		}
		switch {
		case shared && (path == "channels" || path == "same_as"): // these may name what is the other group's
			return
		case shared && path == "group":
			was, now = ownGroups(user, was), ownGroups(user, now)
		}
		within := func(secret string) bool { return secret == path || strings.HasPrefix(secret, path+".") }
		differs := !was.Equal(now) || slices.ContainsFunc(secrets, within)
		if differs && path != "id" {
			changes = append(changes, Change{path, shown(path, was), shown(path, now)})
		}
	}
	compare("", radar.Object(before), radar.Object(after))
	return changes
}

func isSection(v radar.Value) bool { return v.IsNull() || v.Kind() == radar.ObjectValue }

// names returns those of either version, each once.
func names(was, now radar.Fields) (all []string) {
	seen := map[string]bool{}
	for _, field := range slices.Concat(now, was) {
		if !seen[field.Name] {
			seen[field.Name] = true
			all = append(all, field.Name)
		}
	}
	return all
}

func elements(v radar.Value) []radar.Value {
	if v.IsNull() || v.Kind() == radar.ListValue {
		return v.List()
	}
	return []radar.Value{v}
}

func ownGroups(user radar.User, groups radar.Value) radar.Value {
	own := slices.DeleteFunc(slices.Clone(elements(groups)), func(g radar.Value) bool { return !user.Sees(g.String()) })
	if len(own) == 0 {
		return radar.Value{}
	}
	return radar.List(own)
}

var longWord = lazy.Regexp(`[\w-]{16,}`)

// shown hides more than the editor does, since more people read the trail, and for longer:
// a request's body, an address's query, and any part of its path that could be a key.
func shown(path string, v radar.Value) radar.Value {
	if v.IsNull() {
		return v
	}
	setting := path[strings.LastIndex(path, ".")+1:]
	if setting == "body" {
		return radar.Text(config.Placeholder)
	}
	address, err := url.Parse(strings.ReplaceAll(strings.TrimSpace(v.String()), config.Placeholder, "…"))
	if err != nil || address.Host == "" {
		if setting == "url" {
			return radar.Text(config.Placeholder)
		}
		return v
	}
	text := address.Scheme + "://" + address.Host + longWord().ReplaceAllStringFunc(address.Path, func(word string) string {
		if strings.ContainsAny(word, "0123456789") {
			return "…"
		}
		return word
	})
	if cmp.Or(address.RawQuery, address.Fragment) != "" {
		text += "?…"
	}
	return radar.Text(text)
}

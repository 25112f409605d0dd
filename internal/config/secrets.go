package config

import (
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/store"
)

// Placeholder stands for a secret that is kept as it is.
const Placeholder = radar.Hidden

var specs = map[store.DefinitionKind]reflect.Type{
	store.KindSettings: reflect.TypeFor[fileSpec](), store.KindChannel: reflect.TypeFor[channelSpec](),
	store.KindGroup: reflect.TypeFor[groupSpec](), store.KindTarget: reflect.TypeFor[targetSpec](),
}

// secret is one value whose spec calls it a radar.Secret.
type secret struct {
	value radar.Value
	// path leads to it from the top of the definition. Its first depth steps
	// lead to owner, the nearest settings around it that have a spec of their own.
	path  []string
	depth int
	owner radar.Fields
	spec  reflect.Type
}

func (s secret) key() string { return s.path[s.depth] }

func (s secret) under(step string, value radar.Value) secret {
	s.path, s.value = append(slices.Clip(s.path), step), value
	return s
}

// replaceSecrets copies settings, with what replace returns in place of each secret that is set.
func replaceSecrets(kind store.DefinitionKind, settings radar.Fields, replace func(secret) radar.Value) radar.Fields {
	return secret{value: radar.Object(settings)}.walk(specs[kind], replace).Object()
}

func (s secret) walk(t reflect.Type, replace func(secret) radar.Value) radar.Value {
	switch kind := t.Kind(); {
	case s.value.IsNull() || s.value.Equal(radar.Text("")):
		return s.value
	case t == reflect.TypeFor[radar.Secret]():
		return replace(s)
	case kind == reflect.Slice && s.value.Kind() == radar.ListValue:
		elements := slices.Clone(s.value.List())
		for i, element := range elements {
			elements[i] = s.under(strconv.Itoa(i), element).walk(t.Elem(), replace)
		}
		return radar.List(elements)
	case kind == reflect.Pointer || kind == reflect.Slice: // a single value is a list of one
		return s.walk(t.Elem(), replace)
	case s.value.Kind() != radar.ObjectValue || kind != reflect.Map && kind != reflect.Struct:
		return s.value
	}
	fields := slices.Clone(s.value.Object())
	if t.Kind() == reflect.Struct && t != reflect.TypeFor[authSpec]() && t != reflect.TypeFor[stepSpec]() { // these go where their target does
		s.depth, s.owner, s.spec = len(s.path), s.value.Object(), t
	}
	for i, field := range fields {
		if t.Kind() == reflect.Map {
			fields[i].Value = s.under(field.Name, field.Value).walk(t.Elem(), replace)
		} else if index, known := keysOf(t)[field.Name]; known {
			fields[i].Value = s.under(field.Name, field.Value).walk(t.FieldByIndex(index).Type, replace)
		}
	}
	return radar.Object(fields)
}

var (
	harmlessHeader = lazy.Regexp(`(?i)^(accept.*|referer|origin|user-agent|content-type|cache-control|pragma|dnt|x-requested-with|sec-(ch|fetch)-.*)$`)
	// namedValue finds the names in a query, a form, JSON or XML.
	namedValue = lazy.Regexp(`([\w-]+)(?:\\?["']|\]|%22|%5[dD])?\s*(?:[:=>]|%3[aAdD])`)
	userInURL  = lazy.Regexp(`://[^/?#\s]*@`)
)

func holdsCredentials(text string) bool {
	return userInURL().MatchString(text) || slices.ContainsFunc(namedValue().FindAllStringSubmatch(text, -1), func(match []string) bool {
		return isSecretParameter(match[1], "")
	})
}

// readable reports whether people may see a value, though its type could hold a secret.
func (s secret) readable(origin string) bool {
	text := s.value.String()
	switch key := s.key(); {
	case key == "proxy":
		return text == "direct"
	case s.spec != reflect.TypeFor[targetSpec]() || holdsCredentials(text):
		return false
	case origin == store.OriginFile:
		// Only a whole target's address shows whether it read the environment: it then has a link.
		return key == "url" && s.depth == 0 && s.owner.Get("link").IsNull()
	default:
		return key == "url" || key == "body" || key == "headers" && harmlessHeader().MatchString(s.path[len(s.path)-1])
	}
}

// Conceal replaces the secrets in a definition's settings by Placeholder. The
// origin is the definition's: more is concealed of the file's, whose values may have come from the environment.
func Conceal(kind store.DefinitionKind, origin string, settings radar.Fields) radar.Fields {
	return replaceSecrets(kind, settings, func(s secret) radar.Value {
		if s.readable(origin) {
			return s.value
		}
		return radar.Text(Placeholder)
	})
}

// Refill gives the placeholders in concealed settings the secrets of their paths, where there are any.
func Refill(kind store.DefinitionKind, settings radar.Fields, secrets map[string]radar.Secret) radar.Fields {
	return replaceSecrets(kind, settings, func(s secret) radar.Value {
		if given := secrets[strings.Join(s.path, ".")]; given != "" && s.value.String() == Placeholder {
			return radar.Text(given.Reveal())
		}
		return s.value
	})
}

// Restore gives the placeholders in edited settings their stored values back. It refuses
// to send a kept secret to another host, where the editor could read it. Its error is Mistakes.
func Restore(kind store.DefinitionKind, edited, stored radar.Fields) (radar.Fields, error) {
	var mistakes Mistakes
	refuse := func(s secret, en, zh string, args ...any) {
		mistakes = append(mistakes, Mistake{Path: s.path, Phrase: radar.Say(en, zh, args...)})
	}
	var kept []secret
	restored := replaceSecrets(kind, edited, func(s secret) radar.Value {
		if strings.TrimSpace(s.value.String()) != Placeholder {
			return s.value
		}
		value := valueAt(stored, s.path)
		if value.IsNull() {
			refuse(s, "%s has no saved value for %s to stand for; enter it", "%s 没有保存过内容，不能用 %s 代替；请重新输入", nameOf(s.path), Placeholder)
		} else if s.key() != "proxy" { // a proxy's credentials go to the proxy alone
			kept = append(kept, s)
		}
		return value
	})
	for _, s := range kept {
		if key := redirected(valueAt(stored, s.path[:s.depth]).Object(), valueAt(restored, s.path[:s.depth]).Object()); key != "" {
			refuse(s, "enter %s again: with the change of %s, the saved one would go somewhere else",
				"请重新输入 %s：%s 已改变，原先保存的内容会被发往别处", nameOf(s.path), key)
		}
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	return restored, nil
}

func valueAt(settings radar.Fields, path []string) radar.Value {
	value := radar.Object(settings)
	for _, step := range path {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(value.List()) {
			value = value.List()[i]
		} else {
			value = value.Object().Get(step)
		}
	}
	return value
}

// redirected names the setting, if any, by whose change a target's or channel's requests reach someone else.
func redirected(was, now radar.Fields) (key string) {
	text := func(settings radar.Fields, key string) string {
		if value := settings.Get(key); !value.IsNull() {
			return strings.ToLower(strings.TrimSpace(value.String()))
		}
		return ""
	}
	if !sameServer(text(was, "url"), text(now, "url")) {
		return "url"
	}
	if proxy := text(now, "proxy"); proxy != "" && proxy != "direct" && !sameServer(text(was, "proxy"), proxy) {
		return "proxy"
	}
	if host := hostHeader(now); host != "" && host != hostHeader(was) { // one address may serve many sites
		return "headers.Host"
	}
	// A template, a preset and a channel's type each bring an address of their own.
	for _, key := range []string{"host", "port", "tls", "type", "use", "preset", loginHostsKey} {
		if text(was, key) != text(now, key) {
			return key
		}
	}
	return ""
}

func hostHeader(settings radar.Fields) string {
	for _, header := range settings.Get("headers").Object() {
		if strings.EqualFold(header.Name, "host") {
			return header.Value.String()
		}
	}
	return ""
}

// sameServer reports whether two addresses share their host and port, and the second is no less encrypted.
func sameServer(was, now string) bool {
	a, errA := url.Parse(was)
	b, errB := url.Parse(now)
	return was == now || errA == nil && errB == nil && a.Host != "" && a.Host == b.Host && (a.Scheme == b.Scheme || b.Scheme == "https")
}

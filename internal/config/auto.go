package config

import (
	"net/url"
	"strings"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// auto checks a target whose kind a scan is to work out. It returns the kind that its own rules are held to until then.
func auto(check checker, spec targetSpec, t *Target) radar.Kind {
	if t.Origin == store.OriginFile {
		check.fail(radar.At("kind"), "`kind: auto` is for targets outside this file, since the radar never rewrites it; "+
			"`radar try ADDRESS` prints the lines to put here, and `radar add ADDRESS` keeps the target in the database",
			"`kind: auto` 只能用于配置文件之外的目标，因为雷达不会改写配置文件；"+
				"`radar try 网址` 会列出可写在这里的内容，`radar add 网址` 则把目标存入数据库")
	}
	if _, place, found := strings.Cut(t.Link, "://"); found && t.Name == t.ID {
		t.Name = describe.Clip(NameAfter(place), 80)
	}
	if spec.Items == nil && len(spec.Fields) == 0 && spec.JQ == "" && spec.Unwrap == "" {
		return radar.KindPage
	}
	return pushedKind(spec.extractionSpec)
}

// NameAfter makes a target's name of an address without its scheme. Viewers see names, so it leaves out what may be a key.
func NameAfter(place string) string {
	place = strings.TrimSuffix(strings.TrimPrefix(place, "www."), "/")
	return strings.ReplaceAll(hideKeys(place, true), Placeholder, "…")
}

// HasOwnRules reports whether someone has said what to read of the target's reply.
func (t *Target) HasOwnRules() bool {
	r := t.Rules
	return r.Items != nil || len(r.Fields)+len(r.Filters) > 0 || r.Select+r.JQ+r.Unwrap != ""
}

// Bound reports whether the target's request has something that was meant for its address alone, such as a login.
func (t *Target) Bound() bool {
	r := t.Request
	for name, value := range r.Headers {
		if !harmlessHeader().MatchString(name) || holdsCredentials(value.Reveal()) {
			return true
		}
	}
	u, err := url.Parse(r.URL.Reveal())
	hasPassword := err != nil || u.User != nil || r.Username != "" || r.Password != ""
	hasLogin := hasPassword || r.Cookie != "" || r.CookieJar
	isPlain := r.Method == "" && r.Body == "" && !r.Browser && r.TLS == fetch.TLS{}
	return hasLogin || !isPlain || DefinitionOf(t.ID) != t.ID
}

// Recognised returns the definition of a target of the kind auto with a kind, and with those of some proposed settings
// on which neither it nor what it inherits has a word. If moved, their address or preset replaces its own address.
func (p *Plan) Recognised(d store.Definition, kind radar.Kind, proposed radar.Fields, moved bool) (store.Definition, error) {
	entries, err := parseStored([]store.Definition{d})
	if err != nil {
		return d, err
	}
	own, offer := without(entries[0].node, "kind"), nodeOf(radar.Object(proposed))
	inForce := func(key string) *yaml.Node { return member(inherit(p.basis.settings, own), key) }
	set := func(key string, value *yaml.Node) {
		if value != nil {
			own = without(own, key)
			own.Content = append(own.Content, scalar(key), value)
		}
	}
	if moved {
		own = without(own, "url")
		set("url", member(offer, "url"))
	}
	if isNull(inForce("preset")) {
		set("preset", member(offer, "preset"))
	}
	// The kind comes before the rules, since it decides which of the defaults apply.
	if inherited := inForce("kind"); inherited == nil || inherited.Value != string(kind) {
		set("kind", scalar(string(kind)))
	}
	for key, value := range members(without(offer, "id", "url", "preset", "kind")) {
		if isNull(inForce(key.Value)) {
			set(key.Value, value)
		}
	}
	entries[0].node = own
	return entries[0].definition(d.Position)
}

// IsGuess reports whether its rules are a weak guess that nobody has confirmed or changed.
func (t *Target) IsGuess(status radar.Status) bool {
	return status.Memory.Guessed != "" && status.Memory.Guessed == t.Fingerprint
}

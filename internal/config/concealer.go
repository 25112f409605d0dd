package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// concealRequest leaves a copy of a target only a link. That of an API or a feed is cut to its site, since a key may be anywhere in it.
func (t *Target) concealRequest() {
	link, err := url.Parse(t.Link)
	own := t.linksToItself()
	switch {
	case err != nil || link.Host == "":
		t.Link = ""
	case own && t.readsData():
		t.Link = link.Scheme + "://" + link.Host + "/"
	default:
		t.Link = withoutSecrets(link)
	}
	t.Request = fetch.Request{Method: t.Request.Method, URL: Placeholder}
	if own {
		t.Request.URL = radar.Secret(t.Link)
	}
	if t.Push != nil {
		t.Request, t.Push = fetch.Request{}, &Push{}
	}
}

// Concealer returns what takes the secrets of the targets' requests out of text or JSON, or nil if they have none.
// A site may repeat its key in a link, a value or an error.
func (p *Plan) Concealer() *strings.Replacer { return Concealer(p.Targets()...) }

// Concealer is Plan.Concealer for some targets.
func Concealer(targets ...*Target) *strings.Replacer {
	shown := map[string]string{}
	for _, t := range targets {
		for name, value := range t.secrets {
			// A short secret or a number may occur by chance, so it is known only by its name.
			const shortest = 8
			prefix := ""
			if _, err := strconv.ParseFloat(value, 64); err == nil || len(value) < shortest {
				prefix = name + "="
			}
			quoted, _ := json.Marshal(value) // text always encodes
			for _, spelling := range []string{value, url.QueryEscape(value), string(quoted[1 : len(quoted)-1])} {
				if value != "" && (prefix == "" || name != "") {
					shown[prefix+spelling] = prefix + Placeholder
				}
			}
		}
	}
	if len(shown) == 0 {
		return nil
	}
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, secret := range slices.SortedFunc(maps.Keys(shown), longestFirst) {
		pairs = append(pairs, secret, shown[secret])
	}
	return strings.NewReplacer(pairs...)
}

// secrets yields those of the target's request, each with the name that it has in the address, if any.
func (t *Target) secrets(yield func(name, value string) bool) {
	type named struct{ name, value string }
	r := t.Request
	found := []named{{"", r.Password.Reveal()}}
	if address, err := url.Parse(r.URL.Reveal()); err == nil {
		password, _ := address.User.Password()
		found = append(found, named{"", cmp.Or(password, address.User.Username())})
		// An address that was written with a variable has a link that is not itself.
		mayHoldKey := t.readsData() || !t.linksToItself()
		for name, values := range address.Query() {
			for _, value := range values {
				if isSecretParameter(name, value) || mayHoldKey && looksLikeKey(value) {
					found = append(found, named{name, value})
				}
			}
		}
		if mayHoldKey && slices.ContainsFunc(strings.Split(address.Path, "/"), looksLikeKey) {
			found = append(found, named{"", strings.TrimPrefix(address.EscapedPath(), "/")})
		}
	}
	for name, value := range r.Headers {
		if words := strings.Fields(value.Reveal()); len(words) > 0 && !harmlessHeader.MatchString(name) {
			if last := words[len(words)-1]; isSecretParameter(name, last) || looksLikeKey(last) {
				found = append(found, named{"", last})
			}
		}
	}
	for _, match := range assignedValue().FindAllStringSubmatch(r.Body.Reveal()+" "+r.Cookies(), -1) {
		if isSecretParameter(match[1], match[2]) {
			found = append(found, named{"", match[2]})
		}
	}
	for _, secret := range found {
		if !yield(secret.name, secret.value) {
			return
		}
	}
}

// assignedValue finds the names and values of a form, cookies or JSON.
var assignedValue = lazy.Regexp(`([\w-]+)"?\s*[:=]\s*"?([^\s"&;,{}]+)`)

// looksLikeKey reports whether a text is one long word of letters and digits.
func looksLikeKey(text string) bool {
	const shortest = 16
	isOther := func(r rune) bool { return r > '~' || strings.ContainsRune(" ,./", r) }
	mixed := strings.ContainsFunc(text, unicode.IsDigit) && strings.ContainsFunc(text, unicode.IsLetter)
	return len(text) >= shortest && mixed && !strings.ContainsFunc(text, isOther) && strings.Count(text, "-") <= len(text)/8
}

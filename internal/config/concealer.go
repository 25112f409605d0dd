package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/store"
)

// concealRequest leaves a copy of a target only a link. That of an API or a feed is cut to its site, since a key may be anywhere in it.
// So is one with a key in its path, which cannot be told from a long product number.
func (t *Target) concealRequest() {
	link, err := url.Parse(t.Link)
	own := t.linksToItself()
	switch {
	case err != nil || link.Host == "":
		t.Link = ""
	case own && (t.readsData() || hasKeyInPath(link)):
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

// Concealer returns what takes the secrets of the targets' requests, and some former ones, out of text or JSON.
// It is nil if there are none. A site may repeat its key in a link, a value or an error.
func (p *Plan) Concealer(former ...store.NamedSecret) *strings.Replacer {
	return concealerOf(append(secretsOf(p.Targets()), former...))
}

// Concealer is Plan.Concealer for some targets.
func Concealer(targets ...*Target) *strings.Replacer { return concealerOf(secretsOf(targets)) }

// RepeatedIn returns those of the target's secrets that some texts hold. It asks for no text if there are no secrets.
func (t *Target) RepeatedIn(texts iter.Seq[[]byte]) (repeated []store.NamedSecret) {
	sought := t.secrets()
	if len(sought) == 0 {
		return nil
	}
	for text := range texts {
		for _, secret := range sought {
			if !slices.Contains(repeated, secret) && isSpelledIn(secret, text) {
				repeated = append(repeated, secret)
			}
		}
	}
	return repeated
}

func isSpelledIn(secret store.NamedSecret, text []byte) bool {
	prefix, spellings := spellingsOf(secret)
	withEscapedSlashes := prefix + strings.ReplaceAll(secret.Value, "/", `\/`)
	occurs := func(spelling string) bool { return bytes.Contains(text, []byte(spelling)) }
	return len(spellings) > 0 && slices.ContainsFunc(append(spellings, withEscapedSlashes), occurs)
}

func secretsOf(targets []*Target) (secrets []store.NamedSecret) {
	for _, t := range targets {
		secrets = append(secrets, cmp.Or(t.whole, t).secrets()...)
	}
	return secrets
}

// spellingsOf returns the ways in which a text may hold a secret, and how they all begin.
func spellingsOf(secret store.NamedSecret) (prefix string, spellings []string) {
	// A short secret or a number may occur by chance, so it is known only by its name.
	const shortest = 8
	if _, err := strconv.ParseFloat(secret.Value, 64); err == nil || len(secret.Value) < shortest {
		prefix = secret.Name + "="
	}
	if prefix == "=" {
		return "", nil
	}
	quoted, _ := json.Marshal(secret.Value) // text always encodes
	return prefix, []string{prefix + secret.Value, prefix + url.QueryEscape(secret.Value), prefix + string(quoted[1:len(quoted)-1])}
}

func concealerOf(secrets []store.NamedSecret) *strings.Replacer {
	shown := map[string]string{}
	for _, secret := range secrets {
		prefix, spellings := spellingsOf(secret)
		for _, spelling := range spellings {
			shown[spelling] = prefix + Placeholder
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

// secrets returns those of the target's request.
func (t *Target) secrets() (found []store.NamedSecret) {
	add := func(name, value string) {
		if value != "" {
			found = append(found, store.NamedSecret{Name: name, Value: value})
		}
	}
	r := t.Request
	add("", r.Password.Reveal())
	if address, err := url.Parse(r.URL.Reveal()); err == nil {
		password, _ := address.User.Password()
		add("", cmp.Or(password, address.User.Username()))
		// An address that was written with a variable has a link that is not itself.
		mayHoldKey := t.readsData() || !t.linksToItself()
		for name, values := range address.Query() {
			for _, value := range values {
				if isSecretParameter(name, value) || mayHoldKey && looksLikeKey(value) {
					add(name, value)
				}
			}
		}
		for _, part := range pathParts(address) {
			if looksLikeKey(part) && (mayHoldKey || !isSlug(part)) {
				add("", part)
			}
		}
	}
	for name, value := range r.Headers {
		if words := strings.Fields(value.Reveal()); len(words) > 0 && !harmlessHeader().MatchString(name) {
			if last := words[len(words)-1]; isSecretParameter(name, last) || looksLikeKey(last) {
				add("", last)
			}
		}
	}
	for _, match := range assignedValue().FindAllStringSubmatch(r.Body.Reveal()+" "+r.Cookies(), -1) {
		if isSecretParameter(match[1], match[2]) {
			add("", match[2])
		}
	}
	return found
}

// pathParts cuts an address's path wherever a key may begin or end, as in /share/KEY.html or /list;token=KEY.
func pathParts(address *url.URL) []string {
	return strings.FieldsFunc(address.Path, func(r rune) bool { return strings.ContainsRune("/.;=", r) })
}

// hasKeyInPath is for the address of a page that people read.
func hasKeyInPath(address *url.URL) bool {
	return slices.ContainsFunc(pathParts(address), func(part string) bool { return looksLikeKey(part) && !isSlug(part) })
}

// assignedValue finds the names and values of a form, cookies or JSON.
var assignedValue = lazy.Regexp(`([\w-]+)"?\s*[:=]\s*"?([^\s"&;,{}]+)`)

const shortestKey = 16

// looksLikeKey reports whether a text is one long word of letters and digits.
func looksLikeKey(text string) bool {
	isOther := func(r rune) bool { return r > '~' || strings.ContainsRune(" ,./", r) }
	mixed := strings.ContainsFunc(text, unicode.IsDigit) && strings.ContainsFunc(text, unicode.IsLetter)
	return len(text) >= shortestKey && mixed && !strings.ContainsFunc(text, isOther) && strings.Count(text, "-") <= len(text)/8
}

// switchOfKind finds where a word goes from letters to digits or back, or from small letters to capitals.
var switchOfKind = lazy.Regexp(`[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]`)

// isSlug reports whether a text is words and numbers joined by - or _, as pages are named. Random text switches far more often.
func isSlug(text string) bool {
	const mostSwitches = 3
	switches := 0
	for i := 1; i < len(text); i++ {
		if switchOfKind().MatchString(text[i-1 : i+1]) {
			switches++
		}
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r == '-' || r == '_' })
	return switches <= mostSwitches && !slices.ContainsFunc(words, func(word string) bool { return len(word) >= shortestKey })
}

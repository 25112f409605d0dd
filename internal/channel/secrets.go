package channel

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// secrets are the texts to take out of a reply, since services echo what they were sent.
type secrets struct{ texts []string }

// shortSecret is the length under which a secret is hidden only as a whole
// word: hiding every "k" for the sake of key=k would leave nothing to read.
const shortSecret = 6

var (
	word = lazy.Regexp(`[\w-]+`)
	// tokenLike finds what may be a credential inside a longer setting.
	tokenLike = lazy.Regexp(`[\w-]{16,}|[\w-]{3,}\d[\w-]*|[\w-]*\d[\w-]{3,}`)
)

func secretsOf(s Settings) *secrets {
	texts := []string{s.URL.Reveal(), s.Secret.Reveal(), s.Token.Reveal(), s.Topic.Reveal()}
	for _, value := range s.Headers {
		_, credential, _ := strings.Cut(value.Reveal(), " ")
		texts = append(texts, value.Reveal(), credential)
	}
	inside := s.Secret.Reveal() + " " + s.Token.Reveal() + " " + s.Template.Reveal()
	for _, address := range s.URLs {
		texts, inside = append(texts, address.Reveal()), inside+" "+address.Reveal()
	}
	if u, ok := parseHTTP(s.URL.Reveal()); ok {
		inside += " " + u.Path
		if last := u.Path[strings.LastIndex(u.Path, "/")+1:]; last != "send" {
			texts = append(texts, last)
		}
		for _, values := range u.Query() {
			texts = append(texts, values...)
		}
		if password, ok := u.User.Password(); ok {
			texts = append(texts, password, encode64(u.User.Username()+":"+password))
		}
	}
	if password := s.Password.Reveal(); password != "" {
		texts = append(texts, password, encode64(password), encode64("\x00"+s.account()+"\x00"+password))
	}
	return &secrets{append(texts, tokenLike().FindAllString(inside, -1)...)}
}

func encode64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

// hide replaces the secrets, and one more, in text that is already clean.
func (s *secrets) hide(text, extra string) string {
	var forms []string
	for _, secret := range append(slices.Clone(s.texts), extra) {
		if secret = clean(secret); secret != "" {
			forms = append(forms, secret, url.QueryEscape(secret), url.PathEscape(secret), inJSON(secret))
		}
	}
	// Longest first, or a secret that starts another would leave the rest of it showing.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	placeholder := radar.Secret("").String()
	var pairs []string
	for _, form := range forms {
		if len(form) >= shortSecret || word().FindString(form) != form {
			pairs = append(pairs, form, placeholder)
		}
	}
	return word().ReplaceAllStringFunc(strings.NewReplacer(pairs...).Replace(text), func(w string) string {
		if slices.Contains(forms, w) {
			return placeholder
		}
		return w
	})
}

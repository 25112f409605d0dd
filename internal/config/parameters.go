package config

import (
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/radar/lazy"
)

var (
	secretName = lazy.Regexp(`(token|secret|passw(or)?d|pwd|signature|credentials?|authorization|jwt|sess(ion)?id|^pass|^cookie)$`)
	// doubtfulName ends like a secret's, as do searchKey, monkey and design. It gives what comes before that ending.
	doubtfulName = lazy.Regexp(`^(.*?)(key|auth|sign|sig|session)$`)

	secretQualifiers = strings.Fields("api app access auth secret private client consumer user account license licence subscription " +
		"session sign signing share feed rss pass dev developer master service basic login url x o")
	harmlessQualifiers = strings.Fields("search query keyword word sort order filter facet category cate cat tab page list " +
		"product goods item sku brand city topic tag lang de as re")
)

// isSecretParameter judges by a parameter's name and, where that leaves doubt, by its value, if that is known.
func isSecretParameter(name, value string) bool {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_.[]", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
	if secretName().MatchString(name) {
		return true
	}
	match := doubtfulName().FindStringSubmatch(name)
	// Keys are written in ASCII, so this is something that a person typed.
	typedText := strings.ContainsFunc(value, func(r rune) bool { return r > '~' })
	if match == nil || typedText {
		return false
	}
	qualifier := match[1]
	endsIn := func(word string) bool {
		return qualifier == word || len(word) > 2 && strings.HasSuffix(qualifier, word)
	}
	switch {
	case slices.ContainsFunc(harmlessQualifiers, endsIn) && !slices.ContainsFunc(secretQualifiers, endsIn):
		return false
	case qualifier == "" || value == "" || slices.ContainsFunc(secretQualifiers, endsIn):
		return true
	default:
		const shortestSecret = 8
		return len(value) >= shortestSecret
	}
}

// withoutSecrets drops an address's user, password, and parameters that look like credentials.
func withoutSecrets(u *url.URL) string {
	shown := *u
	shown.User = nil
	shown.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(parameter string) bool {
		if plain, err := url.QueryUnescape(parameter); err == nil {
			parameter = plain
		}
		name, value, _ := strings.Cut(parameter, "=")
		return isSecretParameter(name, value)
	}), "&")
	return shown.String()
}

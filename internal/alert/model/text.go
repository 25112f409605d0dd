package model

import (
	"strings"
	"unicode"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/describe"
)

// maxLine bounds, in characters, each text that is taken from the model.
const maxLine = 200

var (
	address = lazy.Regexp(`(?i)(?:[a-z][a-z0-9+.-]*://|\bwww\.|\bmailto:)[^\s\p{Han}，。；、）”"<>)\]]*`)
	// hostName matches what chat programs make a link of without being asked.
	hostName = lazy.Regexp(`(?:[\pL\pN-]+\.)+(?:[a-zA-Z]{2,}|\p{Cyrillic}{2,})|(?:\d+\.){3}\d+`)
)

func withoutAddresses(text string) string { return address().ReplaceAllString(text, "…") }

// hide takes the API key out of a text. A short one is a placeholder, and would take harmless words with it.
func hide(text string, key radar.Secret) string {
	const shortest = 8
	if len(key) < shortest {
		return text
	}
	return strings.ReplaceAll(text, key.Reveal(), "…")
}

// inert makes the model's text one short line that can link to nothing, mention nobody and format nothing.
// A channel escapes what it sends, but keeps addresses working, and a webhook's receiver may escape nothing.
func inert(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r) || strings.ContainsRune("*`\\", r):
			return -1
		case unicode.IsControl(r):
			return ' '
		case strings.ContainsRune("<>[]@&_~|", r):
			return r - '!' + '！' // its full-width twin
		default:
			return r
		}
	}, text)
	text = hostName().ReplaceAllStringFunc(withoutAddresses(text), func(host string) string { return strings.ReplaceAll(host, ".", "·") })
	return describe.Clip(strings.Join(strings.Fields(text), " "), maxLine)
}

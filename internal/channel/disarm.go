package channel

import (
	"fmt"
	"strings"

	"plfm-radar/internal/radar/lazy"
)

// Chat services have each their own Markdown, most with no way to escape it,
// so a character that could act as markup gives way to its full-width twin.
// Those that act only at the start of a line can stay: a layout never puts
// fetched text there.
var (
	markupChars = lazy.Regexp("[<@*~`\\\\]|\\|\\|+|&#?\\w+;|\\] ?\\(|\\w*_\\w*")
	// innerUnderscores matches names such as in_stock, which no Markdown reads as emphasis.
	innerUnderscores = lazy.Regexp(`^[[:alnum:]]+(_[[:alnum:]]+)+$`)
	twins            = strings.NewReplacer("<", "＜", "@", "＠", "*", "＊", "~", "～", "`", "｀", `\`, "＼", "|", "｜", "&", "＆", "(", "（", "_", "＿")
	bracketTwins     = strings.NewReplacer("[", "［", "]", "］")
	mentionTwins     = strings.NewReplacer("<", "＜", "@", "＠")
	atTwin           = strings.NewReplacer("@", "＠")
)

// disarm makes text inert in Markdown.
func disarm(s string) string {
	return aroundAddresses(s, func(words string) string {
		return markupChars().ReplaceAllStringFunc(words, func(found string) string {
			if innerUnderscores().MatchString(found) {
				return found
			}
			return twins.Replace(found)
		})
	})
}

func disarmMentions(s string) string { return aroundAddresses(s, mentionTwins.Replace) }

var (
	// writtenAddress matches a web address, or a mail address, whose @ follows a letter and so mentions nobody.
	writtenAddress = lazy.Regexp(`\bhttps?://[[:alnum:]-]+(?:\.[[:alnum:]-]+)+(?::\d+)?[/?#][\pL\pN_\-.~:/?#@!$&+,;=%*]*[\pL\pN_/=]` +
		`|\b[[:alnum:]]+(?:[._+-][[:alnum:]]+)*@[[:alnum:]-]+(?:\.[[:alnum:]-]+)+`)
	// armed matches what in a web address could close an emphasis, spell an entity or mention someone.
	// Its pairs, as in /@bob and _post, are harmless.
	armed = lazy.Regexp(`/[@~]|_[[:alnum:]]|[@~_*]|&#?\w+;`)
)

// aroundAddresses escapes a text but for its addresses, which a twin would break.
// What could act as markup in a web address is percent-encoded, which leads to the same page.
func aroundAddresses(s string, escape func(string) string) string {
	if !strings.Contains(s, "://") && !strings.Contains(s, "@") {
		return escape(s)
	}
	var out strings.Builder
	done := 0
	for _, at := range writtenAddress().FindAllStringIndex(s, -1) {
		address := s[at[0]:at[1]]
		if strings.Contains(address, "://") {
			address = armed().ReplaceAllStringFunc(address, percentEncoded)
		}
		out.WriteString(escape(s[done:at[0]]) + address)
		done = at[1]
	}
	return out.String() + escape(s[done:])
}

func percentEncoded(found string) string {
	switch {
	case found[0] == '&':
		return strings.Replace(found, ";", "%3B", 1)
	case len(found) > 1:
		return found
	default:
		return fmt.Sprintf("%%%02X", found[0])
	}
}

package page

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/radar/lazy"
)

// maxClasses is how many of a block's classes are considered.
const maxClasses = 4

var (
	// generatedName matches what build tools and databases make up.
	generatedName = lazy.Regexp(`^(?:css|sc|jsx|jss|svelte|astro|emotion|ng|ember|makeStyles|data-v|tw)[-\d]|^_|` +
		`\d{3}|\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z]{2}|__[\w-]*(?:\d[a-zA-Z]|[A-Z]{2})`)
	layoutName = lazy.Regexp(`^(?:clear(?:fix)?|cl|cf|fl|fr|left|right|center|bold|red|blue|gr[ae]y|black|white|flex|grid|` +
		`block|relative|container|wrap|wrapper|border|rounded|shadow|truncate|ellipsis|[a-z]{1,2}\d+(?:px)?|` +
		`(?:col|text|font|bg|flex|grid|items|justify|align|border|rounded|shadow|gap|space|pull|float|d|w|h|[mp][trblxy]?)-.*)$`)
)

// IsLayout reports whether a class says how a block looks, and not what it is.
func IsLayout(class string) bool { return layoutName().MatchString(class) }

// Lasting reports whether a class or id will probably be the same on the next scan, and after the site's next release.
func Lasting(name string) bool {
	if utf8.RuneCountInString(name) > 40 || !isIdentifier(name) || generatedName().MatchString(name) {
		return false
	}
	letters, starts := splitWords(name, nil, nil)
	scraps := 0
	for i, start := range starts[:len(starts)-1] {
		word := string(letters[start:starts[i+1]])
		if isState(word) {
			return false
		}
		if len(word) <= 2 || !strings.ContainsAny(word, "aeiouy") {
			scraps++
		}
	}
	// Hashes in mixed case fall apart into scraps.
	spelled := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	return scraps < 2 || len(starts)-1 <= len(spelled)
}

func isIdentifier(name string) bool {
	for i, r := range name {
		later := i > 0 && (r == '-' || r >= '0' && r <= '9')
		if !unicode.IsLetter(r) && r != '_' && !later {
			return false
		}
	}
	return name != ""
}

func isState(word string) bool {
	switch word {
	case "active", "current", "cur", "curr", "on", "selected", "odd", "even", "first", "last", "hover", "focus", "open", "show",
		"hide", "hidden", "visible", "disabled", "checked", "visited", "unread", "sticky", "pinned", "alt", "is", "has", "js", "no",
		"loaded", "lazy", "undefined", "instock", "outofstock", "soldout", "sold", "out":
		return true
	default:
		return false
	}
}

// ID is the block's id, if it is likely to last.
func (b *Block) ID() string {
	if id := b.Attr("id"); Lasting(id) {
		return id
	}
	return ""
}

// Classes returns the classes that are likely to last: those that describe content, or else those that describe looks.
func (b *Block) Classes() []string {
	class := b.Attr("class")
	if class == "" {
		return nil
	}
	classes, known := b.page.classes[class]
	if !known {
		classes = lastingClasses(class)
		b.page.classes[class] = classes
	}
	return classes
}

func lastingClasses(class string) []string {
	var telling, looks []string
	names := strings.Fields(class)
	for _, name := range names[:min(len(names), 4*maxClasses)] {
		switch {
		case !Lasting(name):
		case IsLayout(name):
			looks = append(looks, name)
		default:
			telling = append(telling, name)
		}
	}
	if telling == nil {
		return slices.Clip(looks[:min(len(looks), 2)])
	}
	return slices.Clip(telling[:min(len(telling), maxClasses)])
}

// SplitName splits a name such as newsList_top2 into news, list and top.
func SplitName(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

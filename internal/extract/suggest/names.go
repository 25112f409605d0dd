package suggest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxClasses is how many of an element's classes are considered.
const maxClasses = 4

var (
	identifier = regexp.MustCompile(`^[\pL_][\pL\d_-]*$`)
	// generatedName matches what build tools and databases make up.
	generatedName = regexp.MustCompile(`^(?:css|sc|jsx|jss|svelte|astro|emotion|ng|ember|makeStyles|data-v|tw)[-\d]|^_|\d{3}|\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z]{2}|__[\w-]*(?:\d[a-zA-Z]|[A-Z]{2})`)
	// layoutName matches classes that say how an element looks and not what it is.
	layoutName = regexp.MustCompile(`^(?:clear(?:fix)?|cl|cf|fl|fr|left|right|center|bold|red|blue|gr[ae]y|black|white|flex|grid|block|relative|container|wrap|wrapper|border|rounded|shadow|truncate|ellipsis|` +
		`(?:col|text|font|bg|flex|grid|items|justify|align|border|rounded|shadow|gap|space|pull|float|d|w|h|[mp][trblxy]?)-.*|[a-z]{1,2}\d+(?:px)?)$`)
	stateWords = wordSet("active current cur curr on selected odd even first last hover focus open show hide hidden visible disabled " +
		"checked visited unread sticky pinned alt is has js no loaded lazy")
)

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// words splits a name such as newsList_top2 into news, list and top.
func words(name string) []string {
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

// stable reports whether a class or id will probably be the same on the next scan, and after the next release.
func stable(name string) bool {
	if len([]rune(name)) > 40 || !identifier.MatchString(name) || generatedName.MatchString(name) {
		return false
	}
	parts := words(name)
	// Hashes in mixed case fall apart into scraps.
	scraps := count(parts, func(w string) bool { return len(w) <= 2 || !strings.ContainsAny(w, "aeiouy") })
	if scraps >= 2 && len(parts) >= 2 && len(parts) > len(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })) {
		return false
	}
	return !slices.ContainsFunc(parts, func(w string) bool { return stateWords[w] })
}

func stableID(id string) bool { return id != "" && stable(id) }

// stableClasses puts the classes that describe content before those that describe looks.
func stableClasses(class string) []string {
	var telling, looks []string
	for _, name := range head(strings.Fields(class), 4*maxClasses) {
		switch {
		case !stable(name):
		case layoutName.MatchString(name):
			looks = append(looks, name)
		default:
			telling = append(telling, name)
		}
	}
	if telling == nil {
		return head(looks, 2)
	}
	return head(telling, maxClasses)
}

// names returns the element's stable classes and id.
func (n *node) names() []string {
	if n.id == "" {
		return n.classes
	}
	return append(slices.Clip(n.classes), n.id)
}

// says reports whether a class, the id or the itemprop has one of the words.
func (n *node) says(set map[string]bool) bool {
	return slices.ContainsFunc(n.words(), func(w string) bool { return set[w] })
}

// words includes those of generated names, which often start with what the author wrote.
func (n *node) words() []string {
	if len(n.Attr) == 0 {
		return nil
	}
	return words(attr(n.Node, "class") + " " + attr(n.Node, "id") + " " + attr(n.Node, "itemprop") + " " + attr(n.Node, "data-testid"))
}

// tag spells the element's name for CSS.
func (n *node) tag() string {
	if n.DataAtom != 0 {
		return n.Data
	}
	return tagSign.ReplaceAllString(n.Data, `\$0`)
}

var tagSign = regexp.MustCompile(`[^\pL\d_-]`)

// labels returns the ways to name an element by more than its tag.
func (n *node) labels() []string {
	var labels []string
	for _, class := range n.classes {
		labels = append(labels, n.tag()+"."+class)
	}
	for _, name := range []string{"itemprop", "data-testid", "role"} {
		if v := attr(n.Node, name); v != "" && stable(v) {
			labels = append(labels, n.tag()+"["+name+"="+v+"]")
		}
	}
	if len(n.classes) > 1 {
		labels = append(labels, n.tag()+"."+n.classes[0]+"."+n.classes[1])
	}
	// CSS modules keep the author's name before the hash.
	if m := moduleClass.FindStringSubmatch(attr(n.Node, "class")); labels == nil && m != nil {
		labels = append(labels, n.tag()+"[class*="+m[1]+"]")
	}
	return labels
}

var moduleClass = regexp.MustCompile(`(?:^|\s)([A-Za-z][A-Za-z_-]{2,40}?__)[\w-]{5,}`)

// anchors returns the labels of an element that is one of its kind, so that its id counts too.
func (n *node) anchors() []string {
	if n.id == "" {
		return n.labels()
	}
	return append([]string{"#" + n.id}, n.labels()...)
}

// step is the element's best label, or else its tag.
func (n *node) step() string { return append(n.labels(), n.tag())[0] }

package importer

import (
	"html"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// OPML is read by its outlines and not as XML, since exporters leave quotes, ampersands and tags in names unescaped.
var (
	outlineTag = lazy.Regexp(`(?is)<!--.*?-->|</?(?:outline|body|opml)\b`)
	// attributeStart follows the tag's name or the quote that ends a value. An address counts even where that quote is missing.
	attributeStart = lazy.Regexp(`(?i)(?:(?:^|["'”])\s*([\w:.-]+)|\s((?:xml|html)url|type))\s*=\s*(["'“”]?)`)
	tagEnd         = lazy.Regexp(`["'”]\s*/?>|\s*/?>\s*$`)
	entity         = lazy.Regexp(`&#?\w+;`)
)

// tag is the start or the end of an outline, with all that follows it up to the next.
type tag struct {
	line  int
	isEnd bool
	text  string
}

func (t tag) opens() bool {
	last := strings.LastIndex(t.text, ">")
	return !t.isEnd && !strings.HasSuffix(strings.TrimSpace(t.text[:max(last, 0)]), "/")
}

// outlineTags returns the tags, and whether the file goes on to its end.
func outlineTags(text string) (tags []tag, whole bool) {
	line, counted := 1, 0
	places := outlineTag().FindAllStringIndex(text, -1)
	for i, at := range places {
		end := len(text)
		if i+1 < len(places) {
			end = places[i+1][0]
		}
		line += strings.Count(text[counted:at[0]], "\n")
		counted = at[0]
		switch name := strings.ToLower(text[at[0]:at[1]]); name {
		case "<outline", "</outline":
			tags = append(tags, tag{line: line, isEnd: name == "</outline", text: text[at[1]:end]})
		case "</body", "</opml":
			whole = true
		}
	}
	return tags, whole
}

// readOPML makes a feed of every outline that has an address, in a group for each folder around it.
func readOPML(c *contents, text string) error {
	const maxDepth = 64
	tags, whole := outlineTags(text)
	unclosed := 0
	for _, t := range tags {
		if t.opens() {
			unclosed++
		} else if t.isEnd {
			unclosed--
		}
	}
	var folders []string
	for _, t := range tags {
		switch {
		case c.full():
			return nil
		case t.isEnd:
			folders = folders[:max(len(folders)-1, 0)]
			continue
		case len(folders) == maxDepth:
			return radar.Say("the OPML nests deeper than the limit of %d levels", "OPML 的嵌套超过 %d 层的上限", maxDepth).Err()
		}
		entries := len(c.drafts)
		folder := c.outline(t.line, t.attributes(), folders)
		// Where end tags are missing, it is a feed that was left open.
		leftOpen := unclosed > 0 && len(c.drafts) > entries
		switch {
		case !t.opens():
		case leftOpen:
			unclosed--
		default:
			folders = append(folders, folder)
		}
	}
	if !whole {
		line := 1 + strings.Count(strings.TrimRight(text, "\n"), "\n")
		return radar.Say("the OPML is damaged or cut short at line %d; export it again", "OPML 在第 %d 行损坏或不完整；请重新导出", line).Err()
	}
	return nil
}

func (t tag) attributes() options {
	o := options{}
	for rest := t.text; ; {
		start := attributeStart().FindStringSubmatchIndex(rest)
		if start == nil {
			return o
		}
		name := strings.ToLower(rest[max(start[2], start[4]):max(start[3], start[5])])
		name = name[strings.LastIndex(name, ":")+1:]
		quote := rest[start[6]:start[7]]
		rest = rest[start[1]:]
		length := valueLength(rest, quote)
		// A tag that a name quotes may bring attributes of the same names.
		if value := clean(entity().ReplaceAllStringFunc(rest[:length], html.UnescapeString)); value != "" && o[name].IsNull() {
			o[name] = radar.Text(value)
		}
		rest = rest[length:]
	}
}

// valueLength measures up to the next attribute, or else to the end of the tag.
func valueLength(rest, quote string) int {
	if quote == "" {
		word := rest[:strings.IndexAny(rest+">", " \t\n>")]
		if strings.HasPrefix(rest[len(word):], ">") {
			word = strings.TrimSuffix(word, "/")
		}
		return len(word)
	}
	for from := 0; ; {
		next := attributeStart().FindStringSubmatchIndex(rest[from:])
		if next == nil {
			break
		}
		at := from + next[0]
		afterQuote := strings.HasPrefix(rest[at:], strings.ReplaceAll(quote, "“", "”"))
		isAddress := next[4] >= 0 && next[7] > next[6]
		if afterQuote || isAddress {
			return at
		}
		from += max(next[6], 1)
	}
	if end := tagEnd().FindStringIndex(rest); end != nil {
		return end[0]
	}
	return len(rest)
}

var feedScheme = lazy.Regexp(`(?i)^feed:(?://|(https?://))`)

// outline returns the element's name if it is a folder.
func (c *contents) outline(line int, o options, folders []string) (folder string) {
	name, feed, page, kind := o.text("title", "text"), o.text("xmlurl"), o.text("url"), strings.ToLower(o.text("type"))
	if feed == "" && page == "" && kind != "rss" && kind != "atom" {
		return name
	}
	if m := feedScheme().FindStringSubmatch(feed); m != nil {
		if feed = m[1] + feed[len(m[0]):]; m[1] == "" {
			feed = "http://" + feed
		}
	}
	var d *draft
	if feed == "" {
		d = c.add(line, name, page)
		d.guess()
	} else {
		d = c.add(line, name, feed)
		d.set("kind", string(radar.KindFeed))
	}
	d.join(folders...)
	// The rest are Miniflux's.
	d.setHeaders(radar.Fields{{Name: "User-Agent", Value: o.take("useragent")}})
	d.set("cookie", o.text("cookie"))
	if isSet(o.take("disabled")) {
		d.disable()
	}
	if isSet(o.take("crawler")) {
		d.settings.Set("full_text", radar.Bool(true))
	}
	if isSet(o.take("allowselfsignedcertificates")) {
		d.setIn("tls", "verify", radar.Bool(false))
	}
	for _, key := range o.rest() {
		if strings.HasSuffix(key, "rules") || key == "fetchviaproxy" {
			d.leaveOut(key, noCounterpart)
		}
	}
	return ""
}

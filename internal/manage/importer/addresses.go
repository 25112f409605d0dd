package importer

import (
	"iter"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config/preset"
	"plfm-radar/internal/manage/pasted"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// lines yields the number and trimmed text of every line that is no comment.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if line = clean(line); !strings.HasPrefix(line, "#") && !yield(number, line) {
				return
			}
		}
	}
}

var (
	startsAddress = lazy.Regexp(`(?i)^(?:https?://|www\.)\S`)
	// otherLanguage is the start of markup, JSON or the radar's own configuration, which hold addresses too.
	otherLanguage = lazy.Regexp(`(?i)\A\s*(?:<[!?a-z][^:>]*[\s>]|\{|\[\s*[{"])|(?m:^targets:)`)
)

const separators = ",;\t|，；"

// isAddressList is true if a line has a whole address, or most have one without a scheme.
func isAddressList(text string) bool {
	if otherLanguage().MatchString(text) {
		return false
	}
	balance := 0
	for _, line := range lines(text) {
		switch found := pasted.Line(line); {
		case len(found) > 0 && isWholeIn(line, found[0]):
			return true
		case len(found) > 0:
			balance++
		case line != "":
			balance--
		}
	}
	return balance > 0
}

// isWholeIn reports whether a line spells a web address with its scheme or its www.
func isWholeIn(line string, a pasted.Address) bool {
	spelled := strings.Contains(pasted.Narrow(line), "://") || strings.HasPrefix(a.URL, "https://www.")
	return spelled && startsAddress().MatchString(a.URL)
}

func readAddresses(c *contents, text string) error {
	if tooManyLines(text) {
		return errTooMany
	}
	var commas []int
	for number, line := range lines(text) {
		if c.full() {
			break
		}
		if pasted.IsComment(line) {
			continue
		}
		found := pasted.Line(line)
		if len(found) == 0 {
			c.reject(number, "", pasted.NoAddress)
		}
		for _, a := range found {
			if c.full() {
				break
			}
			c.add(number, a.Name, a.URL).guess()
			commas = append(commas, strings.Count(a.URL, ",")+strings.Count(a.URL, ";")+strings.Count(a.URL, "|"))
		}
	}
	if !c.stated && len(commas) > 1 && slices.Min(commas) > 0 {
		return radar.Say("every address has a comma or another separator in it. "+
			"If these are columns, add a header row that names one of them url; if not, name the format urls",
			"每个网址中都有逗号等分隔符。若它们是多列，请加一行表头，并把网址所在列命名为“网址”；否则请把格式指定为 urls").Err()
	}
	return nil
}

// guess leaves an address of which the file says no more to its preset, or else to the first scan.
func (d *draft) guess() {
	if d.guessByAddress(); d.get("preset") == "" {
		d.set("kind", string(radar.KindAuto))
	}
}

var feedPath = lazy.Regexp(`(?i)(?:[./](?:rss|atom)|/feed|/(?:feed|rss|atom)\.xml)/?$`)

// guessByAddress picks a preset or a kind by the address alone, since an import fetches nothing.
func (d *draft) guessByAddress() {
	d.bare = d.get("url")
	u, err := url.Parse(d.get("url"))
	id, address, known := preset.Recognise(d.get("url"))
	switch {
	case err != nil:
	case known:
		d.settings = slices.DeleteFunc(d.settings, func(f radar.Field) bool { return f.Name == "url" })
		d.set("preset", id)
		d.set("url", address)
		d.note("it is read with the preset %s", "使用预设 %s 读取", id)
	case feedPath().MatchString(u.Path):
		d.set("kind", string(radar.KindFeed))
	case strings.HasSuffix(u.Path, ".json"):
		d.set("kind", string(radar.KindJSON))
	}
}

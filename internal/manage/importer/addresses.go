package importer

import (
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"plfm-radar/internal/config/preset"
	"plfm-radar/internal/radar"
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
	// addressInLine leaves out the punctuation of Chinese prose, and what encloses a pasted address.
	addressInLine = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+]*://[^\s\p{Z}<>"“”‘’「」『』【】，；。、！？]+`)
	// wideAddress was typed with an input method on.
	wideAddress   = regexp.MustCompile(`(?i)(?:https?：|ｈｔｔｐ)[^\s\p{Z}，；。、！（）]+`)
	startsAddress = regexp.MustCompile(`(?i)^(?:https?://|www\.)\S`)
	listMark      = regexp.MustCompile(`^(?:[-*•]\s|\d+[.)]\s|\d+、)`)
	// otherLanguage is the start of markup, JSON or the radar's own configuration, which hold addresses too.
	otherLanguage = regexp.MustCompile(`(?i)\A\s*(?:<[!?a-z][^:>]*[\s>]|\{|\[\s*[{"])|(?m:^targets:)`)
)

const separators = ",;\t|，；"

func plainAddresses(text string) string {
	return wideAddress.ReplaceAllStringFunc(text, width.Fold.String)
}

// splitLine finds the address in a line, and takes the rest for its name.
func splitLine(line string) (name, address string) {
	line = plainAddresses(clean(listMark.ReplaceAllString(line, "")))
	at := addressInLine.FindStringIndex(line)
	if at == nil {
		if word := strings.Trim(line, separators+`"' `); bareAddress.MatchString(word) {
			return "", word
		}
		return line, ""
	}
	before, address := strings.TrimRight(line[:at[0]], " "), line[at[0]:at[1]]
	// What opens the address closes it too: a separator, a quote or a bracket.
	switch opener := before[max(len(before)-1, 0):]; {
	case opener == "(" && strings.Contains(address, ")"):
		address = address[:strings.LastIndex(address, ")")]
	case strings.HasSuffix(before, "（") && strings.Contains(address, "）"):
		address = address[:strings.LastIndex(address, "）")]
	case strings.ContainsAny(opener, ",;|'"):
		address, _, _ = strings.Cut(address, opener)
	}
	const around = separators + ` "'“”‘’「」『』<>()（）[]:：-#。！？`
	name = strings.Trim(before, around)
	if after := strings.Trim(clean(line[at[0]+len(address):]), around); name == "" {
		name = after
	}
	return name, strings.TrimRight(address, separators)
}

// isAddressList is true if a line has a whole address, or most have one without a scheme.
func isAddressList(text string) bool {
	if otherLanguage.MatchString(text) {
		return false
	}
	balance := 0
	for _, line := range lines(text) {
		switch _, address := splitLine(line); {
		case startsAddress.MatchString(address):
			return true
		case address != "":
			balance++
		case line != "":
			balance--
		}
	}
	return balance > 0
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
		if strings.Trim(line, separators+`"' -=`) == "" {
			continue
		}
		name, address := splitLine(line)
		if address == "" {
			c.reject(number, "", radar.Say("the line holds no address", "该行没有网址"))
			continue
		}
		d := c.add(number, name, address)
		if d.guess(); len(addressInLine.FindAllString(line, 2)) > 1 {
			d.note("only the first address of the line is taken", "只导入了该行的第一个网址")
		}
		commas = append(commas, strings.Count(address, ",")+strings.Count(address, ";")+strings.Count(address, "|"))
	}
	if !c.stated && len(commas) > 1 && slices.Min(commas) > 0 {
		return radar.Say("every address has a comma or another separator in it. If these are columns, add a header row that names one of them url; if not, name the format urls",
			"每个网址中都有逗号等分隔符。若它们是多列，请加一行表头，并把网址所在列命名为“网址”；否则请把格式指定为 urls").Err()
	}
	return nil
}

var feedPath = regexp.MustCompile(`(?i)(?:[./](?:rss|atom)|/feed|/(?:feed|rss|atom)\.xml)/?$`)

// guess picks a preset or a kind by the address alone, since an import fetches nothing.
func (d *draft) guess() {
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
	case feedPath.MatchString(u.Path):
		d.set("kind", string(radar.KindFeed))
	case strings.HasSuffix(u.Path, ".json"):
		d.set("kind", string(radar.KindJSON))
	}
}

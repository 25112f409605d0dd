package suggest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// Past these limits a page is simply changing, and patterns would be too many to review.
const (
	maxNoisy     = 30
	maxNoisyLine = 600
)

// Noisy is what differed between two fetches for no reason worth hearing about.
type Noisy struct {
	// Fields are patterns for ignore_fields.
	Fields []string
	// Lines are anchored regular expressions for ignore_lines, in which only the varying tokens are general.
	Lines []string
}

// Noise compares two fetches made seconds apart, and returns what to ignore. That is
// never a price, a stock state, a quiet number, a title, or a named field of the page.
func Noise(first, second radar.Snapshot, shape radar.Shape) Noisy {
	if shape.WholePage {
		return Noisy{Lines: noisyLines(first.Fields.Get(radar.FieldText).String(), second.Fields.Get(radar.FieldText).String())}
	}
	var fields []string
	if shape.WholeJSON {
		fields = noisyMembers(first.Fields, second.Fields)
	}
	return Noisy{Fields: seq.Head(append(fields, noisyItemFields(first.Items, second.Items, shape)...), maxNoisy)}
}

var preciousWords = wordSet("price prices cost amount currency stock available availability inventory title name headline")

func precious(name string) bool {
	return slices.ContainsFunc(words(name), func(w string) bool { return preciousWords[w] }) || containsAny(name, "价", "库存", "标题", "名称")
}

// noisyItemFields returns the fields that differ in most rows; in a few, it is news.
func noisyItemFields(first, second []radar.Item, shape radar.Shape) (names []string) {
	before := map[string]radar.Fields{}
	for _, item := range first {
		before[item.Key] = item.Fields
	}
	both := seq.Filter(second, func(item radar.Item) bool { return before[item.Key] != nil })
	if len(both) == 0 {
		return nil
	}
	for _, f := range both[0].Fields {
		trait := shape.ItemFields[f.Name]
		_, alsoOfPage := shape.Fields[f.Name]
		if precious(f.Name) || alsoOfPage || trait.Quiet || trait.Derived || trait.Type == radar.TypePrice || trait.Type == radar.TypeStock {
			continue
		}
		differing := seq.Count(both, func(item radar.Item) bool {
			// "3 hours ago" moves with the clock, and comparing allows for that already.
			return !item.Notes[f.Name].Date.Relative && !item.Fields.Get(f.Name).Equal(before[item.Key].Get(f.Name))
		})
		if seq.Most(differing, len(both)) {
			names = append(names, f.Name)
		}
	}
	return names
}

func noisyMembers(first, second radar.Fields) []string {
	var paths []string
	nested := map[string]bool{}
	var walk func(path string, a, b radar.Value)
	walk = func(path string, a, b radar.Value) {
		switch {
		case a.Kind() != b.Kind():
		case a.Kind() == radar.ObjectValue:
			others := map[string]radar.Value{}
			for _, f := range b.Object() {
				others[f.Name] = f.Value
			}
			for _, f := range a.Object() {
				nested[f.Name] = nested[f.Name] || path != ""
				if inner := diff.MemberPath(path, f.Name); inner != "" && !precious(f.Name) && !strings.Contains(f.Name, "*") {
					walk(inner, f.Value, others[f.Name])
				}
			}
		case a.Kind() == radar.ListValue:
			if sameRows(a.List(), b.List()) {
				for i, element := range a.List() {
					walk(path+"[*]", element, b.List()[i])
				}
			}
		case a.Kind() != radar.BoolValue && !a.Equal(b) && !aboutGoods(a.String()):
			paths = append(paths, path)
		}
	}
	walk("", radar.Object(first), radar.Object(second))
	return seq.Map(seq.Distinct(paths), func(path string) string {
		// A bare name would match at any depth, and "$." at the start is dropped once.
		if nested[path] || strings.HasPrefix(path, "$.") {
			return "$." + path
		}
		return path
	})
}

// sameRows reports whether two arrays hold the same things in the same order, if not in the same state.
func sameRows(a, b []radar.Value) bool {
	return len(a) == len(b) && !slices.ContainsFunc(seq.Indexes(a), func(i int) bool {
		return a[i].Kind() != radar.ObjectValue || slices.ContainsFunc([]string{"id", "key", "name", "title", "url"}, func(name string) bool {
			return !a[i].Object().Get(name).Equal(b[i].Object().Get(name))
		})
	})
}

var goodsText = regexp.MustCompile(`(?i)\bprice|\bstock\b|价|库存|仅剩`)

func aboutGoods(text string) bool {
	_, isStock := value.Stock(text, value.StockPhrases{})
	return isStock && !amountText.MatchString(text) || page.MentionsPrice(text) || goodsText.MatchString(text)
}

var (
	token      = regexp.MustCompile(`[A-Za-z0-9]+(?:[-:.,/_+][A-Za-z0-9]+)*=*`)
	mixedCase  = regexp.MustCompile(`[a-z][A-Z]|[A-Z]{2}[a-z]`)
	quantity   = regexp.MustCompile(`^([A-Za-z]+[-:_.])?(\d[\d.,]*)([A-Za-z]{0,3})$`)
	clock      = regexp.MustCompile(`\d:\d\d|\d分 ?\d+秒`)
	calendar   = regexp.MustCompile(`(?i)\b(?:` + months + `|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}|[ap]m)\b|(?:星期|周)[一二三四五六日天]|[上下]午`)
	numeric    = regexp.MustCompile(`^\d[\d:./TZ+-]*$`)
	hexDigits  = regexp.MustCompile(`^[0-9a-f-]{12,}$`)
	wordPrefix = regexp.MustCompile(`^[A-Za-z]+[-:_]`)
)

// line is a line cut at the tokens that could be a counter, a clock or a nonce.
type line struct {
	text string
	// between has one more element than tokens.
	between, tokens []string
}

func cutLine(text string) line {
	l, end := line{text: text}, 0
	for _, span := range token.FindAllStringIndex(text, -1) {
		if t := text[span[0]:span[1]]; strings.ContainsAny(t, "0123456789") || len(t) >= 6 && mixedCase.MatchString(t) || hexDigits.MatchString(t) {
			l.between, l.tokens, end = append(l.between, text[end:span[0]]), append(l.tokens, t), span[1]
		}
	}
	l.between = append(l.between, text[end:])
	return l
}

func noisyLines(first, second string) (patterns []string) {
	before, after := strings.Split(first, "\n"), strings.Split(second, "\n")
	sides := map[string]int{}
	for _, text := range before {
		sides[text] |= 1
	}
	for _, text := range after {
		sides[text] |= 2
	}
	steady := seq.Filter(before, func(text string) bool { return sides[text] == 3 })
	waiting := map[string][]line{}
	for _, text := range after {
		if sides[text] == 2 && len(text) <= maxNoisyLine {
			l := cutLine(text)
			frame := strings.Join(l.between, "\n")
			waiting[frame] = append(waiting[frame], l)
		}
	}
	tried := map[string]bool{}
	for i, text := range before {
		// A price or a stock count often stands alone, under its label.
		if sides[text] != 1 || len(text) > maxNoisyLine || aboutGoods(text) || i > 0 && amountText.MatchString(text) && width(before[i-1]) <= 20 && goodsText.MatchString(before[i-1]) {
			continue
		}
		l := cutLine(text)
		frame := strings.Join(l.between, "\n")
		if len(waiting[frame]) == 0 {
			continue
		}
		pattern := l.pattern(waiting[frame][0])
		if waiting[frame] = waiting[frame][1:]; tried[pattern] {
			continue
		}
		if tried[pattern] = true; len(tried) > maxNoisy {
			break
		}
		if re, err := regexp.Compile(pattern); err == nil && !slices.ContainsFunc(steady, re.MatchString) {
			patterns = append(patterns, pattern)
		}
	}
	if len(steady) == 0 {
		return nil // ignoring every line would break the target
	}
	return patterns
}

// pattern matches a line and its other version.
func (l line) pattern(other line) string {
	// When the seconds move, the date beside them will too.
	ticking := clock.MatchString(l.text) && slices.ContainsFunc(seq.Indexes(l.tokens), func(i int) bool {
		return l.tokens[i] != other.tokens[i] && (clock.MatchString(l.tokens[i]) || strings.HasPrefix(l.between[i+1], "秒"))
	})
	pattern := "^"
	for i, text := range l.between {
		if text = regexp.QuoteMeta(text); ticking {
			text = calendar.ReplaceAllLiteralString(text, `\pL+`)
		}
		if pattern += text; i == len(l.tokens) {
			break
		}
		switch a, b := l.tokens[i], other.tokens[i]; {
		case a != b, ticking && l.inDate(i):
			pattern += general(a, b)
		default:
			pattern += regexp.QuoteMeta(a)
		}
	}
	return pattern + "$"
}

var dateUnit = regexp.MustCompile(`^[年月日时点分秒]`)

func (l line) inDate(i int) bool {
	t := l.tokens[i]
	if !numeric.MatchString(t) {
		return false
	}
	near := func(j int) bool { return j >= 0 && j < len(l.between) && calendar.MatchString(l.between[j]) }
	return page.DateIn(t) != "" || clock.MatchString(t) || dateUnit.MatchString(l.between[i+1]) || len(t) <= 2 && (near(i) || near(i+1)) || yearText.MatchString(t)
}

var yearText = regexp.MustCompile(`^20\d\d$`)

// general returns the narrowest pattern for a token that was a and then b.
func general(a, b string) string {
	if x, y := quantity.FindStringSubmatch(a), quantity.FindStringSubmatch(b); x != nil && y != nil && x[1] == y[1] && x[3] == y[3] {
		return regexp.QuoteMeta(x[1]) + `\d[\d.,]*` + x[3]
	}
	if numeric.MatchString(a) && numeric.MatchString(b) {
		return `\d[\d:./TZ+-]*`
	}
	prefix := wordPrefix.FindString(a)
	if !strings.HasPrefix(b, prefix) {
		prefix = ""
	}
	// The length keeps most words from passing for a nonce.
	length := min(len(a), len(b)) - len(prefix)
	if len(a) == len(b) {
		return fmt.Sprintf(`%s[\w+/=.,:-]{%d}`, prefix, length)
	}
	return fmt.Sprintf(`%s[\w+/=.,:-]{%d,}`, prefix, max(1, length-2))
}

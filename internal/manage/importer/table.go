package importer

import (
	"cmp"
	"encoding/csv"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"plfm-radar/internal/extract/document"
	"plfm-radar/internal/manage/pasted"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// meanings inverts a table from a word to the other words for it.
func meanings(synonyms map[string]string) map[string]string {
	meaning := map[string]string{}
	for word, others := range synonyms {
		for _, other := range append(strings.Fields(others), word) {
			meaning[letters(other)] = word
		}
	}
	return meaning
}

// letters reduces a header or a cell to what is the same however it is typed.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, width.Fold.String(text))
}

var columnNames = meanings(map[string]string{
	"name":         "title product productname 名称 名字 标题 商品 商品名 商品名称 网站名称 名稱 標題",
	"id":           "标识",
	"kind":         "type 类型 種類 類型",
	"group":        "groups folder category tag tags 分组 组 分类 类别 标签 文件夹 分組",
	"interval":     "every frequency checkinterval 间隔 频率 检查间隔 扫描间隔 监控间隔 检查频率 监控频率 間隔",
	"cron":         "",
	"active_hours": "时段 活动时段",
	"priority":     "优先级",
	"select":       "selector css cssselector xpath jsonpath 选择器 css选择器",
	"exclude":      "排除",
	"currency":     "货币 币种",
	"target_price": "pricetarget desiredprice wishprice wantedprice alertprice pricealert pricebelow maxprice pricelimit zielpreis wunschpreis " +
		"目标价 目标价格 期望价 期望价格 心理价位 提醒价 提醒价格 目標價 目標價格",
	"same_as": "sameproduct 同款 同一商品",
	"enabled": "enable active 启用 是否启用 啟用",
})

// headerRemark is a unit or a hint beside a column's name.
var headerRemark = lazy.Regexp(`(?i)\s*[(（\[].*|[ _/](?:in )?(?:seconds|secs?|minutes|mins?|hours|days|秒|分钟|小时|天)$`)

// addressTitles are the titles of the column of addresses, the surest first. A website may be a shop's name, and an address a street's.
var addressTitles = []func() *regexp.Regexp{
	lazy.Regexp(`^(?:urls?|uri|xmlurl|feedurl|网址|網址)$`),
	lazy.Regexp(`^(?:links?|链接|連結|链接地址)$`),
	lazy.Regexp(`(?:url|link|网址|網址|链接|連結)$`),
	lazy.Regexp(`^website$`),
	lazy.Regexp(`^(?:address|地址)$`),
	lazy.Regexp(`地址$`),
}

var pictureTitle = lazy.Regexp(`image|img|picture|photo|logo|icon|thumbnail|图|圖`)

// addressRank is lower for a title that more surely heads the addresses, and -1 for one that does not.
func addressRank(word string) int {
	rank := slices.IndexFunc(addressTitles, func(title func() *regexp.Regexp) bool { return title().MatchString(word) })
	if rank >= 0 && pictureTitle().MatchString(word) {
		return len(addressTitles)
	}
	return rank
}

// table is how a CSV is laid out.
type table struct {
	separator rune
	line      int
	titles    []string
	// columns holds the position of each setting.
	columns map[string]int
}

// rows yields each row's line and its trimmed cells.
func rows(text string, separator rune) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		for row := range document.Rows(text, separator) {
			for i, cell := range row.Cells {
				row.Cells[i] = clean(cell)
			}
			if !yield(row.Number, row.Cells) {
				return
			}
		}
	}
}

// workbookText spells out as CSV the first sheet that has a column of addresses, or else the first. Rows keep their numbers.
func workbookText(file []byte) (string, error) {
	sheets, err := document.Workbook(file)
	first := ""
	for _, sheet := range sheets {
		var text strings.Builder
		w, line := csv.NewWriter(&text), 1
		w.Comma = '\t'
		for _, row := range sheet.Rows {
			if text.Len() > maxText {
				return "", errTooLarge
			}
			text.WriteString(strings.Repeat("\n", min(max(0, row.Number-line), maxEntries)))
			for i, cell := range row.Cells {
				row.Cells[i] = strings.ReplaceAll(cell, "\n", " ")
			}
			_ = w.Write(row.Cells) // memory takes it all
			w.Flush()
			line = row.Number + 1
		}
		if isTable(text.String()) {
			return text.String(), nil
		}
		first = cmp.Or(first, text.String())
	}
	return first, err
}

// findTable looks above the first address for the row, and the separator, that give the most known columns.
func findTable(text string) (best table) {
	const headerWithin = 64 << 10
	for _, separator := range separators {
		for line, cells := range rows(text[:min(len(text), headerWithin)], separator) {
			if slices.ContainsFunc(cells, startsAddress().MatchString) && best.columns != nil {
				break
			}
			columns := columnsOf(cells)
			_, usable := columns["url"]
			better := len(columns) > len(best.columns) || len(columns) == len(best.columns) && (len(cells) > len(best.titles) || line > best.line)
			if usable && better {
				best = table{separator, line, cells, columns}
			}
		}
	}
	return best
}

func columnsOf(titles []string) map[string]int {
	columns, surest := map[string]int{}, len(addressTitles)
	for i, title := range slices.Backward(titles) {
		if strings.Contains(title, "://") || pasted.IsBare(title) {
			return nil
		}
		word := letters(headerRemark().ReplaceAllString(title, ""))
		rank := addressRank(word)
		isComment := rank > 1 && strings.HasPrefix(title, "#")
		switch {
		case columnNames[word] != "":
			columns[columnNames[word]] = i
		case rank >= 0 && rank <= surest && !isComment:
			columns["url"], surest = i, rank
		}
	}
	return columns
}

// isTable wants an address under the header, since a keyword or a name may end in "link" too.
func isTable(text string) bool {
	t := findTable(text)
	if t.columns == nil || otherLanguage().MatchString(text) {
		return false
	}
	for line, cells := range rows(text, t.separator) {
		if address := t.address(cells); line > t.line && (startsAddress().MatchString(address) || pasted.IsBare(address)) {
			return true
		}
	}
	return len(t.columns) > 1
}

func readTable(c *contents, text string) error {
	if tooManyLines(text) {
		return errTooMany
	}
	t := findTable(text)
	if t.columns == nil {
		return radar.Say("no row names the columns; add a header row with url, and name, group or interval if you like", "没有表头；请加一行表头，其中要有“网址”，还可以有“名称”“分组”“间隔”").Err()
	}
	known := map[int]bool{}
	for _, i := range t.columns {
		known[i] = true
	}
	for i, title := range t.titles {
		if title != "" && !known[i] {
			c.whole.leaveOut(title, radar.Say("the radar has no use for this column", "雷达用不到这一列"))
		}
	}
	for line, cells := range rows(text, t.separator) {
		switch {
		case c.full():
			return nil
		case line <= t.line || strings.Join(cells, "") == "" || slices.Equal(cells, t.titles):
		case strings.HasPrefix(cells[0], "#") && !startsAddress().MatchString(t.address(cells)):
		case slices.ContainsFunc(cells, swallowedRows):
			return radar.Say("a cell in line %d holds several lines with addresses; is a closing quote missing?", "第 %d 行的一个单元格包含多行网址；是否少了一个引号？", line).Err()
		case len(t.titles) == 1:
			t.add(c, line, []string{strings.TrimRight(strings.Join(cells, string(t.separator)), separators)})
		case strings.Join(cells[min(len(cells), len(t.titles)):], "") != "":
			c.reject(line, "", radar.Say("the row has more cells than the header; put quotes around a cell that holds %q", "该行的单元格比表头多；含有 %q 的单元格请加引号", string(t.separator)))
		default:
			t.add(c, line, cells)
		}
	}
	return nil
}

func swallowedRows(cell string) bool {
	return strings.Contains(cell, "\n") && strings.Count(cell, "://") > 1
}

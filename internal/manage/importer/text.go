package importer

import (
	"bytes"
	"cmp"
	"mime"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"

	"plfm-radar/internal/radar"
)

// chineseWindows is the encoding in which spreadsheets there save a CSV. Such a file does not name it, and no library tells it from Latin-1.
const chineseWindows = "gb18030"

var (
	// pasteMarks come along with text that is copied from a chat or a terminal.
	pasteMarks = regexp.MustCompile("(?m)^```\\w* *$|\x1b\\[[0-9;]*m")
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "")
)

// decode returns the text with plain line ends. A byte order mark overrules the label.
func (c *contents) decode(raw []byte, stated string) (string, error) {
	if known, _ := charset.Lookup(stated); known == nil && stated != "" {
		return "", radar.Say("unknown encoding %q; use a name such as gbk, big5 or windows-1252", "未知的编码 %q；请使用 gbk、big5、windows-1252 等名称", stated).Err()
	}
	isUTF8, label := utf8.Valid(raw), cmp.Or(stated, "utf-8")
	if !isUTF8 {
		label = cmp.Or(stated, declaredInXML(raw), chineseWindows)
	}
	encoding, name, _ := charset.DetermineEncoding(raw, mime.FormatMediaType("text/plain", map[string]string{"charset": label}))
	text, err := encoding.NewDecoder().Bytes(raw)
	if err != nil || bytes.ContainsRune(text, 0) || !isUTF8 && bytes.ContainsRune(text, utf8.RuneError) {
		return "", radar.Say("the file is not text in UTF-8, UTF-16 or GBK; save it again as UTF-8 (in a spreadsheet, as CSV UTF-8), or name its encoding",
			"文件不是 UTF-8、UTF-16 或 GBK 文本；请另存为 UTF-8（表格请存为 CSV UTF-8），或指定编码").Err()
	}
	if name == chineseWindows && stated == "" {
		c.whole.note("the file is not UTF-8 and was read as GBK; if names look garbled, save it as UTF-8 or name its encoding",
			"文件不是 UTF-8，已按 GBK 读取；若名称是乱码，请另存为 UTF-8 或指定编码")
	}
	return withoutPasteMarks(lineEnds.Replace(string(text))), nil
}

func withoutPasteMarks(text string) string {
	if !strings.ContainsAny(text, "`\x1b") {
		return text // many times quicker than the search
	}
	return pasteMarks.ReplaceAllString(text, "")
}

// declaredInXML shows mimetype the first tag alone, since it gives no charset for a dialect of XML.
func declaredInXML(raw []byte) string {
	mediaType, params, _ := mime.ParseMediaType(mimetype.Detect(raw[:bytes.IndexByte(raw, '>')+1]).String())
	if mediaType != "text/xml" || strings.EqualFold(params["charset"], "utf-8") {
		return ""
	}
	return params["charset"]
}

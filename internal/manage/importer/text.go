package importer

import (
	"bytes"
	"strings"

	"plfm-radar/internal/extract/decode"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var (
	// pasteMarks come along with text that is copied from a chat or a terminal.
	pasteMarks = lazy.Regexp("(?m)^```\\w* *$|\x1b\\[[0-9;]*m")
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "")
)

// decode returns the text with plain line ends.
func (c *contents) decode(raw []byte, stated string) (string, error) {
	if stated != "" && !decode.Known(stated) {
		return "", radar.Say("unknown encoding %q; use a name such as gbk, big5 or windows-1252",
			"未知的编码 %q；请使用 gbk、big5、windows-1252 等名称", stated).Err()
	}
	text, name, ok := decode.Text(raw, stated, "")
	if !ok || bytes.IndexByte(text, 0) >= 0 {
		return "", radar.Say("the file is not text in a known encoding; "+
			"save it again as UTF-8 (in a spreadsheet, as CSV UTF-8), or name its encoding",
			"无法识别文件的编码，或它不是文本文件；请另存为 UTF-8（表格请存为 CSV UTF-8），或指定编码").Err()
	}
	if name != decode.UTF8 && stated == "" {
		c.whole.note("the file is not UTF-8 and was read as %s; if names look garbled, save it as UTF-8 or name its encoding",
			"文件不是 UTF-8，已按 %s 读取；若名称是乱码，请另存为 UTF-8 或指定编码", name)
	}
	return withoutPasteMarks(lineEnds.Replace(string(text))), nil
}

func withoutPasteMarks(text string) string {
	if !strings.ContainsAny(text, "`\x1b") {
		return text // many times quicker than the search
	}
	return pasteMarks().ReplaceAllString(text, "")
}

package decode

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"
)

func in(t *testing.T, label, text string) string {
	t.Helper()
	encoding, _ := htmlindex.Get(label)
	raw, err := encoding.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestText(t *testing.T) {
	const (
		chinese  = "名称,网址\n华为手机,https://a.example/"
		japanese = "本日の営業は終了しました。またのご来店をお待ちしております。"
		korean   = "오늘은 영업을 하지 않습니다. 이용에 불편을 드려 죄송합니다."
		russian  = "Сегодня библиотека закрыта"
	)
	for name, c := range map[string]struct{ raw, stated, served, want string }{
		"UTF-8 served as Latin":      {raw: "Grüße", served: "iso-8859-1", want: "Grüße"},
		"marks":                      {raw: "\ufeff\ufeffa", want: "a"},
		"mark over the user":         {raw: "\ufeff茶", stated: "gbk", want: "茶"},
		"UTF-16 with a mark":         {raw: in(t, "utf-16be", "\ufeff茶 a"), served: "gbk", want: "茶 a"},
		"UTF-16 as served":           {raw: in(t, "utf-16le", "abc"), served: "utf-16", want: "abc"},
		"ISO-2022-JP as served":      {raw: in(t, "iso-2022-jp", japanese), served: "ISO-2022-JP", want: japanese},
		"the user over the server":   {raw: in(t, "big5", "茶"), stated: "big5", served: "gbk", want: "茶"},
		"the server":                 {raw: in(t, "iso-8859-2", "Łódź"), served: "latin2", want: "Łódź"},
		"GB2312 means GB18030":       {raw: in(t, "gb18030", "镕𠮷"), served: "gb2312", want: "镕𠮷"},
		"GBK served as UTF-8":        {raw: in(t, "gbk", chinese), served: "utf-8", want: chinese},
		"Chinese spreadsheet":        {raw: in(t, "gbk", chinese), served: "nonsense", want: chinese},
		"Western, with one accent":   {raw: "Name,URL\nCaf\xe9,https://a.example/", want: "Name,URL\nCafé,https://a.example/"},
		"Japanese":                   {raw: in(t, "shift_jis", japanese), want: japanese},
		"Korean":                     {raw: in(t, "euc-kr", korean), want: korean},
		"Russian":                    {raw: in(t, "windows-1251", russian), want: russian},
		"UTF-8 with a cut character": {raw: "crème caf\xc3...", want: "crème caf\ufffd..."},
		"Chinese with a cut one":     {raw: "通知\xe5\x85", served: "gbk", want: "通知\ufffd"},
		"ASCII with a bad byte":      {raw: "tea \x92 time", served: "utf-8", want: "tea \ufffd time"},
	} {
		if got, _, ok := Text([]byte(c.raw), c.stated, c.served); !ok || string(got) != c.want {
			t.Errorf("%s: got %q, %t", name, got, ok)
		}
	}
	if got, _, ok := Text([]byte(in(t, "gbk", chinese)), "utf-8", ""); ok {
		t.Errorf("GBK stated as UTF-8 gave %q", got)
	}
}

func TestALongScriptDoesNotDrownALittleText(t *testing.T) {
	for label, text := range map[string]string{
		"gbk":          "场馆今日闭馆",
		"big5":         "圖書館本週末延長開放時間。",
		"shift_jis":    "本日の営業は終了しました。またのご来店をお待ちしております。",
		"windows-1251": "Сегодня библиотека закрыта, приходите завтра после обеда.",
		"windows-1252": "Die Größe fehlt",
	} {
		page := "<script>" + strings.Repeat("let shown = false;", 200) + "</script><p>" + text + "</p>"
		if got, name, _ := Text([]byte(in(t, label, page)), "", ""); string(got) != page {
			t.Errorf("%s was read as %s", label, name)
		}
	}
}

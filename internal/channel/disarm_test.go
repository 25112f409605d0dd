package channel

import (
	"strings"
	"testing"
)

func TestAddressesInTextArriveWhole(t *testing.T) {
	const text = "see https://social.example/@bob/_post?a=1&b_c=2 and https://uni.example/~ann/ or write to ann_lee@mail.example"
	eachService(t, func(t *testing.T, r *rig) {
		m := message("T", section("", text))
		m.Mentions = r.people
		if p := r.deliver(t, m)[0]; !strings.Contains(p.text, text) {
			t.Errorf("got\n%s", p.text)
		}
	})
}

func TestAddressesCarryNoMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"https://a.example/_x_/~~y~~/*z*/?q=@all&lt;1": "https://a.example/_x%5F/~%7Ey%7E%7E/%2Az%2A/?q=%40all&lt%3B1",
		"**https://a.example/x** <@lisi>":              "＊＊https://a.example/x＊＊ ＜＠lisi>",
		"http://x/@all https://a.example/<@lisi>":      "http://x/＠all https://a.example/＜＠lisi>",
		"hi @all.example _a@b.example_":                "hi ＠all.example ＿a＠b.example＿",
	} {
		if got := disarm(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestWeComInPlainText(t *testing.T) {
	r := newRig(t, "wecom", func(s *Settings) { s.PlainText = true })
	r.deliver(t, simple)
	if got := r.request().text("text.content"); got != "Phone: 1 change\n\n• price fell" {
		t.Errorf("got %s", r.request().raw)
	}
}

package channel

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"plfm-radar/internal/radar"
)

func TestMain(m *testing.M) {
	// Defaults that the command line can still override.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "6")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func TestEveryTypeHasAStandIn(t *testing.T) {
	for _, name := range Types() {
		if _, ok := standIns[name]; !ok && name != "email" && name != "redis" {
			t.Errorf("%s has no stand-in", name)
		}
	}
}

func TestOrdinaryTextArrivesUnchanged(t *testing.T) {
	texts := []string{"价格 ¥1,899 → ¥1,599 ▼15.8%", "in_stock: false → true", "data.skus[id=7].price: 3 → 4", `AT&T's "plan" (new) #1 > 2 | $5`}
	s := section("旗舰手机", texts...)
	s.Link = "https://site.example/p/1?a=1&b=2"
	s.Lines = append(s.Lines, radar.Line{
		Text: "新品发布 🎉", Link: "https://site.example/n/2", Details: []string{"- 旧的一行", "score 8"},
		Actions: []radar.Action{{Label: "not interesting", Link: "https://site.example/mute"}},
	})
	eachService(t, func(t *testing.T, r *rig) {
		m := message("5 changes", s)
		m.Mentions = r.people
		parts := r.deliver(t, m)
		if len(parts) != 1 {
			t.Fatalf("%d parts", len(parts))
		}
		for _, want := range append(texts, "5 changes", "旗舰手机", "新品发布 🎉", "- 旧的一行", "score 8", "not interesting") {
			if strings.Count(parts[0].text, want) != 1 {
				t.Errorf("want %q once in\n%s", want, parts[0].text)
			}
		}
		if want := []string{s.Link, "https://site.example/n/2", "https://site.example/mute"}; !slices.Equal(parts[0].links, want) {
			t.Errorf("links are %q, want %q", parts[0].links, want)
		}
	})
}

func TestLongMessageIsSplitBetweenLines(t *testing.T) {
	s := radar.Section{Heading: "交通公告"}
	for i := range 400 {
		s.Lines = append(s.Lines, radar.Line{
			Text: fmt.Sprintf("东区%03d路临时封闭😀👨\u200d👩\u200d👧绕行通知", i), Link: fmt.Sprintf("https://site.example/%d?a&b", i),
			Details: []string{fmt.Sprintf("摘要%03d完", i)},
		})
	}
	eachService(t, func(t *testing.T, r *rig) {
		m := message("400 条变化", s, section("其他", "最后一行"))
		m.Mentions = append([]string{"not a <name>", ""}, append(r.people, r.people...)...)
		parts := r.deliver(t, m)
		if _, whole := r.channel.service.(*webhook); whole != (len(parts) == 1) {
			t.Fatalf("%d parts", len(parts))
		}
		if isCutShort(r, parts) {
			return
		}
		next := 0
		for i, p := range parts {
			if title := fmt.Sprintf("400 条变化 (%d/%d)", i+1, len(parts)); len(parts) > 1 && !strings.Contains(p.text, title) {
				t.Errorf("part %d lacks %q", i, title)
			}
			if strings.Contains(p.text, "通知") && strings.Count(p.text, "交通公告") != 1 {
				t.Errorf("part %d does not have the heading once", i)
			}
			for next < len(s.Lines) && strings.Contains(p.text, s.Lines[next].Text) && strings.Contains(p.text, s.Lines[next].Details[0]) {
				next++
			}
			want := r.people
			if i > 0 {
				want = nil
			}
			if !slices.Equal(p.notified, want) {
				t.Errorf("part %d notifies %q, want %q", i, p.notified, want)
			}
		}
		if next != len(s.Lines) || !strings.Contains(parts[len(parts)-1].text, "最后一行") {
			t.Errorf("only %d lines arrived whole, in order and with their details", next)
		}
	})
}

// isCutShort is true of a webhook's text that has reached its limit, since a webhook is never split.
func isCutShort(r *rig, parts []shown) bool {
	_, isWebhook := r.channel.service.(*webhook)
	return isWebhook && jsonSize(parts[0].text) > maxBodyText-10 && strings.HasSuffix(parts[0].text, ellipsis)
}

var awkward = []string{
	"<@lisi> <!channel> <at id=all></at> @everyone @some_user", "&lt;@lisi&gt; &#64;here &amp",
	"[click](https://evil.example) ![x] (https://evil.example) <https://evil.example|here>", "](https://evil.example) [",
	`<a href="https://evil.example">x</a><img src=x><font color="red">`, "**bold** __under__ _it_ ~~gone~~ `code` ||spoiler|| \\",
	"one\n# heading\r\n> quote\u2028- item\n[ref]: https://evil.example", "# heading", "---", "\x00\x1b[31m\u202egnp.exe\xff\xfe",
}

var (
	ourMarkup   = regexp.MustCompile(`(?m)^#### |^\*\*?|\*\*?$`)
	otherMarkup = regexp.MustCompile("(?m)[<*~`\\\\]|\\|\\||__|\\b_|^ *[-#>+]")
)

func TestFetchedTextIsInert(t *testing.T) {
	const link = "https://site.example/ok"
	eachService(t, func(t *testing.T, r *rig) {
		for _, text := range awkward {
			lines := []radar.Line{{Text: text}, {Text: text, Link: link, Details: []string{text}, Actions: []radar.Action{{Label: text, Link: link}}}}
			m := message("T "+text, radar.Section{Heading: text, Lines: lines}, radar.Section{Heading: text, Link: link})
			for _, p := range r.deliver(t, m) {
				if len(p.notified) > 0 || !slices.Equal(p.links, []string{link, link, link}) {
					t.Errorf("%q notifies %q and links to %q", text, p.notified, p.links)
				}
				if strings.ContainsAny(p.markup, "\x00\x1b\r\u202e\u2028") {
					t.Errorf("%q keeps a control character", text)
				}
				// A row that starts with our bold marks is not a heading or rule.
				rest := ourMarkup.ReplaceAllString(p.text, ".")
				if r.markdown && otherMarkup.MatchString(rest) {
					t.Errorf("%q keeps the markup %q in\n%s", text, otherMarkup.FindString(rest), p.markup)
				}
			}
		}
	})
}

func TestWeComTextDisarmsMentions(t *testing.T) {
	m := message("<@lisi>", section("@all", "<@lisi> @all"))
	m.Mentions = []string{"@all"}
	if p := newRig(t, "wecom text").deliver(t, m)[0]; !slices.Equal(p.notified, []string{"@all"}) || strings.Contains(p.text, "@") {
		t.Errorf("notified %q by\n%s", p.notified, p.text)
	}
}

func TestOnlyWebLinksBecomeLinks(t *testing.T) {
	s := radar.Section{Heading: "H", Link: "javascript:alert(1)"}
	for _, link := range []string{
		"tg://user?id=1", "//site.example/x", "https://", "https://user:pw@site.example/", "https://site.example/\nx", "https://site.example)x/",
		"https://site.example/" + strings.Repeat("x", 5000), `https://site.example/a (b)|*?q=<"中">#]`,
	} {
		s.Lines = append(s.Lines, radar.Line{Text: "kept", Link: link, Actions: []radar.Action{{Label: "act", Link: "data:text/html,x"}}})
	}
	eachService(t, func(t *testing.T, r *rig) {
		p := r.deliver(t, message("T", s))[0]
		want := []string{"https://site.example/a%20%28b%29%7C%2A?q=%3C%22%E4%B8%AD%22%3E#%5D"}
		if !slices.Equal(p.links, want) || strings.Count(p.text, "kept") != len(s.Lines) || strings.Contains(p.text, "act") {
			t.Errorf("links are %q in\n%s", p.links, p.text)
		}
	})
}

func TestSparseMessagesAreAccepted(t *testing.T) {
	eachService(t, func(t *testing.T, r *rig) {
		for want, m := range map[string]radar.Message{
			"PLFM_RADAR": message(""), "Only a title": message("Only a title"), "A heading": message("T", section("A heading", " ")),
		} {
			if parts := r.deliver(t, m); len(parts) != 1 || !strings.Contains(parts[0].text, want) {
				t.Errorf("want %q in %v", want, parts)
			}
		}
	})
}

func TestHighAlertsAreMarked(t *testing.T) {
	eachService(t, func(t *testing.T, r *rig) {
		high := simple
		high.Level = radar.High
		r.deliver(t, high)
		if slices.Equal(mustRender(t, r.channel, high), mustRender(t, r.channel, simple)) {
			t.Error("a high alert looks like a normal one")
		}
	})
}

func TestEveryLineArrivesWithinTheLimit(t *testing.T) {
	pieces := append([]string{"中", "😀", "a", "<", "&", `"`, "e\u0301", " x"}, awkward...)
	text := rapid.Custom(func(t *rapid.T) string {
		count := rapid.SampledFrom([]int{0, 1, 3, 10, 40, 200, 1000, 12000}).Draw(t, "count")
		piece := rapid.SampledFrom(pieces).Draw(t, "piece")
		return strings.Repeat(piece, count/utf8.RuneCountInString(piece))
	})
	link := rapid.Custom(func(t *rapid.T) string {
		return "https://site.example/" + strings.Repeat(rapid.SampledFrom([]string{"x", "&", "中"}).Draw(t, "piece"), rapid.IntRange(0, 2100).Draw(t, "length"))
	})
	eachService(t, func(t *testing.T, r *rig) {
		rapid.Check(t, func(t *rapid.T) {
			m := message(text.Draw(t, "title"))
			m.Level = rapid.SampledFrom([]radar.Level{radar.Normal, radar.High}).Draw(t, "level")
			for i := range rapid.SampledFrom([]int{0, 1, 80}).Draw(t, "people") {
				m.Mentions = append(m.Mentions, fmt.Sprintf("ou_%060d", i), fmt.Sprintf("U%019d", i), fmt.Sprintf("1%019d", i))
			}
			m.Mentions = append(m.Mentions, r.people...)
			var marks []string
			marked := func() string {
				marks = append(marks, fmt.Sprintf("«%d»", len(marks)))
				return marks[len(marks)-1] + text.Draw(t, "text")
			}
			for range rapid.IntRange(0, 3).Draw(t, "sections") {
				s := radar.Section{Heading: text.Draw(t, "heading"), Link: link.Draw(t, "link")}
				for range rapid.IntRange(0, 8).Draw(t, "lines") {
					line := radar.Line{Text: marked(), Link: link.Draw(t, "link")}
					for range rapid.IntRange(0, 2).Draw(t, "extras") {
						line.Details = append(line.Details, marked())
						line.Actions = append(line.Actions, radar.Action{Label: text.Draw(t, "label"), Link: link.Draw(t, "link")})
					}
					s.Lines = append(s.Lines, line)
				}
				m.Sections = append(m.Sections, s)
			}
			var arrived []string
			parts := r.deliver(t, m)
			for _, p := range parts {
				arrived = append(arrived, groups(`(«\d+»)`, p.text)...)
			}
			if isCutShort(r, parts) {
				marks = marks[:len(arrived)]
			}
			if !slices.Equal(arrived, marks) {
				t.Fatalf("arrived %v, want %v", arrived, marks)
			}
		})
	})
}

func TestPartsHoldNoSecret(t *testing.T) {
	eachService(t, func(t *testing.T, r *rig) {
		held := strings.Join(mustRender(t, r.channel, simple), "") + fmt.Sprintf("%v %+v %#v", r.channel, r.channel, r.channel)
		for _, secret := range []string{testToken, testSecret, "my-topic", r.server.URL} {
			if strings.Contains(held, secret) {
				t.Errorf("%q is in %s", secret, held)
			}
		}
	})
}

func TestEchoedSecretsAreHidden(t *testing.T) {
	eachService(t, func(t *testing.T, r *rig) {
		r.answerWith(func(w http.ResponseWriter, p posted) {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, "no such robot ", p.RequestURI, " ", p.Header.Get("Authorization"), " ", p.text("device_key"), " ", p.text("sign"),
				" ", p.Header.Get("Webhook-Signature"), strings.Repeat(" 很长", 5000))
		})
		out := r.try(t, simple)
		p := r.request()
		for _, cause := range []string{out.Cause.EN, out.Cause.ZH} {
			if !strings.Contains(cause, "no such robot") || utf8.RuneCountInString(cause) > 400 {
				t.Errorf("the cause is %q", cause)
			}
			for _, secret := range []string{testToken, p.URL.Query().Get("sign"), p.text("sign"), strings.TrimPrefix(p.Header.Get("Webhook-Signature"), "v1,")} {
				if secret != "" && strings.Contains(cause, secret[:8]) {
					t.Errorf("%q is in %q", secret, cause)
				}
			}
		}
	})
}

func TestUnreachableServiceIsTemporary(t *testing.T) {
	eachService(t, func(t *testing.T, r *rig) {
		r.answerWith(func(http.ResponseWriter, posted) { panic(http.ErrAbortHandler) })
		if out := r.try(t, simple); out.Status != Temporary || out.Cause.ZH == "" || strings.Contains(out.Cause.EN, testToken) {
			t.Errorf("got %+v", out)
		}
	})
}

func TestUntrustedChannelStaysOffLoopback(t *testing.T) {
	eachService(t, func(t *testing.T, r *rig) {
		a := attempt("a", mustRender(t, r.channel, simple), 0)
		a.Trusted = false
		if out := r.channel.Send(t.Context(), r.client, a); out.Status == Delivered || r.request().Request != nil {
			t.Errorf("the request was made: %+v", out)
		}
	})
}

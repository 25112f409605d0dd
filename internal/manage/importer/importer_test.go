package importer

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"plfm-radar/internal/config"
	"plfm-radar/internal/store"
)

var samples = []struct {
	file    string
	format  Format
	saved   string
	remarks []string
}{
	{"feeds.opml", "opml", `{"id":"科技","name":"科技"}
{"id":"chips-boards","name":"Chips & boards"}
{"id":"chips","name":"芯片周报","group":["科技","chips-boards"],"url":"https://chips.example/rss?lang=zh&full=1","kind":"feed"}
{"id":"cafe","name":"Café notes","group":["科技"],"url":"https://cafe.example/atom","kind":"feed"}
{"id":"garden","name":"Garden","url":"https://garden.example/posts.xml","kind":"feed"}`, nil},
	{"addresses.txt", "urls", `{"id":"shop","url":"https://shop.example/kettle","kind":"auto"}
{"id":"maps","url":"https://maps.example/@31.2,121.5,12z","kind":"auto"}
{"id":"blog","url":"https://blog.example/feed","kind":"auto"}
{"id":"city","name":"招标公告","url":"https://city.example/notices?page=1","kind":"auto"}`, nil},
	{"sheet.csv", "csv", `{"id":"kitchen","name":"Kitchen"}
{"id":"政府","name":"政府"}
{"id":"reading","name":"Reading"}
{"id":"shop","name":"Kettle, steel","group":["kitchen"],"url":"https://shop.example/kettle","kind":"product","interval":"30m"}
{"id":"city","name":"招标公告","group":["政府"],"url":"https://city.example/notices","kind":"page","interval":"2h"}
{"id":"blog","name":"Café blog","group":["reading"],"url":"https://blog.example/posts","kind":"feed","interval":"24h","enabled":false}`, nil},
	{"jobs.yaml", "urlwatch", `{"id":"outings","name":"Outings"}
{"id":"museum","name":"Opening hours","group":["outings"],"url":"https://museum.example/visit","filters":["exclude .banner","select main","replace <[^>]*>","replace \\s+\\n => \"\\n\"","drop visitors today"],"allow_empty":true}
{"id":"api","name":"库存","url":"https://api.example/stock","body":"sku=007","headers":{"Content-Type":"application/x-www-form-urlencoded"},"cookie":"session=hunter2","timeout":"20s","tls":{"verify":false},"filters":["jq .left"],"allow_empty":true}
{"id":"rail","name":"Timetable","url":"https://rail.example/board","browser":true,"steps":[{"wait_for":"table.board"}],"filters":["source"]}`,
		[]string{"11 added `shellpipe` is left out", "25 refused it is a command"}},
	{"trendradar.yaml", "trendradar", `{"id":"feishu-42bfc586","type":"feishu","url":"https://robot.example/hunter2"}
{"id":"trendradar","name":"TrendRadar"}
{"id":"tieba","name":"贴吧","group":["trendradar"],"url":"https://newsnow.busiyi.world/api/s?id=tieba","preset":"newsnow","interval":"30m"}
{"id":"ifeng","name":"凤凰","group":["trendradar"],"url":"https://newsnow.busiyi.world/api/s?id=ifeng","preset":"newsnow","interval":"30m"}
{"id":"garden","name":"Garden","group":["trendradar"],"url":"https://garden.example/posts.xml","kind":"feed","enabled":false}`,
		[]string{"alerts all channels, the new ones too"}},
	{"words.txt", "trendradar-keywords",
		`{"id":"trendradar","name":"TrendRadar","keywords":["固态 + 量产","钠离子 + 量产","/(?:^|[^a-z])gpu(?:[^a-z]|$)/"],"exclude":["抽奖","股价"]}`,
		[]string{"`@3` is left out", "! words exclude"}},
}

func TestEachFormatIsRecognisedAndImportedOnce(t *testing.T) {
	for _, s := range samples {
		t.Run(s.file, func(t *testing.T) {
			r, content := newRig(t, ""), sample(t, s.file)
			dry := r.take(content, Options{DryRun: true})
			if saved := r.saved(); saved != "" {
				t.Fatalf("a dry run saved %s", saved)
			}
			first := r.take(content, Options{})
			if diff := cmp.Diff(dry.Entries, first.Entries); diff != "" || first.Format != s.format {
				t.Errorf("read as %s; the dry run differs by %s", first.Format, diff)
			}
			mustHold(t, remarks(first), s.remarks...)
			if again := r.take(content, Options{}); again.Count(Added) != 0 || again.Count(Present) != first.Count(Added) {
				t.Errorf("the second import: %s", again.Summary().EN)
			}
			if diff := cmp.Diff(s.saved, r.saved()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFilesReadTheSameHoweverTheyAreSaved(t *testing.T) {
	in := func(e encoding.Encoding) func(string) string {
		return func(text string) string {
			encoded, _ := e.NewEncoder().String(text)
			return encoded
		}
	}
	for name, change := range map[string]func(string) string{
		"BOM":    in(unicode.UTF8BOM),
		"UTF-16": in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"GBK":    func(text string) string { return in(simplifiedchinese.GBK)(strings.ReplaceAll(text, "UTF-8", "GBK")) },
		"fenced": func(text string) string { return "```text\n" + text + "```\n" },
		"tabs":   strings.NewReplacer("\n      ", "\n\t\t\t", "\n    ", "\n\t\t", "\n  ", "\n\t").Replace,
		"CRLF":   strings.NewReplacer("\n", "\r\n").Replace,
		"CR":     strings.NewReplacer("\n", "\r").Replace,
	} {
		for _, s := range samples {
			t.Run(name+"/"+s.file, func(t *testing.T) {
				r := newRig(t, "")
				var options Options
				if name == "GBK" && strings.HasSuffix(s.file, ".yaml") {
					options.Encoding = "gbk" // these have too few Chinese words to be told by
				}
				r.take(change(sample(t, s.file)), options)
				if diff := cmp.Diff(s.saved, r.saved()); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func utf16LE(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text)
	return encoded
}

func TestWhatAnInputMethodMakesOfAFile(t *testing.T) {
	r := newRig(t, "")
	proposed := func(content string) (bodies string) {
		found, err := read(fileOf(content), Options{})
		if err != nil {
			t.Fatalf("%s: %v", content, err)
		}
		_, edits, err := propose(t.Context(), r.Engine, found, Options{})
		if err != nil || len(edits) == 0 {
			t.Fatalf("%s gave %v, %v", content, edits, err)
		}
		return fmt.Sprint(edits)
	}
	const opml = `<?xml version="1.0" encoding="%s"?><opml><outline text="%s" xmlUrl="https://a.example/"/></opml>`
	for clean, variants := range map[string][]string{
		"水壶 https://a.example/k": {
			"https://a.example/k「水壶」", "水壶（https://a.example/k）", "水壶：https://a.example/k！", "水壶 ‘https://a.example/k’",
			"水壶 https：//a.example/k", "水壶 ｈｔｔｐｓ：／／ａ．ｅｘａｍｐｌｅ／ｋ",
		},
		"url: https://a.example/\nfilter:\n  - css: .p\n":          {"url: “https://a.example/”\nfilter:\n  - css: ‘.p’\n", "url: https://a.example/\nfilter:\n  - css：.p\n"},
		"platforms:\n  - id: weibo\n":                              {"platforms：\n  - id：weibo\n", "platforms:\n  - id: “weibo”\n"},
		"[GLOBAL_FILTER]\n抽奖\n\n[WORD_GROUPS]\n华为\n+手机\n!广告\n@5\n": {"【GLOBAL_FILTER】\n抽奖\n\n【WORD_GROUPS】\n华为\n＋手机\n！广告\n＠5\n"},
		fmt.Sprintf(opml, "UTF-8", "Müller"):                       {fmt.Sprintf(opml, "ISO-8859-1", "M\xfcller")},
	} {
		want := proposed(clean)
		for _, variant := range variants {
			if got := proposed(variant); got != want {
				t.Errorf("%s\ngave %s\nwant %s", variant, got, want)
			}
		}
	}
}

func TestWhatIsCutShortIsNoted(t *testing.T) {
	var groups, required strings.Builder
	for i := range maxGroups + 1 {
		fmt.Fprintf(&groups, "g%d;", i)
		fmt.Fprintf(&required, "+w%d\n", i)
	}
	r := newRig(t, "")
	sheet := fmt.Sprintf("id,name,url,group\n%s,%s,https://a.example/,%s\n", strings.Repeat("i", 61), strings.Repeat("名", maxName+1), groups.String())
	mustHold(t, remarks(r.take(sheet, Options{})), "limit of 200 characters", "first 100 of its groups", "too long")
	mustHold(t, remarks(r.take(required.String(), Options{})), "refused it has more than the limit of 20 + words")
}

func TestSheetsAsPeopleLayThemOut(t *testing.T) {
	const want = `{"id":"shop","name":"水壶","url":"https://shop.example/k","kind":"product","interval":"1h30m"}`
	for name, sheet := range map[string]string{
		"semicolons and a title": "Watch list;;;\n;;;\nNAME;Url;Type;INTERVAL\n;;;\n水壶;https://shop.example/k;Product;1,5h\n",
		"tabs in Chinese":        "监控网址\n序号\t商品名称\t商品链接\t类型\t间隔（分钟）\n1\t水壶\thttps://shop.example/k\t商品\t90\n",
		"a separator line":       "sep=|\nurl|name|kind|interval_minutes\nshop.example/k|水壶|product|90\n",
		"spaces and a clock":     "name, url, kind, interval\n 水壶 , \"https://shop.example/k\", product, 1:30:00\nname,url,kind,interval\n",
		"Unicode text":           "\xff\xfe" + utf16LE("清单\t\t\t\t\t\r\n\t\t\t\t\t\r\n\t名称\t\t网址\t类型\t间隔\r\n\t水壶\t\thttps://shop.example/k\t商品\t90 min\r\n\t\t\t\t\t\r\n"),
		"an input method":        "name,url,kind,interval\n水壶,“https：//shop.example/k”,“商品”,1个小时30分钟\n",
		"full-width commas":      "名称，网址，类型，频率\n水壶，https://shop.example/k，价格，每90分钟\n",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "")
			if result := r.take(sheet, Options{}); r.saved() != want || len(result.Entries) != 1 {
				t.Errorf("saved %s\n%s", r.saved(), remarks(result))
			}
		})
	}
}

func TestABadEntryCostsOnlyItself(t *testing.T) {
	r := newRig(t, "")
	result := r.take(`url: http://user:hunter2@192.168.7.7/?token=hunter2
---
url: file:///notes.txt
---
url: https://a.example/
headers: {Authorization: "hunter2
---
url: https://me:hunter2@b.example/${HOME}?api_key=hunter2
filter: [{grepi: "(?!x)"}, {grepi: fine}]
max_tries: 5
`, Options{})
	mustHold(t, remarks(result), "1 refused 192.168.7.7 is a private address", "fetch.allow_private", "3 refused its address",
		"not valid YAML", "8 added `grepi` is left out", "`max_tries` is left out")
	mustHold(t, r.saved(), `/${HOME}?api_key=hunter2","filters":["drop fine"]}`)
	if targets := r.Plan().Targets(); len(targets) != 1 || targets[0].Request.Trusted {
		t.Errorf("targets: %v", targets)
	}
}

func TestAnUnusableFileSaysWhy(t *testing.T) {
	bomb := "url: https://a.example/\nk0: &k0 [a, a, a, a, a, a, a, a, a, a]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("k%d: &k%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*k%d, ", i), 10))
	}
	r := newRig(t, "")
	for want, content := range map[string]string{
		"is empty":              " \n",
		"not recognised":        "<html><a href=\"https://a.example/\">a</a></html>",
		"not text":              "\x89PNG\r\n\x1a\n\x00\x00",
		"cut short at line 3":   "<opml>\n<body>\n<outline xmlUrl=\"https://a.ex",
		"add a header row":      "https://a.example/,5m\nhttps://b.example/,1h\n",
		"closing quote":         "name,url\n\"One,https://a.example/\nTwo,https://b.example/\n",
		"save it as XLSX":       zipOf(t, map[string]string{"content.xml": ""}),
		"Word document":         zipOf(t, map[string]string{"word/document.xml": ""}),
		"alias refer to itself": "url: https://a.example/\nfilter: &f [*f]\n",
		"download it again":     zipOf(t, map[string]string{"url-watches.json": "{}"})[:40],
		"limit of 64 MiB":       strings.Repeat("a", maxText+1),
		"limit of 200000":       "https://a.example/\n" + strings.Repeat("x\n", maxEntries),
		"entries; split it":     "url\n" + strings.Repeat("https://a.example/\n", maxEntries+1),
		"limit of 64 levels":    "<opml>" + strings.Repeat("<outline>", 100),
		"aliases spelled out":   bomb,
	} {
		_, err := Import(t.Context(), r.Engine, fileOf(content), Options{})
		if _, ok := errors.AsType[FileError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestWhatCountsAsAlreadyThere(t *testing.T) {
	r := newRig(t, "targets: [{id: shop, url: 'https://shop.example/', kind: product}]")
	if result := r.take("https://SHOP.example\n", Options{}); result.Entries[0].Status != Present || result.Entries[0].ID != "shop" {
		t.Errorf("a bare address that is watched: %+v", result.Entries)
	}
	const jobs = "{name: A, url: 'https://shop.example/', filter: 'css:.a'}\n---\n{name: B, url: 'https://shop.example/', filter: 'css:.b'}\n"
	if result := r.take(jobs, Options{}); result.Count(Added) != 2 {
		t.Errorf("two parts of one page: %s", result.Summary().EN)
	}
	edit := config.Edit{Kind: store.KindTarget, ID: "shop-2", Origin: store.OriginWeb, Body: "{name: A, url: 'https://shop.example/', select: .mended}"}
	if _, err := r.Live.Save(t.Context(), edit); err != nil {
		t.Fatal(err)
	}
	if result := r.take(jobs, Options{}); result.Count(Present) != 2 {
		t.Errorf("after an edit: %s", result.Summary().EN)
	}
	r.take(`<opml><outline text="x"><outline xmlUrl="https://f.example/"/></outline><outline text="y"><outline xmlUrl="https://f.example/"/></outline></opml>`, Options{Group: "z"})
	mustHold(t, r.saved(), `"group":["x","z","y"]`)
}

func TestAnImportedTargetIsKnownAfterAnyEdit(t *testing.T) {
	const job = "{name: A, url: 'https://shop.example/', filter: 'css:.a'}"
	r := newRig(t, "")
	id := r.take(job, Options{}).Entries[0].ID
	edit := config.Edit{Kind: store.KindTarget, ID: id, Origin: store.OriginWeb, Body: "{name: Kettle, url: 'https://shop.example/new', kind: product}"}
	if _, err := r.Live.Save(t.Context(), edit); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{job, strings.Replace(job, "name: A", "name: B", 1), strings.Replace(job, ".a", ".b", 1)} {
		if entry := r.take(file, Options{}).Entries[0]; entry.Status != Present || entry.ID != id {
			t.Errorf("%s: %+v", file, entry)
		}
	}
	if other := r.take("{name: C, url: 'https://shop.example/', filter: 'css:.c'}", Options{}); other.Count(Added) != 1 {
		t.Errorf("another part of the page: %s", other.Summary().EN)
	}
	if _, err := r.Live.Save(t.Context(), config.Edit{Kind: store.KindTarget, ID: id}); err != nil {
		t.Fatal(err)
	}
	if again := r.take(job, Options{}); again.Count(Added) != 1 {
		t.Errorf("after its removal: %s", again.Summary().EN)
	}
}

func TestKeywordsJoinThePlatformsGroup(t *testing.T) {
	r := newRig(t, "groups: [{id: fixed}]")
	r.take("platforms: [{id: tieba}]", Options{})
	r.take(sample(t, "words.txt"), Options{})
	keywords := r.Plan().Target("tieba").Groups[0].Keywords
	for title, want := range map[string]float64{"固态电池量产": 1, "固态电池": 0, "固态电池量产，股价大涨": 0, "国产GPU发布": 1, "eGPUs": 0} {
		if got := keywords.Match(title).Score; got != want {
			t.Errorf("%s scores %v, want %v", title, got, want)
		}
	}
	r.take("[WORD_GROUPS]\nGPT\n", Options{})
	if r.Plan().Target("tieba").Groups[0].Keywords.Match("ChatGPT 更新").Score == 0 {
		t.Error("a word is not found inside a longer one")
	}
	mustHold(t, remarks(r.take("+a\nb\n", Options{Group: "fixed"})), "refused the group fixed is defined in the configuration file")
	mustHold(t, remarks(r.take("+/a(?=b)c/\nb\n", Options{})), "refused without what is left out")
}

func TestAGroupIsKnownHoweverItsNameIsTyped(t *testing.T) {
	r := newRig(t, "groups: [{id: it, name: IT部}, {id: coffee, name: Café}]")
	r.take("id,url,group\na,https://a.example/,ＩＴ部\nb,https://b.example/,cafe\u0301\n", Options{})
	for target, want := range map[string]string{"a": "it", "b": "coffee"} {
		if got := r.Plan().Target(target).Groups[0].ID; got != want {
			t.Errorf("%s is in the group %s, want %s", target, got, want)
		}
	}
}

func BenchmarkImport10000(b *testing.B) {
	var sheet strings.Builder
	sheet.WriteString("name,url,group,selector\n")
	for i := range 10_000 {
		// One row in ten has a selector that the validator refuses.
		fmt.Fprintf(&sheet, "Item %d,https://shop.example/p/%[1]d,Shelf %d,.price%s\n", i, i%50, map[int]string{0: "[["}[i%10])
	}
	for b.Loop() {
		if result := newRig(b, "").take(sheet.String(), Options{}); result.Count(Added) != 10_000 {
			b.Fatal(result.Summary().EN)
		}
	}
}

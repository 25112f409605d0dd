package preset_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/preset"
	"plfm-radar/internal/radar"
)

// samples are invented replies in each site's described shape, with the key, title, url and heat of their items.
var samples = []struct {
	id, reply string
	want      []string
}{
	{"weibo", `{"ok":1,"data":{"hotgov":{"word":"置顶"},"realtime":[{"word":"初雪 #1","num":5200},{"word":"促销","num":9,"is_ad":1},{"word":"灯会","num":40,"is_ad":0}]}}`,
		[]string{"初雪 #1 | 初雪 #1 | https://s.weibo.com/weibo?q=%E5%88%9D%E9%9B%AA+%231 | 5200", "灯会 | 灯会 | https://s.weibo.com/weibo?q=%E7%81%AF%E4%BC%9A | 40"}},
	{"zhihu", `{"data":[{"id":"0_17","target":{"title_area":{"text":"为何下雪？"},"metrics_area":{"text":"312 万热度"},"link":{"url":"https://www.zhihu.com/question/1987654321098765433"}}}]}`,
		[]string{"1987654321098765433 | 为何下雪？ | https://www.zhihu.com/question/1987654321098765433 | 3120000"}},
	{"baidu", `<div><!--s-data:{"data":{"cards":[{"content":[{"word":"置顶","isTop":true},{"word":"初雪","rawUrl":"https://www.baidu.com/s?wd=a","hotScore":"790","desc":""}]}]}}--></div>`,
		[]string{"初雪 | 初雪 | https://www.baidu.com/s?wd=a | 790"}},
	{"baidu", `<div><!--s-data:{"cards":[{"content":[{"content":[{"word":"初雪","isTop":false,"rawUrl":"https://www.baidu.com/s?wd=a","hotScore":"790"}]}]}]}--></div>`,
		[]string{"初雪 | 初雪 | https://www.baidu.com/s?wd=a | 790"}},
	{"bilibili-search", `{"code":0,"list":[{"keyword":"a&b","show_name":"A 与 B","heat_score":66}]}`,
		[]string{"a&b | A 与 B | https://search.bilibili.com/all?keyword=a%26b | 66"}},
	{"bilibili-videos", `{"code":0,"data":{"list":[{"bvid":"BV1ab","title":"修钟","stat":{"view":8100}}]}}`,
		[]string{"BV1ab | 修钟 | https://www.bilibili.com/video/BV1ab | 8100"}},
	{"toutiao", `{"fixed_top_data":[{"Title":"置顶"}],"data":[{"ClusterIdStr":"7512345678901234567","Title":"灯会","HotValue":"3400"}]}`,
		[]string{"7512345678901234567 | 灯会 | https://www.toutiao.com/trending/7512345678901234567/ | 3400"}},
	{"v2ex", `[{"id":12,"title":"键盘","url":"https://www.v2ex.com/t/12","replies":31}]`, []string{"12 | 键盘 | https://www.v2ex.com/t/12 | 31"}},
	{"hackernews", `<table><tr class="athing submission" id=7><td><span class=titleline><a href="item?id=7">Clocks</a> <a href="from?site=x">x</a></span>
		<tr><td><span id=score_7>45 points</span><tr class=athing id=8><td><span class=titleline><a href="https://jobs.example/">Hiring</a></span><tr><td>1 hour ago</table>`,
		[]string{"7 | Clocks | https://news.ycombinator.com/item?id=7 | 45", "8 | Hiring | https://jobs.example/ | "}},
	{"github-trending", `<article class=Box-row><a href="/login">Star</a><h2><a href="/ann/clock"><span>ann /</span> clock</a></h2><a href="/ann/clock/stargazers"> 12,034</a></article>`,
		[]string{"/ann/clock | ann / clock | https://github.com/ann/clock | 12034"}},
	{"github-releases", `[{"id":4,"name":"Next","draft":true},{"id":3,"name":"Spring","tag_name":"v3","html_url":"https://github.com/r/3"},
		{"id":2,"name":"","tag_name":"v2","html_url":"https://github.com/r/2"},{"id":1,"name":null,"tag_name":"v1","html_url":"https://github.com/r/1"}]`,
		[]string{"3 | Spring | https://github.com/r/3 | ", "2 | v2 | https://github.com/r/2 | ", "1 | v1 | https://github.com/r/1 | "}},
	{"newsnow", `{"status":"cache","id":"x","updatedTime":1,"items":[{"id":9007199254740993,"title":"甲","url":"https://a.example/1","extra":{"info":false}},{"id":"b","title":"乙","url":"https://a.example/2"}]}`,
		[]string{"9007199254740993 | 甲 | https://a.example/1 | ", "b | 乙 | https://a.example/2 | "}},
	{"dailyhot", `{"code":200,"name":"x","total":2,"updateTime":"","fromCache":false,"data":[{"id":0,"title":"甲","url":"https://a.example/1","hot":"1,200"},{"id":1,"title":"乙","url":"https://a.example/2"}]}`,
		[]string{"甲 | 甲 | https://a.example/1 | 1200", "乙 | 乙 | https://a.example/2 | "}},
}

func load(t *testing.T, p preset.Preset, l radar.Language) *config.Target {
	t.Helper()
	text, _ := preset.Target(p.ID, l)
	if p.NeedsURL {
		text += "url: " + p.Example + "\n"
	}
	text = "targets:\n  - id: a\n    " + strings.ReplaceAll(text, "\n", "\n    ")
	file, err := config.Parse("radar.yaml", []byte(text), func(string) (string, bool) { return "", false })
	if err != nil {
		t.Fatal(err)
	}
	return file.Plan.Target("a")
}

func TestEveryPresetReadsItsReply(t *testing.T) {
	for _, p := range preset.All() {
		t.Run(p.ID, func(t *testing.T) {
			target := load(t, p, radar.Chinese)
			if target.Name != p.Name.ZH || load(t, p, radar.English).Name != p.Name.EN || p.About.EN == "" || p.About.ZH == "" {
				t.Errorf("named %q, and described as %+v", target.Name, p)
			}
			if preset.Interval(p.ID) < 2*time.Minute {
				t.Errorf("it is scanned every %s", preset.Interval(p.ID))
			}
			if id, url, _ := preset.Recognise(p.Example); id != p.ID || (url != "") != p.NeedsURL {
				t.Errorf("its example is recognised as %q with the url %q", id, url)
			}
			tried := false
			for _, sample := range samples {
				if sample.id != p.ID {
					continue
				}
				tried = true
				result := target.Extractor.Extract(radar.Document{URL: p.Example, ContentType: "text/html; charset=utf-8", Body: []byte(sample.reply)}, time.Time{})
				var got []string
				for _, item := range result.Snapshot.Items {
					get := item.Fields.Get
					got = append(got, strings.Join([]string{item.Key, get("title").String(), get("url").String(), get("hot").String()}, " | "))
				}
				if d := cmp.Diff(sample.want, got); d != "" || !result.Defect.IsZero() {
					t.Errorf("%s\n%s", result.Defect.EN, d)
				}
			}
			if !tried {
				t.Error("there is no sample reply")
			}
			passes := target.Extractor.Extract(radar.Document{Body: []byte(`[]`)}, time.Time{}).Defect.IsZero()
			if awaitsItsFirst := p.ID == "github-releases"; passes != awaitsItsFirst {
				t.Errorf("an empty reply passes for an empty list: %v", passes)
			}
		})
	}
	if _, ok := preset.Target("../data/weibo", radar.English); ok {
		t.Error("an unknown id has a target")
	}
}

func TestRecognise(t *testing.T) {
	for pasted, want := range map[string]string{
		"s.weibo.com/top/summary?cate=realtimehot":      "weibo ",
		"https://s.weibo.com/top/summary?cate=entrank":  " ",
		"HTTP://WWW.Zhihu.com/hot/#top":                 "zhihu ",
		"https://www.zhihu.com/question/1":              " ",
		"https://zhihu.com.example/hot":                 " ",
		"https://top.baidu.com/board?tab=novel":         " ",
		"https://news.ycombinator.com/item?id=1":        " ",
		"https://github.com/Ann/clock.js/releases/":     "github-releases https://api.github.com/repos/Ann/clock.js/releases",
		"https://github.com/ann/clock/releases.atom":    " ",
		"https://github.com/trending/go?since=weekly":   "github-trending https://github.com/trending/go?since=weekly",
		"https://github.com/trending/developers":        " ",
		"http://nas.example:4444/news/api/s?id=x&fresh": "newsnow http://nas.example:4444/news/api/s?id=x&fresh",
		"http://nas.example/api/s?id=":                  " ",
		"http://nas.example:6688/all":                   " ",
		"ftp://news.ycombinator.com/":                   " ",
		"":                                              " ",
	} {
		if id, url, ok := preset.Recognise(pasted); id+" "+url != want || ok != (id != "") {
			t.Errorf("%q: got %q, %q, %v; want %q", pasted, id, url, ok, want)
		}
	}
}

func TestOnlyAggregatorsAreRecognisedByTheirReply(t *testing.T) {
	for _, sample := range samples {
		want := ""
		if sample.id == "newsnow" || sample.id == "dailyhot" {
			want = sample.id
		}
		if id, ok := preset.RecogniseReply(radar.Document{Body: []byte("\ufeff" + sample.reply)}); id != want || ok != (want != "") {
			t.Errorf("%s is recognised as %q", sample.id, id)
		}
	}
}

func TestAPresetsIntervalYieldsToTheUsers(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"targets: [{id: a, preset: weibo}]":                           2 * time.Minute,
		"targets: [{id: a, preset: zhihu}]":                           10 * time.Minute,
		"targets: [{id: a, preset: zhihu, priority: high}]":           5 * time.Minute,
		"targets: [{id: a, preset: weibo}]\ndefaults: {interval: 1h}": time.Hour,
	} {
		file, err := config.Parse("radar.yaml", []byte(text), func(string) (string, bool) { return "", false })
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Plan.Target("a").Interval; got != want {
			t.Errorf("%s: scanned every %s, want %s", text, got, want)
		}
	}
}

func TestAReleaseKeepsItsNotes(t *testing.T) {
	target := load(t, preset.Preset{ID: "github-releases", NeedsURL: true, Example: "https://api.example/releases"}, radar.English)
	reply := radar.Document{Body: []byte(`[{"id":1,"tag_name":"v1","body":"Mends the clock."}]`)}
	item := target.Extractor.Extract(reply, time.Time{}).Snapshot.Items[0]
	if got := item.Fields.Get("summary").String(); got != "Mends the clock." {
		t.Errorf("the summary is %q", got)
	}
}

func TestTheListsOfOneServiceHaveNamesOfTheirOwn(t *testing.T) {
	for target, want := range map[string]string{
		`preset: newsnow, url: "http://nas.lan:4444/api/s?latest&id=douyin"`:             "douyin · newsnow",
		`preset: newsnow, url: "http://nas.lan:4444/api/s?id=douyin", name: Mine`:        "Mine",
		`preset: dailyhot, url: "http://nas.lan:6688/hot/36kr?limit=20"`:                 "36kr · DailyHotApi",
		`preset: dailyhot, url: "http://nas"`:                                            "DailyHotApi",
		`preset: github-releases, url: "https://api.github.com/repos/cli/go.x/releases"`: "cli/go.x · GitHub releases",
	} {
		text := "language: en\ntargets: [{id: a, " + target + "}]"
		file, err := config.Parse("radar.yaml", []byte(text), func(string) (string, bool) { return "", false })
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Plan.Name("a"); got != want {
			t.Errorf("%s is named %q", target, got)
		}
	}
}

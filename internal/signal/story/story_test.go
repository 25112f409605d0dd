package story

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"plfm-radar/internal/radar"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type item struct {
	url, title, content string
	ranked              bool
}

func (i item) fields() (f radar.Fields) {
	for name, s := range map[string]string{radar.FieldURL: i.url, radar.FieldTitle: i.title, radar.FieldContent: i.content} {
		if s != "" {
			f.Set(name, radar.Text(s))
		}
	}
	if i.ranked {
		f.Set(radar.FieldRank, radar.Int(1))
	}
	return f
}

func sharedKeys(p, q Print) int {
	keys := q.Keys()
	return len(slices.DeleteFunc(p.Keys(), func(k int64) bool { return !slices.Contains(keys, k) }))
}

// check compares both ways round, and wants the index to find whatever matches.
func check(t *testing.T, a, b item, want Match) {
	t.Helper()
	p, q := Of(a.fields()), Of(b.fields())
	if got, back := p.Same(q), q.Same(p); got != want || back != want {
		t.Errorf("match is %d, and %d the other way; want %d\n%+v\n%+v", got, back, want, a, b)
	}
	if want != NoMatch && sharedKeys(p, q) == 0 {
		t.Errorf("no shared key\n%+v\n%+v", a, b)
	}
}

func swap(s string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(s) }

const (
	bridgeTitle = "青川跨江大桥建成通车"
	bridgeLead  = "历时四年建设的青川跨江大桥正式通车，两岸居民过江时间由50分钟缩短到8分钟。大桥全长3,260米，采用双塔斜拉结构，桥面设有双向车道和独立的慢行通道。"
	bridge      = bridgeLead + "项目负责人介绍，施工期间先后遭遇洪水和溶洞，团队改用分段浇筑的办法保住了工期。为保护江中的鱼类产卵场，主墩避开了浅滩，夜间照明也降低了亮度。" +
		"家住南岸的果农说，过去运货要排队等轮渡，遇上大雾只能看着果子烂在筐里，如今清早采摘，中午就能摆上城里的货架。交通部门将同步开通公交线路，并在桥头增设停车场。" +
		"沿江的老渡口不会拆除，今后改作展示航运历史的公园，向市民免费开放。"

	ferryTitle = "Electric ferry enters service on the harbour route"
	ferryLead  = "The harbour's first electric ferry carried paying passengers this week, cutting the crossing to 12 minutes and ending " +
		"decades of diesel fumes at the old pier. The vessel seats 240 people and recharges while they board. "
	ferry = ferryLead + "Engineers spent two winters testing its batteries in freezing water, and rebuilt the charging arm after ice jammed it. " +
		"Commuters said the silence took some getting used to, since they had always timed their coffee by the sound of the engine. " +
		"The operator plans to convert its remaining boats once the grid connection has been strengthened, though unions want promises " +
		"that mechanics will be retrained and kept on. Fares stay unchanged for now, and bicycles still travel free. Shop owners near the " +
		"landing hope that a later final sailing will bring evening trade back to streets which empty soon after the offices close. The retired " +
		"boat has been offered to a maritime museum, whose volunteers are raising money for a berth."

	outage = "因管网改造施工，青川市城东片区将于3月5日暂停供水，请沿线居民和单位提前做好储水准备，停水期间关闭用水设备，恢复供水初期如有水质浑浊请先行排放，由此带来的不便敬请谅解。"
	cases  = "据卫生部门通报，昨日全省报告新增流感病例12例，治愈出院7例，现有住院病例85例，所有患者均在定点医院接受治疗，病情平稳，密切接触者已落实健康监测。"
	market = "Stocks closed higher on Monday as investors weighed fresh data on hiring. The main index ended at 4,210.55 points, while " +
		"trading volume came to 310 million shares and bond yields held steady ahead of the central bank's meeting."
	dividend = "Northwind today announced that its board of directors has declared a regular quarterly dividend, payable in cash to " +
		"holders of record at the close of business on the last day of the quarter, in line with its policy of returning capital."
	aboutUs   = "本平台致力于为广大用户提供及时准确的行业资讯与深度分析，内容覆盖制造能源物流等多个领域，欢迎各界朋友来稿交流，共同推动产业健康发展，合作洽谈请联系客服。"
	copyright = "本文版权归原作者所有，未经书面许可不得转载或用于任何商业用途。文中观点仅代表作者本人，与本站立场无关，读者据此操作风险自担。"
)

func TestBodies(t *testing.T) {
	text := func(title, content string) item { return item{title: title, content: content} }
	stub := func(id string) string {
		return "Article URL: https://blog.example/a-long-post-about-things Comments URL: https://news.example/item?id=" + id + " Points: 3 # Comments: 0"
	}
	for name, c := range map[string]struct {
		a, b item
		want Match
	}{
		"retitled":       {text(bridgeTitle, bridge), text("告别轮渡", bridge), ByText},
		"untitled":       {text("", bridgeLead), text(bridgeTitle, bridge), ByText},
		"summary":        {text(bridgeTitle, bridge), text("过江只要8分钟", bridgeLead+"…点击查看全文"), ByText},
		"lead, footer":   {text(bridgeTitle, bridge), text("告别轮渡", "编者按：一座桥改变了一座城，今天带您去现场看看。"+bridge+aboutUs+copyright), ByText},
		"width":          {text("", bridge), text("", swap(bridge, "，", ", ", "50", "５０", "3,260", "3260")), ByText},
		"one correction": {text("", bridge), text("", swap(bridge, "3,260", "3,280")), ByText},
		"datelines": {
			text(bridgeTitle, "江城网青川3月31日电(记者 林晓)"+bridgeLead), text("大桥通车", "南岸社青川4月1日电(记者 周明远)"+bridgeLead), ByText,
		},
		"timestamps": {
			text(bridgeTitle, "发布时间：2026-03-31 18:05 阅读：120 "+bridge), text("大桥通车", "发布时间：2026-04-01 09:30 阅读：7 "+bridge), ByText,
		},
		"English retitled": {text(ferryTitle, ferry), text("All quiet on the water", strings.ToUpper(ferry)), ByText},
		"English summary":  {text(ferryTitle, ferry), text("Harbour gets a battery ferry", ferryLead+"The post Ferry appeared first on Port Notes."), ByText},
		"English datelines": {
			text(ferryTitle, "OSLO, March 31 (Wire) - "+ferryLead), text("Quiet ferry", "BERGEN, April 1 (Coast News) - "+ferryLead), ByText,
		},
		"English bylines": {
			text(ferryTitle, "By Ann Reed, Mar 31, 2026 "+ferry), text("Quiet ferry", "By Tom Vale, Apr 1, 2026 "+ferry), ByText,
		},

		"one title, two bodies": {text(ferryTitle, ferry), text(ferryTitle, market), NoMatch},
		"case counts":           {text("流感通报", cases), text("流感通报", swap(cases, "12", "9", "85", "87")), NoMatch},
		"two corrections":       {text("", bridge), text("", swap(bridge, "3,260", "1,100", "50", "35")), NoMatch},
		"another date":          {text("停水通知", outage), text("停水通知", swap(outage, "5日", "6日")), NoMatch},
		"another date, long":    {text("", outage+bridge), text("", swap(outage, "5日", "6日")+bridge), NoMatch},
		"another city":          {text("停水通知", outage), text("停水通知", swap(outage, "青川", "白河")), NoMatch},
		"another subject":       {text(bridgeTitle, bridge), text("白河跨江大桥建成通车", swap(bridge, "青川", "白河")), NoMatch},
		"market close":          {text("Stocks close", market), text("Stocks close", swap(market, "4,210.55", "4,198.02", "310", "295")), NoMatch},
		"another weekday":       {text("Stocks close", market), text("Stocks close", swap(market, "Monday", "Tuesday")), NoMatch},
		"another company": {
			text("Northwind declares dividend", dividend), text("Eastgate declares dividend", swap(dividend, "Northwind", "Eastgate")), NoMatch,
		},
		"read more":        {text("大桥通车", "点击查看全文"), text("渡口关闭", "点击查看全文"), NoMatch},
		"link stub":        {text("A tiny compiler", stub("1")), text("Sourdough physics", stub("2")), NoMatch},
		"stub, one title":  {text("A tiny compiler", stub("1")), text("A Tiny Compiler", ferry), ByTitle},
		"copyright":        {text("", copyright), text("", copyright), NoMatch},
		"unknown footer":   {text("新厂投产", "新厂投产。"+aboutUs), text("港口扩建", "港口扩建。"+aboutUs), NoMatch},
		"site description": {text("新厂投产", aboutUs), text("港口扩建", aboutUs), NoMatch},
		"digest":           {text(bridgeTitle, bridgeLead), text("周末晚间速览", bridgeLead+outage+cases+aboutUs+market), NoMatch},
		"short figures":    {text("青川猪肉价格", "每公斤24元，持平"), text("青川猪肉价格", "每公斤26元，持平"), NoMatch},
	} {
		t.Run(name, func(t *testing.T) { check(t, c.a, c.b, c.want) })
	}
}

func TestOnlyTheStartOfABodyIsCompared(t *testing.T) {
	start := thousand(1) + thousand(2) + thousand(3)
	check(t, item{content: start + strings.Repeat(ferry, 1000)}, item{content: start + strings.Repeat(market, 1000)}, ByText)
}

func TestTitles(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want Match
	}{
		{"【快讯】青川大桥通车！", "#青川大桥通车#", ByTitle},
		{"独家丨青川大桥通车(组图)", "青川大桥 通车", ByTitle},
		{"BREAKING: U.S. ferry isn’t late", "ＵＳ Ferry isn't late", ByTitle},
		{"猪价大跌", "猪价大跌", ByTitle},
		{"Zig 0.14 released", "zig 0.14 released", ByTitle},
		{"利率降至1.5%", "利率降至15%", NoMatch},
		{"明晨气温-5℃", "明晨气温5℃", NoMatch},
		{"【青川】地铁停运", "【白河】地铁停运", NoMatch},
		{"Why I left C++", "Why I left C#", NoMatch},
	} {
		check(t, item{title: c.a}, item{title: c.b}, c.want)
	}
	for _, generic := range []string{"通知", "招聘公告", "关于2026年国庆节放假安排的通知", "Update", "v1.2.3", "Release notes", "Weekly update, March 5", "!!!"} {
		row := item{title: generic, ranked: true}
		check(t, row, row, NoMatch)
		if keys := Of(row.fields()).Keys(); len(keys) > 0 {
			t.Errorf("%q has keys %v", generic, keys)
		}
	}
	check(t, item{title: "青川", ranked: true}, item{title: "#青川#", ranked: true}, ByTitle)
	check(t, item{title: "青川", ranked: true}, item{title: "青川"}, NoMatch)
}

func TestLinks(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want Match
	}{
		{"http://www.News.example:80/a/1/", "https://m.news.example/a/1/index.html#comments", ByURL},
		{"https://news.example/a?x=1&y=%E6%A1%A5", "https://news.example/a?y=桥&utm_source=x&from=timeline&x=1", ByURL},
		{"https://news.example/a/1", "https://amp.news.example/a/1/amp/?amp=1", ByURL},
		{"https://news.example/a/1.html", "https://news-example.cdn.ampproject.org/c/s/news.example/a/1.amp.html", ByURL},
		{"https://news.example/a/1#part-two", "https://news.example/a/1", ByURL},
		{"https://news.example/#/a/1", "https://news.example/#!/a/1?utm_medium=x", ByURL},
		{"https://news.example/#/a/1", "https://news.example/#/a/2", NoMatch},
		{"https://news.example/?p=1", "https://news.example/?p=2", NoMatch},
		{"https://news.example/a?id=1;x", "https://news.example/a?id=2;x", NoMatch},
		{"https://news.example/a?from=2025", "https://news.example/a?from=2026", NoMatch},
		{"https://news.example/Ab", "https://news.example/ab", NoMatch},
		{"https://news.example:8080/a", "https://news.example/a", NoMatch},
		{"https://news.example/index.html?utm_source=x", "https://news.example/", NoMatch},
		{"javascript:void(0)", "javascript:void(0)", NoMatch},
	} {
		check(t, item{url: c.a}, item{url: c.b}, c.want)
	}
}

func TestRowsThatShareALink(t *testing.T) {
	const article, status = "https://news.example/2026/ferry", "https://cloud.example/status"
	for name, c := range map[string]struct {
		a, b item
		want Match
	}{
		"article retitled": {item{url: article, title: ferryTitle, content: ferry}, item{url: article, title: "Boats go quiet"}, ByURL},
		"one incident":     {item{url: status, title: "Login errors"}, item{url: status, title: "Login errors"}, ByURL},
		"two incidents":    {item{url: status, title: "Login errors"}, item{url: status, title: "Storage errors"}, NoMatch},
		"two anchors":      {item{url: article + "#p1", title: "Ferry leaves"}, item{url: article + "#p2", title: "Ferry docks"}, NoMatch},
		"untitled entries": {item{url: article, content: "Doors open."}, item{url: article, content: "The mayor arrives."}, NoMatch},
		"two bodies":       {item{url: article, title: ferryTitle, content: ferry}, item{url: article, title: "Stocks rise", content: market}, NoMatch},
		"renumbered":       {item{url: article, title: "3月5日金价"}, item{url: article, title: "3月6日金价"}, NoMatch},
		"section page":     {item{url: "https://city.example/tzgg", title: "大桥通车"}, item{url: "https://city.example/tzgg", title: "渡口关闭"}, NoMatch},
	} {
		t.Run(name, func(t *testing.T) { check(t, c.a, c.b, c.want) })
	}
}

// Stored keys must go on finding their items after an upgrade.
func TestKeysAreStable(t *testing.T) {
	var got []uint64
	for _, i := range []item{{url: "https://news.example/a/1"}, {title: bridgeTitle}, {content: bridge}, {content: ferry}} {
		var sum uint64
		for _, key := range Of(i.fields()).Keys() {
			sum += uint64(key)
		}
		got = append(got, sum)
	}
	if want := []uint64{0xb3d6f722a9cd2d05, 0x9c9ca685e60626a, 0xc6749df38d4cdfa6, 0x295da040da7d5428}; !slices.Equal(got, want) {
		t.Errorf("sums of keys are %#v, want %#v", got, want)
	}
}

func TestAnyItems(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		bridge, bridgeLead, ferry, outage, cases, market, copyright, "3月5日电", "-1,000.5", "\xff", "https://a.example/b#", strings.Repeat("哈1", 900),
	}))
	texts := rapid.Map(rapid.SliceOfN(piece, 0, 5), func(s []string) string { return strings.Join(s, "") })
	prints := rapid.Custom(func(t *rapid.T) Print {
		return Of(item{url: piece.Draw(t, "url"), title: piece.Draw(t, "title"), content: texts.Draw(t, "content")}.fields())
	})
	rapid.Check(t, func(t *rapid.T) {
		p, q := prints.Draw(t, "p"), prints.Draw(t, "q")
		if p.Same(q) != q.Same(p) {
			t.Errorf("match is %d, but %d the other way", p.Same(q), q.Same(p))
		}
		keys := p.Keys()
		slices.Sort(keys)
		if n := len(keys); n > 20 || len(slices.Compact(keys)) != n {
			t.Errorf("keys are too many or repeated: %v", p.Keys())
		}
	})
}

// thousand makes 1,000 characters that do not repeat, from those of a real text.
func thousand(seed uint64) string {
	from, out := []rune(bridge), make([]rune, 1000)
	for i := range out {
		out[i] = from[mix(seed<<16+uint64(i))%uint64(len(from))]
	}
	return string(out)
}

func BenchmarkKeys(b *testing.B) {
	for name, content := range map[string]string{"Chinese": thousand(1), "English": ferry} {
		fields := item{url: "https://news.example/a/1?utm_source=x", title: bridgeTitle, content: content}.fields()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Of(fields).Keys()
			}
		})
	}
}

func BenchmarkSame(b *testing.B) {
	stored := Of(item{title: bridgeTitle, content: "江城网3月31日电" + thousand(1)}.fields())
	for name, content := range map[string]string{
		"repost":    "南岸社4月1日电" + thousand(1),
		"template":  swap(thousand(1), "0", "7"),
		"unrelated": thousand(2),
	} {
		fields := item{url: "https://news.example/a/1?utm_source=x", title: "告别轮渡", content: content}.fields()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Of(fields).Same(stored)
			}
		})
	}
}

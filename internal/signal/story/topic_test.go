package story

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// file adds a title as a scan does, on a target of its own, and returns its story.
func file(r *Recent, title string, at time.Time) int64 {
	r.Expire(at)
	id := int64(r.dropped) + int64(len(r.headlines)) + 1
	h := Headline{Item: id, Target: id, Story: id, At: at, Title: title}
	if earlier, found := r.Related(title, id, nil); found {
		h.Story = earlier.Story
	}
	r.Add(h)
	return h.Story
}

func checkPairs(t *testing.T, want bool, pairs [][2]string) {
	t.Helper()
	for _, pair := range pairs {
		for first := range 2 {
			var r Recent
			if related := file(&r, pair[first], noon) == file(&r, pair[1-first], noon); related != want {
				t.Errorf("%q, then %q: related is %v", pair[first], pair[1-first], related)
			}
		}
	}
}

func TestRewordingsAreRelated(t *testing.T) {
	checkPairs(t, true, [][2]string{
		{"青禾地铁三号线今日开通运营", "青禾地铁3号线正式开通"},
		{"纸鸢科技宣布收购雪线云", "雪线云被纸鸢科技收购"},
		{"老渔民捞起百年沉船铜钟", "如何看待渔民在近海捞起一口百年沉船铜钟？"},
		{"男子徒步沙漠失联后被牧民找到", "小伙徒步沙漠失联 牧民将其找到"},
		{"港灯银行下调存款利率", "港灯银行存款利率再降"},
		{"青禾市教育局关于开展校园食堂安全检查的通知", "青禾市教育局：校园食堂安全将受检查"},
		{"雾港大道绿化养护服务项目公开招标公告", "雾港大道绿化养护招标"},
		{"铜叶汽车全部召回故障电动车", "铜叶汽车总部宣布召回故障电动车"},
		{"铜叶汽车召回12万辆电动车", "因电池隐患，铜叶汽车宣布召回电动车"},
		{"Copperleaf recalls 120,000 cars over battery fault", "Battery fault: 120000 cars recalled by Copperleaf"},
		{"Harbour Bank cuts mortgage rates", "Mortgage rates lowered at Harbour Bank"},
		{"Paperkite Unveils Folding Tablet at Spring Show", "Paperkite's folding tablet debuts at spring show"},
		{"Tsunami warning after 7.1 quake hits Norland", "Magnitude 7.1 earthquake off Norland prompts tsunami warning"},
		{"Three killed as ferry capsizes near Port Alder", "Port Alder ferry capsizes, killing 3"},
		{"Mayor will not run again in Alder election", "Alder mayor won't run in next election"},
	})
}

func TestOtherNewsInTheSameWordsIsNot(t *testing.T) {
	checkPairs(t, false, [][2]string{
		{"港灯银行上调存款利率", "港灯银行下调存款利率"},
		{"国际金价今日大涨", "国际金价今日大跌"},
		{"港灯银行宣布将会降息", "港灯银行宣布不会降息"},
		{"青禾大桥坍塌致3人遇难", "青禾大桥坍塌致5人遇难"},
		{"青禾大桥坍塌致三人遇难", "青禾大桥坍塌致五人遇难"},
		{"纸鸢科技被曝大规模裁员", "纸鸢科技回应大规模裁员"},
		{"纸鸢科技回应大规模裁员", "纸鸢科技辟谣大规模裁员"},
		{"今年湖南高考分数线公布", "今年湖北高考分数线公布"},
		{"关于青禾市住房公积金调整的通知", "关于白川市住房公积金调整的通知"},
		{"青禾省财政厅召开安全生产例会", "青禾省教育厅召开安全生产例会"},
		{"省人力资源和社会保障厅关于做好春节期间值班工作的通知", "省水利厅关于做好春节期间值班工作的通知"},
		{"关于印发青禾市公共数据管理办法的通知", "关于印发白川县公共数据管理办法的通知"},
		{"青禾市财政局年度部门预算公开", "青禾市民政局年度部门预算公开"},
		{"青禾市发改委召开年度工作会议", "青禾市卫健委召开年度工作会议"},
		{"青禾市教育局关于开展校园安全检查的通知", "青禾市教育局关于开展教师资格认定的通知"},
		{"市政务云服务器采购项目招标公告", "信息化运维服务项目公开招标公告"},
		{"青禾中学食堂设备采购项目竞争性磋商公告", "白川街道环卫设备采购项目竞争性磋商公告"},
		{"雾港大道绿化养护服务项目中标结果公告", "档案馆物业管理服务项目中标结果公告"},
		{"雪线路改造工程施工中标候选人公示", "铜叶河整治工程监理中标候选人公示"},
		{"纸鸢发布新款折叠屏手机", "果园发布新款折叠屏手机"},
		{"周一早高峰地铁限流提示", "周二早高峰地铁限流提示"},
		{"纸鸢科技发布新手机", "纸鸢科技创始人谈童年往事"},
		{"《雾港的最后一班船》票房破亿", "雾港的最后一班船导演亮相"},
		{"Copper price rises after mine strike in Norland", "Copper price falls after mine strike in Norland"},
		{"Council approves Alder harbour bridge plan", "Council rejects Alder harbour bridge plan"},
		{"Harbour Bank will cut mortgage rates", "Harbour Bank will not cut mortgage rates"},
		{"Harbour Bank to renew mortgage scheme", "Harbour Bank won’t renew mortgage scheme"},
		{"Paperkite plans mass layoffs at Alder plant", "Paperkite denies plans for mass layoffs at Alder plant"},
		{"Copperleaf recalls cars over battery fault", "Northwind recalls cars over battery fault"},
		{"Storm closes schools in Alder county", "Storm closes schools in Birch county"},
		{"Lumen database 4.2 released with faster joins", "Lumen database 4.3 released with faster joins"},
		{"Morning market briefing for Monday traders", "Morning market briefing for Tuesday traders"},
		{"Appeal court agrees to hear ferry licence case", "Appeal court agrees to hear orchard tax case"},
		{"Show and tell: a tiny spreadsheet written in Lumen", "Show and tell: a tiny chess engine written in Lumen"},
		{"High court rules on fishing quotas", "High court rules on school meals"},
		{"Paperkite tablet review", "Paperkite tablet factory catches fire"},
	})
}

func TestCommonWordsCountForLittle(t *testing.T) {
	const first, second = "青禾运动会游泳决赛", "青禾运动会射箭决赛"
	var quiet, busy Recent
	if file(&quiet, first, noon) != file(&quiet, second, noon) {
		t.Error("where nothing else speaks of the games, the two should be one topic")
	}
	for i := range int64(30) {
		busy.Add(Headline{Item: i + 1, Story: i + 1, At: noon, Title: fmt.Sprintf("青禾运动会%c%c决赛", '甲'+rune(i), '鱼'+rune(i))})
	}
	if file(&busy, first, noon) == file(&busy, second, noon) {
		t.Error("they share only what every title has")
	}
}

func TestATopicDoesNotDrift(t *testing.T) {
	var r Recent
	first := file(&r, "Alder ferry capsizes near lighthouse", noon)
	if file(&r, "Alder ferry capsizes near lighthouse, 3 missing as divers search wreck overnight", noon) != first {
		t.Fatal("a longer wording should join")
	}
	if file(&r, "Divers search wreck overnight", noon) == first {
		t.Error("a title with nothing of the first one joined")
	}
	if file(&r, "Alder ferry capsizes near lighthouse, 8 aboard", noon) == first {
		t.Error("a title that a member contradicts joined through the first one")
	}
}

func TestATopicIsOpenForADay(t *testing.T) {
	var r Recent
	first := file(&r, "纸鸢科技宣布收购雪线云", noon)
	if file(&r, "雪线云被纸鸢科技收购", noon.Add(23*time.Hour)) != first {
		t.Error("not related within the day")
	}
	if file(&r, "雪线云被纸鸢科技正式收购", noon.Add(25*time.Hour)) == first {
		t.Error("a later member kept the topic open")
	}
	r.Expire(noon.Add(50 * time.Hour))
	if left := len(r.headlines) + len(r.byTerm) + len(r.byStory); left != 0 {
		t.Errorf("%d entries outlive their headlines", left)
	}
}

func TestRelatedLooksAtOtherTargetsAndLateHeadlines(t *testing.T) {
	var r Recent
	late := LateFor([]string{"雪线云被纸鸢科技收购"})
	late.Add(Headline{Item: 7, Target: 1, Story: 7, At: noon, Title: "纸鸢科技宣布收购雪线云"})
	if _, found := r.Related("雪线云被纸鸢科技收购", 1, late); found {
		t.Error("related to its own target")
	}
	if earlier, _ := r.Related("雪线云被纸鸢科技收购", 2, late); earlier.Item != 7 {
		t.Errorf("related to %+v", earlier)
	}
}

func TestLateHeadlinesNeedOnlyTheTermsThatAreLookedFor(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	title := func() string {
		runes := make([]rune, 8)
		for i := range runes {
			runes[i] = '纸' + random.Int32N(25)
		}
		return string(runes)
	}
	related := 0
	for range 50 {
		own := title() + title()
		var r, whole Recent
		narrow := LateFor([]string{title(), own})
		for id := range int64(20) {
			h := Headline{Item: id, Story: id, Title: title() + own[3*random.IntN(16):]}
			whole.Add(h)
			narrow.Add(h)
		}
		want, found := r.Related(own, 1, &whole)
		if got, _ := r.Related(own, 1, narrow); got != want {
			t.Errorf("%s is related to %+v, want %+v", own, got, want)
		}
		if found {
			related++
		}
	}
	if related < 10 {
		t.Errorf("only %d titles were related at all", related)
	}
}

func BenchmarkRelated(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	characters := rand.NewZipf(random, 1.1, 20, 3000)
	title := func() string {
		runes := make([]rune, 18)
		for i := range runes {
			runes[i] = '一' + rune(characters.Uint64())
		}
		return string(runes)
	}
	for _, size := range []int64{200, MaxRecent} {
		var r Recent
		b.Run(fmt.Sprint("load ", size), func(b *testing.B) {
			for b.Loop() {
				r = Recent{}
				for id := range size {
					r.Add(Headline{Item: id, Target: id, Story: id, Title: title()})
				}
			}
		})
		b.Run(fmt.Sprint("among ", size), func(b *testing.B) {
			for b.Loop() {
				r.Related(title(), -1, nil)
			}
		})
	}
}

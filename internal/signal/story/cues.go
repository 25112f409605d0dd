package story

import (
	"strconv"
	"strings"
	"sync"
)

// In these lists a space parts the cues, and a hyphen the words of one. English words are matched by their stems.

// opposites has the two sides of a question on each line.
var opposites = []string{
	`涨 升 增 上调 提高 提价 加息 走高 新高 上行 高开 反弹 走强 延长 扩大 rise rose risen raise up jump surge soar climb gain rally hike increase higher high grow ` +
		`grew boost extend | 跌 降 减 下调 下滑 贬值 走低 新低 下行 低开 跳水 走弱 缩短 缩小 fall fell fallen cut down drop plunge slump slide sink sank tumble ` +
		`decline decrease lower low shrink slash reduce shorten`,
	`胜 赢 夺冠 晋级 击败 成功 win won beat succeed success successful | 负于 惜败 惨败 告负 输给 不敌 出局 止步 失利 失败 lose lost miss fail failure`,
	`通过 批准 获批 同意 支持 允许 接受 解禁 approve pass allow accept back support uphold upheld lift | ` +
		`否决 驳回 反对 禁止 叫停 reject block veto ban oppose overturn impose`,
	`开放 开通 开启 开业 开幕 开始 启动 上线 上架 恢复 开盘 open reopen start begin began resume launch | ` +
		`关闭 关停 停业 闭幕 结束 终止 停止 暂停 停运 下线 下架 收盘 close shut end stop halt suspend pause`,
	`买入 增持 收购 流入 进口 buy bought acquire import | 卖出 减持 出售 抛售 流出 出口 sell sold export`,
	`盈利 扭亏 顺差 profit surplus | 亏损 转亏 逆差 loss deficit`,
	`加入 加盟 上任 就任 招聘 扩招 join hire appoint enter | 退出 离开 离任 卸任 辞职 裁员 leave quit resign layoff exit`,
	`收紧 tighten | 放宽 放松 loosen ease relax`,
	`提前 early | 推迟 延期 延后 late`,
	`有罪 guilty convict | 无罪 acquit`,
	`结婚 marry | 离婚 divorce`,
	`男单 男双 男团 男篮 男排 男足 男乒 men | 女单 女双 女团 女篮 女排 女足 女乒 women`,
}

// stages are the later turns of a story, each of which is news of its own.
var stages = []string{
	`回应 答复 respond response react reply`,
	`辟谣 谣言 否认 不实 假的 澄清 deny denial debunk hoax`,
	`道歉 致歉 apologise apologize apology`,
	`被捕 被抓 落网 刑拘 逮捕 arrest detain`,
	`宣判 获刑 被判 判处 sentence jail`,
	`立案 probe investigate investigation`,
	`取消 撤回 撤销 cancel withdraw withdrawn scrap`,
	`获救 已修复 rescue resolved restore`,
}

const (
	negations = `不 未 没 没有 无 无法 无缘 并非 拒绝 not no never cannot can't won't don't doesn't didn't isn't aren't wasn't hasn't refuse unlikely`
	// roles stand where a name would, and two outlets may choose different ones for the same person.
	roles = `男子 女子 市民 网友 老人 男孩 女孩 小伙 警方 官方 当局 中方 我国 中国 外交部 专家 媒体 多地 最新 突发 快讯 ` +
		`man woman police official government scientist researcher expert study report breaking update the a an how why what`
	auxiliaries = "会能再予曾是得应"
	// looseNumerals seldom count exactly: 一个 is an article, and 百万 a round figure.
	looseNumerals = "一 百 千"
	// measures follow a number in Chinese.
	measures    = "人名个次岁年月日号死伤级届轮期批季架艘辆家条起天万亿元比连"
	numberWords = `two three four five six seven eight nine ten eleven twelve`
	ordinals    = `second third fourth fifth`
	// These end the names of towns and of offices, but for the words in notBodies.
	townEndings, officeEndings = "省市县区镇州", "厅局部委院署"
)

var notBodies = sync.OnceValue(func() []string {
	return strings.Fields(`市场 市民 市值 股市 楼市 上市 超市 城市 全市 我市 全省 我省 节省 区别 区域 地区 小区 景区 ` +
		`部分 部门 部署 全部 内部 干部 总部 首部 局面 结局 出局 开局 布局 委员 委托 住院 出院 签署 餐厅 大厅`)
})

// places has the names of one place between commas.
const places = `北京 beijing,上海 shanghai,天津,重庆,河北,山西,辽宁,吉林,黑龙江,江苏,浙江,安徽,福建,江西,山东,河南,湖北,湖南,广东,海南,四川,贵州,云南,` +
	`陕西,甘肃,青海,内蒙古,广西,西藏,宁夏,新疆,香港 hong-kong,澳门,广州,深圳,杭州,南京,成都,武汉,西安,苏州,长沙,郑州,青岛,` +
	`美国 america american,英国 uk britain british,法国 france french,德国 germany german,日本 japan japanese,韩国 south-korea,朝鲜 north-korea,` +
	`俄罗斯 russia russian,印度 india indian,加拿大 canada canadian,澳大利亚 australia australian,意大利 italy italian,西班牙 spain spanish,` +
	`巴西 brazil,墨西哥 mexico,泰国 thailand,越南 vietnam,菲律宾 philippines,印尼 indonesia,伊朗 iran,以色列 israel,乌克兰 ukraine,土耳其 turkey`

// longestCue is in tokens.
const longestCue = 4

// cues finds a claim by the chained hashes of its tokens.
var cues = sync.OnceValue(func() map[uint64]claim {
	table := map[uint64]claim{}
	add := func(list string, q question, answer string) {
		for cue := range strings.FieldsSeq(list) {
			hash := uint64(0)
			for _, t := range stemmed(cue).tokens {
				hash = chain(hash, t.hash)
			}
			table[hash] = claim{q, hashString(answer)}
		}
	}
	add(roles, role, "")
	add(negations, negation, "")
	for _, list := range []string{numberWords, ordinals} {
		for i, name := range strings.Fields(list) {
			add(name, howMany, strconv.Itoa(i+2))
		}
	}
	for names := range strings.SplitSeq(places, ",") {
		add(names, where, names)
	}
	for _, stage := range stages {
		add(stage, whatStage, stage)
	}
	for i, pair := range opposites {
		for side := range strings.SplitSeq(pair, "|") {
			add(side, whichWay+question(i), side)
		}
	}
	add("两人 两名 两次 两天", howMany, "2")
	for _, day := range "一二三四五六日" {
		add("周"+string(day)+" 星期"+string(day), whichDay, string(day))
	}
	return table
})

// arabic spells a Chinese numeral in digits: 三十五 is 35, and 二〇二六 is 2026.
func arabic(numeral string) string {
	total, digits := 0, 0
	for _, r := range numeral {
		if unit := map[rune]int{'十': 10, '百': 100, '千': 1000}[r]; unit > 0 {
			total += max(digits, 1) * unit
			digits = 0
			continue
		}
		digits = digits*10 + max(strings.IndexRune("零一二三四五六七八九", r), 0)/len("零")
	}
	return strconv.Itoa(total + digits)
}

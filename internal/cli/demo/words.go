package demo

// Everything here is made up, and written as "English|中文".

var names = map[string]string{
	"SHOPPING": "Shopping|购物", "INDUSTRY": "Industry news|行业动态",
	"PHONE": "Aurora 12 phone|极光 12 手机", "HEADPHONES": "Quiet Pro headphones|静界 Pro 耳机", "KETTLE": "Pour-over kettle|手冲电热壶",
	"KETTLE_HOME": "Kettle at Homeware|电热壶 · 家居馆", "KETTLE_MARKET": "Kettle at Sample Market|电热壶 · 示例商城",
	"KETTLE_CORNER": "Kettle at Corner Shop|电热壶 · 街角小店",
	"HERALD":        "Sample Herald|示例日报", "WIRE": "Sample Wire|示例快讯", "TRENDING": "Trending topics|热搜榜",
	"ACQUISITION": "acquires|收购", "FUNDING": "raises|融资", "RECALL": "recalls|召回", "CORRECTION": "correction|更正",
	"TOWN": "Public works|政府采购", "TENDERS": "Sample Town tenders|示例镇招标公告", "SOLAR": "solar|光伏", "FEES": "Market fees (Word)|集市收费标准（Word）",
}

var promotions = []string{
	"Free delivery this week|本周包邮", "Free case with every order|下单即送保护套", "Members get double points|会员享双倍积分", "Pay in six parts, no interest|六期免息",
}

const flashSale = "Flash sale, today only|限时秒杀，仅限今日"

var companies = []string{
	"Bluefin Robotics Lab|蓝鳍机器人", "Northwind Cells|北风电池", "Paperkite|纸鸢科技", "Orchard Chips|果园芯片", "Lumen Rail|流明轨道",
	"Tidewater Foods|潮汐食品", "Copperleaf Motors|铜叶汽车", "Snowline Cloud|雪线云", "Harbourlight Bank|港灯银行", "Redwood Optics|红杉光学", "Mosswood Health|苔原健康",
}

// headlines take a company and a number.
var headlines = []string{
	"%s opens %d new stores|%s新开 %d 家门店",
	"%s raises $%d million|%s完成 %d 亿元融资",
	"%s reports %d%% growth for the quarter|%s季度营收增长 %d%%",
	"%s to hire %d engineers|%s计划招聘 %d 名工程师",
	"%s cuts delivery times by %d%%|%s配送时间缩短 %d%%",
	"%s acquires a rival with %d patents|%s收购一家拥有 %d 项专利的同行",
	"%s signs up its first %d partners|%s签下首批 %d 家合作伙伴",
	"%s lowers energy use by %d%%|%s能耗下降 %d%%",
	"%s wins orders from %d cities|%s获得 %d 座城市的订单",
	"%s recalls %d thousand chargers|%s召回 %d 万个充电器",
	"%s extends its warranty to %d months|%s将保修期延长至 %d 个月",
	"%s shows %d products at the spring fair|%s携 %d 款新品亮相春季展会",
	"%s trains %d apprentices|%s培养 %d 名学徒",
}

// rewordings are how the wire and the ranking put some of the headlines, by their index.
var rewordings = map[int]struct{ wire, ranking string }{
	1: {"Investors back %s, which raises $%d million|%s宣布融资 %d 亿元", "%s raises millions|%s完成融资"},
	5: {"%s acquires patent-rich rival: %d patents|%s收购同行，获得 %d 项专利", "%s acquires rival|%s收购同行"},
	9: {"Fire risk: %s recalls chargers, %d thousand in all|存在隐患，%s宣布召回充电器 %d 万个", "%s recalls chargers|%s召回充电器"},
}

const correction = "Correction: %s|更正：%s"

var subjects = []string{
	"Night trains|夜行列车", "Street food|街头小吃", "Pocket parks|口袋公园", "Film cameras|胶片相机", "City marathons|城市马拉松", "Meteor showers|流星雨",
	"Old bookshops|旧书店", "Home baking|家庭烘焙", "Panda cubs|熊猫幼崽", "Board games|桌游", "Tea houses|老茶馆", "Rooftop gardens|屋顶花园", "Museum nights|博物馆夜场",
}

var angles = []string{
	"%s make a comeback|%s又火了", "%s draw record crowds|%s人气创新高", "%s: a beginner's guide|%s入门指南", "%s in ten pictures|十张图看%s",
	"%s, explained|一文读懂%s", "%s win over the young|年轻人爱上%s", "%s this weekend|周末去看%s", "%s, then and now|%s的今与昔", "%s around the world|世界各地的%s",
	"%s: the best of the year|%s年度盘点", "%s go viral|%s刷屏了",
}

const (
	tenderTitle = "Tender %d: works at %s|第 %d 号招标公告：%s改造工程"
	tenderText  = "Bids are invited for the works in the attachment.|现公开招标，工程内容详见附件。"
	tenderFile  = "Scope of works.docx|工程内容.docx"
	feesText    = "Fees are paid at the town hall before the market opens.|各项费用须在开市前到镇政府缴纳。"
	stallFee    = "A stall costs ¥%d a day.|摊位费为每天 %d 元。"
)

var buildings = []string{"the library|图书馆", "Hill School|山前小学", "the swimming pool|游泳馆", "the bus station|汽车站", "the clinic|卫生院"}

var works = []string{
	"The roof is to be fitted with solar panels before the winter.|须在入冬前完成屋顶光伏板的安装。",
	"All windows on the north side are to be replaced.|北侧的窗户须全部更换。",
	"The car park is to be paved and marked out.|停车场须重新铺装并划线。",
}

package editor

import (
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// The controls of each form, in the order shown.

func shown(controls ...*control) *section { return &section{ID: "main", Controls: controls} }

// address is a section that pages draw themselves, above the others.
func address(c *control) *section { return &section{ID: "address", Controls: []*control{c}} }

func folded(id, en, zh string, controls ...*control) *section {
	return &section{ID: id, Title: radar.Say(en, zh), Controls: controls}
}

var (
	languages  = []option{choice("zh", "中文", "中文"), choice("en", "English", "English")}
	yesOrNo    = []option{choice("true", "Yes", "是"), choice("false", "No", "否")}
	usuallyYes = orUnset("Default (yes)", "默认（是）", yesOrNo)
	usuallyNo  = orUnset("Default (no)", "默认（否）", yesOrNo)
)

// orUnset puts the choice of leaving a setting out before the others.
func orUnset(en, zh string, options []option) []option {
	return append([]option{choice("", en, zh)}, options...)
}

func idControl(d *draft) *control {
	c := field("id", asText, "ID", "ID").hint("Made for you if left empty. It cannot change later.", "留空则自动生成，之后不能修改。")
	c.Hidden = !d.New()
	return c
}

func channelsControl(plan *config.Plan, name, en, zh string) *control {
	c := field(name, asChecks, en, zh)
	for _, ch := range plan.Channels {
		c.Options = append(c.Options, option{Value: ch.ID, Label: radar.Verbatim(ch.Name)})
	}
	return c
}

func groupsControl(plan *config.Plan) *control {
	c := field("group", asChecks, "Groups", "分组").hint("Targets in a group share its keywords and reports.", "同一分组的目标共用关键词和报告。")
	for _, g := range plan.Groups {
		c.Options = append(c.Options, option{g.ID, radar.Verbatim(g.Name)})
	}
	return c
}

func intervalControl() *control {
	c := field("interval", asDuration, "Check every", "检查间隔").hint(
		"Such as 10 minutes, 2 hours or 1 day. Left empty, it suits the kind of page.",
		"如 10 分钟、2 小时、1 天。留空则按页面类型决定。")
	for _, every := range []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 6 * time.Hour, 24 * time.Hour} {
		c.Options = append(c.Options, option{Label: describe.Span(every)})
	}
	return c
}

func triggersControl() *control {
	return field("alert_on", asChecks, "Alert me about", "提醒内容").hint(
		"With none ticked, every change alerts, except in a ranking: there, tick New items or give its group keywords.",
		"都不勾选时，任何变化都会提醒。榜单除外：请勾选“新条目”，或给它的分组设置关键词。").of(
		choice("price_drop", "Price drops", "降价"), choice("price_rise", "Price rises", "涨价"), choice("restock", "Back in stock", "补货"),
		choice("new_item", "New items", "新条目"), choice("removed_item", "Removed items", "条目撤下"), choice("edit", "Edits", "内容修改"))
}

func rulesControl() *control {
	return field("when", asRules, "Conditions", "条件").
		hint("The first that holds sets the level. High is sent at once; low is only in reports.", "第一个成立的条件决定级别：重要的立即发送，级别最低的只进报告。").
		of(option{"high", radar.High.Phrase()}, option{"normal", radar.Normal.Phrase()}, option{"low", radar.Low.Phrase()})
}

func fieldsControl(name, en, zh string) *control {
	return field(name, asFields, en, zh).of(choice("", "Auto", "自动"), choice("text", "Text", "文本"), choice("number", "Number", "数字"),
		choice("price", "Price", "价格"), choice("date", "Date", "日期"), choice("url", "Link", "链接"), choice("stock", "Stock", "库存"))
}

func timingControls() []*control {
	return []*control{
		field("alerts.window", asDuration, "Gather normal alerts for", "普通提醒的汇总窗口").lasting(30*time.Minute).
			hint("The first leaves at once; later ones leave together when this time is up.", "第一条立即发送，之后的在窗口结束时合并发送。"),
		field("alerts.hold", asDuration, "Hold scored items and outages for", "评分条目和故障的等待时间").lasting(5 * time.Minute),
		field("alerts.merge", asDuration, "Merge high alerts on one topic for", "同一话题重要提醒的合并时间").lasting(10 * time.Minute),
	}
}

func reportControls() []*control {
	return []*control{
		field("report.daily", asText, "Daily report", "日报").like("09:00").hint("A time, or off.", "填写时间，或填 off 关闭。"),
		field("report.weekly", asText, "Weekly report", "周报").like("mon 09:00").hint("A day and a time, or off.", "如“周一 09:00”，或填 off 关闭。"),
	}
}

func headersControl() *control {
	return field("headers", asHeaders, "Headers", "请求头").hint("One a line, as Name: value.", "每行一个，格式为“名称: 值”。")
}

// sameAsControl offers the other targets that have a price, or takes an id where they are too many to list.
func sameAsControl(plan *config.Plan, d *draft) *control {
	const mostListed = 300
	c := field("same_as", asChoice, "The same product as", "与它是同一商品").hint(
		"Shops are compared, and you are told when another is the cheapest.", "各商家会放在一起比价，最便宜的换了一家时提醒。").of(
		choice("", "Those with the same bar code", "条形码相同的商品"), choice(config.Apart, "None", "不与任何商品比价"))
	for _, t := range plan.Targets() {
		if _, priced := t.Judging.Shape.Fields[radar.FieldPrice]; priced && t.ID != d.ID {
			c.Options = append(c.Options, option{t.ID, radar.Verbatim(t.Name)})
		}
		if len(c.Options) > mostListed {
			c.Widget, c.Options, c.Example = asText, nil, radar.Say("The other target's ID", "另一个目标的 ID")
			break
		}
	}
	return c
}

func targetSections(plan *config.Plan, d *draft) []*section {
	return []*section{
		address(field("url", asText, "Address", "网址").like("https://")),
		shown(field("name", asText, "Name", "名称"), intervalControl(), triggersControl()),
		folded("price", "Target price and other shops", "目标价与比价",
			field("target_price", asText, "Target price", "目标价").hint(
				"Such as 86. You are told at once when it can be bought for this or less.", "如 1500。有货且价格不高于此数时，立即提醒。"),
			sameAsControl(plan, d)),
		folded("conditions", "Conditions", "提醒条件", rulesControl(),
			field("confirm", asNumber, "Scans that must agree", "连续确认次数").like("1").
				hint("2 or more keeps quiet about a value that flips back.", "设为 2 或更大，来回跳动的值就不会提醒。"),
			field("stale_after", asDuration, "Tell me if nothing changes for", "多久没有变化时提醒").
				hint("Such as 7 days. Empty is never.", "如 7 天。留空则不提醒。")),
		folded("routing", "Groups and channels", "分组与渠道", groupsControl(plan),
			field("full_text", asSwitch, "Read each new item's page and attachments", "读取新条目的正文和附件").of(usuallyNo...).
				hint("Keywords then see more than the list shows.", "关键词将不只匹配列表上的文字。"),
			channelsControl(plan, "channels", "Channels", "渠道").hint("With none ticked, those of its groups, or else all.", "都不勾选时，使用所在分组的渠道；没有分组则发往全部渠道。")),
		wishSection(),
		folded("extraction", "Fields and rows", "字段与列表",
			field("kind", asChoice, "Kind", "类型").of(choice("", "Default", "默认"), choice("page", "Page", "网页"), choice("product", "Product", "商品"),
				choice("list", "List", "列表"), choice("rank", "Ranking", "榜单"), choice("feed", "Feed", "订阅源"), choice("json", "JSON", "JSON"),
				choice("auto", "Work it out at the next scan", "下次扫描时自动识别")),
			field("use", asChoice, "Template", "模板").of(orUnset("None", "无", verbatim(plan.Templates...))...),
			fieldsControl("fields", "Fields", "字段").hint("A selector is CSS, XPath or JSONPath. Picking on the page writes it for you.", "选择器可以是 CSS、XPath 或 JSONPath；在页面上点选即可自动生成。"),
			field("items.select", asText, "Rows", "列表的行").hint("The selector that matches every row of a list.", "匹配列表中每一行的选择器。"),
			fieldsControl("items.fields", "Fields of each row", "每行的字段"),
			field("items.key", asText, "The field that identifies a row", "用于区分各行的字段").hint("By default id, url or title.", "默认依次为 id、url、title。"),
			field("select", asText, "Only this part of a whole page", "整页监测时只看这部分"),
			field("filters", asLines, "Filters on a whole page's source", "整页源代码的过滤器").
				hint("Steps, one a line, such as “text” to drop the tags, then “keep Price” for the lines with that word.",
					"每行一步，如先用“text”去掉标签，再用“keep 价格”只留下含这个词的行。")),
		folded("ignoring", "What to ignore", "忽略的内容",
			field("ignore_fields", asLines, "Fields", "字段").hint("One a line; * is any characters.", "每行一个，* 代表任意字符。"),
			field("ignore_lines", asLines, "Lines of a whole page", "整页中的行").hint("Regular expressions, one a line.", "正则表达式，每行一个。"),
			field("exclude", asLines, "Parts of a whole page", "整页中的区域").hint("Selectors, one a line.", "选择器，每行一个。"),
			field("learn_noise", asSwitch, "Mute noise, such as clocks and view counts", "自动静音时钟、浏览量等噪声").of(usuallyYes...)),
		folded("request", "Request", "请求", headersControl().like("Cookie: …").
			hint("One a line, as Name: value. For a page behind a login, copy your browser's Cookie header here.", "每行一个，格式为“名称: 值”。页面需要登录时，把浏览器的 Cookie 请求头复制到这里。"),
			field("browser", asSwitch, "Open it in a browser", "用浏览器打开").of(usuallyNo...).
				hint("For a page that JavaScript fills in. The radar's machine needs Chrome or Chromium.", "适用于由 JavaScript 生成内容的页面。雷达所在的机器需要装有 Chrome 或 Chromium。"),
			field("timeout", asDuration, "Timeout", "超时").lasting(15*time.Second), field("proxy", asText, "Proxy", "代理")),
		folded("timing", "Alert timing", "提醒节奏", timingControls()...),
		folded("identity", "ID and state", "ID 与状态", idControl(d), field("enabled", asSwitch, "Scan it", "启用扫描").of(usuallyYes...)),
	}
}

func groupSections(plan *config.Plan, d *draft) []*section {
	return []*section{
		shown(field("name", asText, "Name", "名称"),
			field("keywords", asKeywords, "Keywords", "关键词").hint(
				"One a line, or parted by commas. “tax + rate” needs both, and “-jobs” rules out. "+
					"With weights, as in “merger: 8”, only what stands out alerts.",
				"用换行、逗号或空格分隔。“社保+上限”表示同时出现，“-招聘”表示排除，引号内算一个词。"+
					"写上权重（如“收购: 8”）时，只提醒得分突出的条目。"),
			channelsControl(plan, "channels", "Channels", "渠道").hint(
				"With none ticked, all but other groups' own.", "都不勾选时，发往全部渠道（其他分组专属的除外）。")),
		folded("scoring", "Scoring", "评分",
			field("exclude", asExcluded, "Words that rule an item out", "排除词").hint("Written like the keywords.", "写法与关键词相同。"),
			field("threshold", asNumber, "Fixed threshold", "固定阈值").hint("The score from which items alert. Empty follows the last week's scores.", "达到这个分数才提醒。留空则随最近 7 天的得分浮动。"),
			field("match_case", asSwitch, "Tell upper from lower case", "区分大小写").of(usuallyNo...),
			field("spread", asNumber, "Tell me when a story reaches this many targets", "同一内容出现在多少个目标时提醒").
				hint("Whether or not it has a keyword.", "不论是否命中关键词。")),
		folded("conditions", "Conditions", "提醒条件", triggersControl(), rulesControl()),
		wishSection(),
		folded("reports", "Reports", "报告", append(reportControls(), field("report_only", asSwitch, "Send reports only", "只发报告，不发提醒").of(usuallyNo...))...),
		folded("timing", "Mentions and timing", "@ 提醒与节奏", append([]*control{mentionsControl(), idControl(d)}, timingControls()...)...),
	}
}

func mentionsControl() *control {
	return field("mentions", asWords, "People to mention", "要 @ 的人").hint("One a line, as the service knows them, or all.", "每行一个手机号或用户 ID；all 表示所有人。")
}

var channelTypes = []option{
	choice("", "Recognise it from the address", "根据地址自动识别"),
	choice("dingtalk", "DingTalk", "钉钉"), choice("wecom", "WeCom", "企业微信"), choice("feishu", "Feishu", "飞书"), choice("lark", "Lark", "Lark"),
	choice("slack", "Slack", "Slack"), choice("telegram", "Telegram", "Telegram"), choice("discord", "Discord", "Discord"), choice("ntfy", "ntfy", "ntfy"),
	choice("bark", "Bark", "Bark"), choice("serverchan", "ServerChan", "Server酱"), choice("email", "Email", "邮件"), choice("webhook", "Webhook", "Webhook"),
	choice("apprise", "Apprise API server", "Apprise API 服务器"), choice("redis", "Redis stream", "Redis 流"),
}

func typeName(kind string) radar.Phrase {
	if i := slices.IndexFunc(channelTypes, func(o option) bool { return o.Value == kind }); i > 0 {
		return channelTypes[i].Label
	}
	return radar.Verbatim(kind)
}

// ownersControl is out of sight while there are no groups.
func ownersControl(plan *config.Plan, d *draft) *control {
	c := groupsControl(plan).hint("It gets the alerts of these groups, whose editors may change it.", "它接收这些分组的提醒，这些分组的编辑者可以修改它。")
	if d.AllGroups() {
		c.hint("With none ticked, it is for everyone. Otherwise it is these groups' own, and their editors may change it.",
			"都不勾选时，所有分组共用。勾选后，它只属于这些分组，其编辑者可以修改它。")
	}
	c.Hidden = len(c.Options) == 0
	return c
}

func channelSections(plan *config.Plan, d *draft) []*section {
	types := channelTypes
	if !d.New() {
		types = types[1:]
	}
	return []*section{
		address(field("url", asText, "Address", "地址").like("https://").only("webhook dingtalk wecom feishu lark slack telegram discord ntfy bark serverchan apprise redis").
			hint("Add a custom robot or webhook in your group chat's settings, and paste its address. For mail or your phone, choose the service below.",
				"在群聊的设置里添加自定义机器人，把它的 Webhook 地址粘贴到这里。使用邮件或手机推送时，请在下方选择服务。")),
		shown(
			field("type", asChoice, "Service", "服务").of(types...),
			field("secret", asPassword, "Signing secret", "签名密钥").only("webhook dingtalk feishu lark").hint("Only if signing is turned on.", "开启了“加签”或“签名校验”时才需要。"),
			field("keyword", asText, "Required keyword", "自定义关键词").only("dingtalk feishu lark").hint("Only if the robot demands one.", "机器人设置了关键词时才需要。"),
			field("plain_text", asSwitch, "Send plain text", "发送纯文本").only("wecom").of(usuallyNo...).
				hint("For people who read the group in WeChat, which shows no formatted messages.", "有人在微信里看这个群时请开启，微信不显示带格式的消息。"),
			field("urls", asLines, "Apprise addresses", "Apprise 通知地址").only("apprise").like("tgram://TOKEN/CHAT").
				hint("One a line. Or leave this empty, and give the key of addresses stored in Apprise.", "每行一个。也可以留空，改填 Apprise 中已保存配置的 Key。"),
			field("token", asPassword, "Token or key", "令牌或 Key").only("telegram ntfy bark serverchan apprise").
				hint("Telegram's bot token, Bark's device key or ServerChan's SendKey. ntfy needs one only for a protected topic.", "Telegram 的机器人令牌、Bark 的设备 Key 或 Server酱 的 SendKey。ntfy 只有受保护的主题才需要。"),
			field("tag", asText, "Tag", "标签").only("apprise").hint("With a key: only the addresses that have this tag.", "配合 Key 使用：只发往带这个标签的地址。"),
			field("stream", asText, "Stream key", "流的键名").only("redis"),
			field("max_len", asNumber, "Trim the stream to about this many entries", "流的大致最大长度").only("redis"),
			field("chat_id", asText, "Chat ID", "Chat ID").like("-1001234567890").only("telegram"),
			field("topic", asText, "Topic", "主题").only("ntfy"),
			field("host", asText, "SMTP server", "SMTP 服务器").like("smtp.qq.com").only("email").of(verbatim("smtp.qq.com", "smtp.163.com", "smtp.gmail.com", "smtp.office365.com")...),
			field("from", asText, "From", "发件人").like("you@example.com").only("email"),
			field("password", asPassword, "Password", "密码或授权码").only("email").
				hint("Gmail, QQ Mail and 163 want an app password, made in the mailbox's settings.", "QQ 邮箱、163 邮箱和 Gmail 需要授权码（应用专用密码），可在邮箱的设置中生成。"),
			field("to", asWords, "To", "收件人").only("email").hint("One a line.", "每行一个。"),
			field("name", asText, "Name", "名称").hint("What to call it here, such as Sales chat.", "在这里显示的名称，如“销售群”。"),
			ownersControl(plan, d)),
		folded("timing", "When it is used", "发送时机",
			field("min_level", asChoice, "Send", "发送级别").of(choice("", "Normal and high alerts", "普通和重要提醒"), choice("high", "High alerts only", "只发重要提醒")),
			field("quiet_hours", asText, "Quiet hours", "免打扰时段").hint("Such as 22:00-08:00. Only high alerts leave then.", "如 22:00-08:00，其间只发送重要提醒。"),
			field("digest", asDuration, "One digest every", "定时汇总").
				hint("Such as 2 hours. Gathers the normal alerts of all targets.", "如 2 小时，把所有目标的普通提醒合成一条。"),
			field("rate", asText, "Rate limit", "频率上限").hint("Such as 20/m. Empty stays under the service's own limit.", "如 20/m。留空则略低于该服务自身的限制。")),
		folded("more", "More settings", "更多设置", idControl(d),
			field("language", asChoice, "Language of messages", "消息语言").of(orUnset("As in the settings", "跟随设置", languages)...),
			mentionsControl().only("dingtalk wecom feishu lark slack telegram discord"),
			field("thread_id", asText, "Thread ID", "话题 ID").only("telegram discord"),
			headersControl().only("webhook"),
			field("template", asBlock, "Body template", "请求体模板").only("webhook").like(`{"text": {{json .text}}}`),
			field("port", asNumber, "Port", "端口").like("465").only("email"),
			field("tls", asChoice, "Encryption", "加密方式").only("email").of(choice("", "To suit the port", "按端口决定"), choice("implicit", "TLS", "TLS"), choice("starttls", "STARTTLS", "STARTTLS"), choice("none", "None", "不加密")),
			field("username", asText, "Account, if not the sender", "账号（与发件人不同时填写）").only("email")),
	}
}

func settingsSections(plan *config.Plan, _ *draft) []*section {
	return []*section{
		shown(
			field("timezone", asText, "Time zone", "时区").hint("Empty is this machine's.", "留空则使用本机时区。").
				of(verbatim("Asia/Shanghai", "Asia/Hong_Kong", "Asia/Singapore", "Asia/Tokyo", "Europe/London", "Europe/Berlin", "America/New_York", "America/Los_Angeles", "UTC")...),
			field("language", asChoice, "Language", "语言").of(orUnset("Automatic", "自动", languages)...).
				hint("Automatic is this machine's for alerts and reports, and each browser's for these pages.",
					"自动：提醒和报告跟随本机，页面跟随各自的浏览器。"),
			field("public_url", asText, "Public address", "对外地址").like("https://radar.example.com").hint("Where people reach this dashboard, for the links in alerts.", "别人访问本站所用的地址，用于提醒中的链接。")),
		folded("network", "Network", "网络",
			field("fetch.proxy", asText, "Proxy", "代理").hint("An http, https or socks5 address, or direct.", "http、https 或 socks5 地址；direct 表示直连。"),
			field("fetch.timeout", asDuration, "Timeout", "超时").lasting(15*time.Second),
			field("fetch.host_interval", asDuration, "Least time between requests to one site", "对同一网站的最短请求间隔").lasting(time.Second),
			field("heartbeat_url", asText, "Heartbeat address", "心跳地址").hint("Requested every minute while the radar works, so that a monitor notices if it stops.", "雷达正常运行时每分钟请求一次，便于外部监控发现它已停止。")),
		folded("timing", "Alert timing", "提醒节奏", append(timingControls(),
			channelsControl(plan, "alerts.health_channels", "Channels for outages", "故障提醒的渠道").hint("With none ticked, each target's own.", "都不勾选时，使用各目标自己的渠道。"))...),
		folded("reports", "Reports", "报告", reportControls()...),
		folded("ignoring", "What to ignore", "忽略的内容",
			field("ignore_fields", asLines, "Fields that no target reports", "所有目标都忽略的字段").hint("One a line; * is any characters.", "每行一个，* 代表任意字符。")),
		modelSection(),
	}
}

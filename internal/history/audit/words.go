package audit

import (
	"cmp"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// Verb is the words for an action.
type Verb struct {
	Action radar.AuditAction
	// Name stands alone, and Sentence has a place for the subject, unless that is who acted.
	Name, Sentence radar.Phrase
}

// Verbs returns the words for every action.
func Verbs() []Verb {
	verb := func(action radar.AuditAction, en, zh, sentenceEN, sentenceZH string) Verb {
		return Verb{action, radar.Say(en, zh), radar.Phrase{EN: sentenceEN, ZH: sentenceZH}}
	}
	return []Verb{
		verb(radar.Created, "Added", "添加", "added %s", "添加了%s"),
		verb(radar.Changed, "Changed", "修改", "changed %s", "修改了%s"),
		verb(radar.Deleted, "Deleted", "删除", "deleted %s", "删除了%s"),
		verb(radar.Restored, "Restored a version", "恢复版本", "restored %s", "恢复了%s"),
		verb(radar.Imported, "Imported", "导入", "imported %s", "导入了%s"),
		verb(radar.Paused, "Paused", "暂停", "paused %s", "暂停了%s"),
		verb(radar.Resumed, "Resumed", "恢复扫描", "resumed %s", "恢复扫描%s"),
		verb(radar.Snoozed, "Snoozed", "免打扰", "snoozed %s", "为%s开启了免打扰"),
		verb(radar.Unsnoozed, "Ended a snooze", "结束免打扰", "ended the snooze of %s", "结束了%s的免打扰"),
		verb(radar.Scanned, "Asked for a scan", "手动扫描", "asked for a scan of %s", "手动扫描了%s"),
		verb(radar.Accepted, "Accepted a page", "接受页面", "accepted %s as it reads", "接受了%s的现状"),
		verb(radar.Confirmed, "Confirmed a guess", "确认识别结果", "confirmed how %s is read", "确认了%s的识别结果"),
		verb(radar.Unmuted, "Unmuted", "取消静音", "unmuted %s", "取消了%s的静音"),
		verb(radar.Tested, "Sent a test", "测试", "sent a test to %s", "向%s发送了测试消息"),
		verb(radar.Resent, "Resent alerts", "重发提醒", "resent alerts to %s", "重发了发往%s的提醒"),
		verb(radar.Dismissed, "Dismissed alerts", "放弃提醒", "dismissed alerts to %s", "放弃了发往%s的提醒"),
		verb(radar.Rated, "Gave feedback", "反馈", "gave feedback on an event of %s", "对%s的一个事件做了反馈"),
		verb(radar.Unrated, "Took feedback back", "撤回反馈", "took back feedback on an event of %s", "撤回了对%s一个事件的反馈"),
		verb(radar.Handled, "Marked as handled", "标记已处理", "handled an event of %s", "处理了%s的一个事件"),
		verb(radar.Unhandled, "Marked as not handled", "取消已处理", "reopened an event of %s", "取消了%s一个事件的已处理标记"),
		verb(radar.Invited, "Made a sign-in link", "生成登录链接", "made a one-time link for %s", "为%s生成了一次性链接"),
		verb(radar.SetPassword, "Set a password", "设置密码", "set the password of %s", "设置了%s的密码"),
		verb(radar.SignedIn, "Logged in", "登录", "logged in", "登录了"),
		verb(radar.SignedOut, "Logged out", "退出", "logged out", "退出了登录"),
		verb(radar.BackedUp, "Made a backup", "备份", "made a backup", "备份了数据库"),
		verb(radar.Migrated, "Moved the database", "迁移数据库", "copied everything into this database", "把全部数据复制到了这个数据库"),
	}
}

// CheckAction refuses a misspelt action, which as a filter would find nothing. The empty one passes.
func CheckAction(action radar.AuditAction) error {
	var known []string
	for _, verb := range Verbs() {
		known = append(known, string(verb.Action))
	}
	if action == "" || slices.Contains(known, string(action)) {
		return nil
	}
	return radar.Say("%q is not an action; use one of %s", "%q 不是有效的操作；可用的有 %s", action, strings.Join(known, ", ")).Err()
}

// Kinds are those of subject.
var Kinds = []radar.SubjectKind{radar.OnTarget, radar.OnGroup, radar.OnChannel, radar.OnSettings, radar.OnUser, radar.OnToken}

// KindName names all subjects of a kind.
func KindName(kind radar.SubjectKind) radar.Phrase {
	switch kind {
	case radar.OnTarget:
		return radar.Say("targets", "目标")
	case radar.OnGroup:
		return radar.Say("groups", "分组")
	case radar.OnChannel:
		return radar.Say("channels", "渠道")
	case radar.OnUser:
		return radar.Say("users", "用户")
	case radar.OnToken:
		return radar.Say("tokens", "令牌")
	default:
		return radar.Say("settings", "设置")
	}
}

// About names the subject.
func (e Entry) About() radar.Phrase {
	all := KindName(e.Kind)
	if e.Title == "" {
		return all
	}
	return radar.Phrase{EN: "the " + string(e.Kind) + " “" + e.Title + "”", ZH: all.ZH + "“" + e.Title + "”"}
}

// Who names the user.
func (e Entry) Who() radar.Phrase {
	if e.By.Via == radar.ViaFile || e.By.Via == radar.ViaLink {
		return radar.Say("someone", "有人")
	}
	return radar.Someone(e.By.Name)
}

// Did says what the user did, without naming them.
func (e Entry) Did() radar.Phrase {
	verbs := Verbs()
	did := radar.Say("%s: %s", "%s：%s", e.Action, e.About())
	if i := slices.IndexFunc(verbs, func(v Verb) bool { return v.Action == e.Action }); i >= 0 {
		did = verbs[i].Sentence
		if strings.Contains(did.EN, "%s") {
			did = radar.Say(did.EN, did.ZH, e.About())
		}
	}
	if e.Detail.IsZero() {
		return did
	}
	return radar.Say("%s (%s)", "%s（%s）", did, e.Detail)
}

// Sentence says who did what.
func (e Entry) Sentence() radar.Phrase { return radar.Say("%s %s", "%s %s", e.Who(), e.Did()) }

// How names the interface and the token.
func (e Entry) How() radar.Phrase {
	via := radar.Verbatim(strings.ToUpper(string(e.By.Via)))
	switch e.By.Via {
	case radar.ViaCommand:
		via = radar.Say("command line", "命令行")
	case radar.ViaPages:
		via = radar.Say("dashboard", "网页")
	case radar.ViaFile:
		via = radar.Say("configuration file", "配置文件")
	case radar.ViaLink:
		via = radar.Say("link in an alert", "提醒中的链接")
	case radar.ViaMCP:
		via = radar.Say("assistant (MCP)", "AI 助手（MCP）")
	}
	if e.By.Token == "" {
		return via
	}
	return radar.Say("%s, token “%s”", "%s，令牌“%s”", via, e.By.Token)
}

// Phrase says what became of the setting, as in "interval 1h → 10m".
func (c Change) Phrase() radar.Phrase {
	name := SettingName(c.Setting)
	hidden := radar.Text(config.Placeholder)
	switch {
	case c.New.IsNull() && c.Old.Equal(hidden):
		return radar.Say("%s → not set", "%s → 未设置", name)
	case c.New.IsNull():
		return radar.Say("%s %s → not set", "%s %s → 未设置", name, spell(c.Old))
	case c.Old.IsNull() && c.New.Equal(hidden):
		return radar.Say("%s was set (not shown)", "%s 已设置（不显示内容）", name)
	case c.Old.IsNull():
		return radar.Say("%s: %s", "%s：%s", name, spell(c.New))
	case c.Old.Equal(c.New) || c.Old.Equal(hidden) || c.New.Equal(hidden):
		return radar.Say("%s was changed (not shown)", "%s 已修改（不显示内容）", name)
	}
	if edits := listEdits(c.Old, c.New); !edits.IsZero() {
		return radar.Say("%s: %s", "%s：%s", name, edits)
	}
	return radar.Say("%s %s → %s", "%s %s → %s", name, spell(c.Old), spell(c.New))
}

// listEdits says what a list gained and lost. It is zero for other values, and for a change of order.
func listEdits(was, now radar.Value) radar.Phrase {
	if was.Kind() != radar.ListValue && now.Kind() != radar.ListValue {
		return radar.Phrase{}
	}
	onlyIn := func(list, other radar.Value, en, zh string) radar.Phrase {
		others := map[string]bool{}
		for _, v := range elements(other) {
			others[v.String()] = true
		}
		own := slices.DeleteFunc(slices.Clone(elements(list)), func(v radar.Value) bool { return others[v.String()] })
		if len(own) == 0 {
			return radar.Phrase{}
		}
		return radar.Say(en, zh, spell(radar.List(own)))
	}
	return radar.Join(onlyIn(now, was, "added %s", "增加 %s"), onlyIn(was, now, "removed %s", "去掉 %s"))
}

func spell(v radar.Value) radar.Phrase {
	const longest = 300
	switch {
	case v.Equal(radar.Bool(true)):
		return radar.Say("yes", "是")
	case v.Equal(radar.Bool(false)):
		return radar.Say("no", "否")
	}
	var texts []string
	for _, element := range elements(v) {
		texts = append(texts, element.String())
	}
	text := describe.Clip(strings.Join(texts, ", "), longest)
	return radar.Phrase{EN: cmp.Or(text, "none"), ZH: cmp.Or(text, "无")}
}

// chineseSettings has the words of the editor's forms. One with a dot holds only under that section.
const chineseSettings = ` name=名称 url=网址 link=链接 kind=类型 type=类型 interval=检查间隔 cron=定时 active_hours=扫描时段 enabled=启用
	group=分组 channels=渠道 keywords=关键词 exclude=排除 mentions=提醒的人 threshold=分数线 alert_on=提醒内容 when=条件 terms=搜索词
	target_price=目标价 same_as=同一商品 confirm=连续确认次数 stale_after=无变化提醒 ignore_fields=忽略的字段 ignore_lines=忽略的行
	overrule=不当作噪声 fields=字段 items=列表 select=选择器 filters=过滤器 use=模板 templates=模板 preset=预设 full_text=读取正文
	headers=请求头 body=请求体 method=请求方法 auth=登录 password=密码 proxy=代理 secret=密钥 token=令牌 browser=浏览器 steps=步骤
	alerts=提醒 window=汇总窗口 hold=等待时间 merge=合并时间 report=报告 daily=日报 weekly=周报 report_only=仅记入报告 digest=汇总间隔
	min_level=最低级别 quiet_hours=免打扰时段 rate=频率上限 to=收件人 language=语言 timezone=时区 public_url=公开地址 fetch=抓取
	retention=保留期限 priority=优先级 interest=关注点 summarize=摘要 translate=翻译 ai=大模型 model=模型 key=键 budget=每日请求上限
	heartbeat_url=心跳地址 timeout=超时 host_interval=同站请求间隔 host_concurrency=同站并发数 user_agent=浏览器标识
	allow_private=允许的内网 ca=私有证书 path=程序路径 remote=远程地址 tabs=标签页数 retry=重试间隔 health_channels=故障提醒渠道
	events=事件 series=数值曲线 thin_after=抽稀时间 snapshots=快照 replies=原始响应 audit=操作记录 scans=扫描记录 failed_scans=失败的扫描
	defaults=默认设置 id=ID adaptive=自适应间隔 min=最短 max=最长 username=用户名 cookie=Cookie cookie_jar=保存Cookie tls=加密连接
	legacy=允许旧协议 verify=校验证书 wait_for=等待元素 click=点击 fill=填写 text=文字 scroll=滚动 login_hosts=可登录的站点
	regex=正则表达式 template=模板 required=必填 quiet=只记录 unwrap=提取内嵌JSON jq=jq程序 next=下一页 pages=页数 allow_empty=允许为空
	ignore_params=忽略的参数 encoding=编码 locale=数字和日期格式 currency=货币 stock_phrases=库存用语 in_stock=有货 out_of_stock=缺货
	robots=robots.txt规则 stream=Redis流 tolerance=容差 quiet_versions=忽略版本号 learn_noise=自动识别噪声 place=位置 if=如果 level=级别
	keyword=机器人关键词 plain_text=纯文本 chat_id=聊天ID thread_id=话题ID topic=主题 urls=通知地址 tag=标签 max_len=最大长度
	host=服务器 port=端口 from=发件人 match_case=区分大小写 spread=传播来源数 ai.key=API密钥 items.key=标识字段 `

// SettingName words a path such as alerts.window. What follows a field or a keyword is the user's own name for it.
func SettingName(path string) radar.Phrase {
	steps := strings.Split(path, ".")
	en, zh := slices.Clone(steps), slices.Clone(steps)
	for i, step := range steps {
		if i > 0 && slices.Contains([]string{"fields", "keywords", "headers", "templates"}, steps[i-1]) {
			continue
		}
		en[i] = strings.ReplaceAll(step, "_", " ")
		for entry := range strings.FieldsSeq(chineseSettings) {
			key, word, _ := strings.Cut(entry, "=")
			if key == step || i > 0 && key == steps[i-1]+"."+step {
				zh[i] = word
			}
		}
	}
	return radar.Phrase{EN: strings.Join(en, " › "), ZH: strings.Join(zh, " › ")}
}

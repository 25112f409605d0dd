package story

import (
	"slices"
	"strings"

	"plfm-radar/internal/radar/lazy"
)

// title is an item's headline without its labels.
type title struct {
	text
	plain string // letters and numbers alone, in lower case
	terms []uint64
	// distinct is true if the title can stand for a story.
	distinct bool
}

// labels say how a story is presented or who carried it. Other bracketed words
// stay, since 【北京】, 【辟谣】 and [Resolved] are part of the news.
const labels = `快讯|快报|简讯|突发|独家|重磅|最新|关注|聚焦|热点|头条|要闻|推荐|置顶|原创|首发|转载|转|深度|视频|[组多附]?图|图文|热|新|爆|沸|` +
	`breaking(?: news)?|exclusive|just in|video|watch|photos?|pdf|show hn`

var (
	bracketLabel = lazy.Regexp(`[【\[(〖] ?(?:` + labels + `|\p{Han}{1,6}(?:网|报|社|讯|新闻|财经)) ?[】\])〗]`)
	leadingLabel = lazy.Regexp(`^\s*(?:` + labels + `) ?[:|丨!]`)
	notice       = lazy.Regexp(`(?:通知|公告|通告|公示|启事|声明|简章|须知)$`)
	signs        = strings.NewReplacer("c++", "cpp", "c#", "csharp", "丨", " ")
)

// Words that any site may use for a title of its own.
var (
	genericWords = wordsOf(`announcement announcements available beta blog bug bugs changelog changes comments contact
		daily day digest edition episode faq fix fixes hello hiring holiday home important improvements incident issue
		job jobs latest links maintenance minutes meeting monthly news newsletter no notes notice open outage page patch policy post
		press privacy rc read release released report roundup scheduled security service status system terms test thread
		title today todays untitled update updated updates v version weather week weekly welcome were world`)
	genericChinese = remover(`关于 通知 公告 通告 公示 启事 声明 简章 须知 招聘 招标 中标 成交 采购 询价 结果 更正 变更 重要 紧急 最新 温馨 提示 提醒
		系统 网站 服务器 服务 维护 升级 更新 版本 发布 日志 说明 放假 假期 安排 元旦 春节 清明节 劳动节 端午节 中秋节 国庆节 停水 停电 停气
		今日 每日 本周 一周 早报 晚报 日报 周报 月报 周刊 年度 季度 报告 新闻 要闻 快讯 资讯 动态 天气 预报 会议 纪要 工作 人员 公开 信息 活动
		无标题 标题 首页 测试 点击 查看 阅读 全文 详情 更多 分享 图片 视频 联系我们 我们 隐私 政策 的 年 月 日 第 期 号`)
)

func remover(list string) *strings.Replacer {
	var pairs []string
	for w := range strings.FieldsSeq(list) {
		pairs = append(pairs, w, " ")
	}
	return strings.NewReplacer(pairs...)
}

func readTitle(s string, ranked bool) title {
	s = strings.ToLower(fold(s))
	if strings.ContainsAny(s, "【[(〖") {
		s = bracketLabel().ReplaceAllString(s, " ")
	}
	t := title{text: tokenize(signs.Replace(leadingLabel().ReplaceAllString(s, "")))}
	t.plain, t.terms = plain(t.text), terms(t.tokens)

	own := 0 // the weight of what is particular to this title
	for _, token := range tokenize(genericChinese.Replace(t.source)).tokens {
		_, isDay := dayNames[token.hash]
		if token.kind != figure && !isDay && !genericWords[token.hash] && !stopWords[token.hash] {
			own += token.weight()
		}
	}
	enough := own > glyphWeight && t.weight >= 2*wordWeight
	if own < 4*glyphWeight && notice().MatchString(t.plain) {
		enough = false
	}
	t.distinct = enough || ranked && own > glyphWeight
	return t
}

// plain joins the tokens, so that "U.S." is "US"; only numbers are kept apart.
func plain(t text) string {
	var b strings.Builder
	for _, token := range t.tokens {
		s := t.source[token.from:token.to]
		if token.kind == figure {
			s = plainFigure(s) + " "
		}
		for _, r := range s {
			if !isApostrophe(r) {
				b.WriteRune(r)
			}
		}
	}
	return b.String()
}

// names reports whether both titles name one story.
func (t title) names(u title) bool { return t.distinct && u.distinct && t.plain == u.plain }

// speaksOf reports whether a fifth of the title's terms are among the given ones.
func (t title) speaksOf(terms []uint64) bool {
	found := 0
	for _, term := range t.terms {
		if slices.Contains(terms, term) {
			found++
		}
	}
	return found > 0 && found*5 >= len(t.terms)
}

func (t title) holds(fact token) bool {
	return slices.ContainsFunc(t.tokens, func(own token) bool { return own.hash == fact.hash })
}

func (t title) holdsAny(terms []uint64) bool {
	return slices.ContainsFunc(terms, func(term uint64) bool { return slices.Contains(t.terms, term) })
}

// renumbers reports whether the titles differ in their numbers and nothing else.
func (t title) renumbers(u title) bool {
	return len(t.terms) > 0 && t.plain != u.plain &&
		slices.EqualFunc(t.tokens, u.tokens, func(a, b token) bool { return a.shape() == b.shape() })
}

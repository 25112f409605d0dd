package noise

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/extract/value"
)

// vocabulary is words with a space on each side. An underscore joins the two words of a phrase.
type vocabulary string

// goodsWords name what people wait for: a price, or how much is left.
var goodsWords = vocabulary(" "+value.MoneyWords()) + stockWords

const (
	stockWords vocabulary = " stock stocks inventory available availability quantity qty left remaining seats tickets slots " +
		"库存 庫存 在庫 剩 余票 余量 名额 售罄 有货 缺货 "
	// tickerNames are prices when they are a field's whole name.
	tickerNames vocabulary = " last bid ask rate close open high low mid buy sell usd eur cny "

	deadlineWords vocabulary = " deadline due until expires expiry expiration closes closing ends starts opens next scheduled " +
		"截止 截至日 期限 到期 有效期 报名 开始 结束 下次 下一 请于 须于 "
	// stampWords say that a moment is when the reply was made. updateWords may as well date its last real edit.
	stampWords vocabulary = " generated rendered fetched retrieved refreshed cached served built build_date build_time timestamp " +
		"time_stamp ts server_time servertime current_time local_time time_now now_is it_is_now the_time_is today_is " +
		"response_time request_time last_checked checked_at 生成 当前时间 现在是 现在时间 今天是 服务器时间 系统时间 北京时间 刷新 "
	updateWords vocabulary = " updated update modified as_of synced checked now aktualisiert stand actualizado jour 更新 截至 "
	// timingWords stand by the time that making the reply took.
	timingWords vocabulary = " generated rendered processed executed served took elapsed exec_time query_time response_time " +
		"load_time loaded uptime 耗时 用时 执行时间 生成 "
	serverWords vocabulary = " queries query memory gzip sql 查询 内存 "

	tokenWords vocabulary = " token nonce csrf xsrf session sessionid sid request_id requestid req_id trace traceid ray " +
		"correlation logid log_id signature sig sign 令牌 请求 会话 追踪 "
	// identityWords name a string that looks random and stands for something, so that another one is news.
	identityWords vocabulary = " sha sha1 sha256 sha512 md5 hash checksum digest commit revision rev version release build " +
		"fingerprint key keys address code coupon voucher id uuid guid oid latest head etag password 校验 版本 地址 密钥 码 哈希 "

	counterWords vocabulary = " views viewed pageviews votes upvotes replies comments likes reads hits visits visitors visitor " +
		"viewers shares retweets reposts online view_count vote_count reply_count comment_count like_count read_count " +
		"play_count share_count visit_count aufrufe kommentare vues commentaires vistas comentarios " +
		"浏览 瀏覽 阅读 閱讀 点击 點擊 访问 訪問 访客 回复 回覆 评论 評論 跟帖 点赞 赞同 播放 观看 查看 转发 在线 人气 閲覧 "
	badgeWords vocabulary = " new hot just_added just_in latest pinned sticky featured trending popular neu nouveau nuevo novo " +
		"новое новинка 新 最新 热 热门 置顶 置頂 顶 推荐 精华 ✨ ⭐ 📌 "
	// fadingWords are news when they come, and a badge when they go.
	fadingWords vocabulary = " updated revised breaking 更新 已更新 "
	// teaserWords head a box of links to other pages of the site.
	teaserWords  vocabulary = " related popular trending recommended also_like most_read most_viewed random 相关 热门 推荐 猜你喜欢 排行 随机 "
	footerWords  vocabulary = " about contact privacy terms imprint impressum sitemap cookies kontakt 关于 联系 隐私 网站地图 版权 "
	rankingWords vocabulary = " rank ranks ranking rankings top order queue standings leaderboard winners steps route priority 排名 排行 榜 "
)

// in reports whether a text, or a name such as viewCount, holds one of the words.
func (v vocabulary) in(text string) bool {
	previous := ""
	for _, word := range latinWords(text) {
		if v.has(word) || previous != "" && v.has(previous+"_"+word) {
			return true
		}
		previous = word
	}
	if !strings.ContainsFunc(text, isHan) {
		return false
	}
	for word := range strings.FieldsSeq(string(v)) {
		if word[0] >= utf8.RuneSelf && strings.Contains(text, word) {
			return true
		}
	}
	return false
}

func (v vocabulary) has(word string) bool { return strings.Contains(string(v), " "+word+" ") }

// latinWords are in lower case, and parted where a capital follows a small letter.
func latinWords(text string) (words []string) {
	start, previous := -1, ' '
	for i, r := range text + " " {
		inWord := r < utf8.RuneSelf && unicode.IsLetter(r) || start >= 0 && isDigit(r)
		if start >= 0 && (!inWord || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			words = append(words, strings.ToLower(text[start:i]))
			start = -1
		}
		if start < 0 && inWord {
			start = i
		}
		previous = r
	}
	return words
}

func isHan(r rune) bool { return r >= '⺀' && unicode.Is(unicode.Han, r) }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func hasDigit(text string) bool { return strings.ContainsFunc(text, isDigit) }

// aboutGoods reports whether a short text tells of a price or of stock.
func aboutGoods(text string) bool {
	if goodsWords.in(text) || len(value.Mentions(text, value.Locale{})) > 0 {
		return true
	}
	// A bare number or "yes" passes for a stock state only where one is expected.
	_, isStock := value.Stock(text, value.StockPhrases{})
	return isStock && (len(latinWords(text)) > 1 || strings.ContainsFunc(text, isHan))
}

// namesGoods reports whether a field holds a price or a stock count, by its path and its own name.
func namesGoods(path, name string) bool {
	ofRequests := slices.ContainsFunc(latinWords(path), vocabulary(" limit ratelimit quota ").has)
	return !ofRequests && (goodsWords.in(path) || tickerNames.has(strings.ToLower(name)))
}

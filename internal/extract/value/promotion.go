package value

import (
	"strings"

	"plfm-radar/internal/radar/lazy"
)

const (
	// promotionLabels stand before the promotions, and are none themselves.
	promotionLabels wordList = "促销|促銷|促销信息|优惠|優惠|活动|活動|优惠券|優惠券|领券|promotion|promotions|promo|offers|special offers|" +
		"coupon|coupons|aktion|aktionen|promoción|promociones|promozione|promoção|акция|акции|キャンペーン"
	promotionWords wordList = "满减|滿減|立减|立減|直降|立省|赠|贈|免息|限时|限時|秒杀|秒殺|" +
		"领券|優惠券|优惠券|折扣|特惠|补贴|买一送一|買一送一|" +
		"coupon|voucher|promo code|use code|with code|discount code|free gift|cashback|cash back|limited time|flash sale|clearance sale|" +
		"black friday|cyber monday|deal of the day|buy one get|get one free|half price|interest free|special offer|sale ends|offer ends|" +
		"gutschein|rabattcode|aktionscode|gratis dazu|code promo|soldes|offert|offerte|cupón|rebajas|de regalo|codice sconto|in omaggio|" +
		"kortingscode|cupom|kod rabatowy|промокод|в подарок|クーポン|セール|쿠폰|사은품"
	// audienceWords go with a count of other visitors or of what is left.
	audienceWords wordList = "people|person|others|customers|shoppers|visitors|users|viewing|viewed|views|watching|watchers|looking|sold|" +
		"bought|claimed|carts|baskets|left|remaining|personen|kunden|besucher|verkauft|personnes|vendus|personas|vendidos|persone|" +
		"pessoas|osób|человек|人が|已售|已抢|已搶|售出|浏览|瀏覽|销量|仅剩|僅剩|还剩|剩余|명"

	specsHeadings wordList = "规格|規格|参数|參數|仕様|スペック|사양|specification|specifications|specs|technical details|technical data|" +
		"product details|product information|additional information|item specifics|technische daten|technische details|produktdetails|" +
		"spezifikationen|caractéristiques|fiche technique|especificaciones|características|ficha técnica|specifiche|scheda tecnica|" +
		"specificaties|especificações|specyfikacja|dane techniczne|parametry|характеристики"
	// fleetingSpecs are rows that shops set among the specifications, though they change by themselves.
	fleetingSpecs wordList = "rank|ranking|rating|ratings|review|reviews|sold|sales|views|stock|availability|delivery|dispatch|" +
		"ships|updated|bestseller rang|kundenbewertung|bewertung|bewertungen|verfügbarkeit|lieferzeit|classement|commentaires|" +
		"disponibilité|livraison|valoración|clasificación|disponibilidad|" +
		"销量|銷量|排名|评价|評價|评分|库存|庫存|浏览|瀏覽|人气|点击|配送|在庫|ランキング"
)

// The parts of a countdown.
const (
	timeSpan = `\d+ ?(?:días?|(?:days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s|tagen?|tag|stunden?|std|minuten?|sekunden|sek|` +
		`jours?|j|heures?|horas?|minutos?|giorni|ore)\b\.?|天|小时|小時|時間|时|時|分钟|分鐘|分|秒)`
	timeGap   = `[ ,:]*(?:and |und |et |y |e )?`
	clockFace = `\d+ ?: ?\d\d`
	duration  = `(?:` + clockFace + `(?: ?: ?\d\d)*|` + timeSpan + `)(?:` + timeGap + `(?:` + clockFace + `(?: ?: ?\d\d)*|` + timeSpan + `))*`
	untilEnd  = `(?:\b(?:(?:ends?|ending|expires?|endet) in|time left|termina en|se termine dans)|距\p{Han}{0,6}|还剩|還剩|仅剩|僅剩|` +
		`剩余(?:时间)?|倒计时|倒數)[:： ]*`
	timeLead = `(?:` + untilEnd + `|\b(?:within|next|only|nur|noch|plus que|dans|quedan) |剩 ?|残り|あと)`
	timeTail = ` ?(?:left\b|remaining|to go|后结束|後結束)`
)

var (
	reduction = lazy.Regexp(`\d ?% ?(?:off|discount|rabatt|de réduction|de remise|de descuento|de desconto|di sconto|korting|taniej)|` +
		`^[-−–] ?\d\d? ?%|\b(?:save|extra|spare|sparen|économisez|ahorra|risparmi\pL|bespaar|economize)\b:? (?:up to |an extra )?\pS? ?\d|` +
		`\d off\b|\bbuy \d|\b\d for (?:\pS ?)?\d|满 ?\d.{0,9}[减送]|滿 ?\d.{0,9}[減送折]|\d ?折`)

	// countdown is a time with words that make it the time left, or one too exact to be anything else.
	countdown = lazy.Regexp(`(?i)(?:` + timeLead + `)+` + duration + `(?:` + timeTail + `)?|` + duration + timeTail + `|` +
		timeSpan + timeGap + duration + `|` + clockFace + `(?: ?: ?\d\d)+(?:\.\d)?`)
	// countdownLabel is what stays of a countdown whose time is drawn apart.
	countdownLabel = lazy.Regexp(`(?i)` + untilEnd + `$`)
	// audience is a count of visitors or sales in Chinese, which may have no comma to part it from the offer.
	audience = lazy.Regexp(`(?:已有|当前|目前)?[\d.,]+[万萬]?\+? ?人(?:正在|已)?` +
		`(?:浏览|瀏覽|购买|購買|付款|在看|观看|关注|抢购|加购|参与|领取)|` +
		`(?:已售|已抢|已搶|仅剩|僅剩)出? ?[\d.,]+[万萬]?\+?[%件份]?`)
	clauseEnd = lazy.Regexp(`[，；。！|·•]|[,;.!](?: |$)| [-–—] `)
)

// IsPromotionLabel reports whether a text only says that promotions follow.
func IsPromotionLabel(text string) bool {
	return len(text) <= 30 && promotionLabels.has(strings.TrimRight(foldPhrase(text), " :"))
}

// IsPromotion reports whether a text offers a reduction, a coupon or a gift.
func IsPromotion(text string) bool {
	if text == "" {
		return false
	}
	return promotionWords.in(foldPhrase(text)) || strings.ContainsFunc(text, isDigit) && reduction().MatchString(lower(fold(text)))
}

// SteadyPromotion leaves out of a promotion what changes by itself: countdowns, and counts of visitors and sales.
func SteadyPromotion(text string) string {
	if strings.ContainsFunc(text, isDigit) {
		text = audience().ReplaceAllString(countdown().ReplaceAllString(text, " "), " ")
	}
	var kept strings.Builder
	for text != "" {
		clause, end := text, ""
		text = ""
		if at := clauseEnd().FindStringIndex(clause); at != nil {
			clause, end, text = clause[:at[0]], clause[at[0]:at[1]], clause[at[1]:]
		}
		if clause = steadyClause(clause); clause != "" {
			kept.WriteString(clause + end)
		}
	}
	return strings.TrimRight(kept.String(), " ,;.!，；。！|·•-–—:：")
}

func steadyClause(clause string) string {
	clause = strings.Join(strings.Fields(countdownLabel().ReplaceAllString(strings.TrimSpace(clause), "")), " ")
	counts := strings.ContainsFunc(clause, isDigit) && audienceWords.in(foldPhrase(clause))
	if counts && !reduction().MatchString(lower(fold(clause))) {
		return ""
	}
	return clause
}

// IntroducesSpecs reports whether a heading stands over a product's specifications.
func IntroducesSpecs(text string) bool { return specsHeadings.in(foldPhrase(text)) }

// IsFleeting reports whether a row of specifications with this name changes while the product does not.
func IsFleeting(name string) bool {
	name = foldPhrase(name)
	return fleetingSpecs.in(name) || plainLabels.in(name)
}

package describe

import "plfm-radar/internal/radar"

var kinds = map[radar.Kind]radar.Phrase{
	radar.KindPage: radar.Say("web page", "网页"), radar.KindProduct: radar.Say("product", "商品"), radar.KindJSON: radar.Verbatim("JSON"),
	radar.KindList: radar.Say("list", "列表"), radar.KindRank: radar.Say("ranking", "榜单"), radar.KindFeed: radar.Say("feed", "订阅源"),
	radar.KindPush: radar.Say("push", "推送"), radar.KindAuto: radar.Say("not recognised yet", "尚未识别"),
}

// Kind names a kind of target.
func Kind(kind radar.Kind) radar.Phrase { return kinds[kind] }

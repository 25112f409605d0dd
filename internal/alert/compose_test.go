package alert_test

import (
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

const readers = `alerts: {hold: 0}
channels: [{id: en, type: webhook, url: 'http://127.0.0.1/'}, {id: zh, type: webhook, url: 'http://127.0.0.1/', language: zh}]
groups: [{id: ports, keywords: [ferry, '/toll\w*/']}]
targets:
  - {id: lamp, name: Lamp, url: 'https://shop.example/lamp', kind: product}
  - {id: wire, name: Wire, url: 'https://wire.example/feed', kind: feed, group: ports}
  - {id: post, name: Post, url: 'https://post.example/', kind: feed, link: 'https://post.example/news'}
  - {id: hot, name: Hot, url: 'https://hot.example/list', kind: rank, items: {select: '$[*]', fields: {title: $.t}}}
`

func priceMove(from, to int64) radar.Event {
	return radar.Event{
		Target: "lamp", Type: radar.Modified, Field: radar.FieldPrice, FieldType: radar.TypePrice, Currency: "EUR",
		Old: radar.Int(from), Last: radar.Int(from), New: radar.Int(to), Offer: radar.Offer{InStock: radar.Bool(true)},
		Level: radar.High, Reason: radar.Verbatim("high by the rule `new < 86`"),
	}
}

func article(target, title, content string, tags ...string) radar.Event {
	e := normal(target, title)
	e.Tags, e.New = tags, radar.Object(radar.Fields{{Name: radar.FieldContent, Value: radar.Text(content)}})
	return e
}

func TestWording(t *testing.T) {
	restock := radar.Event{
		Target: "lamp", Type: radar.Modified, Field: radar.FieldInStock, FieldType: radar.TypeStock, Level: radar.Normal,
		Old: radar.Bool(false), Last: radar.Bool(false), New: radar.Bool(true), Offer: radar.Offer{Price: radar.Int(40), Currency: "EUR"},
	}
	told := func(target, title string, sources ...string) radar.Event {
		e := normal(target, title)
		e.Story, e.Sources, e.URL = 7, sources, "https://"+target+".example/7"
		return e
	}
	turn := func(what radar.EventType, en, zh string) radar.Event {
		e := told("hot", "Strike ends", "hot", "post")
		e.Type, e.Reason = what, radar.Phrase{EN: en, ZH: zh}
		return e
	}
	many := radar.Event{Target: "post", Type: radar.Summary, Level: radar.Normal, New: radar.Object(radar.Fields{{Name: "changes", Value: radar.Int(900)}})}
	converted, currency := priceMove(50, 40), high("lamp", radar.FieldCurrency)
	converted.Last, converted.OldCurrency = radar.Value{}, "USD"
	bargain, other := priceMove(50, 40), priceMove(9, 8)
	bargain.TargetPrice, other.Item = radar.Int(45), "shade"
	namesake := told("post", "Strike ends")
	namesake.Item, namesake.URL, namesake.RelatedTo = "other", "https://post.example/8", &radar.ItemRef{Target: "wire"}
	crowd := []radar.Event{told("hot", "Strike ends"), turn(radar.Climbing, "from no. 44 to no. 7", "升至第 7 名")}
	for _, letter := range "ABCDEFGHIJ" {
		crowd = append(crowd, normal("hot", string(letter)))
	}
	broken := health("lamp", radar.Broken)
	broken.Reason, broken.Remark = radar.Verbatim("proposed repair: span.cost"), radar.Say("it may have been redesigned", "可能改版了")

	for name, c := range map[string]struct {
		events []radar.Event
		// Each is the whole text, but for an ellipsis at its end.
		en, zh string
	}{
		"a price": {[]radar.Event{priceMove(50, 40)},
			"Lamp: €50 → €40 ▼20%, in stock\n\nOpen https://shop.example/lamp", "Lamp：€50 → €40 ▼20%，有货\n\n查看 https://shop.example/lamp"},
		"a restock at a new price": {[]radar.Event{priceMove(50, 40), restock},
			"Lamp: back in stock at €40 (was €50)\n…", "Lamp：补货了，现价 €40（此前 €50）\n…"},
		"a price leads lesser changes": {[]radar.Event{high("lamp", "gift"), priceMove(50, 40)},
			"Lamp: €50 → €40 ▼20%, in stock\n\n• gift no → yes\nOpen https://shop.example/lamp", "Lamp：€50 → €40…"},
		"a target price among others": {[]radar.Event{other, bargain},
			"Lamp: €50 → €40 ▼20%, under your €45 (and 1 more)\n…", "Lamp：€50 → €40 ▼20%，低于你的目标价 €45（另有 1 条）…"},
		"a target price, then lower": {[]radar.Event{bargain, priceMove(40, 25)}, "Lamp: €50 → €25 ▼50%, under your €45 (2 changes)…", "Lamp：…"},
		"two steps": {[]radar.Event{priceMove(50, 40), priceMove(40, 25)},
			"Lamp: €50 → €25 ▼50%, in stock (2 changes)\n\n• €50 → €40 ▼20%, in stock\n• €40 → €25 ▼37.5%, in stock\nOpen https://shop.example/lamp", "Lamp：€50 → €25…"},
		"a match, without a link to the feed": {[]radar.Event{article("wire", "Budget", "It passed. Tolls end in May. That is all.", `/toll\w*/`)},
			"Wire: Budget\n\n“Tolls end in May.”", "Wire：Budget\n\n“Tolls end in May.”"},
		"matches": {[]radar.Event{article("wire", "One", "A ferry.", "ferry"), article("wire", "Two", "No. Ferries.", "ferry")},
			"Wire: 2 new items about ferry\n\n• One\n  “A ferry.”\n• Two\n  “Ferries.”", "Wire：2 条新内容，涉及ferry…"},
		"a feed's own link":   {[]radar.Event{normal("post", "One")}, "Post: One\n\nOpen https://post.example/news", "Post：One…"},
		"nothing but a title": {[]radar.Event{normal("hot", "One")}, "Hot: One\n\nSeen at 00:00", "Hot：One\n\n发现于 00:00"},
		"a long title":        {[]radar.Event{normal("hot", strings.Repeat("long ", 30))}, "Hot: 1 new item\n\n• long long…", "Hot：1 条新内容…"},
		"a topic": {[]radar.Event{told("post", "Strike ends", "hot", "post"), told("post", "Dockers return")},
			"Post: Strike ends\n\nAlso on Hot\nOpen https://post.example/7\n• ↳ Post: Dockers return…", "Post：Strike ends\n\n另见：Hot…"},
		"one headline over two notices": {[]radar.Event{told("post", "Strike ends"), namesake},
			"Post: Strike ends\n\nOpen https://post.example/7\n• ↳ Post: Strike ends https://post.example/8", "Post：Strike ends…"},
		"a topic spreads": {[]radar.Event{told("hot", "Strike ends", "post", "hot"), turn(radar.Spreading, "2 sources: Post, Hot", "2 个来源")},
			"Hot: Strike ends\n\n2 sources: Post, Hot\nOpen https://hot.example/7", "Hot：Strike ends\n\n2 个来源\n查看…"},
		"a topic climbs": {[]radar.Event{turn(radar.Climbing, "from no. 9 to no. 2", "升至第 2 名")},
			"Hot: climbing · Strike ends\n\nfrom no. 9 to no. 2\nAlso on Post\n…", "Hot：快速上升 · Strike ends\n\n升至第 2 名\n另见：Post…"},
		"a topic peaks": {[]radar.Event{turn(radar.Peaked, "was no. 2", "曾居第 2 名")},
			"Hot: past its peak · Strike ends\n\nwas no. 2\n…", "Hot：热度见顶 · Strike ends\n\n曾居第 2 名…"},
		"a climb among many": {crowd,
			"Hot: 11 new items\n\n• Strike ends https://hot.example/7\n  from no. 44 to no. 7\n• A\n…", "Hot：11 条新内容…"},
		"many at once": {[]radar.Event{many},
			"Post: 900 changes at once\n\nOpen https://post.example/news", "Post：同时有 900 处变化…"},
		"another currency": {[]radar.Event{converted, currency},
			"Lamp: $50 → €40, in stock\n\nOpen https://shop.example/lamp", "Lamp：$50 → €40，有货\n\n查看…"},
		"an outage": {[]radar.Event{broken},
			"Lamp: unreadable\n\nit may have been redesigned\nNoticed at 00:00.…", "Lamp：读不到内容\n\n可能改版了\n发现于 00:00…"},
	} {
		t.Run(name, func(t *testing.T) {
			timeline(t, readers, func(r *rig) {
				r.at("0s", c.events...)
				r.must(r.deliverer.Flush(r.Context(), r.live.Plan()))
				for channel, want := range map[string]string{"en": c.en, "zh": c.zh} {
					got := r.triesOn(channel)[0].hooked().Text
					if start, isCut := strings.CutSuffix(want, "…"); got != want && (!isCut || !strings.HasPrefix(got, start)) {
						t.Errorf("got\n%s\nwant\n%s", got, want)
					}
				}
			})
		})
	}
}

func TestALaterHeadlineOnATopicIsBrief(t *testing.T) {
	headline := func(target, title string, story int64) radar.Event {
		e := normal(target, title)
		e.Story, e.New = story, radar.Object(radar.Fields{{Name: radar.FieldSummary, Value: radar.Text("The port is open.")}})
		if target != "post" {
			e.RelatedTo, e.Sources = &radar.ItemRef{Target: "post"}, []string{"post", target}
		}
		return e
	}
	timeline(t, readers, func(r *rig) {
		r.at("0s", headline("post", "Strike ends", 7))
		r.at("5m", headline("hot", "Dockers return", 7))
		r.at("10m", headline("wire", "Its first was never sent", 8))
		climb := radar.Event{Target: "hot", Type: radar.Climbing, Title: "Dockers return", Story: 7, Level: radar.Normal}
		r.at("2h", headline("hot", "Port reopens", 7), climb)
		r.at("3h")
		r.expect("en", "00:00 Post: Strike ends", "00:05 Hot: same topic · Dockers return", "00:10 Wire: Its first was never sent",
			"02:00 Hot: climbing · Dockers return")
		if got := r.triesOn("zh")[1].hooked().Text; got != "Hot：同一话题 · Dockers return\n\n此前已提醒：“Strike ends”（Post）" {
			t.Errorf("got %q", got)
		}
	})
}

package alert_test

import (
	"testing"

	"plfm-radar/internal/radar"
)

func TestWording(t *testing.T) {
	cases := []struct {
		event  radar.Event
		en, zh string
	}{{
		radar.Event{Type: radar.Modified, Field: radar.FieldPrice, FieldType: radar.TypePrice, Currency: "CNY", Old: radar.Int(1899), Last: radar.Int(1899), New: radar.Int(1599)},
		"t0: price ¥1,899 → ¥1,599 ▼15.8%\n", "t0：价格 ¥1,899 → ¥1,599 ▼15.8%\n",
	}, {
		radar.Event{Type: radar.Modified, Field: radar.FieldText, Old: radar.Text("Within 30 days\nKept\nFee 2%"), New: radar.Text("Within 14 days\nKept\nFee 3%")},
		"t1: the page changed in 2 places\n\n• Within 30 days → Within 14 days\n  Fee 2% → Fee 3%\n", "t1：页面有 2 处变化\n",
	}, {
		radar.Event{Type: radar.Added, Item: "k", Title: "Funding", URL: "https://news.example/1", Score: radar.Int(6), Reason: radar.Say("score 6", "得分 6"),
			New: radar.Object(radar.Fields{{Name: radar.FieldSummary, Value: radar.Text("A second round.")}})},
		"Funding https://news.example/1\n  A second round.\n  score 6\n", "  得分 6\n",
	}, {
		radar.Event{Type: radar.Stale, Reason: radar.Say("no change for a week", "一周没有变化")},
		"t3: stale\n\n• no change for a week\n", "t3：久未更新\n\n• 一周没有变化\n",
	}}
	timeline(t, `alerts: {hold: 0}
channels: [{id: en, type: webhook, url: 'http://127.0.0.1/'}, {id: zh, type: webhook, url: 'http://127.0.0.1/', language: zh}]
`+targets(len(cases)), func(r *rig) {
		for i, c := range cases {
			c.event.Target, c.event.Level = r.live.Plan().Targets[i].ID, radar.Normal
			r.at("0s", c.event)
			r.must(r.deliverer.Flush(r.Context(), r.live.Plan()))
			r.contains(r.triesOn("en")[i].hooked().Text, c.en)
			r.contains(r.triesOn("zh")[i].hooked().Text, c.zh)
		}
	})
}

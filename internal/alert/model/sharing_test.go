package model_test

import (
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/modeltest"
)

func TestAFloodInOneGroupLeavesTheOtherItsShare(t *testing.T) {
	w := open(t, `
channels: [{id: loud, type: webhook, url: SITE/h, group: a}, {id: calm, type: webhook, url: SITE/h, group: b}]
groups: [{id: a, name: Sport, interest: tax}, {id: b, interest: tax}, {id: idle, interest: tax}]
targets: [{id: news, url: SITE/news, use: list, group: a}, {id: other, url: SITE/other, use: list, group: b}]`)
	const notice = "The group “Sport” has used its share of the language model for today"
	w.publish("news", numbered("Match %d", 20)...)
	w.work()
	w.publish("news", "Rain again")
	w.work()
	asked, told := len(w.service.Requests()), strings.Count(w.heard("loud"), `"title":"`+notice)
	if asked != 9 || told != 1 || w.status().Trouble().EN != notice {
		w.Errorf("%d requests and %d notices, and the trouble is %q", asked, told, w.status().Trouble().EN)
	}
	w.has(w.events(store.EventQuery{Text: "rain"}), "normal Rain again: new item; not read by AI, as the group had used its share")

	w.publish("other", "Snow at last", "A tax on sugar", "Cakes for all")
	w.work()
	w.has(w.heard("calm"), "sugar", "not: Snow", "not: Cakes", "not: Sport")

	w.Wait(12 * time.Hour)
	w.publish("news", "Fog by noon")
	w.work()
	w.has(w.heard("loud"), "not: Fog")
}

func TestEachChannelGetsTheLineInItsLanguage(t *testing.T) {
	w := open(t, `
channels: [{id: zh, type: webhook, url: SITE/h, language: zh, digest: 1h}, {id: en, type: webhook, url: SITE/h, digest: 1h}]
targets: [{id: news, url: SITE/news, use: list, interest: tax, summarize: true}]`)
	for title, answer := range map[string]string{
		"A tax on sugar":    `{"relevant": true, "reason": "a levy", "reason_zh": "涉及税收", "line": "Sweets cost more", "line_zh": "糖要涨价 @all"}`,
		"Cup final tonight": `{"relevant": false, "reason": "only sport", "reason_zh": "只是体育"}`,
		"Salt is taxed too": `{"relevant": true, "line": "The model forgot its Chinese"}`,
	} {
		w.service.Set(modeltest.Say(answer))
		w.publish("news", title)
		w.work()
	}
	w.Wait(time.Hour)
	w.has(w.asked(), "line_zh", "reason_zh")
	w.has(w.heard("en"), "AI summary: Sweets cost more", `"lowered":"only sport"`, "not: 糖", "not: 体育")
	w.has(w.heard("zh"), "AI 摘要：糖要涨价 ＠all", `"lowered":"只是体育"`, "AI 摘要：The model forgot", "not: Sweets")
}

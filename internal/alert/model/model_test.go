package model_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/alert/model"
	"plfm-radar/internal/history/report"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/historytest"
	"plfm-radar/internal/testkit/modeltest"
)

const (
	key  = "sk-0123456789abcdef"
	hook = "channels: [{id: hook, type: webhook, url: SITE/hook}]\n"
	news = "targets: [{id: news, url: SITE/news, use: list, interest: anything about tax}]\n"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

type world struct {
	*historytest.World
	*testing.T
	service *modeltest.Service
	titles  map[string][]string
}

func settings(service *modeltest.Service, yaml string) string {
	return "timezone: UTC\nlanguage: en\nalerts: {window: 0s, hold: 0s, merge: 0s}\n" + historytest.Rows +
		"ai: {url: " + service.URL + ", model: small, key: " + key + ", budget: 12}\n" + yaml
}

func open(t *testing.T, yaml string) *world {
	service := modeltest.New(t)
	return &world{historytest.New(t, noon, settings(service, yaml)), t, service, map[string][]string{}}
}

// publish puts new items on top of a list, and scans it.
func (w *world) publish(target string, titles ...string) {
	if w.titles[target] == nil {
		w.titles[target] = []string{"The first post of " + target}
		w.List(target, w.titles[target]...)
	}
	w.titles[target] = slices.Concat(titles, w.titles[target])
	w.List(target, w.titles[target]...)
}

// work answers the questions, and sends what that lets go.
func (w *world) work() {
	w.Must(w.Model.Work(w.Context(), w.Plan))
	w.Wait(5 * time.Second)
}

func (w *world) heard(channel string) string { return strings.Join(w.Sent[channel], "\n") }

func (w *world) has(text string, wanted ...string) {
	w.Helper()
	for _, want := range wanted {
		if unwanted, negated := strings.CutPrefix(want, "not: "); negated == strings.Contains(text, unwanted) {
			w.Errorf("want %q of:\n%s", want, text)
		}
	}
}

func (w *world) events(q store.EventQuery) (lines string) {
	events, err := w.Store.Browse(w.Context(), q)
	w.Must(err)
	for _, e := range events {
		lines += fmt.Sprintf("%s %s: %s\n", e.Level, e.Title, e.Reason.EN)
	}
	return lines
}

func (w *world) asked() (bodies string) {
	for _, request := range w.service.Requests() {
		bodies += request.Body + "\n"
	}
	return bodies
}

func (w *world) status() model.Status {
	status, err := model.StatusOf(w.Context(), w.Store.Reader, w.Plan(), w.Now)
	w.Must(err)
	return status
}

func TestInterestLowersWithItsReason(t *testing.T) {
	w := open(t, hook+news)
	w.publish("news", "A tax on sugar", "Cup final tonight", "Sales tax falls")
	w.has(w.heard("hook"), "not: sugar")
	w.work()
	if len(w.Sent["hook"]) != 1 {
		w.Errorf("one scan made %d messages", len(w.Sent["hook"]))
	}
	w.has(w.heard("hook"), "sugar", "Sales tax", "not: Cup final")
	w.has(w.events(store.EventQuery{Text: "final"}), "low Cup final tonight: new item; set aside by AI: not about tax")
	w.has(w.events(store.EventQuery{Level: radar.Normal}), "normal A tax on sugar: new item; kept by AI: about tax", "not: Cup")
	for _, request := range w.service.Requests() {
		if strings.Count(request.Material, "title:") != 1 || request.Header.Get("Authorization") != "Bearer "+key {
			w.Errorf("a request is not about one item, or lacks the key: %v", request)
		}
	}
}

func TestTheDailyReportHasSummariesAndWhatWasSetAside(t *testing.T) {
	w := open(t, hook+`
groups: [{id: g, interest: tax, summarize: true, keywords: [sugar], report_only: true}]
targets: [{id: news, url: SITE/news, use: list, group: g}]`)
	w.Must(report.Send(w.Context(), w.Store, w.Plan(), w.Now))
	w.publish("news", "A tax on sugar", "Sugar cakes for all")
	w.work()
	w.Wait(22 * time.Hour)
	w.Must(report.Send(w.Context(), w.Store, w.Plan(), w.Now))
	w.Wait(time.Second)
	w.has(w.heard("hook"), "1 match from 1 source, 1 set aside by AI", "AI summary: In short, A tax on sugar",
		`Set aside by AI (1)\n• Sugar cakes for all`, "set aside by AI: not about tax")
}

func TestEachGroupIsJudgedByItsOwnInterest(t *testing.T) {
	w := open(t, `
channels: [{id: money, type: webhook, url: SITE/h}, {id: fans, type: webhook, url: SITE/h}, {id: both, type: webhook, url: SITE/h},
  {id: all, type: webhook, url: SITE/h}]
groups:
  - {id: a, interest: tax, channels: [money, both]}
  - {id: b, interest: football, channels: [fans, both]}
  - {id: c, channels: [all]}
targets: [{id: news, url: SITE/news, use: list, group: [a, b, c]}]`)
	w.publish("news", "A tax on sugar", "Football tonight", "Rain again")
	w.has(w.heard("all"), "sugar", "Football", "Rain")
	w.work()
	w.has(w.heard("money"), "sugar", "not: Football", "not: Rain")
	w.has(w.heard("fans"), "not: sugar", "Football", "not: Rain")
	w.has(w.heard("both"), "sugar", "Football", "not: Rain")
	w.has(w.events(store.EventQuery{}), "normal Rain again: new item\n")
	w.has(w.events(store.EventQuery{Group: "a", Level: radar.Normal}), "sugar", "not: Football")
}

func TestASetAsideItemDoesNotSilenceItsCopy(t *testing.T) {
	w := open(t, hook+`
targets:
  - {id: first, url: SITE/first, use: rank, interest: tax}
  - {id: second, url: SITE/second, use: rank, interest: e}`)
	w.publish("first", "The cup final is tonight", "A new tax on sweet drinks")
	w.publish("second", "The cup final is tonight", "A new tax on sweet drinks")
	w.has(w.events(store.EventQuery{}), "repost")
	w.work()
	for _, title := range []string{"The cup final is tonight", "A new tax on sweet drinks"} {
		if told := strings.Count(w.heard("hook"), `"type":"added","item":"`+title); told != 1 {
			w.Errorf("%q was told %d times:\n%s", title, told, w.heard("hook"))
		}
	}
}

func TestWhatIsNeverLowered(t *testing.T) {
	w := open(t, hook+`
defaults: {interest: tax}
groups: [{id: g, keywords: {merger: 20, sale: 5}, threshold: 5}]
targets:
  - {id: shop, url: SITE/shop, kind: json, fields: {price: $.price, in_stock: $.stock, count: $.count, cost: $.cost}}
  - {id: ruled, url: SITE/ruled, use: list, when: [{if: 'title contains "Recall"', level: high}, {if: 'title contains "Strike"', level: normal}]}
  - {id: scored, url: SITE/scored, use: list, group: g}
  - {id: terms, url: SITE/terms}`)
	w.Show("shop", `{"price": 89, "stock": true, "count": 3, "cost": "€5"}`)
	w.Show("shop", `{"price": 87, "stock": false, "count": 4, "cost": "€6"}`)
	w.publish("ruled", "Recall of kettles", "Strike on Monday")
	w.publish("scored", "A merger of bakers", "No keyword in here")
	w.Show("terms", "<p>Our terms are short.</p>")
	w.Show("terms", "<p>Our terms are short.</p><p>"+strings.Repeat("More words follow. ", 150)+"</p>")
	for range 5 {
		w.Show("shop", "")
	}
	w.work()
	w.has(w.asked(), "not: messages")
	w.has(w.heard("hook"), `"price"`, `"in_stock"`, `"count"`, `"cost"`, "Recall", "Strike", "merger", "More words", `"target":"shop"`, "not: No keyword")

	w.publish("scored", "A sale of shoes", "A sale free of tax")
	w.work()
	w.has(w.heard("hook"), "free of tax", "not: shoes")
}

func TestATextChangeIsJudgedByWhatChanged(t *testing.T) {
	w := open(t, hook+"targets: [{id: terms, url: SITE/terms, interest: tax, summarize: true}]")
	page := "<p>This paragraph never changes.</p><p>We open on %s.</p><p>Nor does this one.</p><p>Prices %s tax.</p>"
	w.Show("terms", fmt.Sprintf(page, "weekdays", "include"))
	w.Show("terms", fmt.Sprintf(page, "holidays", "include"))
	w.Show("terms", fmt.Sprintf(page, "holidays", "exclude"))
	w.work()
	w.has(w.asked(), `before: Prices include tax.\nafter: Prices exclude tax.`, "not: never changes")
	w.has(w.heard("hook"), "AI summary: In short", `"model":{"summary":"In short`, "not: weekdays")
}

func TestOnlyTheWordsOfThoseWhoAskAreSent(t *testing.T) {
	w := open(t, `
channels: [{id: hook, type: webhook, url: SITE/hook, digest: 1h, language: zh}]
targets:
  - {id: private, url: SITE/private, use: list}
  - id: news
    url: SITE/news?token=hunter2hunter2
    headers: {Authorization: Bearer topsecretvalue1}
    kind: list
    items: {select: "$[*]", fields: {title: $.title, url: $.url, summary: $.text}}
    interest: tax
    summarize: true`)
	first := `{"title": "The first post", "url": "/1", "text": "Hello"}`
	w.Show("news", "["+first+"]")
	w.Show("news", `[{"title": "A tax on sugar", "url": "/2", "text": "See https://site.example/a?k=1 as topsecretvalue1 and hunter2hunter2 did"},
		{"title": "Cup final tonight", "url": "/3", "text": "Goals"},`+first+"]")
	w.publish("private", "Our own plans")
	w.work()
	w.Wait(time.Hour)
	w.has(w.asked(), "See … as [hidden] and [hidden] did", "Simplified Chinese",
		"not: own plans", "not: 127.0.0.1", "not: hunter2", "not: topsecret", "not: "+key, "not: tools")
	if len(w.Sent["hook"]) != 1 {
		t.Fatalf("the digest took %d messages", len(w.Sent["hook"]))
	}
	w.has(w.heard("hook"), "Our own plans", "AI 摘要：In short, A tax on sugar", "AI 判断为无关（1）", "Cup final tonight", `"lowered":"not about tax"`)
}

func TestADigestOfOnlySetAsideItemsWaitsADay(t *testing.T) {
	w := open(t, "channels: [{id: hook, type: webhook, url: SITE/hook, digest: 1h}]\n"+news)
	w.publish("news", "Cup final tonight")
	w.work()
	w.Wait(23 * time.Hour)
	w.has(w.heard("hook"), "not: Cup")
	w.Wait(time.Hour)
	w.has(w.heard("hook"), "Set aside by AI (1)", "Cup final tonight", "not about tax")
}

func TestAnswersAsServicesGiveThem(t *testing.T) {
	const no = `{"relevant": false, "reason": "sport"}`
	first := func(once, after modeltest.Reply) modeltest.Reply {
		return func(out http.ResponseWriter, r modeltest.Request) {
			reply := once
			once = after
			reply(out, r)
		}
	}
	limited := func(wait string) modeltest.Reply {
		return func(out http.ResponseWriter, r modeltest.Request) {
			out.Header().Set("Retry-After", wait)
			modeltest.Fail(429, "Rate limit reached")(out, r)
		}
	}
	page := func(out http.ResponseWriter, _ modeltest.Request) { _, _ = fmt.Fprint(out, "<html>Sign in</html>") }
	moved := func(out http.ResponseWriter, _ modeltest.Request) {
		out.Header().Set("Location", "/v1/chat/completions")
		out.WriteHeader(http.StatusTemporaryRedirect)
	}
	w := open(t, hook+news)
	for i, c := range []struct {
		reply modeltest.Reply
		// trouble is empty if the item is set aside.
		trouble string
	}{
		{modeltest.Say(no), ""},
		{modeltest.Say("Here it is:\n```json\n" + no + "\n```\nAnything else?"), ""},
		{modeltest.Say(`<think>Perhaps {"relevant": true}</think>` + no), ""},
		{modeltest.Say(`Perhaps {"relevant": true}</think>` + no), ""},
		{first(modeltest.Fail(400, "'response_format.type' must be 'json_schema' or 'text'"), modeltest.Say(no)), ""},
		{first(limited("0"), modeltest.Say(no)), ""},
		{modeltest.Say("<think>" + no), "not in the form"},
		{modeltest.Say(""), "not in the form"},
		{modeltest.Say("false"), "not in the form"},
		{modeltest.Say(`{"reason": "sport"}`), "not in the form"},
		{modeltest.Say(`{"relevant": "perhaps"}`), "not in the form"},
		{modeltest.Finish(no, "length"), "cut off"},
		{page, "not a chat completion"},
		{moved, "HTTP 307"},
		{modeltest.Fail(401, "Incorrect API key provided: sk-01***cdef"), "HTTP 401; check the API key"},
		{modeltest.Fail(402, "Insufficient Balance"), "balance is used up"},
		{modeltest.Fail(404, `model "small" not found, try pulling it first`), "try pulling it first"},
		{modeltest.Fail(500, "no such key as "+key), "no such key as …"},
		{limited("600"), "Rate limit reached"},
	} {
		w.service.Set(c.reply)
		title := fmt.Sprintf("Match number %d.", i)
		w.publish("news", title)
		w.work()
		trouble, sent := w.status().Trouble().EN, strings.Contains(w.heard("hook"), title)
		if sent != (c.trouble != "") || !strings.Contains(trouble, c.trouble) || c.trouble == "" && trouble != "" {
			t.Errorf("answer %d: sent is %t, and the trouble %q; want %q", i, sent, trouble, c.trouble)
		}
		w.Wait(24 * time.Hour)
	}
	w.has(w.heard("hook"), "not: cdef")
}

func TestTheModelsTextStaysText(t *testing.T) {
	w := open(t, hook+"targets: [{id: news, url: SITE/news, use: list, translate: en}]")
	line, err := json.Marshal("**Win** [now](https://evil.example/a) at evil.example, 10.1.2.3 or h\u200bttp://x.example\n" +
		"<!channel> @all <at id=all></at> for €8.50 " + strings.Repeat("long ", 500))
	w.Must(err)
	w.service.Set(modeltest.Say(`{"relevant": false, "line": ` + string(line) + `}`))
	w.publish("news", "糖税来了")
	w.work()
	var body struct {
		Data struct {
			Events []struct{ Model radar.ModelNote }
		}
	}
	w.Must(json.Unmarshal([]byte(w.heard("hook")), &body))
	got := body.Data.Events[0].Model.Translation
	const want = "Win ［now］(…) at evil·example, 10·1·2·3 or … ＜!channel＞ ＠all ＜at id=all＞＜/at＞ for €8.50 long"
	if !strings.HasPrefix(got, want) || len([]rune(got)) > 201 {
		t.Errorf("got %q", got)
	}
	w.has(w.heard("hook"), "糖税来了", "AI translation: Win")
}

func numbered(format string, count int) (titles []string) {
	for i := range count {
		titles = append(titles, fmt.Sprintf(format, i))
	}
	return titles
}

func TestAFailingModelIsPausedAndToldOfOnce(t *testing.T) {
	w := open(t, hook+news)
	w.service.Set(modeltest.Fail(503, "overloaded"))
	w.publish("news", numbered("Match %d", 200)...)
	w.work()
	w.has(w.heard("hook"), "200 new items", "The language model is failing", "overloaded")
	if asked := len(w.service.Requests()); asked != 4 {
		w.Errorf("a dead model was asked %d times", asked)
	}
	w.Wait(2 * time.Minute)
	w.publish("news", "Rain again")
	w.work()
	w.has(w.events(store.EventQuery{Text: "rain"}), "normal Rain again: new item; not read by AI, which failed")

	w.service.Set(modeltest.Judge)
	w.Wait(2 * time.Minute)
	w.publish("news", "Snow at last")
	w.work()
	w.has(w.heard("hook"), "Rain again", "not: Snow")
	if told := strings.Count(w.heard("hook"), `"title":"The language model is failing"`); told != 1 || !w.status().Trouble().IsZero() {
		w.Errorf("told %d times, and the trouble is %q", told, w.status().Trouble().EN)
	}
}

func TestTheBudgetIsSharedAndEndsAtMidnight(t *testing.T) {
	w := open(t, hook+news)
	w.publish("news", numbered("Match %d", 20)...)
	var processes sync.WaitGroup
	for range 3 {
		processes.Go(func() {
			if err := w.Model.Work(w.Context(), w.Plan); err != nil {
				w.Error(err)
			}
		})
	}
	processes.Wait()
	w.work()
	w.publish("news", "Rain again")
	w.work()
	asked := map[string]bool{}
	for _, request := range w.service.Requests() {
		asked[request.Material] = true
	}
	told := strings.Count(w.heard("hook"), `"title":"The language model has used its 12 requests for today"`)
	if len(asked) != 12 || len(w.service.Requests()) != 12 || told != 1 {
		w.Errorf("%d requests about %d items, and %d notices", len(w.service.Requests()), len(asked), told)
	}
	w.has(w.heard("hook"), "8 new items", "Rain again")
	w.Wait(12 * time.Hour)
	w.publish("news", "Snow at last")
	w.work()
	w.has(w.heard("hook"), "not: Snow")
}

func TestAQuestionOutlivesItsAsker(t *testing.T) {
	w := open(t, hook+news)
	w.publish("news", "Cup final tonight")
	exiting, exit := context.WithCancel(w.Context())
	w.service.Set(func(http.ResponseWriter, modeltest.Request) { exit() })
	if err := w.Model.Work(exiting, w.Plan); err == nil || w.status().Failures > 0 {
		w.Errorf("an exit gave %v, and the standing %+v", err, w.status())
	}

	// A process that is killed leaves its lease.
	w.Must(w.Store.Write(w.Context(), func(ctx context.Context, tx store.Tx) error {
		open, err := tx.Questions(ctx)
		if err == nil {
			_, err = tx.LeaseQuestion(ctx, open[0], w.Now.Add(33*time.Second))
		}
		return err
	}))
	w.service.Set(modeltest.Judge)
	w.work()
	w.has(w.events(store.EventQuery{}), "normal Cup")
	w.Wait(30 * time.Second)
	w.work()
	w.has(w.events(store.EventQuery{}), "low Cup")
	w.has(w.heard("hook"), "not: Cup")
}

func TestAnAlertLeavesIfNobodyAsks(t *testing.T) {
	w := open(t, hook+news)
	w.publish("news", "Cup final tonight")
	w.Wait(118 * time.Second)
	w.has(w.heard("hook"), "not: Cup")
	w.Wait(2 * time.Second)
	w.has(w.heard("hook"), "Cup final")
	w.work()
	w.has(w.asked(), "not: Cup")
	w.has(w.events(store.EventQuery{}), "normal Cup final tonight: new item; not read by AI, which was too slow")
}

func TestOneRoundAsksAfterSendingTheOthersAlerts(t *testing.T) {
	w := open(t, hook+"targets: [{id: news, url: SITE/news, use: list, interest: tax}, {id: plain, url: SITE/plain, use: list}]")
	w.List("news", "Hello")
	w.List("plain", "Welcome")
	w.Put("news", `[{"title": "A tax on sugar"}, {"title": "Hello"}]`)
	w.Put("plain", `[{"title": "Rain again"}, {"title": "Welcome"}]`)
	w.service.Set(func(out http.ResponseWriter, r modeltest.Request) {
		if alerts, err := w.Store.LatestAlerts(t.Context(), 5); err != nil || len(alerts) != 1 || alerts[0].Status != radar.AlertSent {
			t.Errorf("before the model was asked: %v, %v", alerts, err)
		}
		modeltest.Judge(out, r)
	})
	w.Must(w.Round(t.Context(), w.Plan().Targets(), func(scan.Result) {}))
	w.has(w.heard("hook"), "Rain again", "A tax on sugar", "kept by AI")
}

// reconfigure puts another file in force.
func (w *world) reconfigure(yaml string) {
	site := strings.TrimSuffix(w.Plan().Target("news").Link, "/news")
	w.Must(w.Live.Apply(w.Context(), enginetest.File(w.T, "fetch: {host_interval: 0s}\n"+strings.ReplaceAll(yaml, "SITE", site))))
}

func TestNothingIsSentOnceATargetHasCeasedToAsk(t *testing.T) {
	const (
		group   = "groups: [{id: g, interest: tax}]\n"
		member  = "targets: [{id: news, url: SITE/news, use: list, group: g}]\n"
		outside = "targets: [{id: news, url: SITE/news, use: list}]\n"
	)
	for name, edited := range map[string]string{
		"the interest is removed": "groups: [{id: g}]\n" + member,
		"the group is removed":    outside,
		"the target is removed":   group,
		"the target is moved":     group + outside,
	} {
		t.Run(name, func(t *testing.T) {
			w := open(t, hook+group+member)
			w.publish("news", "Cup final tonight")
			w.reconfigure(settings(w.service, hook+edited))
			w.work()
			w.has(w.asked(), "not: Cup")
			w.has(w.heard("hook"), "Cup final")
		})
	}
}

func TestAModelThatReturnsIsNotSentOldEvents(t *testing.T) {
	const reportOnly = hook + "groups: [{id: g, interest: tax, report_only: true}]\n" +
		"targets: [{id: news, url: SITE/news, use: list, group: g}]"
	w := open(t, reportOnly)
	w.publish("news", "Cup final tonight")
	w.reconfigure(historytest.Rows + reportOnly)
	w.Must(w.Tidy(w.Context()))
	w.reconfigure(settings(w.service, reportOnly))
	w.work()
	w.has(w.asked(), "not: Cup")
}

func TestALongRoundStillAsks(t *testing.T) {
	w := open(t, hook+news)
	w.List("news", "Hello")
	w.Put("news", `[{"title": "A tax on sugar"}, {"title": "Cup final tonight"}, {"title": "Hello"}]`)
	w.Must(w.Round(t.Context(), w.Plan().Targets(), func(scan.Result) { w.Now = w.Now.Add(10 * time.Minute) }))
	w.has(w.heard("hook"), "A tax on sugar", "not: Cup final")
}

func TestAllWhoAskHearOfAFailureAndNoGroupItsCause(t *testing.T) {
	w := open(t, `
channels: [{id: own, type: webhook, url: SITE/h, group: a}, {id: common, type: webhook, url: SITE/h},
  {id: urgent, type: webhook, url: SITE/h, min_level: high}, {id: apart, type: webhook, url: SITE/h}]
groups: [{id: a, interest: tax, channels: [own, urgent]}, {id: b, summarize: true, channels: [common]}, {id: c, channels: [apart]}]
targets: [{id: news, url: SITE/news, use: list, group: a}, {id: other, url: SITE/other, use: list, group: [b, c]}]`)
	w.service.Set(modeltest.Fail(404, "no such model in the account of head office"))
	w.publish("news", "Cup final tonight")
	w.work()
	w.has(w.heard("own"), "Cup final", "The language model is failing", "not: head office")
	w.has(w.heard("common"), "The language model is failing", "head office")
	w.has(w.heard("urgent")+w.heard("apart"), "not: language model")
}

func TestACopyFromATargetThatDoesNotAskIsToldOnce(t *testing.T) {
	w := open(t, hook+`
targets:
  - {id: first, url: SITE/first, use: rank, interest: tax}
  - {id: second, url: SITE/second, use: rank, alert_on: [new_item]}`)
	titles := []string{"The cup final is tonight", "A new tax on sweet drinks"}
	w.publish("first", titles...)
	w.publish("second", titles...)
	w.work()
	for _, title := range titles {
		if told := strings.Count(w.heard("hook"), `"type":"added","item":"`+title); told != 1 {
			t.Errorf("%q was told %d times:\n%s", title, told, w.heard("hook"))
		}
	}
}

func TestQuietHoursHoldWhatItKeptAndSetAside(t *testing.T) {
	w := open(t, "channels: [{id: hook, type: webhook, url: SITE/hook, digest: 1h, quiet_hours: 12:00-15:00}]\n"+news)
	w.publish("news", "A tax on sugar", "Cup final tonight")
	w.work()
	w.Wait(2 * time.Hour)
	w.has(w.heard("hook"), "not: sugar", "not: Cup")
	w.Wait(time.Hour)
	w.has(w.heard("hook"), "sugar", "Set aside by AI (1)")
}

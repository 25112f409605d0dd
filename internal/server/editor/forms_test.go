package editor

import (
	"flag"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"plfm-radar/internal/channel"
	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/storetest"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	storetest.RunOnBothEngines(m)
}

func TestAChannelIsRecognisedTestedAndSaved(t *testing.T) {
	r := start(t, loopback)
	r.publish("/robot/send", `{"errcode": 310000, "errmsg": "sign not match"}`)
	p := r.get("/new-channel").press("test", "url", "SITE/robot/send?access_token=s3cret").shows("#recognised", "DingTalk").shows("#outcome .bad", "did not get through")
	if len(p.all(".field[hidden] #f-keyword, .field:not([hidden]) > #f-host")) > 0 {
		t.Error("it shows another type's settings")
	}
	r.publish("/robot/send", `{"errcode": 0, "errmsg": "ok"}`)
	p = p.press("test", "keyword", "radar", "host", "left from trying email").shows("#outcome .ok", "accepted")
	if len(r.Plan().Channels) > 0 {
		t.Error("a test saved the channel")
	}
	if list := p.press("save").shows("td", "DingTalk"); strings.Contains(list.body, "s3cret") {
		t.Error("the list shows the robot's token")
	}
	r.post("/channels/dingtalk/test", nil).shows(".notice.ok", "accepted")
	r.get("/new-channel").press("save", "url", "SITE/hook", "id", "dingtalk").shows(beside("id"), "taken")
	r.get("/new-channel").press("save", "type", "telegram").shows(beside("token"), "token")
}

func TestANewChannelFollowsTheLanguageSettingUnlessItsMakerChooses(t *testing.T) {
	r := start(t, loopback)
	r.post("/language", url.Values{"language": {"zh"}})
	r.get("/new-channel").shows("fieldset.card "+beside("language"), "提醒使用英文").press("save", "url", "SITE/hook")
	r.wantStored(store.KindChannel, "webhook", "language", "")
	r.get("/new-channel").press("save", "url", "SITE/hook", "language", "zh")
	r.wantStored(store.KindChannel, "webhook-2", "language", "zh")
}

func TestEachTypeOfChannelShowsExactlyItsSettings(t *testing.T) {
	r := start(t, loopback)
	for _, kind := range channel.Types() {
		if !slices.ContainsFunc(channelTypes, func(o option) bool { return o.Value == kind }) {
			t.Errorf("%s is not offered", kind)
		}
		d := &draft{}
		d.Sections = channelSections(r.Plan(), d)
		(&channelPage{draft: d}).narrow(kind)
		for _, c := range d.controls() {
			if c.Types == "" {
				continue
			}
			value := "1"
			switch c.Widget {
			case asHeaders:
				value = "{a: b}"
			case asSwitch:
				value = "true"
			}
			_, _, err := r.Live.Try(t.Context(), config.Edit{Kind: store.KindChannel, Origin: store.OriginWeb, Body: "{id: a, type: " + kind + ", " + c.Name + ": " + value + "}"})
			if unused := err != nil && strings.Contains(err.Error(), "do not use"); unused != c.Hidden {
				t.Errorf("%s: %s is hidden: %t, but the validator says: %v", kind, c.Name, c.Hidden, err)
			}
		}
	}
}

func TestKeywordsPlainOrWeighted(t *testing.T) {
	r := start(t, loopback)
	p := r.get("/new-group").press("save", "name", "竞品 News", "keywords", "融资：5，合作").shows(beside("keywords"), "“合作” has no weight")
	p.press("save", "keywords", "融资：5，合作:2\nmerger: 8").shows(".notice", "too light")
	r.wantStored(store.KindGroup, "竞品-news", "keywords", `{"融资":5,"合作":2,"merger":8}`)
	r.get("/groups/"+url.PathEscape("竞品-news")).is(http.StatusOK).shows(beside("keywords")+" .caution", "合作").press("save", "keywords", "华为、小米\n16:9")
	r.wantStored(store.KindGroup, "竞品-news", "keywords", `["华为","小米","16:9"]`)
}

func TestDeletingAGroupFreesItsTargetsButAChannelInUseStays(t *testing.T) {
	r := start(t, loopback)
	r.define(store.KindChannel, "{id: hook, type: webhook, url: SITE/hook}")
	r.define(store.KindGroup, "{id: g, channels: [hook]}")
	r.define(target, "{id: a, url: SITE/news, group: g}")
	r.post("/channels/hook/delete", url.Values{"confirmed": {"true"}}).shows(".notice.bad", `group "g"`)
	r.post("/groups/g/delete", nil).press("", "confirmed", "true").shows(".notice.ok", "Deleted g")
	r.wantStored(target, "a", "group", "")
	r.post("/channels/hook/delete", nil).press("", "confirmed", "true").shows("main", "No channels yet")
}

func TestSettingsOfTheFileAreLocked(t *testing.T) {
	r := start(t, loopback+"timezone: Asia/Tokyo")
	p, late := r.get("/settings").shows(beside("timezone"), "configuration file"), r.get("/settings")
	p = p.press("save", "rest", "fetch: {allow_private: [10.0.0.0/8]}").shows(".notice.bad", "only be set in the configuration file")
	p.press("save", "rest", "", "timezone", "UTC", "public_url", "https://radar.example/", "alerts.window", "1h").shows(".notice", "Saved")
	if plan := r.Plan(); plan.Zone.String() != "Asia/Tokyo" || plan.PublicURL != "https://radar.example" || plan.Timing.Window.Hours() != 1 {
		t.Errorf("the plan has %s, %s and %s", plan.Zone, plan.PublicURL, plan.Timing.Window)
	}
	late.press("save").is(http.StatusConflict)
}

func TestAnyValueSurvivesAnyControl(t *testing.T) {
	plan := enginetest.File(t, "").Plan
	text := rapid.Map(rapid.StringOfN(rapid.RuneFrom([]rune("ab1 ,:：/\n税+-\"“;")), 0, 6, -1), radar.Text)
	value := rapid.OneOf(text, rapid.Map(rapid.SliceOfN(text, 0, 3), radar.List), rapid.Map(rapid.Bool(), radar.Bool),
		rapid.Map(text, func(v radar.Value) radar.Value { return radar.Object(radar.Fields{{Name: "k", Value: v}}) }))
	rapid.Check(t, func(t *rapid.T) {
		sections := rapid.SampledFrom([]func(*config.Plan, *draft) []*section{targetSections, groupSections, channelSections, settingsSections}).Draw(t, "form")
		f := form{Sections: sections(plan, &draft{}), Values: url.Values{}}
		settings := tree.Put(nil, rapid.SampledFrom(f.controls()).Draw(t, "control").Name, value.Draw(t, "value"))
		f.fill(settings)
		if back, ok := f.read(); !ok || !alike(radar.Object(back), radar.Object(settings)) {
			t.Fatalf("%s came back as %s (%v)", settings, back, f.Mistakes())
		}
	})
}

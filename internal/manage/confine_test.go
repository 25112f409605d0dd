package manage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/importer"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
)

var taxEditor = radar.User{ID: 7, Name: "bo", Role: radar.Editor, Groups: []string{"tax"}, Via: radar.ViaPages}

// office has two departments. Whatever is only the other's has "payroll" in its name.
type office struct{ *managetest.World }

func newOffice(t *testing.T) office {
	w := managetest.New(t, `templates: {payroll-portal: {cookie: "id=swordfish", login_hosts: [SITE]}, plain: {fields: {price: .price}}}`)
	w.Define(group, "{id: tax}", "{id: payroll}")
	w.Define(channel, "{id: payroll-chat, type: webhook, url: SITE/payroll-chat}", "{id: hall, type: webhook, url: SITE/hall}")
	w.Define(channel, "{id: desk, type: webhook, url: SITE/desk, secret: swordfish, group: tax}")
	_, err := w.Save(t.Context(), owner, manage.Confirmed,
		w.Change(group, "tax", "{channels: [desk, hall]}"), w.Change(group, "payroll", "{channels: [payroll-chat, hall]}"))
	w.Must(err)
	w.Define(target, "{id: rates, url: SITE/rates, group: tax, cookie: id=swordfish, "+lampRules+"}",
		"{id: gazette, url: SITE/gazette, group: [tax, payroll], "+lampRules+"}",
		"{id: payroll-news, url: SITE/jobs, group: payroll, cookie: id=swordfish, same_as: wanted, "+lampRules+"}")
	return office{w}
}

func (o office) save(kind store.DefinitionKind, id, yaml string) error {
	return errorOf(o.Save(o.T.Context(), taxEditor, manage.Confirmed, o.Change(kind, id, yaml)))
}

func (o office) preview(yaml string) error {
	_, _, err := o.Preview(o.T.Context(), taxEditor, o.Change(target, "", yaml).Settings)
	return err
}

func (o office) move(id string, groups ...string) error {
	_, _, err := o.Move(o.T.Context(), taxEditor, []string{id}, groups, manage.Confirmed)
	return err
}

func (o office) drop(user radar.User, kind store.DefinitionKind, id string) error {
	return o.Delete(o.T.Context(), user, manage.Deletion{Kind: kind, ID: id}, manage.Confirmed)
}

func (o office) groupsOf(id string) string { return fmt.Sprint(o.Plan().Target(id).GroupIDs()) }

// steering is each action on one target.
func (o office) steering(id string) map[string]error {
	ctx, ids := o.T.Context(), []string{id}
	return map[string]error{
		"pause":    errorOf(o.Pause(ctx, taxEditor, ids, true)),
		"snooze":   errorOf(o.Snooze(ctx, taxEditor, ids, time.Hour)),
		"repair":   errorOf(o.Repair(ctx, taxEditor, id, manage.Confirmed)),
		"accept":   errorOf(o.Accept(ctx, taxEditor, id, manage.Confirmed)),
		"confirm":  o.ConfirmGuess(ctx, taxEditor, id),
		"unmute":   o.Unmute(ctx, taxEditor, id),
		"ignore":   o.Ignore(ctx, taxEditor, manage.Ignoring{Target: id, Field: "price"}, manage.Confirmed),
		"overrule": o.Overrule(ctx, taxEditor, manage.Overruling{Target: id, Belief: radar.Belief{Kind: radar.SameRow}}),
		"edit":     o.save(target, id, "{url: SITE/other, group: tax}"),
	}
}

func TestWhatIsAnotherGroupsIsAnsweredAsWhatDoesNotExist(t *testing.T) {
	ctx, o := t.Context(), newOffice(t)
	answers := func(end string) map[string]error {
		id, in, chat, template := "payroll-news"+end, "payroll"+end, "payroll-chat"+end, "payroll-portal"+end
		all := o.steering(id)
		all["scan"] = errorOf(o.ScanNow(ctx, taxEditor, []string{id}))
		all["read"] = errorOf(o.Definition(ctx, taxEditor, target, id))
		all["delete"] = o.drop(taxEditor, target, id)
		all["take"] = o.move(id, "tax")
		all["give"] = o.move("rates", in)
		all["matches"] = errorOf(o.Matching(ctx, taxEditor, group, in))
		all["edit a group"] = o.save(group, in, "{keywords: [x]}")
		all["delete a group"] = o.drop(taxEditor, group, in)
		all["edit a channel"] = o.save(channel, chat, "{type: webhook, url: SITE/desk}")
		all["delete a channel"] = o.drop(taxEditor, channel, chat)
		all["test"] = errorOf(o.TestChannel(ctx, taxEditor, chat))
		all["resend"] = errorOf(o.Resend(ctx, taxEditor, chat))
		all["dismiss"] = errorOf(o.Dismiss(ctx, taxEditor, chat))
		all["add to a group"] = o.save(target, "", "{id: x, url: SITE/x, group: "+in+"}")
		all["listen to a group"] = o.save(channel, "", "{id: x, type: webhook, url: SITE/x, group: [tax, "+in+"]}")
		all["send a target"] = o.save(target, "", "{id: x, url: SITE/x, channels: "+chat+"}")
		all["send a group"] = o.save(group, "tax", "{channels: "+chat+"}")
		all["link"] = o.save(target, "", "{id: x, url: SITE/x, same_as: "+id+"}")
		all["use a login"] = o.preview("{url: SITE/x, use: " + template + "}")
		all["borrow a secret"] = o.preview("{id: " + id + ", url: SITE/jobs, cookie: '[hidden]'}")
		all["import"] = errorOf(o.Import(ctx, taxEditor, fileOf("a.txt", o.Expand("SITE/x")), importer.Options{Group: in}))
		return all
	}
	generation := o.Plan().Generation
	theirs, unreal := answers(""), answers("Z")
	for name, err := range theirs {
		same := fmt.Sprint(err) == strings.ReplaceAll(fmt.Sprint(unreal[name]), "Z", "")
		namesMore := strings.Count(fmt.Sprint(err), "payroll") > 1
		if err == nil || !same || manage.ReasonOf(err) != manage.ReasonOf(unreal[name]) || namesMore {
			t.Errorf("%s: %v; and for what does not exist: %v", name, err, unreal[name])
		}
	}
	if o.Plan().Generation != generation || o.Status("payroll-news").Paused {
		t.Error("something changed")
	}
	o.Read("payroll-news", managetest.Shop("price", 20))
	event := o.Read("payroll-news", managetest.Shop("price", 10)).Events[0].ID
	for _, err := range []error{o.Feedback(ctx, taxEditor, event, store.Dismissed), errorOf(o.Offer(ctx, taxEditor, event))} {
		if manage.ReasonOf(err) != manage.Missing {
			t.Errorf("their event: %v", err)
		}
	}
}

func TestAnEditorChangesNothingForOthers(t *testing.T) {
	ctx, o := t.Context(), newOffice(t)
	o.Define(target, "{id: old, url: SITE/old, group: payroll}")
	o.Define(channel, "{id: old, type: webhook, url: SITE/old, group: payroll}", "{id: both, type: webhook, url: SITE/b, group: [tax, payroll]}")
	o.Must(o.drop(owner, target, "old"))
	o.Must(o.drop(owner, channel, "old"))
	o.Define(store.KindSettings, "templates: {unused: {cookie: id=swordfish}}")
	generation := o.Plan().Generation
	for name, err := range o.steering("gazette") {
		if manage.ReasonOf(err) != manage.Forbidden {
			t.Errorf("%s of a shared target: %v", name, err)
		}
	}
	ofAll := radar.User{Role: radar.Editor, AllGroups: true}
	_, _, pinning := o.Preview(ctx, ofAll, o.Change(target, "", "{url: SITE/mine, use: unused}").Settings)
	many, err := o.Many(ctx, taxEditor, o.Expand("SITE/x"), nil)
	o.Must(err)
	for name, c := range map[string]struct {
		err  error
		want string
	}{
		"moving to no group":          {o.move("rates"), "one of your groups"},
		"saving without a group":      {o.save(target, "rates", "{url: SITE/rates}"), "one of your groups"},
		"a channel for everyone":      {o.save(channel, "desk", "{type: webhook, url: SITE/desk}"), "one of your groups"},
		"a group for every channel":   {o.save(group, "tax", "{name: Tax}"), "at least one channel"},
		"a new group":                 {o.save(group, "", "{id: more}"), "only an admin"},
		"deleting their group":        {o.drop(taxEditor, group, "tax"), "only an admin"},
		"the settings":                {o.save(store.KindSettings, "", "{language: zh}"), "only an admin"},
		"reading the settings":        {errorOf(o.Definition(ctx, ofAll, store.KindSettings, store.OriginFile)), "only an admin"},
		"the export":                  {errorOf(o.Export(ctx, ofAll)), "only an admin"},
		"a new template":              {errorOf(many.ShareTemplate(ctx, nil, manage.Page{})), "only an admin"},
		"choosing a login's host":     {pinning, "only an admin"},
		"everyone's channel":          {o.save(channel, "hall", "{type: webhook, url: SITE/desk, group: tax}"), "shared"},
		"a channel of two groups":     {o.save(channel, "both", "{type: webhook, url: SITE/desk, group: tax}"), "shared"},
		"deleting a shared channel":   {o.drop(taxEditor, channel, "both"), "shared"},
		"testing a shared channel":    {errorOf(o.TestChannel(ctx, taxEditor, "hall")), "shared"},
		"linking to a shared product": {o.save(target, "", "{id: x, url: SITE/x, same_as: gazette}"), "your groups alone"},
		"the id of their target":      {o.save(target, "", "{id: payroll-news, url: SITE/x}"), "the id is taken"},
		"that of their removed one":   {o.save(target, "", "{id: old, url: SITE/x}"), "the id is taken"},
		"that of their old channel":   {o.save(channel, "", "{id: old, type: webhook, url: SITE/x}"), "the id is taken"},
		"one that they link to":       {o.save(target, "", "{id: wanted, url: SITE/x}"), "the id is taken"},
		"a secret to another host":    {o.save(target, "rates", "{url: 'https://site.example/', group: tax, cookie: '[hidden]'}"), "enter cookie again"},
		"a secret to another site": {
			o.save(target, "rates", "{url: SITE/rates, group: tax, cookie: '[hidden]', headers: {host: site.example}}"), "enter cookie again",
		},
		"a private address":    {o.save(target, "", "{id: x, url: 'http://10.0.0.1/'}"), "private address"},
		"the browser's binary": {o.save(store.KindSettings, "", "{fetch: {browser: {path: x}}}"), "only an admin"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", name, c.err, c.want)
		}
	}
	if o.Plan().Generation != generation || o.Status("gazette").Paused {
		t.Error("something changed")
	}
}

func TestAnEditorDoesTheirDailyWork(t *testing.T) {
	ctx, o := t.Context(), newOffice(t)
	t.Setenv("PORTAL", "swordfish")
	many, err := o.Many(ctx, taxEditor, o.Expand("SITE/jobs\nSITE/gazette"), nil)
	o.Must(err)
	o.Must(errorOf(many.Save(ctx, manage.Page{})))
	if theirs, shared := many.Lines[0], many.Lines[1]; theirs.Watched || theirs.ID != "tax.page" || !shared.Watched {
		t.Errorf("the pasted lines are %+v", many.Lines)
	}
	o.Must(o.save(target, "", `{id: x, url: "SITE/${PORTAL}", use: plain, channels: hall, same_as: rates}`))
	if address := o.Plan().Target("x").Request.URL.Reveal(); o.groupsOf("x") != "[tax]" || strings.Contains(address, "swordfish") {
		t.Errorf("it is in %s, and reads %s", o.groupsOf("x"), address)
	}
	o.Must(o.drop(taxEditor, target, "x"))
	o.Must(o.save(target, "", "{id: x, url: SITE/x}"))
	o.Must(o.drop(taxEditor, target, "rates"))
	o.Must(o.save(target, "", "{id: rates, url: SITE/rates}"))
	o.Must(o.save(group, "tax", "{keywords: [levy], channels: [desk, hall]}"))
	o.Must(errorOf(o.Pause(ctx, taxEditor, []string{"x"}, true)))
	o.Must(errorOf(o.ScanNow(ctx, taxEditor, []string{"gazette"})))

	o.Define(target, "{id: filing, url: SITE/filing, group: tax, use: payroll-portal}")
	o.Must(o.save(target, "", "{id: forms, url: SITE/forms, use: payroll-portal}"))

	_, err = o.Save(ctx, taxEditor, manage.AskIfNeeded, o.Change(group, "tax", "{channels: desk}"))
	if got := asked(t, err); !strings.Contains(got, "hall: your groups will stop using this channel") {
		t.Errorf("giving up a shared channel asks %q", got)
	}
}

func TestAnEditorsChannelGetsOnlyTheirGroupsAlerts(t *testing.T) {
	ctx, o := t.Context(), newOffice(t)
	o.Define(group, "{id: sales}")
	o.Define(target, "{id: loose, url: SITE/loose, "+lampRules+"}", "{id: deals, url: SITE/deals, group: sales, "+lampRules+"}")
	o.Must(o.save(channel, "", "{id: phone, type: webhook, url: SITE/phone}"))
	for _, path := range []string{"/phone", "/desk", "/hall"} {
		o.Publish(path, "ok")
	}
	drop := func(id string) {
		o.Read(id, managetest.Shop("price", 20))
		o.Read(id, managetest.Shop("price", 10))
		o.Flush()
	}
	for _, id := range []string{"loose", "deals", "payroll-news"} {
		drop(id)
	}
	if o.Posts("/phone")+o.Posts("/desk") != 0 {
		t.Error("others' alerts, or the notice of their failing channel, reached it")
	}
	drop("rates")
	o.Must(errorOf(o.TestChannel(ctx, taxEditor, "phone")))
	if got := o.Posts("/phone"); got != 2 {
		t.Errorf("it got %d messages, want the alert and the test", got)
	}
}

func TestAChannelsGroupMustExistAndSendThroughIt(t *testing.T) {
	w := managetest.New(t, "channels: ["+chat+"]\ngroups: [{id: tax, channels: chat}]")
	warnings, err := w.Save(t.Context(), taxEditor, manage.AskIfNeeded, w.Change(channel, "", "{id: x, type: webhook, url: SITE/x}"))
	if err != nil || !strings.Contains(warnings.Error(), "lists other channels") {
		t.Errorf("in a group of the file: %v, %v", warnings, err)
	}
	_, err = w.Save(t.Context(), owner, manage.AskIfNeeded, w.Change(channel, "x", "{type: webhook, url: SITE/x, group: tex}"))
	if err == nil || !strings.Contains(err.Error(), `unknown group "tex"`) {
		t.Errorf("in no group: %v", err)
	}
}

func TestAnEditorResendsAndDismissesOnlyOnTheirOwnChannels(t *testing.T) {
	ctx, o := t.Context(), newOffice(t)
	o.Read("gazette", managetest.Shop("price", 20))
	o.Read("gazette", managetest.Shop("price", 10))
	o.Flush()
	reasons := map[string]manage.Reason{"hall": manage.Forbidden, "payroll-chat": manage.Missing}
	alerts := slices.DeleteFunc(o.Alerts(), func(a radar.Alert) bool { return a.Channel == "desk" })
	for _, alert := range alerts {
		for _, err := range []error{errorOf(o.Resend(ctx, taxEditor, alert.ID)), errorOf(o.Dismiss(ctx, taxEditor, alert.ID))} {
			if manage.ReasonOf(err) != reasons[alert.Channel] {
				t.Errorf("on %s: %v", alert.Channel, err)
			}
		}
	}
	resent, err := o.ResendFailed(ctx, taxEditor)
	o.Must(err)
	o.Flush()
	dismissed, err := o.Dismiss(ctx, taxEditor)
	o.Must(err)
	touched := slices.Concat(resent.Due, dismissed)
	if len(alerts) < 2 || len(resent.Due)*len(dismissed) == 0 || slices.ContainsFunc(touched, func(a radar.Alert) bool { return a.Channel != "desk" }) {
		t.Errorf("of %v, it touched %v", alerts, touched)
	}
}

func TestAnEditorOnlyLeavesASharedTarget(t *testing.T) {
	for name, leave := range map[string]func(office, manage.Consent) error{
		"delete": func(o office, consent manage.Consent) error {
			return o.Delete(o.T.Context(), taxEditor, manage.Deletion{Kind: target, ID: "gazette"}, consent)
		},
		"move": func(o office, consent manage.Consent) error {
			_, _, err := o.Move(o.T.Context(), taxEditor, []string{"gazette"}, nil, consent)
			return err
		},
	} {
		o := newOffice(t)
		d, err := o.Definition(t.Context(), taxEditor, target, "gazette")
		o.Must(err)
		question := asked(t, leave(o, manage.AskIfNeeded))
		if !d.Shared || question == "" || strings.Contains(question+d.Settings.String(), "payroll") {
			t.Errorf("%s: it shows %s and asks %q", name, d.Settings, question)
		}
		o.Must(leave(o, manage.Confirmed))
		if got := o.groupsOf("gazette"); got != "[payroll]" {
			t.Errorf("%s: it is left in %s", name, got)
		}
	}
}

func TestNoRuleIsOfferedForASharedTarget(t *testing.T) {
	o := newOffice(t)
	o.Define(target, "{id: a, url: SITE/a, group: [tax, payroll], fields: {promo: .promo}}")
	var event radar.Event
	for i, promo := range []string{"Free bulb", "Free shade", "Free cable", "Free plug"} {
		if event = latest(o.World, `<b class="promo">`+promo+`</b>`); i > 0 {
			o.Must(o.Feedback(t.Context(), taxEditor, event.ID, store.Dismissed))
		}
	}
	_, err := o.TakeOffer(t.Context(), taxEditor, event.ID, manage.Confirmed)
	if toAdmin := dismiss(o.World, event); toAdmin == nil || manage.ReasonOf(err) != manage.Unfit {
		t.Errorf("an admin is offered %v, and the editor gets %v", toAdmin, err)
	}
}

func TestAnEditorsRepairLeavesTheTemplateAndOthersTargets(t *testing.T) {
	o := newOffice(t)
	o.Define(store.KindSettings, "templates: {shop: {"+lampRules+"}}")
	for id, in := range map[string]string{"a": "tax", "b": "tax", "c": "payroll"} {
		o.Define(target, "{id: "+id+", use: shop, url: SITE/"+id+", group: "+in+"}")
		o.Read(id, managetest.Shop("price", 1899))
		o.Read(id, managetest.Shop("amount", 1899))
	}
	theirs := o.Plan().Target("c").Fingerprint
	toViewer, err := o.ProposeRepair(t.Context(), radar.User{Role: radar.Viewer, AllGroups: true}, "a")
	o.Must(err)
	repair, err := o.Repair(t.Context(), taxEditor, "a", manage.AskIfNeeded)
	o.Must(err)
	if mended := fmt.Sprint(manage.IDs(repair.Mended)); mended != "[b]" || o.Plan().Target("c").Fingerprint != theirs || toViewer.Fixes != nil {
		t.Errorf("it mended %s, and a viewer sees %v", mended, toViewer.Fixes)
	}
}

func TestAnEditorsImportStaysInTheirGroup(t *testing.T) {
	o := newOffice(t)
	opml := o.Expand(`<opml><body><outline text="payroll"><outline xmlUrl="SITE/feed"/></outline>
		<outline text="Hobbies"><outline xmlUrl="SITE/stamps"/></outline></body></opml>`)
	o.Define(target, "{id: payroll-feed, kind: feed, url: SITE/feed, group: payroll}")
	result, err := o.Import(t.Context(), taxEditor, fileOf("feeds.opml", opml), importer.Options{})
	o.Must(err)
	for _, entry := range result.Entries {
		if entry.Status != importer.Added || entry.Kind != importer.KindTarget || o.groupsOf(entry.ID) != "[tax]" {
			t.Errorf("%+v", entry)
		}
	}
	if len(result.Entries) != 2 || len(o.Plan().Groups) != 2 {
		t.Errorf("%d entries and %d groups", len(result.Entries), len(o.Plan().Groups))
	}
}

func TestATriedPlanAndWhatIsInheritedHoldNothingOfOthers(t *testing.T) {
	o := newOffice(t)
	plan, _, err := o.Try(t.Context(), taxEditor, o.Change(group, "tax", "{keywords: [levy], channels: desk}"))
	o.Must(err)
	if plan.Target("payroll-news") != nil || plan.Channel("payroll-chat") != nil || fmt.Sprint(plan.Templates) != "[plain]" {
		t.Errorf("the plan has %v and %v", manage.IDs(plan.Targets()), plan.Templates)
	}
	use := tree.Put(nil, "use", radar.Text("payroll-portal"))
	for user, want := range map[*radar.User]radar.Value{&taxEditor: {}, &owner: radar.Text(config.Placeholder)} {
		inherited, err := o.Inherited(t.Context(), *user, use)
		if err != nil || !inherited.Get("cookie").Equal(want) {
			t.Errorf("%s inherits %s, %v", user.Role, inherited, err)
		}
	}
}

func TestALinkToADeletedShopIsShownOnlyToItsOwnGroup(t *testing.T) {
	o := newOffice(t)
	for other, shown := range map[string]string{"rates": "rates", "payroll-news": ""} {
		o.Define(target, "{id: to-"+other+", url: SITE/x, group: tax, same_as: "+other+"}")
		o.Must(o.drop(owner, target, other))
		d, err := o.Definition(t.Context(), taxEditor, target, "to-"+other)
		if got := d.Settings.Get("same_as").String(); err != nil || got != shown {
			t.Errorf("the link to %s is shown as %q, %v", other, got, err)
		}
	}
}

func TestANameMadeOfAnAddressHoldsNoKey(t *testing.T) {
	ctx, o := t.Context(), newOffice(t)
	const key = "k3y0k3y1k3y2k3y3"
	o.Must(errorOf(o.Import(ctx, taxEditor, fileOf("a.txt", "https://news.example/"+key+"/rss"), importer.Options{})))
	o.Must(o.save(target, "", "{id: auto, kind: auto, url: 'https://shop.example/airpods-pro-2nd-generation/"+key+"'}"))
	many, err := o.Many(ctx, taxEditor, "https://shop.example/s/"+key+"?id="+key, radar.Fields{{Name: "use", Value: radar.Text("plain")}})
	o.Must(err)
	pasted, err := many.First(ctx)
	o.Must(err)
	got := []string{o.Plan().Name("tax.news"), o.Plan().Name("auto"), pasted.Name}
	want := []string{"news.example/…/rss", "shop.example/airpods-pro-2nd-generation/…", "shop.example/s/… …"}
	if !slices.Equal(got, want) {
		t.Errorf("the names are %q, want %q", got, want)
	}
}

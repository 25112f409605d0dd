package manage_test

import (
	"errors"
	"strings"
	"testing"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
)

var owner = managetest.Owner

const (
	target  = store.KindTarget
	group   = store.KindGroup
	channel = store.KindChannel
)

// asked returns the consequences in an error, which must be a Question or nil.
func asked(t *testing.T, err error) string {
	t.Helper()
	if err == nil {
		return ""
	}
	if !errors.As(err, new(manage.Question)) {
		t.Fatal(err)
	}
	return err.Error()
}

func TestAnEditAsksAboutWhatItDoesNotSay(t *testing.T) {
	const lamp = "url: SITE/lamp, fields: {price: .price, promo: .promo}"
	const list = "url: SITE/list, kind: list, items: {select: li, fields: {title: a}}"
	templates := func(shop string) string { return "templates: {shop: {" + shop + "}}" }
	for name, c := range map[string]struct {
		kind           store.DefinitionKind
		id, yaml, want string
	}{
		"a new name":               {target, "one", "{name: Lamp, group: sales, " + lamp + "}", ""},
		"its own channels":         {target, "one", "{group: sales, channels: [mail], " + lamp + "}", ""},
		"a minor field ignored":    {target, "one", "{group: sales, ignore_fields: [promo], " + lamp + "}", ""},
		"one more group":           {target, "one", "{group: [sales, buying], " + lamp + "}", ""},
		"a group's own channels":   {group, "sales", "{channels: [mail]}", ""},
		"a first group":            {target, "used", "{use: shop, url: SITE/used, group: sales}", ""},
		"a group of more channels": {target, "one", "{group: all, " + lamp + "}", ""},
		"a plain group struck out": {target, "json", "{url: SITE/json, kind: json, group: all}", ""},
		"a minor field for all":    {store.KindSettings, "", "ignore_fields: [promo]\n" + templates("fields: {price: .price, promo: .promo}"), ""},
		"a group's keywords":       {target, "list", "{group: all, " + list + "}", "list: will leave the group sales, whose keywords (lamp) will stop deciding what alerts."},
		"its last group":           {target, "one", "{" + lamp + "}", "one: alerts will go to Sales chat, mail instead of Sales chat."},
		"one of its groups":        {target, "shared", "{group: sales, " + lamp + "}", "shared: alerts will go to Sales chat instead of Sales chat, mail."},
		"channels of a shared one": {target, "shared", "{group: [sales, buying], channels: [chat], " + lamp + "}", "shared: for the group buying, alerts will go to Sales chat instead of mail."},
		"a group that cannot hear": {target, "one", "{group: [sales, buying], channels: [chat], " + lamp + "}", "one: for the group buying, alerts will go to Sales chat instead of mail."},
		"a group of reports":       {target, "used", "{use: shop, url: SITE/used, group: digest}", "used: no channel will be alerted of changes."},
		"the price by a pattern":   {target, "one", "{group: sales, ignore_fields: ['pri*'], " + lamp + "}", "one: price will no longer be watched, so a change there makes no alert."},
		"the price of a document":  {target, "json", "{url: SITE/json, kind: json, ignore_fields: [data.price]}", "json: data.price will no longer be watched, so a change there makes no alert."},
		"another kind":             {target, "list", "{url: SITE/list, group: sales}", "list: its rows will no longer be watched, so a new one makes no alert."},
		"a setting for all":        {store.KindSettings, "", "ignore_fields: [price]\n" + templates("fields: {price: .price, promo: .promo}"), "one, shared, used, json: price will no longer be watched, so a change there makes no alert."},
		"a template's field":       {store.KindSettings, "", templates("fields: {price: .price}"), "used: promo will no longer be watched, so a change there makes no alert."},
		"a template's channels":    {store.KindSettings, "", templates("channels: [mail], fields: {price: .price, promo: .promo}"), "used: alerts will go to mail instead of Sales chat, mail."},
		"a template switched off":  {store.KindSettings, "", templates("enabled: false, fields: {price: .price, promo: .promo}"), "used: scanning will stop."},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := managetest.New(t, "channels: [{id: chat, name: Sales chat, type: webhook, url: SITE/chat}, {id: mail, type: webhook, url: SITE/mail}]")
			w.Define(store.KindSettings, templates("fields: {price: .price, promo: .promo}"))
			w.Define(group, "{id: sales, keywords: [lamp], channels: [chat]}", "{id: buying, channels: [mail]}", "{id: digest, report_only: true}",
				"{id: all}", "{id: spare}")
			w.Define(target, "{id: one, group: sales, "+lamp+"}", "{id: shared, group: [sales, buying], "+lamp+"}", "{id: used, use: shop, url: SITE/used}",
				"{id: json, url: SITE/json, kind: json, group: [all, spare]}", "{id: list, group: sales, "+list+"}")
			generation, change := w.Plan().Generation, w.Change(c.kind, c.id, c.yaml)
			_, err := w.Save(t.Context(), owner, manage.AskIfNeeded, change)
			if got := asked(t, err); got != c.want {
				t.Errorf("it asks\n%s\nwant\n%s", got, c.want)
			}
			if saved := w.Plan().Generation != generation; saved != (c.want == "") {
				t.Errorf("saved: %v", saved)
			}
			_, err = w.Save(t.Context(), owner, manage.Confirmed, change)
			w.Must(err)
		})
	}
}

func TestAMoveTellsOfTheOtherGroups(t *testing.T) {
	w := managetest.New(t, "groups: [{id: a}, {id: b}, {id: c}]")
	w.Define(target, "{id: one, url: SITE/one, group: b}", "{id: two, url: SITE/two, group: [a, b]}")
	_, _, err := w.Move(t.Context(), owner, []string{"one", "two"}, []string{"a", "c"}, manage.AskIfNeeded)
	if got := asked(t, err); got != "two: will leave the group b." {
		t.Errorf("it asks %q", got)
	}
}

func TestAYesHoldsForWhatWasAsked(t *testing.T) {
	w := managetest.New(t, "")
	w.Define(target, "{id: lamp, url: SITE/lamp, kind: product}")
	ignore := func(fields string, consent manage.Consent) manage.Question {
		change := w.Change(target, "lamp", "{url: SITE/lamp, kind: product, ignore_fields: ["+fields+"]}")
		_, err := w.Save(t.Context(), owner, consent, change)
		question, _ := errors.AsType[manage.Question](err)
		return question
	}
	first := ignore("in_stock", manage.AskIfNeeded)
	second := ignore("in_stock, price", first.Yes())
	if !strings.Contains(second.Error(), "price") {
		t.Fatalf("a yes to %q gave %q", first, second)
	}
	third := ignore("in_stock, price", second.Yes())
	if !w.Plan().Target("lamp").Ignore.Covers("price") {
		t.Errorf("a yes to the second question saved nothing, and gave %q", third)
	}
}

func TestAcceptingSaysWhatWillNotBeWatched(t *testing.T) {
	const rows = `<ul><li><a href="/1">Ferry resumes</a></li><li><a href="/2">Bridge opens</a></li></ul>`
	for name, c := range map[string]struct{ rules, good, broken, want string }{
		"a price":            {"fields: {price: .price, promo: .promo}", managetest.Shop("price", 30), managetest.Shop("other", 30), "t: price will no longer"},
		"a price never read": {"kind: product", "", "<h1>Welcome to our shop</h1>", "price"},
		"rows":               {"kind: list, items: {select: li, fields: {title: a}}", rows, "<p>We have moved</p>", "t: its rows will no longer"},
		"a document's paths": {"kind: json", `{"data": {"a": 1, "b": 2, "c": 3}}`, `{"data": {"c": 3}}`, "t: data.a, data.b will no longer"},
	} {
		t.Run(name, func(t *testing.T) {
			w := managetest.New(t, "targets: [{id: t, url: SITE/t, "+c.rules+"}]")
			if c.good != "" {
				w.Read("t", c.good)
			}
			w.Read("t", c.broken)
			_, err := w.Accept(t.Context(), owner, "t", manage.AskIfNeeded)
			if got := asked(t, err); !strings.Contains(got, c.want) || w.Status("t").Health != radar.HealthBroken {
				t.Errorf("it asks %q, and is %s", got, w.Status("t").Health)
			}
		})
	}
}

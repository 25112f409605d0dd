package manage_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/importer"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
	"plfm-radar/internal/testkit/storetest"
)

const lampRules = "fields: {price: .price}"

func dropPrice(w *managetest.World, id string) {
	w.Read(id, managetest.Shop("price", 1899))
	w.Read(id, managetest.Shop("price", 999))
}

func TestARemovedTargetKeepsItsNameAndNothingElse(t *testing.T) {
	const (
		hook = "channels: [{id: chat, type: webhook, url: SITE/chat}]\n"
		lamp = "{id: lamp, name: Desk lamp, url: SITE/lamp, " + lampRules + "}"
	)
	for _, inFile := range []bool{false, true} {
		ctx, w := t.Context(), managetest.New(t, hook)
		w.Publish("/chat", "ok")
		empty, err := os.ReadFile(w.File)
		w.Must(err)
		rewrite := func(more string) {
			w.Must(os.WriteFile(w.File, append(slices.Clone(empty), w.Expand(more)...), 0o600))
			w.Reload(ctx)
		}
		add, remove := func() { rewrite("targets: [" + lamp + "]") }, func() { rewrite("") }
		if !inFile {
			add = func() { w.Define(target, lamp) }
			remove = func() { w.Must(w.Delete(ctx, owner, manage.Deletion{Kind: target, ID: "lamp"}, manage.AskIfNeeded)) }
		}
		add()
		_, err = w.Snooze(ctx, owner, []string{"lamp"}, time.Hour)
		w.Must(err)
		dropPrice(w, "lamp")
		_, err = w.Pause(ctx, owner, []string{"lamp"}, true)
		w.Must(err)
		remove()

		w.Deliverer.Now = func() time.Time { return time.Now().Add(2 * time.Hour) }
		w.Flush()
		elsewhere := config.NewLive(w.Store, func(*config.Plan) {})
		w.Must(elsewhere.Refresh(ctx))
		if name := elsewhere.Plan().Name("lamp"); name != "Desk lamp" || w.Posts("/chat") != 0 {
			t.Errorf("in the file: %v; it is called %q, and sent %d alerts", inFile, name, w.Posts("/chat"))
		}
		add()
		if status := w.Status("lamp"); status.Paused || !status.SnoozedUntil.IsZero() {
			t.Errorf("in the file: %v; it came back as %+v", inFile, status)
		}
	}
}

func TestNoWayOfMakingAnIDGivesADeletedOne(t *testing.T) {
	ctx, w := t.Context(), managetest.New(t, "")
	w.Define(channel, "{id: webhook, type: webhook, url: SITE/chat}")
	w.Define(group, "{id: shops}")
	w.Define(target, "{id: page, url: SITE/lamp, group: shops, "+lampRules+"}")
	dropPrice(w, "page")
	for kind, id := range map[store.DefinitionKind]string{target: "page", group: "shops", channel: "webhook"} {
		w.Must(w.Delete(ctx, owner, manage.Deletion{Kind: kind, ID: id}, manage.Confirmed))
	}
	newID := func(kind store.DefinitionKind, yaml string) string {
		id, err := w.NewID(ctx, owner, kind, w.Change(kind, "", yaml).Settings)
		w.Must(err)
		return id
	}
	address := w.Expand("SITE/lamp")
	survey, err := w.Suggest(ctx, owner, address, "")
	w.Must(err)
	many, err := w.Many(ctx, owner, address, nil)
	w.Must(err)
	imported, err := w.Import(ctx, owner, importer.File{Name: "list.txt", Content: strings.NewReader(address), Size: int64(len(address))},
		importer.Options{Group: "Shops", DryRun: true})
	w.Must(err)
	got := []string{
		newID(target, "url: SITE/lamp"), newID(group, "name: Shops"), newID(channel, "type: webhook"),
		survey.Proposals[0].Settings.Get("id").String(), many.Lines[0].ID, imported.Entries[0].ID, imported.Entries[1].ID,
	}
	if want := []string{"page-2", "shops-2", "webhook-2", "page-2", "page-2", "shops-2", "page-2"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATypedIDAsksBeforeItTakesOverAnotherPagesHistory(t *testing.T) {
	ctx, w := t.Context(), managetest.New(t, "")
	w.Define(target, "{id: lamp, name: Desk lamp, url: SITE/lamp, "+lampRules+"}")
	dropPrice(w, "lamp")
	_, err := w.Remove(ctx, owner, []string{"lamp"}, manage.AskIfNeeded)
	w.Must(err)
	_, err = w.Save(ctx, owner, manage.AskIfNeeded, w.Change(target, "", "{id: lamp, url: SITE/laptop}"))
	if got := asked(t, err); !strings.Contains(got, "was that of Desk lamp, which watched another address") {
		t.Errorf("it asks %q", got)
	}
	w.Define(target, "{id: lamp, url: SITE/lamp, "+lampRules+"}")
}

func TestADeletedChannelLeavesNothingToTheNextWithItsID(t *testing.T) {
	ctx, w := t.Context(), managetest.New(t, "targets: [{id: lamp, url: SITE/lamp, "+lampRules+"}]")
	w.Define(channel, "{id: chat, name: Old chat, type: webhook, url: SITE/gone}")
	dropPrice(w, "lamp")
	w.Flush()
	deletion := manage.Deletion{Kind: channel, ID: "chat"}
	want := "lamp: no channel will be alerted of changes.; Old chat: 1 unsent alert will be given up."
	if got := asked(t, w.Delete(ctx, owner, deletion, manage.AskIfNeeded)); got != want {
		t.Errorf("it asks %q", got)
	}
	w.Must(w.Delete(ctx, owner, deletion, manage.Confirmed))
	if name := w.Plan().ChannelName("chat"); name != "Old chat" {
		t.Errorf("it is called %q", name)
	}

	w.Publish("/new", "ok")
	w.Define(channel, "{id: chat, type: webhook, url: SITE/new}")
	standings, err := w.Store.Channels(ctx)
	w.Must(err)
	_, err = w.Resend(ctx, owner)
	w.Must(err)
	w.Flush()
	if !standings["chat"].Error.IsZero() || w.Posts("/new") != 0 {
		t.Errorf("it has the error %q, and got %d alerts", standings["chat"].Error.EN, w.Posts("/new"))
	}
}

func TestOnlyATestOfTheSavedAddressClearsAChannelsError(t *testing.T) {
	ctx, w := t.Context(), managetest.New(t, "targets: [{id: lamp, url: SITE/lamp, "+lampRules+"}]")
	w.Define(channel, "{id: chat, type: webhook, url: SITE/chat}")
	dropPrice(w, "lamp")
	w.Flush()
	for _, path := range []string{"/other", "/chat"} {
		w.Publish(path, "ok")
		_, err := w.TestUnsaved(ctx, owner, w.Change(channel, "chat", "{id: chat, type: webhook, url: SITE"+path+"}"))
		w.Must(err)
		standings, err := w.Store.Channels(ctx)
		w.Must(err)
		if cleared := standings["chat"].Error.IsZero(); cleared != (path == "/chat") {
			t.Errorf("after a test of %s, cleared: %v", path, cleared)
		}
	}
}

func TestATermGoesAloneEvenIfItsTemplateListsIt(t *testing.T) {
	w := managetest.New(t, "templates: {search: {terms: [green tea, rice, salt]}}")
	w.Define(target, `{id: q, use: search, url: "SITE/?q={term}"}`)
	for _, c := range [][2]string{{"q:green_tea", "[q:rice q:salt]"}, {"q:salt", "[q:rice]"}, {"q:rice", "[]"}} {
		_, err := w.Remove(t.Context(), owner, []string{c[0]}, manage.AskIfNeeded)
		w.Must(err)
		if left := fmt.Sprint(manage.IDs(w.Plan().Targets())); left != c[1] {
			t.Errorf("without %s there are %s", c[0], left)
		}
	}
}

func TestEveryUsedGroupIsFoundOnBothEngines(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		err := s.Write(ctx, func(ctx context.Context, tx store.Tx) error {
			group := store.Definition{Kind: group, Name: "shops", Origin: store.OriginWeb, Body: "id: shops"}
			return errors.Join(tx.ChangeDefinitions(ctx, []store.Definition{group}, nil), tx.RetireTarget(ctx, "lamp"), tx.RetireChannel(ctx, "chat"))
		})
		if err != nil {
			t.Fatal(err)
		}
		if used, err := s.UsedIDs(ctx, group); err != nil || !slices.Equal(used, []string{"shops"}) {
			t.Error(used, err)
		}
	})
}

func TestADisabledTargetIsNotSaidToBeResumed(t *testing.T) {
	w := managetest.New(t, "")
	w.Define(target, "{id: lamp, url: 'SITE/lamp', enabled: false}")
	if _, err := w.Pause(t.Context(), owner, []string{"lamp"}, false); err == nil || !strings.Contains(err.Error(), "`enabled: true`") {
		t.Errorf("got %v", err)
	}
}

func TestRemovingTheShopThatHasTheTargetPriceAsks(t *testing.T) {
	for removed, want := range map[string]string{"a": "b: will lose the target price that was set on a.", "b": "", "a b": ""} {
		w := managetest.New(t, "")
		w.Define(target, "{id: a, url: SITE/a, target_price: 20, "+lampRules+"}", "{id: b, url: SITE/b, same_as: a, "+lampRules+"}")
		w.Read("a", managetest.Shop("price", 30))
		w.Read("b", managetest.Shop("price", 31))
		_, err := w.Remove(t.Context(), owner, strings.Fields(removed), manage.AskIfNeeded)
		if got := asked(t, err); got != want {
			t.Errorf("removing %s asks %q", removed, got)
		}
	}
}

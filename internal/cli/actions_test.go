package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
)

// world is a radar with its pages and its API.
type world struct {
	*managetest.World
	handler http.Handler
}

// action is one thing that a person does, as each interface spells it. SITE is the watched site.
type action struct {
	// command is the arguments; page is a path and a form; api is a method, a path and a body.
	// One that starts with "-" says why the interface has no such action.
	command, page, api string
	prepare            func(*world)
	// asks is part of the question that has to be confirmed first, if there is one.
	asks string
	// outcome comes to want once the action is taken, and not before.
	outcome func(*world, string) string
	want    string
}

const (
	inTheFile  = "- on the command line, this is an edit of the configuration file"
	forReaders = "- events are read in the pages, or by a program"
)

var actions = map[string]action{
	"add": {
		command: "add SITE/kettle --id kettle", page: "/new-target url=SITE/kettle&id=kettle", api: `POST /targets {"id":"kettle","url":"SITE/kettle"}`,
		outcome: targets, want: "lamp q:a q:b kettle",
	},
	"add under a removed target's id": {
		command: "add SITE/kettle --id lamp", page: "/new-target url=SITE/kettle&id=lamp", api: `POST /targets {"id":"lamp","url":"SITE/kettle"}`,
		prepare: func(w *world) {
			w.Must(w.Delete(w.T.Context(), managetest.Owner, manage.Deletion{Kind: store.KindTarget, ID: "lamp"}, manage.Confirmed))
		},
		asks: "watched another address", outcome: targets, want: "q:a q:b lamp",
	},
	"preview": {
		command: "try SITE/kettle", page: "/new-target url=SITE/kettle&do=look", api: `POST /suggest {"url":"SITE/kettle"}`,
		outcome: func(_ *world, reply string) string {
			return fmt.Sprint(strings.Contains(reply, "4711") || strings.Contains(reply, "4,711"))
		},
		want: "true",
	},
	"import": {
		command: "import list.txt", page: "/import SITE/kettle", api: "POST /import SITE/kettle",
		outcome: targets, want: "lamp q:a q:b page",
	},
	"edit": {
		command: inTheFile, page: "/edit/lamp url=SITE/lamp&group=shops", api: `PUT /targets/lamp {"url":"SITE/lamp","group":"shops"}`,
		asks: "price will no longer be watched", outcome: setting(store.KindTarget, "lamp", "fields"), want: "",
	},
	"remove": {
		command: "remove lamp", page: "/bulk/delete id=lamp&confirmed=true", api: "DELETE /targets/lamp",
		outcome: targets, want: "q:a q:b",
	},
	"remove a term": {
		command: "remove q:a", page: "/bulk/delete id=q:a&confirmed=true", api: "DELETE /targets/q:a",
		outcome: targets, want: "lamp q:b",
	},
	"pause": {
		command: "pause lamp", page: "/bulk/pause id=lamp", api: "POST /targets/lamp/pause",
		outcome: paused, want: "true",
	},
	"resume": {
		command: "resume lamp", page: "/bulk/resume id=lamp", api: "POST /targets/lamp/resume",
		prepare: func(w *world) {
			_, err := w.Pause(w.T.Context(), managetest.Owner, []string{"lamp"}, true)
			w.Must(err)
		},
		outcome: paused, want: "false",
	},
	"snooze": {
		command: "snooze lamp 8h", page: "/bulk/snooze id=lamp&for=8h", api: `POST /targets/lamp/snooze {"for":"8h"}`,
		outcome: func(w *world, _ string) string {
			return time.Until(w.Status("lamp").SnoozedUntil).Round(time.Hour).String()
		},
		want: "8h0m0s",
	},
	"scan now": {
		command: "scan lamp", page: "/bulk/scan id=lamp", api: "POST /targets/lamp/scan",
		outcome: func(w *world, _ string) string {
			// The command scans by itself; the others leave it to the scheduler.
			status := w.Status("lamp")
			return fmt.Sprint(status.DueAt.IsZero() || status.Memory.Reads == 3)
		},
		want: "true",
	},
	"move": {
		command: "move lamp --group gifts", page: "/bulk/move id=lamp&group=gifts", api: `POST /bulk/move {"ids":["lamp"],"groups":["gifts"]}`,
		asks: "will leave the group shops, whose conditions", outcome: setting(store.KindTarget, "lamp", "group"), want: `["gifts"]`,
	},
	"ignore a field": {
		command: "ignore lamp promo", page: "/edit/lamp/ignore field=promo", api: `POST /targets/lamp/ignore {"field":"promo"}`,
		outcome: setting(store.KindTarget, "lamp", "ignore_fields"), want: `["promo"]`,
	},
	"ignore the price": {
		command: "ignore lamp price", page: "/edit/lamp/ignore field=price", api: `POST /targets/lamp/ignore {"field":"price"}`,
		asks: "price will no longer be watched", outcome: setting(store.KindTarget, "lamp", "ignore_fields"), want: `["price"]`,
	},
	"overrule": {
		command: "overrule lamp counter", page: "/targets/lamp/overrule kind=counter", api: `POST /targets/lamp/overrule {"kind":"counter"}`,
		outcome: setting(store.KindTarget, "lamp", "overrule"), want: `[{"kind":"counter"}]`,
	},
	"take an overruling back": {
		command: "overrule lamp counter --undo", page: "/targets/lamp/overrule kind=counter&undo=true",
		api: `POST /targets/lamp/overrule {"kind":"counter","undo":true}`,
		prepare: func(w *world) {
			w.Must(w.Overrule(w.T.Context(), managetest.Owner, manage.Overruling{Target: "lamp", Belief: radar.Belief{Kind: radar.BeliefCounter}}))
		},
		outcome: setting(store.KindTarget, "lamp", "overrule"), want: "",
	},
	"take an offered rule": {
		command: forReaders, page: "/events/3/offer", api: "POST /events/3/offer",
		prepare: func(w *world) {
			w.Read("lamp", managetest.Shop("price", 998))
			w.Read("lamp", managetest.Shop("price", 997))
			for event := range int64(3) {
				w.Must(w.Feedback(w.T.Context(), managetest.Owner, event+1, store.Dismissed))
			}
		},
		asks: "about a price or stock", outcome: setting(store.KindTarget, "lamp", "when"), want: `[{"if":"field == \"price\"","level":"low"}]`,
	},
	"see what already matches": {
		command: "add SITE/notes --kind page --group lost", page: "/new-target url=SITE/notes&group=lost&do=look",
		api: `POST /preview {"url":"SITE/notes","group":"lost"}`,
		prepare: func(w *world) {
			w.Define(store.KindGroup, "{id: lost, keywords: [lamp]}")
			w.Publish("/notes", "<p>A lamp was left at the desk.</p><p>Ask the porter.</p>")
		},
		outcome: func(_ *world, reply string) string {
			return fmt.Sprint(strings.Contains(reply, "already match 1 of the 2") || strings.Contains(reply, `"matches":{"count":1`))
		},
		want: "true",
	},
	"repair": {
		command: "repair lamp", page: "/targets/lamp/repair", api: "POST /targets/lamp/repair",
		prepare: redesign, outcome: setting(store.KindTarget, "lamp", "fields.price"), want: "span.amount",
	},
	"accept": {
		command: "accept lamp", page: "/targets/lamp/accept", api: "POST /targets/lamp/accept",
		prepare: redesign, asks: "price will no longer be watched",
		outcome: func(w *world, _ string) string { return string(w.Status("lamp").Health) }, want: "ok",
	},
	"save a group": {
		command: inTheFile, page: "/groups/gifts name=Presents", api: `PUT /groups/gifts {"name":"Presents"}`,
		outcome: setting(store.KindGroup, "gifts", "name"), want: "Presents",
	},
	"confirm a weak guess": {
		command: "accept lamp", page: "/edit/lamp/confirm", api: "POST /targets/lamp/confirm",
		prepare: func(w *world) {
			status := w.Status("lamp")
			status.Memory.Guessed = w.Plan().Target("lamp").Fingerprint
			w.Must(w.Store.Write(w.T.Context(), func(ctx context.Context, tx store.Tx) error { return tx.SaveStatus(ctx, status) }))
		},
		outcome: func(w *world, _ string) string { return fmt.Sprint(w.Plan().Target("lamp").IsGuess(w.Status("lamp"))) }, want: "false",
	},
	"delete a group": {
		command: inTheFile, page: "/groups/shops/delete", api: "DELETE /groups/shops",
		asks: "will leave the group shops, whose conditions", outcome: setting(store.KindTarget, "lamp", "group"), want: "",
	},
	"name a channel": {
		command: inTheFile, page: "/channels/chat type=webhook&url=SITE/chat&name=Sales",
		api:     `PUT /channels/chat {"type":"webhook","url":"SITE/chat","name":"Sales"}`,
		outcome: func(w *world, _ string) string { return w.Plan().ChannelName("chat") }, want: "Sales",
	},
	"test a channel": {
		command: "notify test chat", page: "/channels/chat/test", api: "POST /channels/chat/test",
		prepare: func(w *world) { w.Publish("/chat", "ok") },
		outcome: func(w *world, _ string) string { return fmt.Sprint(w.Posts("/chat")) }, want: "1",
	},
	"delete a channel": {
		command: inTheFile, page: "/channels/chat/delete", api: "DELETE /channels/chat",
		asks: "1 unsent alert will be given up", outcome: alertStatus, want: "dismissed",
	},
	"save the settings": {
		command: inTheFile, page: "/settings public_url=https://radar.example", api: `PUT /settings {"public_url":"https://radar.example"}`,
		outcome: func(w *world, _ string) string { return w.Plan().PublicURL }, want: "https://radar.example",
	},
	"resend": {
		command: "notify resend", page: "/alerts/resend", api: "POST /alerts/resend",
		prepare: func(w *world) { w.Publish("/chat", "ok") },
		outcome: func(w *world, reply string) string {
			w.Flush()
			return alertStatus(w, reply)
		},
		want: "sent",
	},
	"dismiss": {
		command: "notify dismiss", page: "/alerts/dismiss", api: "POST /alerts/dismiss",
		outcome: alertStatus, want: "dismissed",
	},
	"create a token": {
		command: "token create new", page: "/tokens name=new&scope=api", api: `POST /tokens {"name":"new"}`,
		outcome: tokens, want: "old new",
	},
	"revoke a token": {
		command: "token revoke 1", page: "/tokens/1/revoke", api: "DELETE /tokens/1",
		outcome: tokens, want: "",
	},
	"feedback": {
		command: forReaders, page: "/events/1/dismiss", api: `POST /events/1/feedback {"kind":"dismissed"}`,
		outcome: func(w *world, _ string) string {
			said, err := w.Store.Feedback(w.T.Context(), 1)
			w.Must(err)
			return fmt.Sprint(said)
		},
		want: "[dismissed]",
	},
	"mark as read": {
		command: forReaders, page: "/events/read up_to=1", api: `POST /events/read {"up_to":1}`,
		outcome: func(w *world, _ string) string {
			read, err := w.Store.ReadUpTo(w.T.Context())
			w.Must(err)
			return fmt.Sprint(read)
		},
		want: "1",
	},
}

func redesign(w *world) { w.Read("lamp", managetest.Shop("amount", 999)) }

func targets(w *world, _ string) string { return strings.Join(manage.IDs(w.Plan().Targets()), " ") }

func paused(w *world, _ string) string { return fmt.Sprint(w.Status("lamp").Paused) }

func alertStatus(w *world, _ string) string { return string(w.Alerts()[0].Status) }

func tokens(w *world, _ string) string {
	all, err := w.Tokens(w.T.Context(), managetest.Owner)
	w.Must(err)
	var names []string
	for _, token := range all {
		names = append(names, token.Name)
	}
	return strings.Join(names, " ")
}

func setting(kind store.DefinitionKind, id, path string) func(*world, string) string {
	return func(w *world, _ string) string {
		d, err := w.Definition(w.T.Context(), managetest.Owner, kind, id)
		w.Must(err)
		return tree.Get(d.Settings, path).String()
	}
}

// newWorld has a lamp whose price has dropped, and the failed alert about that.
func newWorld(t *testing.T) *world {
	w := &world{World: managetest.New(t, "")}
	w.Define(store.KindChannel, "{id: chat, type: webhook, url: SITE/chat}")
	w.Define(store.KindGroup, "{id: shops, when: [{if: price < 1, level: high}]}", "{id: gifts}")
	w.Define(store.KindTarget, "{id: lamp, url: SITE/lamp, group: shops, fields: {price: .price, promo: .promo}}",
		`{id: q, url: "SITE/{term}", terms: [a, b]}`)
	w.Publish("/kettle", managetest.Shop("price", 4711))
	w.Read("lamp", managetest.Shop("price", 1899))
	w.Read("lamp", managetest.Shop("price", 999))
	w.Flush()
	_, err := w.CreateToken(t.Context(), managetest.Owner, store.Token{Name: "old", Scope: manage.ScopeAPI})
	w.Must(err)
	w.Must(os.WriteFile(filepath.Join(filepath.Dir(w.File), "list.txt"), []byte(w.Expand("SITE/kettle")), 0o600))
	return w
}

func byCommand(w *world, line string, confirmed bool) string {
	if confirmed {
		line += " --yes"
	}
	command := exec.CommandContext(w.T.Context(), "radar", strings.Fields(line)...)
	command.Dir, command.Env = filepath.Dir(w.File), append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	output, _ := command.CombinedOutput() // the outcome tells whether it worked
	w.Must(w.Live.Refresh(w.T.Context()))
	return string(output)
}

func byPage(w *world, line string, confirmed bool) string {
	path, form, _ := strings.Cut(line, " ")
	if path == "/import" {
		path, form = "/import/confirm", "token="+upload(w, form)
	}
	if confirmed {
		form += "&confirmed=true"
	}
	return send(w, http.MethodPost, path, "application/x-www-form-urlencoded", form)
}

// upload sends a file to the import page, and returns the token with which that confirms it.
func upload(w *world, text string) string {
	body := "--edge\r\nContent-Disposition: form-data; name=file; filename=list.txt\r\n\r\n" + text + "\r\n--edge--\r\n"
	_, token, _ := strings.Cut(send(w, http.MethodPost, "/import", "multipart/form-data; boundary=edge", body), `name="token" value="`)
	token, _, _ = strings.Cut(token, `"`)
	return token
}

func byAPI(w *world, line string, confirmed bool) string {
	method, rest, _ := strings.Cut(line, " ")
	path, body, _ := strings.Cut(rest, " ")
	if confirmed {
		path += "?confirm=true"
	}
	return send(w, method, "/api/v1"+path, "application/json", body)
}

func send(w *world, method, path, contentType, body string) string {
	if w.handler == nil {
		var err error
		w.handler, err = server.New(w.T.Context(), w.Engine, server.Options{})
		w.Must(err)
	}
	request := httptest.NewRequestWithContext(w.T.Context(), method, "http://localhost"+path, strings.NewReader(body))
	request.RemoteAddr = "127.0.0.1:50000"
	request.Header.Set("Content-Type", contentType)
	reply := httptest.NewRecorder()
	w.handler.ServeHTTP(reply, request)
	return fmt.Sprint(reply.Code, " ", reply.Body)
}

func TestEveryActionHasOneOutcomeInEveryInterface(t *testing.T) {
	for name, a := range actions {
		for _, way := range []struct {
			name, line string
			take       func(*world, string, bool) string
		}{{"command", a.command, byCommand}, {"page", a.page, byPage}, {"api", a.api, byAPI}} {
			if strings.HasPrefix(way.line, "-") {
				continue
			}
			t.Run(name+"/"+way.name, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t)
				if a.prepare != nil {
					a.prepare(w)
				}
				if a.asks != "" {
					if reply := way.take(w, w.Expand(way.line), false); !strings.Contains(reply, a.asks) {
						t.Errorf("it does not ask %q: %s", a.asks, reply)
					}
				}
				if a.outcome(w, "") == a.want {
					t.Fatal("the outcome is there before the action is taken or confirmed")
				}
				reply := way.take(w, w.Expand(way.line), a.asks != "")
				if got := a.outcome(w, reply); got != a.want {
					t.Errorf("got %q, want %q: %s", got, a.want, reply)
				}
			})
		}
	}
}

package manage_test

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/config/curl"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/importer"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
)

// Every exported method of Manager is on one of these lists, or else among the audited actions.
var (
	// beforeLogin are for someone who is nobody yet.
	beforeLogin = strings.Fields("Logins Identified Invited JoinWithPassword JoinWithIdentity")
	// forViewers read, or change only what is the user's own.
	forViewers = strings.Fields(`Targets Matching MatchingIn Offer ProposeRepair MayChange Home Watching
		MarkRead SetLanguage OwnAccount Tokens CreateToken RevokeToken ChangePassword`)
	// forReadTokens show definitions or accounts.
	forReadTokens = strings.Fields("Definition Inherited NewID Try TryOffer Export Account Accounts")
	// unrecorded only prepare an action, or do in a command what a server does by itself.
	unrecorded = strings.Fields("Fetch Look Suggest Preview Many WithIDs Restoration SendDue")
)

// callAs calls a method with a user, and with zero for all else.
func callAs(ctx context.Context, method reflect.Value, user radar.User) (results []reflect.Value, takesUser bool) {
	var args []reflect.Value
	for in := range method.Type().Ins() {
		switch in {
		case reflect.TypeFor[context.Context]():
			args = append(args, reflect.ValueOf(ctx))
		case reflect.TypeFor[radar.User]():
			args = append(args, reflect.ValueOf(user))
			takesUser = true
		default:
			args = append(args, reflect.Zero(in))
		}
	}
	if !takesUser {
		return nil, false
	}
	if method.Type().IsVariadic() {
		return method.CallSlice(args), true
	}
	return method.Call(args), true
}

func TestEveryMethodRefusesWhoeverLacksTheRight(t *testing.T) {
	w := managetest.New(t, "")
	viewer := radar.User{Role: radar.Viewer, AllGroups: true}
	readToken := radar.User{Role: radar.Admin, AllGroups: true, ReadOnly: true}
	for method, value := range reflect.ValueOf(w.Manager).Methods() {
		if slices.Contains(beforeLogin, method.Name) {
			continue
		}
		refused := map[string]radar.User{"a stranger": {}}
		if !slices.Contains(forViewers, method.Name) {
			refused["a viewer"] = viewer
		}
		if !slices.Contains(slices.Concat(forViewers, forReadTokens), method.Name) {
			refused["a token that only reads"] = readToken
		}
		for who, user := range refused {
			results, takesUser := callAs(t.Context(), value, user)
			if !takesUser {
				t.Errorf("%s does not ask who acts", method.Name)
				break
			}
			last := results[len(results)-1]
			err, _ := last.Interface().(error)
			saysNo := last.Type() != reflect.TypeFor[error]() && last.IsZero()
			if manage.ReasonOf(err) != manage.Forbidden && !saysNo {
				t.Errorf("%s answers %s with %v", method.Name, who, last)
			}
		}
	}
}

func TestOnlyOneFileReachesTheWriters(t *testing.T) {
	names, err := filepath.Glob("*.go")
	if err != nil || len(names) == 0 {
		t.Fatal(names, err)
	}
	writers := strings.Fields("Store.Write Store.WriteRoutine Live.Save Live.SaveReviewed Live.Apply Live.Replace")
	for _, name := range names {
		if name == "rights.go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			call, _ := node.(*ast.SelectorExpr)
			if call == nil {
				continue
			}
			if of, _ := call.X.(*ast.SelectorExpr); of != nil && slices.Contains(writers, of.Sel.Name+"."+call.Sel.Name) {
				t.Errorf("%s uses %s.%s; use write or commit, which guard and record", name, of.Sel.Name, call.Sel.Name)
			}
		}
	}
}

func TestEveryActionIsRecorded(t *testing.T) {
	ctx, w := t.Context(), managetest.New(t, "ai: {url: SITE/v1, model: any}\nchannels: [{id: dead, type: webhook, url: SITE/dead}]")
	ann := radar.User{Name: "ann", Role: radar.Admin, AllGroups: true, Via: radar.ViaCommand}
	const yes = manage.Confirmed
	a := []string{"a"}
	w.Define(group, "{id: g}")
	w.Define(target, "{id: a, url: SITE/a, fields: {promo: .promo, price: .price}}", "{id: lamp, url: SITE/lamp, "+lampRules+"}")
	var event radar.Event
	for i, promo := range []string{"Free bulb", "Free shade", "Free cable", "Free plug"} {
		event = latest(w, `<b class="promo">`+promo+`</b><b class="price">$90</b>`)
		if i > 0 {
			dismiss(w, event)
		}
	}
	w.Flush()
	w.Read("lamp", managetest.Shop("price", 1899))
	w.Read("lamp", managetest.Shop("amount", 1899))
	w.Publish("/new", managetest.Shop("price", 5))
	recorded := slices.Concat(beforeLogin, forViewers, forReadTokens, unrecorded)
	before := len(trail(w))
	did := func(name string, err error) {
		t.Helper()
		entries := trail(w)
		if err != nil && manage.ReasonOf(err) != manage.Unreachable || len(entries) == before || entries[0].By.Name != ann.Name {
			t.Errorf("%s: %v, and %d new entries", name, err, len(entries)-before)
		}
		recorded = append(recorded, name)
		before = len(entries)
	}
	did("ResendFailed", errorOf(w.ResendFailed(ctx, ann)))
	did("Dismiss", errorOf(w.Dismiss(ctx, ann, w.Alerts()[0].ID)))
	did("Resend", errorOf(w.Resend(ctx, ann, w.Alerts()[0].ID)))
	did("TakeOffer", errorOf(w.TakeOffer(ctx, ann, event.ID, yes)))
	did("Restore", errorOf(w.Restore(ctx, ann, manage.Version{Entry: trail(w)[0].ID, Before: true}, nil, yes)))
	did("WithdrawFeedback", w.WithdrawFeedback(ctx, ann, event.ID, store.Dismissed))
	did("Feedback", w.Feedback(ctx, ann, event.ID, store.Dismissed))
	did("Handle", w.Handle(ctx, ann, event.ID, ""))
	did("Unhandle", w.Unhandle(ctx, ann, event.ID))
	did("Repair", errorOf(w.Repair(ctx, ann, "lamp", yes)))
	w.Read("lamp", managetest.Shop("amount", 1899))
	w.Read("lamp", managetest.Shop("cost", 1899))
	did("Accept", errorOf(w.Accept(ctx, ann, "lamp", yes)))
	did("ScanNow", errorOf(w.ScanNow(ctx, ann, a)))
	did("Scan", w.Scan(ctx, ann, w.Plan().Targets(), func(scan.Result) {}))
	did("Pause", errorOf(w.Pause(ctx, ann, a, true)))
	did("Snooze", errorOf(w.Snooze(ctx, ann, a, time.Hour)))
	did("ConfirmGuess", w.ConfirmGuess(ctx, ann, "a"))
	did("Ignore", w.Ignore(ctx, ann, manage.Ignoring{Target: "a", Field: "promo"}, yes))
	did("Unmute", w.Unmute(ctx, ann, "a"))
	did("Overrule", w.Overrule(ctx, ann, manage.Overruling{Target: "a", Belief: radar.Belief{Kind: radar.SameRow}}))
	_, _, err := w.Move(ctx, ann, a, []string{"g"}, yes)
	did("Move", err)
	did("Remove", errorOf(w.Remove(ctx, ann, a, yes)))
	did("Delete", w.Delete(ctx, ann, manage.Deletion{Kind: group, ID: "g"}, yes))
	did("Save", errorOf(w.Save(ctx, ann, yes, w.Change(group, "", "{id: h}"))))
	did("Add", errorOf(w.Add(ctx, ann, w.Change(target, "", "{id: b, url: SITE/b}").Settings, manage.Page{}, yes)))
	pasted := curl.Command{Request: fetch.Request{URL: radar.Secret(w.Expand("SITE/new"))}}
	did("AddAddress", errorOf(w.AddAddress(ctx, ann, manage.Address{Command: pasted}, yes)))
	did("Import", errorOf(w.Import(ctx, ann, fileOf("list.txt", w.Expand("SITE/c")), importer.Options{})))
	did("TestChannel", errorOf(w.TestChannel(ctx, ann, "dead")))
	did("TestUnsaved", errorOf(w.TestUnsaved(ctx, ann, w.Change(channel, "", chat))))
	did("TestModel", errorOf(w.TestModel(ctx, ann)))
	did("TestUnsavedModel", errorOf(w.TestUnsavedModel(ctx, ann, w.Change(store.KindSettings, "", "{ignore_fields: [x]}"))))
	did("AddUser", errorOf(w.AddUser(ctx, ann, "al", manage.Rights{Role: radar.Admin})))
	did("AddUser", errorOf(w.AddUser(ctx, ann, "bo", manage.Rights{Role: radar.Admin})))
	did("ChangeUser", w.ChangeUser(ctx, ann, "bo", manage.Rights{Role: radar.Viewer, AllGroups: true}))
	did("ResetUser", errorOf(w.ResetUser(ctx, ann, "bo")))
	did("RemoveUser", w.RemoveUser(ctx, ann, "bo"))
	did("CreateToken", errorOf(w.CreateToken(ctx, ann, store.Token{Name: "n8n", Scope: manage.ScopeAPI})))
	tokens, err := w.Tokens(ctx, ann)
	w.Must(err)
	did("RevokeToken", w.RevokeToken(ctx, ann, tokens[0].ID))
	did("RemoveAllUsers", w.RemoveAllUsers(ctx, ann, yes))
	for method := range reflect.TypeFor[manage.Manager]().Methods() {
		if !slices.Contains(recorded, method.Name) {
			t.Errorf("%s is not known to be recorded; call it above, or list it if it changes nothing", method.Name)
		}
	}
}

package manage_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/managetest"
	"plfm-radar/internal/testkit/storetest"
	"plfm-radar/internal/testkit/usertest"
)

func TestAnAccountThatMakesNoSenseIsRefused(t *testing.T) {
	w := managetest.New(t, "groups: [{id: tax, name: 税务}]")
	usertest.Add(t, w.Engine, "Ana", radar.Admin)
	viewer := manage.Rights{Role: radar.Viewer, AllGroups: true}
	for _, c := range []struct {
		name   string
		rights manage.Rights
		want   string
	}{
		{"", viewer, "name starts"},
		{"..", viewer, "name starts"},
		{"a/b", viewer, "name starts"},
		{"a\u202eb", viewer, "name starts"},
		{strings.Repeat("a", 65), viewer, "up to 64"},
		{" ＡＮＡ ", viewer, `already a user named "Ana"`},
		{"bo", manage.Rights{Role: "boss", AllGroups: true}, "admin, editor or viewer"},
		{"bo", manage.Rights{Role: radar.Admin, Groups: []string{"tax"}}, "An admin has all groups"},
		{"bo", manage.Rights{Role: radar.Editor}, "either some groups or all"},
		{"bo", manage.Rights{Role: radar.Editor, Groups: []string{""}}, "no group"},
		{"bo", manage.Rights{Role: radar.Editor, Groups: []string{"税务"}}, `has the id "tax"`},
	} {
		if _, err := w.AddUser(t.Context(), managetest.Owner, c.name, c.rights); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q as %v: got %v, want %q", c.name, c.rights, err, c.want)
		}
	}
}

func TestTheLastAdminStays(t *testing.T) {
	for name, database := range map[string]func(testing.TB) string{
		"sqlite": func(t testing.TB) string { return filepath.Join(t.TempDir(), "radar.db") }, "postgres": storetest.Postgres,
	} {
		t.Run(name, func(t *testing.T) {
			shared := fmt.Sprintf("password: the owner's\ndatabase: %q", database(t))
			first, second := enginetest.Open(t, shared), enginetest.Open(t, shared)
			m, ctx := manage.New(first), t.Context()
			ana := usertest.Add(t, first, "ana", radar.Admin)
			usertest.Add(t, first, "bo", radar.Admin)
			if err := m.RemoveUser(ctx, ana.User, "ana"); manage.ReasonOf(err) != manage.Unfit {
				t.Errorf("leaving only an admin who cannot log in gave %v", err)
			}

			var removed, demoted error
			var both sync.WaitGroup
			both.Go(func() { removed = m.RemoveUser(ctx, managetest.Owner, "ana") })
			both.Go(func() {
				demoted = manage.New(second).ChangeUser(ctx, managetest.Owner, "bo", manage.Rights{Role: radar.Viewer, AllGroups: true})
			})
			both.Wait()
			if (removed == nil) == (demoted == nil) || manage.ReasonOf(errors.Join(removed, demoted)) != manage.Unfit {
				t.Errorf("at once: %v and %v, want one refusal", removed, demoted)
			}
		})
	}
}

func TestAGroupKeepsItsMembersUntilItIsDeleted(t *testing.T) {
	w := managetest.New(t, "password: the owner's")
	ctx := t.Context()
	save := func(id, name string) {
		settings := radar.Fields{{Name: "id", Value: radar.Text("tax")}, {Name: "name", Value: radar.Text(name)}}
		_, err := w.Save(ctx, managetest.Owner, manage.Confirmed, manage.Change{Kind: store.KindGroup, ID: id, Settings: settings})
		w.Must(err)
	}
	expect := func(groups ...string) {
		t.Helper()
		bo, err := w.Account(ctx, managetest.Owner, "bo")
		if w.Must(err); bo.AllGroups || !slices.Equal(bo.Groups, groups) {
			t.Errorf("got %+v, want the groups %q", bo.User, groups)
		}
	}
	save("", "Tax")
	usertest.Add(t, w.Engine, "bo", radar.Viewer, "tax")
	save("tax", "Tax and duty")
	expect("tax")
	w.Must(w.Delete(ctx, managetest.Owner, manage.Deletion{Kind: store.KindGroup, ID: "tax"}, manage.Confirmed))
	save("", "Somebody else's")
	expect()
}

func TestAGroupThatIsBackInTheFileHasItsMembers(t *testing.T) {
	w := managetest.New(t, "password: the owner's\ngroups: [{id: tax}]")
	ctx := t.Context()
	usertest.Add(t, w.Engine, "bo", radar.Viewer, "tax")
	text, err := os.ReadFile(w.File)
	w.Must(err)
	expect := func(inFile string, groups ...string) {
		t.Helper()
		w.Must(os.WriteFile(w.File, []byte(strings.Replace(string(text), "{id: tax}", inFile, 1)), 0o600))
		w.Reload(ctx)
		bo, err := w.Account(ctx, managetest.Owner, "bo")
		if w.Must(err); !slices.Equal(bo.Groups, groups) {
			t.Errorf("with %s bo has the groups %q, want %q", inFile, bo.Groups, groups)
		}
	}
	for range 2 {
		expect("{id: tx}")
		expect("{id: tax}", "tax")
	}
	expect("")
	w.Define(store.KindGroup, "{id: tax, name: Somebody else's}")
	expect("")

	w.Must(w.ChangeUser(ctx, managetest.Owner, "bo", manage.Rights{Role: radar.Viewer, Groups: []string{"tax"}}))
	w.Must(w.Delete(ctx, managetest.Owner, manage.Deletion{Kind: store.KindGroup, ID: "tax"}, manage.Confirmed))
	expect("{id: tax}")
}

func TestAccountsMoveToTheOtherEngine(t *testing.T) {
	w := managetest.New(t, "password: the owner's\ngroups: [{id: tax}]")
	ctx := t.Context()
	bo := usertest.Add(t, w.Engine, "bo", radar.Editor, "tax")
	token := bo.ReadToken()
	_, err := w.JoinWithPassword(ctx, bo.Link.Secret, manage.NewPassword{Typed: "long enough", Again: "long enough"})
	w.Must(err)
	gone := usertest.Add(t, w.Engine, "cy", radar.Viewer)
	w.Must(w.RemoveUser(ctx, managetest.Owner, "cy"))

	address := storetest.Postgres(t)
	_, err = w.Store.CopyTo(ctx, storetest.Open(t, address))
	w.Must(err)
	moved := enginetest.Open(t, fmt.Sprintf("password: the owner's\ngroups: [{id: tax}]\ndatabase: %q", address))
	account, _, err := moved.Store.AccountNamed(ctx, "bo")
	if w.Must(err); !manage.IsPassword(account.PasswordHash, "long enough") || !slices.Equal(account.Groups, []string{"tax"}) {
		t.Errorf("bo arrived as %+v", account)
	}
	copied, _, err := moved.Store.Token(ctx, manage.TokenHash(token), gone.Link.Expires)
	if w.Must(err); !copied.ReadOnly || copied.UserName != "bo" {
		t.Errorf("the token arrived as %+v", copied)
	}
	if usertest.Add(t, moved, "cy", radar.Viewer).ID <= gone.ID {
		t.Error("an id was given out again")
	}
}

func TestWhatAnAdminHandedOutEndsWithTheirRights(t *testing.T) {
	for name, database := range map[string]func(testing.TB) string{
		"sqlite": func(t testing.TB) string { return filepath.Join(t.TempDir(), "radar.db") }, "postgres": storetest.Postgres,
	} {
		t.Run(name, func(t *testing.T) {
			e := enginetest.Open(t, fmt.Sprintf("password: the owner's\ndatabase: %q", database(t)))
			m, ctx := manage.New(e), t.Context()
			// handOut returns a function that tells whether the link and the token still open anything.
			handOut := func(name string) func() [2]bool {
				maker := usertest.Add(t, e, name, radar.Admin).User
				link, linkErr := m.AddUser(ctx, maker, name+"-guest", manage.Rights{Role: radar.Admin, AllGroups: true})
				token, tokenErr := m.CreateToken(ctx, maker, store.Token{Name: name, Scope: manage.ScopeAPI, UserName: name + "-guest"})
				if err := errors.Join(linkErr, tokenErr); err != nil {
					t.Fatal(err)
				}
				return func() [2]bool {
					_, hasLink, linkErr := e.Store.AccountWithLink(ctx, manage.TokenHash(link.Secret.Reveal()), time.Now())
					_, hasToken, tokenErr := e.Store.Token(ctx, manage.TokenHash(token.Reveal()), time.Now())
					if err := errors.Join(linkErr, tokenErr); err != nil {
						t.Fatal(err)
					}
					return [2]bool{hasLink, hasToken}
				}
			}
			ofRemoved, ofDemoted, ofKept := handOut("ana"), handOut("bo"), handOut("cy")
			viewer := manage.Rights{Role: radar.Viewer, AllGroups: true}
			if err := errors.Join(m.RemoveUser(ctx, managetest.Owner, "ana"), m.ChangeUser(ctx, managetest.Owner, "bo", viewer)); err != nil {
				t.Fatal(err)
			}
			got := [3][2]bool{ofRemoved(), ofDemoted(), ofKept()}
			if want := [3][2]bool{{false, false}, {false, false}, {true, true}}; got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

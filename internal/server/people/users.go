package people

import (
	"net/http"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// A new link or token is carried to the page that shows it, so that reloading that page makes no second one.
const carriedFor = time.Minute

// rightsForm is the fields for a role and groups.
type rightsForm struct {
	manage.Rights
	Name    string
	Choices []*config.Group
	Problem radar.Phrase
}

// Has reports whether a group is ticked.
func (f rightsForm) Has(group string) bool { return slices.Contains(f.Groups, group) }

func (v *visit) typedRights() rightsForm {
	rights := manage.Rights{Role: radar.Role(v.param("role")), AllGroups: v.param("all_groups") != "", Groups: v.r.PostForm["group"]}
	if rights.Role == radar.Admin {
		rights.Groups = nil // the form hides them, ticked or not
	}
	return rightsForm{Rights: rights, Name: v.param("name")}
}

func (v *visit) groups() []*config.Group {
	return slices.DeleteFunc(slices.Clone(v.engine.View(v.r.Context(), v.user).Plan.Groups), func(g *config.Group) bool { return g.ID == "" })
}

func (v *visit) users() error {
	form := rightsForm{Rights: manage.Rights{Role: radar.Viewer, AllGroups: len(v.groups()) == 0}}
	if !access.NeedsLogin(v.ctx) {
		form.Role = radar.Admin
	}
	return v.showUsers(http.StatusOK, form)
}

func (v *visit) showUsers(status int, form rightsForm) error {
	accounts, err := v.manage.Accounts(v.ctx, v.user)
	if err != nil {
		return err
	}
	form.Choices = v.groups()
	return v.render(status, "users", struct {
		Accounts []store.Account
		Form     rightsForm
		// First is set while nobody has to log in.
		First bool
	}{accounts, form, !access.NeedsLogin(v.ctx)})
}

func (v *visit) addUser() error {
	form := v.typedRights()
	link, err := v.manage.AddUser(v.ctx, v.user, form.Name, form.Rights)
	switch {
	case isMendable(err):
		form.Problem = radar.Explain(err)
		return v.showUsers(http.StatusUnprocessableEntity, form)
	case err != nil:
		return err
	case !access.NeedsLogin(v.ctx): // from now on every other page needs the login that this link leads to
		return v.redirect(link.Under(""), radar.Phrase{})
	default:
		return v.handOver(link)
	}
}

func (v *visit) handOver(link manage.Link) error {
	v.gate.Carry(v.w, v.r, "link", link.Under(v.gate.Base(v.r)), carriedFor)
	return v.redirect(ui.Path("/users/%s", link.Name), radar.Phrase{})
}

type userPage struct {
	store.Account
	Form rightsForm
	// Link is a new one, which is shown this once.
	Link string
}

func (v *visit) oneUser() error { return v.showUser(http.StatusOK, nil) }

func (v *visit) showUser(status int, typed *rightsForm) error {
	account, err := v.manage.Account(v.ctx, v.user, v.r.PathValue("name"))
	if err != nil {
		return err
	}
	page := userPage{Account: account, Link: v.gate.Take(v.w, v.r, "link")}
	page.Form.Rights = manage.Rights{Role: account.Role, AllGroups: account.AllGroups, Groups: account.Groups}
	if typed != nil {
		page.Form = *typed
	}
	page.Form.Choices = v.groups()
	return v.render(status, "user", page)
}

func (v *visit) changeUser() error {
	form := v.typedRights()
	name := v.r.PathValue("name")
	if err := v.manage.ChangeUser(v.ctx, v.user, name, form.Rights); isMendable(err) {
		form.Problem = radar.Explain(err)
		return v.showUser(http.StatusUnprocessableEntity, &form)
	} else if err != nil {
		return err
	}
	next := "/users"
	if store.FoldName(name) == store.FoldName(v.user.Name) {
		next = "/account" // they may be an admin no more
	}
	return v.redirect(next, radar.Say("The rights of %s are saved.", "%s 的权限已保存。", name))
}

func (v *visit) resetUser() error {
	link, err := v.manage.ResetUser(v.ctx, v.user, v.r.PathValue("name"))
	if err != nil {
		return err
	}
	return v.handOver(link)
}

func (v *visit) removeUser() error {
	name := v.r.PathValue("name")
	if err := v.manage.RemoveUser(v.ctx, v.user, name); isMendable(err) {
		v.pages.Refuse(v.w, v.r, ui.Path("/users/%s", name), radar.Explain(err))
		return nil
	} else if err != nil {
		return err
	}
	return v.redirect("/users", radar.Say("%s is removed.", "已删除 %s。", name))
}

package people

import (
	"cmp"
	"net/http"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

type invitationPage struct {
	// Name is empty if the link does not hold.
	Name, Link string
	// Provider is what people call the OpenID Connect provider, if there is one.
	Provider string
	Problem  radar.Phrase
}

// invitation changes nothing, since chat apps fetch links to preview them.
func (v *visit) invitation() error {
	return v.showInvitation(http.StatusOK, v.r.PathValue("link"), nil)
}

func (v *visit) showInvitation(status int, link string, problem error) error {
	account, err := v.manage.Invited(v.ctx, radar.Secret(link))
	if manage.ReasonOf(err) == manage.Missing {
		return v.render(http.StatusNotFound, "invitation", invitationPage{Problem: radar.Explain(err)})
	} else if err != nil {
		return err
	}
	page := invitationPage{Name: account.Name, Link: link, Provider: v.provider.Name}
	if problem != nil {
		page.Problem = radar.Explain(problem)
	}
	return v.render(status, "invitation", page)
}

func (v *visit) join() error {
	link := v.r.PathValue("link")
	account, err := v.manage.JoinWithPassword(v.ctx, radar.Secret(link), v.newPassword())
	if manage.ReasonOf(err) != 0 {
		return v.showInvitation(http.StatusUnprocessableEntity, link, err)
	} else if err != nil {
		return err
	}
	return v.enter(account, "/", radar.Say("Your password is set. You log in as %s.", "密码已设置。你的用户名是 %s。", account.Name))
}

func (v *visit) newPassword() manage.NewPassword {
	return manage.NewPassword{Typed: v.r.PostForm.Get("password"), Again: v.r.PostForm.Get("again")}
}

// enter logs the browser in, and sends it on.
func (v *visit) enter(account store.Account, next string, news radar.Phrase) error {
	if err := v.gate.Begin(v.w, v.r, account); err != nil {
		return err
	}
	return v.redirect(next, news)
}

type accountPage struct {
	store.Account
	Problem radar.Phrase
}

func (v *visit) account() error { return v.showAccount(http.StatusOK, radar.Phrase{}) }

func (v *visit) showAccount(status int, problem radar.Phrase) error {
	if v.user.ID == 0 {
		return v.redirect("/settings", radar.Phrase{})
	}
	account, err := v.manage.OwnAccount(v.ctx, v.user)
	if err != nil {
		return err
	}
	return v.render(status, "account", accountPage{account, problem})
}

func (v *visit) changePassword() error {
	if err := manage.MayChangePassword(v.user); err != nil {
		return err
	}
	account, err := v.gate.Prove(v.w, v.r, v.user.Name, v.r.PostForm.Get("present"))
	if err == nil {
		account, err = v.manage.ChangePassword(v.ctx, v.user, account, v.newPassword())
	}
	if status := statusOfTry(err); status != 0 || isMendable(err) {
		return v.showAccount(cmp.Or(status, http.StatusUnprocessableEntity), radar.Explain(err))
	} else if err != nil {
		return err
	}
	return v.enter(account, "/account",
		radar.Say("Your password is changed, and your other browsers are logged out.", "密码已修改，你在其他浏览器上的登录已退出。"))
}

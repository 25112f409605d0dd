package manage

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const maxUserName = 64

const denied = Unfit

// Rights are a role, and the groups in which it holds. An admin's holds in all.
type Rights struct {
	Role      radar.Role
	AllGroups bool
	Groups    []string
}

// mayKeepOwn lets anyone look after their own tokens, password and language, but with a token that only reads.
func mayKeepOwn(user radar.User) error {
	if user.Role == "" || user.ReadOnly {
		return refuse(denied, "This token can only read.", "这个令牌只能读取。")
	}
	return nil
}

func maySeeAccounts(user radar.User) error {
	if user.Role != radar.Admin {
		return refuse(denied, "Only an admin can see and change accounts.", "只有管理员可以查看和修改账号。")
	}
	return nil
}

// changeAccounts runs a change in the one writer, where no other can come between a check and its write.
func (m Manager) changeAccounts(ctx context.Context, user radar.User, change func(context.Context, store.Tx) error) error {
	if err := maySeeAccounts(user); err != nil {
		return err
	}
	if err := mayKeepOwn(user); err != nil {
		return err
	}
	if !user.Expires.IsZero() {
		return refuse(denied, "A token that expires cannot change accounts, which would outlast it.",
			"有期限的令牌不能修改账号，因为账号在令牌到期后仍然有效。")
	}
	return m.engine.Store.Write(ctx, change)
}

// Accounts returns every account, by name.
func (m Manager) Accounts(ctx context.Context, user radar.User) ([]store.Account, error) {
	if err := maySeeAccounts(user); err != nil {
		return nil, err
	}
	return m.engine.Store.Accounts(ctx)
}

// Account returns the account with a name.
func (m Manager) Account(ctx context.Context, user radar.User, name string) (store.Account, error) {
	if err := maySeeAccounts(user); err != nil {
		return store.Account{}, err
	}
	return accountNamed(ctx, m.engine.Store.Reader, name)
}

func accountNamed(ctx context.Context, r store.Reader, name string) (store.Account, error) {
	account, found, err := r.AccountNamed(ctx, strings.TrimSpace(name))
	if err == nil && !found {
		err = refuse(Missing, "There is no user named %q.", "没有名为 %q 的用户。", name)
	}
	return account, err
}

// AddUser makes an account, and returns the link with which its person chooses how to log in.
func (m Manager) AddUser(ctx context.Context, user radar.User, name string, rights Rights) (link Link, err error) {
	err = m.changeAccounts(ctx, user, func(ctx context.Context, tx store.Tx) (err error) {
		added := radar.User{Name: strings.Join(strings.Fields(name), " ")}
		if err := checkNewName(ctx, tx, added.Name); err != nil {
			return err
		}
		if added, err = rights.givenTo(ctx, tx, added); err != nil {
			return err
		}
		if err := m.checkSomeoneAdministers(ctx, tx, added); err != nil {
			return err
		}
		if added.ID, err = tx.AddAccount(ctx, added); err != nil {
			return err
		}
		link, err = newLink(ctx, tx, added)
		return err
	})
	return link, err
}

func checkNewName(ctx context.Context, tx store.Tx, name string) error {
	isLetter := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	isOdd := func(r rune) bool { return !isLetter(r) && !unicode.IsMark(r) && !strings.ContainsRune(" .-_@+'·", r) }
	first, _ := utf8.DecodeRuneInString(name)
	if !isLetter(first) || strings.ContainsFunc(name, isOdd) || utf8.RuneCountInString(name) > maxUserName {
		return refuse(Invalid, "A user's name starts with a letter or digit, has up to %d characters, and no signs but . - _ @ + '",
			"用户名应以文字或数字开头，最多 %d 个字符，符号只能用 . - _ @ + '", maxUserName)
	}
	namesake, taken, err := tx.AccountNamed(ctx, name)
	if taken {
		return refuse(Taken, "There is already a user named %q.", "已有名为 %q 的用户。", namesake.Name)
	}
	return err
}

// givenTo returns a user with these rights, if they make sense.
func (r Rights) givenTo(ctx context.Context, tx store.Tx, user radar.User) (radar.User, error) {
	user.Role = r.Role
	user.AllGroups = r.AllGroups || r.Role == radar.Admin
	user.Groups = slices.Compact(slices.Sorted(slices.Values(r.Groups)))
	switch {
	case !slices.Contains([]radar.Role{radar.Admin, radar.Editor, radar.Viewer}, r.Role):
		return user, refuse(Invalid, "A role is admin, editor or viewer.", "角色只能是 admin（管理员）、editor（编辑者）或 viewer（查看者）。")
	case r.Role == radar.Admin && len(r.Groups) > 0:
		return user, refuse(Invalid, "An admin has all groups. To keep someone to some, make them an editor.",
			"管理员拥有全部分组。如果只想给部分分组，请设为编辑者。")
	case user.AllGroups == (len(r.Groups) > 0):
		return user, refuse(Invalid, "Choose either some groups or all of them.", "请选择部分分组或全部分组，二者选其一。")
	}
	for _, group := range user.Groups {
		if _, found, err := tx.Definition(ctx, store.KindGroup, group); err != nil {
			return user, err
		} else if !found {
			return user, refuse(Invalid, "There is no group with the id %q.", "没有 ID 为 %q 的分组。", group)
		}
	}
	return user, nil
}

// checkSomeoneAdministers refuses a first account that would put a login before the owner, who has nothing to log in with.
func (m Manager) checkSomeoneAdministers(ctx context.Context, tx store.Tx, added radar.User) error {
	if added.Role == radar.Admin || m.engine.Password != "" {
		return nil
	}
	accounts, err := tx.Accounts(ctx)
	if err != nil || slices.ContainsFunc(accounts, func(a store.Account) bool { return a.Role == radar.Admin }) {
		return err
	}
	return refuse(Unfit, "Once there is an account, everyone has to log in. So first add one for yourself, with the role admin.",
		"有了账号之后，所有人都需要登录。请先为自己添加一个管理员（admin）账号。")
}

// ChangeUser gives an account other rights, which hold from its next request.
func (m Manager) ChangeUser(ctx context.Context, user radar.User, name string, rights Rights) error {
	return m.changeAccounts(ctx, user, func(ctx context.Context, tx store.Tx) error {
		account, err := accountNamed(ctx, tx.Reader, name)
		if err != nil {
			return err
		}
		changed, err := rights.givenTo(ctx, tx, account.User)
		if err != nil {
			return err
		}
		if changed.Role != radar.Admin {
			if err := checkNotLastAdmin(ctx, tx, user, account); err != nil {
				return err
			}
		}
		return tx.SetRights(ctx, changed)
	})
}

// RemoveUser deletes an account with its sessions, tokens and link.
func (m Manager) RemoveUser(ctx context.Context, user radar.User, name string) error {
	return m.changeAccounts(ctx, user, func(ctx context.Context, tx store.Tx) error {
		account, err := accountNamed(ctx, tx.Reader, name)
		if err != nil {
			return err
		}
		if err := checkNotLastAdmin(ctx, tx, user, account); err != nil {
			return err
		}
		return tx.RemoveAccount(ctx, account.ID)
	})
}

// checkNotLastAdmin does not count the owner's password, which may differ between nodes or be gone at the next start.
// Nor does it count an admin who is only invited, but for the owner, who can send another link.
func checkNotLastAdmin(ctx context.Context, tx store.Tx, by radar.User, leaving store.Account) error {
	if leaving.Role != radar.Admin {
		return nil
	}
	remains := func(a store.Account) bool {
		return a.ID != leaving.ID && a.Role == radar.Admin && (a.Joined() || by.ID == 0 || by.ID == a.ID)
	}
	accounts, err := tx.Accounts(ctx)
	if err != nil || slices.ContainsFunc(accounts, remains) {
		return err
	}
	return refuse(Unfit, "%s is the last admin. First make someone else an admin, who can log in.",
		"%s 是最后一位管理员。请先让另一位能登录的用户成为管理员。", leaving.Name)
}

// SetLanguage remembers the language in which a person reads, in any browser.
func (m Manager) SetLanguage(ctx context.Context, user radar.User, language radar.Language) error {
	if err := mayKeepOwn(user); err != nil {
		return err
	}
	return m.engine.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.SetLanguage(ctx, user.ID, language) })
}

// GroupsOf words the groups of a user.
func GroupsOf(user radar.User) radar.Phrase {
	switch {
	case user.AllGroups:
		return radar.Say("all groups", "全部分组")
	case len(user.Groups) == 0:
		return radar.Say("no group", "没有分组")
	default:
		return radar.Verbatim(strings.Join(user.Groups, ", "))
	}
}

package manage

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const maxUserName = 64

// Rights are a role, and the groups in which it holds. An admin's holds in all.
type Rights struct {
	Role      radar.Role
	AllGroups bool
	Groups    []string
}

// writeOwn is write for a person's own tokens, password and language, which a token that only reads cannot touch either.
func (m Manager) writeOwn(ctx context.Context, user radar.User, change func(context.Context, store.Tx) ([]radar.AuditEntry, error)) error {
	if user.ReadOnly {
		return refuse(Forbidden, "this token can only read", "这个令牌只能读取")
	}
	return m.write(ctx, user, Read, change)
}

// writeAccounts runs a change in the one writer, where no other can come between a check and its write.
func (m Manager) writeAccounts(ctx context.Context, user radar.User,
	change func(context.Context, store.Tx) ([]radar.AuditEntry, error),
) error {
	if !user.Expires.IsZero() {
		return refuse(Forbidden, "a token that expires cannot change accounts, which would outlast it",
			"有期限的令牌不能修改账号，因为账号在令牌到期后仍然有效")
	}
	return m.write(ctx, user, Administer, change)
}

func userEntry(action radar.AuditAction, name string, detail radar.Phrase) []radar.AuditEntry {
	return []radar.AuditEntry{{Action: action, Kind: radar.OnUser, Subject: name, AuditDetails: radar.AuditDetails{Detail: detail}}}
}

// OwnAccount returns the acting user's.
func (m Manager) OwnAccount(ctx context.Context, user radar.User) (store.Account, error) {
	if err := Allow(user, Read); err != nil {
		return store.Account{}, err
	}
	return accountOf(ctx, m.engine.Store.Reader, user)
}

func accountOf(ctx context.Context, r store.Reader, user radar.User) (store.Account, error) {
	account, found, err := r.Account(ctx, user.ID)
	if err == nil && !found {
		err = refuse(Missing, "You have no account.", "你没有账号。")
	}
	return account, err
}

// Accounts returns every account, by name.
func (m Manager) Accounts(ctx context.Context, user radar.User) ([]store.Account, error) {
	if err := Allow(user, Oversee); err != nil {
		return nil, err
	}
	return m.engine.Store.Accounts(ctx)
}

// Account returns the account with a name.
func (m Manager) Account(ctx context.Context, user radar.User, name string) (store.Account, error) {
	if err := Allow(user, Oversee); err != nil {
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
	err = m.writeAccounts(ctx, user, func(ctx context.Context, tx store.Tx) (_ []radar.AuditEntry, err error) {
		added := radar.User{Name: strings.Join(strings.Fields(name), " ")}
		if err := checkNewName(ctx, tx, added.Name); err != nil {
			return nil, err
		}
		if added, err = m.withRights(ctx, tx, added, rights); err != nil {
			return nil, err
		}
		if err := m.checkSomeoneAdministers(ctx, tx, added); err != nil {
			return nil, err
		}
		if added.ID, err = tx.AddAccount(ctx, added); err != nil {
			return nil, err
		}
		link, err = newLink(ctx, tx, added, user)
		return userEntry(radar.Created, added.Name, m.rightsOf(added)), err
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

// withRights returns a user with other rights, if they make sense.
func (m Manager) withRights(ctx context.Context, tx store.Tx, user radar.User, r Rights) (radar.User, error) {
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
			return user, refuse(Invalid, "There is no group with the id %q%s", "没有 ID 为 %q 的分组%s", group, m.groupHint(group))
		}
	}
	return user, nil
}

func (m Manager) groupHint(typed string) radar.Phrase {
	var ids []string
	for _, group := range m.engine.Plan().Groups {
		if strings.EqualFold(group.Name, typed) {
			return radar.Say(" (the group of that name has the id %q)", "（该名称的分组 ID 是 %q）", group.ID)
		}
		ids = append(ids, group.ID)
	}
	return config.Hint(typed, ids)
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
	return m.writeAccounts(ctx, user, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		account, err := accountNamed(ctx, tx.Reader, name)
		if err != nil {
			return nil, err
		}
		changed, err := m.withRights(ctx, tx, account.User, rights)
		if err != nil {
			return nil, err
		}
		if changed.Role != radar.Admin {
			if err := checkNotLastAdmin(ctx, tx, user, account); err != nil {
				return nil, err
			}
			if err := tx.EndWhatWasHandedOut(ctx, account.ID); err != nil {
				return nil, err
			}
		}
		detail := radar.Say("%s → %s", "%s → %s", m.rightsOf(account.User), m.rightsOf(changed))
		return userEntry(radar.Changed, account.Name, detail), tx.SetRights(ctx, changed)
	})
}

// RemoveUser deletes an account with its sessions, tokens and link.
func (m Manager) RemoveUser(ctx context.Context, user radar.User, name string) error {
	return m.writeAccounts(ctx, user, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		account, err := accountNamed(ctx, tx.Reader, name)
		if err != nil {
			return nil, err
		}
		if err := checkNotLastAdmin(ctx, tx, user, account); err != nil {
			return nil, err
		}
		return userEntry(radar.Deleted, account.Name, m.rightsOf(account.User)), tx.RemoveAccount(ctx, account.ID)
	})
}

// RemoveAllUsers is the way back to a radar without accounts, for whoever has its machine.
func (m Manager) RemoveAllUsers(ctx context.Context, user radar.User, consent Consent) error {
	if !user.Trusted() {
		return refuse(Forbidden, "only the command line can remove every account", "只有命令行才能删除全部账号")
	}
	return m.writeAccounts(ctx, user, func(ctx context.Context, tx store.Tx) (entries []radar.AuditEntry, err error) {
		accounts, err := tx.Accounts(ctx)
		if err != nil || len(accounts) == 0 {
			return nil, err
		}
		var names []string
		for _, account := range accounts {
			if err := tx.RemoveAccount(ctx, account.ID); err != nil {
				return nil, err
			}
			names = append(names, account.Name)
			entries = append(entries, userEntry(radar.Deleted, account.Name, m.rightsOf(account.User))...)
		}
		return entries, consent.check([]radar.Phrase{radar.Say(
			"The accounts of %s end, with their tokens. Unless `password` is set, the radar then answers only this machine, with no login.",
			"%s 的账号及其令牌都将失效。之后如果未设置 `password`，雷达只接受本机访问，且无需登录。", listed(names))})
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
	return m.writeOwn(ctx, user, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		return nil, tx.SetLanguage(ctx, user.ID, language)
	})
}

// GroupsOf words the groups of a user.
func GroupsOf(plan *config.Plan, user radar.User) radar.Phrase {
	switch {
	case user.AllGroups:
		return radar.Say("all groups", "全部分组")
	case len(user.Groups) == 0:
		return radar.Say("no group", "没有分组")
	}
	var names []string
	for _, id := range user.Groups {
		names = append(names, plan.GroupName(id))
	}
	return radar.Phrase{EN: strings.Join(names, ", "), ZH: strings.Join(names, "、")}
}

func (m Manager) rightsOf(user radar.User) radar.Phrase {
	return radar.Say("%s of %s", "%s（%s）", user.Role.Name(), GroupsOf(m.engine.Plan(), user))
}

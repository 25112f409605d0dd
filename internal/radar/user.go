package radar

import (
	"slices"
	"time"
)

// Interface is a way in which people reach the radar.
type Interface string

// The interfaces.
const (
	ViaCommand Interface = "command"
	ViaPages   Interface = "pages"
	ViaAPI     Interface = "api"
	ViaMCP     Interface = "mcp"
)

// Role says what a user may do within their groups.
type Role string

// The roles.
const (
	Admin  Role = "admin"
	Editor Role = "editor"
	Viewer Role = "viewer"
)

// Name is what people call the role.
func (r Role) Name() Phrase {
	switch r {
	case Admin:
		return Say("admin", "管理员")
	case Editor:
		return Say("editor", "编辑者")
	default:
		return Say("viewer", "查看者")
	}
}

// User is who reads or acts, and through which interface. The zero value may do nothing.
type User struct {
	// ID is 0 and Name empty for the radar's owner, who needs no account.
	ID   int64
	Name string
	Role Role
	// AllGroups is set apart from Groups, so that losing one's last group never opens the others.
	AllGroups bool
	Groups    []string
	// Language is empty until they choose one.
	Language Language

	Via Interface
	// Token is the name of the token that the request came with, if any.
	Token string
	// ReadOnly is set by a token that cannot write, whatever the role.
	ReadOnly bool
	// Expires is when that token ends, if it ever does.
	Expires time.Time
}

// Owner is whoever has the radar's own password or machine.
func Owner(via Interface) User { return User{Role: Admin, AllGroups: true, Via: via} }

// Sees reports whether the user is a member of a group.
func (u User) Sees(group string) bool { return u.AllGroups || slices.Contains(u.Groups, group) }

// Trusted reports whether the user types on the radar's own machine, and so may name private addresses.
func (u User) Trusted() bool { return u.Via == ViaCommand }

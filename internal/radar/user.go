package radar

// Interface is a way in which people reach the radar.
type Interface string

// The interfaces.
const (
	ViaCommand Interface = "command"
	ViaPages   Interface = "pages"
	ViaAPI     Interface = "api"
)

// User is who takes an action, and through which interface.
type User struct {
	// Name is empty for the radar's owner, who needs no account.
	Name string
	Via  Interface
}

// Trusted reports whether the user types on the radar's own machine, and so may name private addresses.
func (u User) Trusted() bool { return u.Via == ViaCommand }

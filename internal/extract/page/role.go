package page

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// Role is a set of parts that a block plays in the page's layout.
type Role uint16

// The roles. Related is what points to other pages: recommendations, comments and buttons for sharing.
const (
	Menu Role = 1 << iota
	Header
	Footer
	Aside
	Dialog
	Related
	Main
	Article
	// Declared goes with Furniture that a tag, an ARIA role or a whole name states, and not just one word of a name.
	Declared

	// Furniture is what a site puts around the content of each of its pages.
	Furniture = Menu | Header | Footer | Aside | Dialog | Related
)

// Has reports whether the set has any of some roles.
func (r Role) Has(some Role) bool { return r&some != 0 }

// Role returns the roles of the block and of those around it.
func (b *Block) Role() Role {
	if b.known&knownRole == 0 && b.Parent != nil {
		b.known |= knownRole
		b.role = b.Parent.Role() | b.OwnRole()
	}
	return b.role
}

// OwnRole returns the roles that start at this block.
func (b *Block) OwnRole() Role {
	if b.Parent == nil || b.DataAtom == atom.Html || b.DataAtom == atom.Body {
		return 0
	}
	role := b.statedRole()
	if role.Has(Main) {
		return Main
	}
	if role.Has(Furniture) {
		role |= Declared
	}
	role |= b.namedRole()
	// A heading's own box is often called a header too.
	if role.Has(Header|Footer) && b.Parent.Role().Has(Main|Article) {
		role &^= Header
		if !role.Has(Furniture &^ Footer) {
			role &^= Declared
		}
	}
	// Wrappers are named for what they make room for, as in "sidebar-layout", and unclosed headers swallow the page.
	holdsMost := 10*b.Width > 6*b.page.Root().Width
	if holdsMost && (b.Landmark || !role.Has(Declared)) {
		return role & Article
	}
	return role
}

func (b *Block) statedRole() Role {
	switch b.Attr("role") {
	case "navigation", "menu", "menubar":
		return Menu
	case "banner":
		return Header
	case "contentinfo":
		return Footer
	case "complementary":
		return Aside
	case "dialog", "alertdialog":
		return Dialog
	case "main":
		return Main
	}
	switch b.DataAtom {
	case atom.Nav, atom.Select:
		return Menu
	case atom.Header:
		return Header
	case atom.Footer:
		return Footer
	case atom.Aside:
		return Aside
	case atom.Dialog:
		return Dialog
	case atom.Main:
		return Main
	case atom.Article:
		return Article
	default:
		return 0
	}
}

func (b *Block) namedRole() Role {
	role := roleOf(b.Words())
	if role == 0 {
		return 0
	}
	for name := range strings.FieldsSeq(b.Attr("class") + " " + b.Attr("id")) {
		if roleOf(vocabulary()[strings.ToLower(name)]) != 0 {
			return role | Declared
		}
	}
	return role
}

func roleOf(words Words) (role Role) {
	for _, pair := range [...]struct {
		words Words
		role  Role
	}{
		{WordMenu | WordPager | WordFilter, Menu},
		{WordHeader, Header},
		{WordFooter, Footer},
		{WordAside, Aside},
		{WordOverlay | WordConsent, Dialog},
		{WordOthers | WordComments | WordShare, Related},
	} {
		if words.Has(pair.words) {
			role |= pair.role
		}
	}
	return role
}

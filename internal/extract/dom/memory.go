package dom

import (
	"golang.org/x/net/html"

	"plfm-radar/internal/extract/spare"
)

var (
	spareNodes      spare.Pool[html.Node]
	spareAttributes spare.Pool[html.Attribute]
)

// Memory is what a tree is made of.
type Memory struct {
	nodes      spare.Loan[html.Node]
	attributes spare.Loan[html.Attribute]
}

func newMemory() *Memory {
	return &Memory{spare.Loan[html.Node]{From: &spareNodes}, spare.Loan[html.Attribute]{From: &spareAttributes}}
}

// Recycle lets later trees have the memory. After it no node may be used, but texts may. It is optional.
func (m *Memory) Recycle() {
	if m != nil {
		m.nodes.Return()
		m.attributes.Return()
	}
}

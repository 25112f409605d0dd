package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// frameContent is the element that holds what a frame shows, once that is put into its page.
const frameContent = "radar-frame"

func isFrameContent(n *html.Node) bool { return n.Type == html.ElementNode && n.Data == frameContent }

// isShadowRoot recognises a shadow tree as servers and browsers write it down.
func isShadowRoot(n *html.Node) bool {
	return n.DataAtom == atom.Template && attribute(n, "shadowrootmode") != ""
}

// shadowRoot returns the tree that is shown in place of an element's children, if it has one.
func shadowRoot(host *html.Node) *html.Node {
	for n := host.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		}
		if isShadowRoot(n) {
			return n
		}
		break
	}
	return nil
}

// slotted holds the children of a shadow tree's host, by the name of the slot that shows them.
type slotted map[string][]*html.Node

func (w *textWriter) shadow(host, root *html.Node) {
	children := slotted{}
	for child := range host.ChildNodes() {
		if child != root {
			name := attribute(child, "slot")
			children[name] = append(children[name], child)
		}
	}
	w.hosts = append(w.hosts, children)
	w.children(root)
	w.hosts = w.hosts[:len(w.hosts)-1]
}

func (w *textWriter) slot(n *html.Node) {
	last := len(w.hosts) - 1
	children, name := w.hosts[last], attribute(n, "name")
	assigned := children[name]
	if len(assigned) == 0 {
		w.children(n)
		return
	}
	delete(children, name) // only the first slot of a name shows them
	w.hosts = w.hosts[:last]
	for _, child := range assigned {
		w.child(child)
	}
	w.hosts = append(w.hosts, children)
}

package editor

import (
	"fmt"
	"hash/fnv"
	"strconv"

	"golang.org/x/net/html"
)

// markAttribute holds an element's mark in the frame.
const markAttribute = "data-radar"

// marks names each element by its place in the tree and its text. A click may be answered from another
// fetch than the one shown, after a while or on another node; a mark finds the same thing there, or nothing.
func marks(root *html.Node) map[*html.Node]string {
	all := map[*html.Node]string{}
	var walk func(n *html.Node, place uint64) (text uint64)
	walk = func(n *html.Node, place uint64) (text uint64) {
		position := 0
		for child := range n.ChildNodes() {
			switch child.Type {
			case html.TextNode:
				text = fold(text, child.Data)
			case html.ElementNode:
				position++
				text = fold(text, strconv.FormatUint(walk(child, fold(place, child.Data+" "+strconv.Itoa(position))), 36))
			}
		}
		if n != root {
			all[n] = strconv.FormatUint(place^text, 36)
		}
		return text
	}
	walk(root, 0)
	return all
}

func fold(sum uint64, more string) uint64 {
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%x %s", sum, more)
	return hash.Sum64()
}

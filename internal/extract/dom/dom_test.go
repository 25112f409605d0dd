package dom

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

var pages = flag.Uint64("pages", 10_000, "how many generated pages to compare with html.Parse")

// dump writes out all that a tree holds, and whether its links agree.
func dump(to *strings.Builder, n *html.Node, depth int) {
	fmt.Fprintf(to, "%*s%v %q %q %d %q\n", depth, "", n.Type, n.Namespace, n.Data, n.DataAtom, n.Attr)
	var previous *html.Node
	for child := range n.ChildNodes() {
		if child.Parent != n || child.PrevSibling != previous || child.NextSibling == nil && n.LastChild != child {
			to.WriteString("misplaced: ")
		}
		dump(to, child, depth+1)
		previous = child
	}
}

// requireSame reports whether the page was built, and not declined.
func requireSame(t testing.TB, page string) bool {
	t.Helper()
	defer func(usual int) { windowSize = usual }(windowSize)
	if len(page)%2 == 0 {
		windowSize = 32 + len(page)%61 // so that every sort of token meets the window's end
	}
	root, memory := Parse(page)
	defer memory.Recycle()
	if root == nil {
		return false
	}
	reference, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatalf("%.2000q was built, though html.Parse says: %v", page, err)
	}
	var got, want strings.Builder
	dump(&got, root, 0)
	dump(&want, reference, 0)
	if got.String() != want.String() {
		t.Fatalf("%.2000q gives\n%.3000s\nand html.Parse\n%.3000s", page, &got, &want)
	}
	return true
}

func TestTreeIsThatOfTheLibrary(t *testing.T) {
	built := uint64(0)
	for seed := range *pages {
		if requireSame(t, messy(seed)) {
			built++
		}
	}
	if 3*built < 2**pages {
		t.Errorf("only %d of %d pages were built, which proves little", built, *pages)
	}
}

// usualFaults must not be declined, or pages that have them would be slow.
var usualFaults = []string{
	``,
	`<!doctype html><p>a<table><tr><td>b</table>`,
	`<p>a<table><tr><td>b</table>`,
	`<head></head><script>a</script><body><p>0</p><body class=x></body><!--a--></html><!--b--> c`,
	`<table><form><input type=hidden><tr>a<div>b</div><td><font size=2>c<td>d</form></table>`,
	`<a href=1><div>a<a href=2>b</a></div></a>`,
	`<div><b class=x>1</div><p>2</p>`,
	`<b><b><b><b></b><p></b></b></b><u>1`,
	`<ul><li>a<li>b</ul></p></br><select><option>a<optgroup><option>b</select>`,
	`<template><tr><td>1</td></tr></template><div><form></div><form>1</form>`,
	`<svg viewbox="0 0 1 1"><title>a</title><style>b</style><use xlink:href="#c"/><![CDATA[<d>]]></svg>`,
	`<script><!-- document.write("<script></script>") --></script><noscript><img></noscript>`,
	`<A HREF="?a&copy=1&amp;b" href=2 "c"/d>&copy 1 < 2</a ><!--><?php ?>`,
	"<pre>\r\na\rb</pre><textarea>\n&lt;</textarea>",
}

func TestUsualFaultsAreBuilt(t *testing.T) {
	for _, page := range usualFaults {
		if !requireSame(t, page) {
			t.Errorf("%q was declined", page)
		}
	}
}

func TestCostlyPagesAreDeclined(t *testing.T) {
	for name, page := range map[string]string{
		"deep":                 strings.Repeat("<div>", 600),
		"text in pieces":       strings.Repeat("a</x>", 100_000),
		"comments without end": strings.Repeat("<!-->", 100_000),
		"reopened formatting":  "<p><b><i><u><s><em>" + strings.Repeat("<p>a", 100_000),
	} {
		if root, _ := Parse(page); root != nil {
			t.Errorf("%s: it was built", name)
		}
	}
}

func FuzzParse(f *testing.F) {
	for seed, page := range usualFaults {
		f.Add(page)
		f.Add(messy(uint64(seed)))
	}
	f.Fuzz(func(t *testing.T, page string) { requireSame(t, page) })
}

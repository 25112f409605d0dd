package dom

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

var selectors = strings.Split(`.x,.y.x,#k,[href],span,b,p,li,td,div,title,script,path,head,form,template,`+
	`div > span,body > *,.x span,#k *,b *,p + *,span ~ div,div:first-child,span:nth-child(2)`, ",")

// firstMatches writes out the first match of each selector, with its ancestors, and every <base>.
func firstMatches(root *html.Node, wanted []cascadia.Selector) string {
	var seen strings.Builder
	for _, selector := range wanted {
		if n := cascadia.Query(root, selector); n != nil {
			dump(&seen, n, 0)
			for above := range n.Ancestors() {
				fmt.Fprintln(&seen, "in", above.Data, above.Attr)
			}
		}
	}
	for _, n := range cascadia.QueryAll(root, cascadia.MustCompile("base")) {
		fmt.Fprintln(&seen, "base", n.Attr)
	}
	return seen.String()
}

// requireSameFirsts reports whether a part of the page was spared.
func requireSameFirsts(t testing.TB, page string, seed uint64) bool {
	t.Helper()
	defer func(usual int) { stride = usual }(stride)
	random := rand.New(rand.NewPCG(seed, 1))
	stride = random.IntN(3) * random.IntN(20)
	var names []string
	var wanted []cascadia.Selector
	var matches []Match
	for i := range 1 + random.IntN(2) {
		names = append(names, selectors[random.IntN(len(selectors))])
		wanted = append(wanted, cascadia.MustCompile(names[i]))
		matches = append(matches, wanted[i].Match)
	}
	root, _ := Parse(page, matches...)
	reference, err := html.Parse(strings.NewReader(page))
	if root == nil || err != nil {
		return false
	}
	if got, want := firstMatches(root, wanted), firstMatches(reference, wanted); got != want {
		t.Fatalf("%q in %.2000q gives\n%.3000s\nand html.Parse\n%.3000s", names, page, got, want)
	}
	var part, whole strings.Builder
	dump(&part, root, 0)
	dump(&whole, reference, 0)
	return part.Len() < whole.Len()
}

func TestFirstMatchesAreThoseOfTheWholeTree(t *testing.T) {
	spared := uint64(0)
	for seed := range *pages {
		if requireSameFirsts(t, messy(seed), seed) {
			spared++
		}
	}
	if 20*spared < *pages {
		t.Errorf("only %d of %d pages were cut short, which proves little", spared, *pages)
	}
}

func TestLateTagsStillReachFirstMatches(t *testing.T) {
	for _, page := range []string{
		`<body><span>1</span><p>2</p><body id=k class=x>`,
		`<span class=x>1</span><hr><body class=x><hr><hr>2`,
		`<span class=x></span><p></p><frameset>`,
		`<body><span>1</span><p>2</p><base href=/a>`,
		`<table><td><span>1</span></td><p></p><span>0</span>`,
		`<b><div><span>1</span><hr><hr></b>`,
		`<form><div>1</form><hr><hr>2`,
		`<body><p></p></body><!--a--><!--b--><span>1</span><hr><hr><span>2</span>`,
	} {
		for seed := range uint64(200) {
			requireSameFirsts(t, page, seed)
		}
	}
}

func FuzzFirstMatches(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(messy(seed), seed)
	}
	f.Fuzz(func(t *testing.T, page string, seed uint64) { requireSameFirsts(t, page, seed) })
}

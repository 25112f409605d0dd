package page

import (
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// FuzzModel wants the blocks of any page to nest as their ranges say, since readers slice by those.
func FuzzModel(f *testing.F) {
	f.Add(`<title>T</title><nav class="top-menu"><a href=/a>One</a><a href=/b>Two</a></nav><main><h1>三</h1><p id=p class="price was">$5`)
	f.Add(`<table><tr><td style="display:none">a<td><svg><text>b</text></svg><input type=submit value=Buy><select><option>c</table>`)
	f.Fuzz(func(t *testing.T, source string) {
		root, err := html.Parse(strings.NewReader(source))
		if err != nil {
			return
		}
		p := New(root)
		defer p.Recycle()
		for i, b := range p.Blocks {
			next := i + 1
			for place, kid := range b.Kids {
				holdsItsRuns := b.FirstRun <= kid.FirstRun && kid.EndRun <= b.EndRun
				if kid.Parent != b || kid.Order != next || kid.Place != place || !holdsItsRuns {
					t.Fatalf("child %d of block %d is out of place", place, i)
				}
				next = kid.End
			}
			if b.Order != i || b.End != next || b.LinkWidth > b.Width {
				t.Fatalf("block %d spans %d to %d, and has %d of its %d letters in links", i, b.Order, b.End, b.LinkWidth, b.Width)
			}
			for _, twin := range b.Twins() {
				if twin.Parent != b.Parent {
					t.Fatalf("block %d has a twin that is no sibling", i)
				}
			}
			_, _, _, _, _ = b.Role(), b.Words(), b.Step(), b.IsFigure(), b.Unpaid()
		}
		for _, run := range p.Runs {
			if run.Text == "" || run.Block.Hidden {
				t.Fatalf("a visitor does not see the run %q", run.Text)
			}
		}
	})
}

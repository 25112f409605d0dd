package dom

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"plfm-radar/internal/testkit/shops"
)

func TestShopPagesAreBuilt(t *testing.T) {
	for _, page := range append(shops.Pages(), shops.Page{Name: "large", HTML: shops.Large(39, 1)}) {
		if !requireSame(t, page.HTML) {
			t.Errorf("%s was declined", page.Name)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	page := shops.Large(39, 1)
	for name, parse := range map[string]func(){
		"dom": func() {
			_, memory := Parse(page)
			memory.Recycle()
		},
		"html.Parse": func() { _, _ = html.Parse(strings.NewReader(page)) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(page)))
			b.ReportAllocs()
			for b.Loop() {
				parse()
			}
		})
	}
}

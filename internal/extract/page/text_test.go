package page

import "testing"

func TestTextIsOneLine(t *testing.T) {
	p := New(parse(t, `<div id=a hidden>Cop<b>per</b> <i hidden>old</i>kettle<p>1
		litre</p><table><tr><td>a<td>b</table><script>x()</script></div>`))
	if got := byID(p, "a").Text(); got != "Copper kettle 1 litre a b" {
		t.Errorf("got %q", got)
	}
}

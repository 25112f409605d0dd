package suggest

import (
	"strings"
	"testing"

	"plfm-radar/internal/extract"
)

func TestContentOnAnotherSiteIsNamed(t *testing.T) {
	const frame = `<h1>Rota</h1><iframe height="700" src="https://far.test/rota"></iframe>`
	for body, named := range map[string]bool{
		frame: true,
		`<meta http-equiv="refresh" content="2;url=https://far.test/rota">Moved`: true,
		frame + strings.Repeat("<p>The page has much to say by itself.", 100):    false,
	} {
		warning := Page(typed("text/html", body), "", extract.Rules{}, now).Warning
		if strings.Contains(warning.EN, "https://far.test/rota") != named {
			t.Errorf("%.60s: got %q", body, warning.EN)
		}
	}
}

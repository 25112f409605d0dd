package api_test

import (
	"strings"
	"testing"

	"plfm-radar/internal/server/access"
)

func TestImport(t *testing.T) {
	c, s := newClient(t, loopback), newSite(t, "")
	file := s.URL + "/a\n" + s.URL + "/b\n"
	c.call("POST /import?dry_run=true", file, 200, "Content-Type", "text/plain").has("added", "2", "dry_run", "true")
	c.call("GET /targets", "", 200).has("data", "[]")
	c.call("POST /import?group=shops", file, 200, "Content-Type", "application/x-www-form-urlencoded").has("added", "2")
	c.call("GET /targets", "", 200).has("data.groups", `[["shops"],["shops"]]`)
	large := `<opml><body><outline xmlUrl="` + s.URL + `/feed"/>` + strings.Repeat(" ", access.MaxBody) + `</body></opml>`
	c.call("POST /import", large, 200).has("format", "opml", "added", "1")
	c.call("POST /import?format=nonesuch", file, 422)
	c.call("POST /import?format=opml", file, 422)
	c.call("POST /import", "", 400)
}

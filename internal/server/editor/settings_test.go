package editor

import (
	"strings"
	"testing"
)

func TestTheSettingsNameWhatGoesRoundTheirProxy(t *testing.T) {
	r := start(t, `
fetch: {allow_private: [127.0.0.0/8]}
targets:
  - {id: members, url: "http://club.example/", cookie: s=1}
  - {id: sealed, url: "https://club.example/", cookie: s=1}
  - {id: public, url: "http://club.example/news"}`)
	if p := r.get("/settings"); len(p.all(".notice.warn")) > 0 {
		t.Errorf("without a proxy it says %s", p.text(".notice.warn"))
	}
	said := r.get("/settings").press("save", "fetch.proxy", r.site).shows(".notice.warn", "members").text(".notice.warn")
	if strings.Contains(said, "sealed") || strings.Contains(said, "public") {
		t.Errorf("it says %s", said)
	}
}

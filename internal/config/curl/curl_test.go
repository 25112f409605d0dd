package curl_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"plfm-radar/internal/config/curl"
	"plfm-radar/internal/radar"
)

func TestParse(t *testing.T) {
	const address = `{"url":"https://a.example/`
	for name, c := range map[string]struct{ command, want, leftOut string }{
		"bash": {
			"curl 'https://a.example/?a=1&b=2' \\\r\n  -H 'accept-language: zh' \\\n  -b 'id=1; t=2' -H 'if-none-match: \"x\"' -H ':authority: a.example' -H 'sec-ch-ua: x' --compressed\n",
			`?a=1&b=2","headers":{"Accept-Language":"zh"},"cookie":"id=1; t=2","cookie_jar":true}`, "If-None-Match, :authority, Sec-Ch-Ua",
		},
		"escapes": {
			`curl https://a.example/ --data-raw $'{"q":"it\'s \u624b\xe6\x9c\xba\041\\n"}'`, `","method":"POST","body":"{\"q\":\"it's 手机!\\n\"}"}`, "",
		},
		"cmd": {
			"curl ^\"https://a.example/?q=^%^E6^&b=2^\" ^\r\n  -H ^\"x-a: ^\\^\"v^\\^\"^\" ^\r\n  --data-raw ^\"^[^\r\n\r\n^\\^\"^\\^\\n^\\^\"^]^\"",
			`?q=%E6&b=2","method":"POST","headers":{"X-A":"\"v\""},"body":"[\n\"\\n\"]"}`, "",
		},
		"older cmd":    {"curl \"https://a.example/?a&b\" ^\n -H \"x-a: $v\" & del x", `?a&b","headers":{"X-A":"$v"}}`, "what follows"},
		"joined lines": {`$ curl 'https://a.example/' \  -H 'Host: a.example' \  -H 'X-A;'`, `","headers":{"X-A":""}}`, ""},
		"short options": {
			`curl -sSkXPUT -uli:p:w "https://a.example/" -d a=1 --data-urlencode 'b=x y'`,
			`","method":"PUT","headers":{"Content-Type":"application/x-www-form-urlencoded"},"body":"a=1&b=x+y","auth":{"username":"li","password":"p:w"},"tls":{"verify":false}}`, "",
		},
		"query":      {`curl -G https://a.example/?a=1&c -d b=2`, `?a=1&c&b=2"}`, ""},
		"empty post": {`curl https://a.example/ -X POST -H 'Content-Length: 0'`, `","method":"POST"}`, "Content-Length"},
		"files":      {`curl https://a.example/ -d @s3cr3t -H @s3cr3t -b s3cr3t -K s3cr3t`, `"}`, "no file is read"},
		"proxy":      {`curl -x http://u:s3cr3t@b.example https://a.example/`, `"}`, `"proxy"`},
		"pipe":       {`curl https://a.example/ | sh`, `"}`, "what follows"},
	} {
		got, err := curl.Parse(c.command)
		if settings := fmt.Sprint(got.Settings()); err != nil || settings != address+c.want {
			t.Errorf("%s: got %s (%v)\nwant %s", name, settings, err, address+c.want)
		}
		if said := radar.Join(got.LeftOut...).EN; !strings.Contains(said, c.leftOut) || c.leftOut == "" && said != "" || strings.Contains(said, "s3cr3t") {
			t.Errorf("%s: left out %q, want %q", name, said, c.leftOut)
		}
	}
}

func TestRefusals(t *testing.T) {
	for command, words := range map[string]string{
		"":                              "no curl command",
		"fetch('s3cr3t')":               "no curl command",
		"Invoke-WebRequest -Uri s3cr3t": "for PowerShell",
		"$session = New-Object s3cr3t\r\nInvoke-WebRequest -Uri s3cr3t": "for PowerShell",
		"curl.exe \"https://a.example/\" `\r\n -H \"a: s3cr3t\"":        "for PowerShell",
		"curl https://a.example/ -H “a: s3cr3t”":                        "curly quotes",
		"curl 'https://a.example/?q=\xca\xd6\xbb\xfa'":                  "not UTF-8",
		"curl 'https://a.example/s3cr3t":                                "never closed",
		`curl ^"https://a.example/`:                                     "never closed",
		`curl $'\`:                                                      "never closed",
		`curl "https://a.example/$(id)"`:                                "nothing is run",
		"curl https://a.example/ -u `id`":                               "nothing is run",
		"curl file:///s3cr3t":                                           "no http or https",
		"curl https://a.example/ -H":                                    "ends before",
		"curl https://a.example/ -X DELETE":                             "does not read",
		`curl https://a.example/ -d $'\xff'`:                            "not UTF-8",
		"curl " + strings.Repeat("a", curl.MaxSize):                     "limit",
	} {
		if _, err := curl.Parse(command); err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("%.50s: error = %v, want %q", command, err, words)
		}
	}
}

func TestOneRequestAsEachBrowserCopiesIt(t *testing.T) {
	const want = `{"url":"https://a.example/s?q=%E6%89%8B&f[]=1","method":"POST","headers":{"Content-Type":"application/json"},` +
		`"body":"{\"q\":\"it's 手😀 $5!\"}","cookie":"a=1; b=2","cookie_jar":true}`
	const chrome = `curl 'https://a.example/s?q=%E6%89%8B&f\[\]=1' \
  -H 'content-type: application/json' \
  -b 'a=1; b=2' \
  --data-raw $'{"q":"it\'s 手😀 $5\u0021"}'`
	notepad, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(chrome, "\n", "\r\n"))
	for name, command := range map[string]string{
		"Chrome, bash":           chrome,
		"saved as UTF-16":        notepad,
		"pasted from a page":     strings.ReplaceAll(chrome, "\n  ", "\n\u00a0\u00a0"),
		"spaces at a line's end": strings.ReplaceAll(chrome, "\n", " \n"),
		"Chrome, cmd": `curl ^"https://a.example/s?q=^%^E6^%^89^%^8B^&f^\[^\]=1^" ^
  -H ^"content-type: application/json^" ^
  -b ^"a=1; b=2^" ^
  --data-raw ^"^{^\^"q^\^":^\^"it's ^手^😀 ^$5^!^\^"^}^"`,
		"older Chrome, cmd": `curl "https://a.example/s?q=^%^E6^%^89^%^8B&f^\[^\]=1" ^
  -H "content-type: application/json" ^
  -H "cookie: a=1; b=2" ^
  --data-raw "^{^\^"q^\^":^\^"it's ^手^😀 ^$5^!^\^"^}" ^
  --compressed`,
		"Firefox, POSIX": `curl 'https://a.example/s?q=%E6%89%8B&f[]=1' --globoff --compressed -X POST -H 'Content-Type: application/json' ` +
			`-H 'Cookie: a=1; b=2' -H 'TE: trailers' --data-raw $'{"q":"it\'s \u624b\ud83d\ude00 $5\041"}'`,
		"Firefox, Windows": `curl.exe ^"https://a.example/s?q=^%^E6^%^89^%^8B&f^[^]=1^" ^
  --globoff ^
  -X POST ^
  -H ^"Content-Type: application/json^" ^
  -H ^"Cookie: a=1; b=2^" ^
  --data-raw ^"{\"q\":\"it's ^手^😀 \$5^!\"}^"`,
		"older Firefox, Windows": `curl "https://a.example/s?q="%"E6"%"89"%"8B&f[]=1" -X POST -H "Content-Type: application/json" ` +
			`-H "Cookie: a=1; b=2" --data-raw "{""q"":""it's 手😀 $5!""}"`,
		"Safari": `curl 'https://a.example/s?q=%E6%89%8B&f\[\]=1' \
-X 'POST' \
-H 'Content-Type: application/json' \
-H 'Host: a.example' \
-H 'Connection: keep-alive' \
-H 'Cookie: a=1; b=2' \
--data-binary $'{"q":"it\'s \u624b\ud83d\ude00 $5\041"}'`,
	} {
		if got, err := curl.Parse(command); err != nil || got.Settings().String() != want {
			t.Errorf("%s: got %s (%v)\nwant %s", name, got.Settings(), err, want)
		}
	}
}

// FuzzParse holds that any text is refused in both languages or gives a request, and that any body survives bash's quotes.
func FuzzParse(f *testing.F) {
	for _, whole := range []string{
		`curl "https://a.example/\"" -sH 'a: b' \` + "\n" + ` -d $'\u624b\x4\7\q手' -- - ''`,
		`curl ^"https://a.example/^" ^` + "\n" + ` -d ^"^\^"^` + "\n\n" + `^"`,
	} {
		for i := range len(whole) + 1 {
			f.Add(whole[:i])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := curl.Parse(text)
		if err != nil && radar.Explain(err).EN == radar.Explain(err).ZH || (err == nil) == (got.Request.Host() == "") {
			t.Errorf("gave the host %q and the error %v", got.Request.Host(), err)
		}
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r") {
			return
		}
		got, err = curl.Parse("curl https://a.example/ --data-raw '" + strings.ReplaceAll(text, "'", `'\''`) + "'")
		if body := got.Request.Body.Reveal(); err != nil || body != text {
			t.Errorf("as a body it became %q (%v)", body, err)
		}
	})
}

// Package curl reads what a browser's "Copy as cURL" gives, for bash or
// Windows cmd. It only reads: it runs nothing and opens no file.
package curl

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// MaxSize is the longest command that is read.
const MaxSize = 1 << 20

// Command is the request that a curl command makes.
type Command struct {
	// Request is not Trusted; that depends on who gave the command.
	Request fetch.Request
	// LeftOut says what was not carried over, and why. It repeats no value.
	LeftOut []radar.Phrase
}

// Parse reads one command. Its error is a radar.Phrase.
func Parse(text string) (Command, error) {
	if len(text) > MaxSize {
		return Command{}, radar.Say("the command is over the limit of %d MiB; copy one request", "命令超过 %d MiB 的上限，请只复制一个请求", MaxSize>>20).Err()
	}
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text) // neither decoder fails
	text = strings.TrimSpace(strings.TrimLeft(text, "\ufeff$ \t\r\n"))
	if forPowerShell().MatchString(text) {
		return Command{}, errPowerShell
	}
	if !start().MatchString(text) {
		return Command{}, radar.Say(`this is no curl command; in the browser's Network panel, choose "Copy as cURL" for bash or cmd`,
			"这不是 curl 命令；请在浏览器的“网络”面板中选择“以 cURL 格式复制”（bash 或 cmd）").Err()
	}
	words, rest, err := split(text)
	if err != nil {
		return Command{}, err
	}
	p := parser{headers: map[string]radar.Secret{}}
	if err := p.read(words[1:]); err != nil {
		return Command{}, err
	}
	if strings.Trim(rest, "; \n") != "" {
		p.leave("what follows the first command", "第一条命令之后的内容")
	}
	if err := p.finish(); err != nil {
		return Command{}, err
	}
	return p.Command, nil
}

// Settings spells the request as a target's settings, starting with url.
func (c Command) Settings() radar.Fields {
	set := func(fields *radar.Fields, name, text string) {
		if text != "" {
			fields.Set(name, radar.Text(text))
		}
	}
	r := c.Request
	var settings, headers radar.Fields
	set(&settings, "url", r.URL.Reveal())
	set(&settings, "method", r.Method)
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		headers.Set(name, radar.Text(r.Headers[name].Reveal()))
	}
	if len(headers) > 0 {
		settings.Set("headers", radar.Object(headers))
	}
	set(&settings, "body", r.Body.Reveal())
	if r.Username != "" || r.Password != "" {
		settings.Set("auth", radar.Object(radar.Fields{{Name: "username", Value: radar.Text(r.Username)}, {Name: "password", Value: radar.Text(r.Password.Reveal())}}))
	}
	if set(&settings, "cookie", r.Cookie.Reveal()); r.CookieJar {
		settings.Set("cookie_jar", radar.Bool(true))
	}
	if r.TLS.SkipVerify {
		settings.Set("tls", radar.Object(radar.Fields{{Name: "verify", Value: radar.Bool(false)}}))
	}
	return settings
}

var (
	start = lazy.Regexp(`^(?i)curl(\.exe)?\s`)
	// forPowerShell is a browser's "Copy as PowerShell".
	forPowerShell = lazy.Regexp(`^(?i:session ?=|Invoke-(WebRequest|RestMethod)|iwr )`)
	// unglob undoes how browsers keep curl from reading brackets in an address as a range.
	unglob = strings.NewReplacer(`\[`, "[", `\]`, "]", `\{`, "{", `\}`, "}")
	// harmful headers describe one connection or one cached copy, or the browser that is no longer there.
	harmful = lazy.Regexp(`(?i)^(:.*|sec-.*|if-.*|proxy-.*|range|accept-encoding|content-length|transfer-encoding|connection|keep-alive|te|upgrade|expect|priority|alt-used|authority|method|path|scheme)$`)

	longNames = map[byte]string{
		'X': "request", 'H': "header", 'b': "cookie", 'd': "data", 'u': "user", 'A': "user-agent", 'e': "referer", 'G': "get", 'k': "insecure",
		'F': "form", 'T': "upload-file", 'K': "config", 'x': "proxy", 'U': "proxy-user", 'o': "output", 'c': "cookie-jar", 'D': "dump-header",
		'E': "cert", 'm': "max-time", 'w': "write-out", 'r': "range", 'z': "time-cond",
		'L': "location", 's': "silent", 'S': "show-error", 'v': "verbose", 'i': "include", 'f': "fail", 'g': "globoff",
	}
	withValue = strings.Fields(`url request header cookie data data-raw data-binary data-ascii data-urlencode json user user-agent referer oauth2-bearer
		form form-string upload-file config proxy preproxy proxy-user proxy-header socks5 socks5-hostname output cookie-jar dump-header cert key cacert capath
		max-time connect-timeout max-redirs retry write-out range time-cond resolve connect-to unix-socket interface netrc-file doh-url`)
	// needless options ask for what the radar does anyway, or only shape curl's output.
	needless = strings.Fields(`compressed location silent show-error verbose include fail globoff basic http1.1 http2`)
)

type parser struct {
	Command
	headers                map[string]radar.Secret
	cookies, data, dropped []string
	// get moves the data into the query.
	get bool
}

func (p *parser) leave(en, zh string, args ...any) {
	const most = 20
	if note := radar.Say(en, zh, args...); len(p.LeftOut) < most && !slices.Contains(p.LeftOut, note) {
		p.LeftOut = append(p.LeftOut, note)
	}
}

func (p *parser) read(words []string) error {
	for i := 0; i < len(words); i++ {
		word, name, value, given := words[i], "url", words[i], true
		switch {
		case strings.HasPrefix(word, "--"):
			name, value, given = strings.Cut(word[2:], "=")
		case len(word) > 1 && word[0] == '-':
			// Short options may be run together, up to the first that takes a value.
			for word = word[1:]; len(word) > 1 && !slices.Contains(withValue, longNames[word[0]]); word = word[1:] {
				p.option(cmp.Or(longNames[word[0]], word[:1]), "")
			}
			name, value, given = cmp.Or(longNames[word[0]], word[:1]), word[1:], len(word) > 1
		}
		if !given && slices.Contains(withValue, name) {
			if i++; i == len(words) {
				return radar.Say("the command ends before the value of --%s; copy the whole of it again", "命令在 --%s 的值之前就结束了，请重新复制完整的命令", name).Err()
			}
			value = words[i]
		}
		p.option(name, value)
	}
	return nil
}

func namesFile(option, value string) bool {
	switch option {
	case "header", "data", "data-binary", "data-ascii", "json":
		return strings.HasPrefix(value, "@")
	case "data-urlencode":
		return strings.Contains(value, "@") && !strings.Contains(value, "=")
	case "cookie":
		return value != "" && !strings.Contains(value, "=")
	}
	return false
}

func (p *parser) option(name, value string) {
	if namesFile(name, value) {
		p.leave("the file named by --%s, since no file is read; paste its text instead", "--%s 指定的文件（不会读取任何文件，请直接粘贴其内容）", name)
		return
	}
	switch r := &p.Request; name {
	case "url":
		if scheme, _, _ := strings.Cut(strings.ToLower(value), "://"); r.URL == "" && (scheme == "http" || scheme == "https") {
			r.URL = radar.Secret(unglob.Replace(value))
		} else {
			p.leave("an argument beside the one http or https address", "http 或 https 地址之外的多余参数")
		}
	case "request":
		r.Method = strings.ToUpper(value)
	case "header":
		p.header(value)
	case "cookie", "user-agent", "referer":
		p.header(name + ":" + value)
	case "oauth2-bearer":
		p.header("Authorization: Bearer " + value)
	case "user":
		user, password, _ := strings.Cut(value, ":")
		r.Username, r.Password = user, radar.Secret(password)
	case "json":
		p.headers["Content-Type"] = cmp.Or(p.headers["Content-Type"], "application/json")
		p.data = append(p.data, value)
	case "data", "data-raw", "data-binary", "data-ascii":
		p.data = append(p.data, value)
	case "data-urlencode":
		field := strings.IndexByte(value, '=') + 1
		p.data = append(p.data, strings.TrimPrefix(value[:field], "=")+url.QueryEscape(value[field:]))
	case "get":
		p.get = true
	case "insecure":
		r.TLS.SkipVerify = true
	default:
		if !slices.Contains(needless, name) {
			p.leave("the option %.30q, which is not carried over", "不支持导入的选项 %.30q", name)
		}
	}
}

func (p *parser) header(line string) {
	pseudo := strings.HasPrefix(line, ":")
	name, value, found := strings.Cut(strings.TrimPrefix(line, ":"), ":")
	name, empty := strings.CutSuffix(strings.TrimSpace(name), ";") // This is how curl spells an empty header.
	if name, value = http.CanonicalHeaderKey(name), strings.TrimSpace(value); pseudo {
		name = ":" + strings.ToLower(name)
	}
	switch {
	case !found && !empty:
		p.leave("a header without a colon", "缺少冒号的请求头")
	case harmful().MatchString(name):
		p.dropped = append(p.dropped, name)
	case found && value == "": // curl sends none
	case !httpguts.ValidHeaderFieldName(name):
		p.leave("a header whose name is not valid", "名称无效的请求头")
	case name == "Cookie":
		p.cookies = append(p.cookies, value)
	default:
		p.headers[name] = radar.Secret(value)
	}
}

func isText(values ...radar.Secret) bool {
	return !slices.ContainsFunc(values, func(v radar.Secret) bool { return !utf8.ValidString(v.Reveal()) || strings.ContainsRune(v.Reveal(), 0) })
}

func (p *parser) finish() error {
	r, data := &p.Request, strings.Join(p.data, "&")
	switch {
	case r.Host() == "":
		return radar.Say("the command has no http or https address; copy the whole of it again", "命令中没有 http 或 https 地址，请重新复制完整的命令").Err()
	case !slices.Contains([]string{"", "GET", "POST", "PUT", "PATCH", "QUERY"}, r.Method):
		return radar.Say("the command's method %.20q does not read a page; copy a GET or POST request", "命令的方法 %.20q 不是用来读取页面的，请复制 GET 或 POST 请求", r.Method).Err()
	case !isText(radar.Secret(data)):
		return radar.Say("the command's body is not UTF-8 text, which is all that a target can send", "命令的请求体不是 UTF-8 文本，而目标只能发送文本").Err()
	case !isText(r.URL, r.Password, radar.Secret(r.Username), radar.Secret(strings.Join(p.cookies, ""))) || !isText(slices.Collect(maps.Values(p.headers))...):
		return radar.Say("the command is not UTF-8 text; paste it, or save its file as UTF-8", "命令不是 UTF-8 文本；请直接粘贴，或把文件另存为 UTF-8").Err()
	case p.get && data != "":
		address, _, _ := strings.Cut(r.URL.Reveal(), "#")
		separator := "?"
		if strings.Contains(address, "?") {
			separator = "&"
		}
		r.URL = radar.Secret(address + separator + data)
	case !p.get && len(p.data) > 0:
		r.Body, r.Method = radar.Secret(data), cmp.Or(r.Method, http.MethodPost)
		if !json.Valid([]byte(data)) {
			p.headers["Content-Type"] = cmp.Or(p.headers["Content-Type"], "application/x-www-form-urlencoded")
		}
	}
	if u, err := url.Parse(r.URL.Reveal()); err == nil && u.Host == p.headers["Host"].Reveal() {
		delete(p.headers, "Host")
	}
	r.Headers, r.Cookie, r.CookieJar = p.headers, radar.Secret(strings.Join(p.cookies, "; ")), len(p.cookies) > 0
	if len(p.dropped) > 0 {
		p.leave("headers that suit only the browser's own request: %.400s", "只适用于浏览器自身请求的请求头：%.400s", strings.Join(p.dropped, ", "))
	}
	return nil
}

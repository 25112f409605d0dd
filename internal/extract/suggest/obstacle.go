package suggest

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/document"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// A wall says little. Past these limits a reply is content, whatever it mentions.
const (
	maxWallBytes = 1 << 20
	// maxWallWidth is for a page whose title gives it away, and briefWallWidth for one where only a sentence does.
	maxWallWidth   = 1500
	briefWallWidth = 300
	// MaxWallText bounds all its text, in bytes, with that of the margins.
	MaxWallText = 8 * maxWallWidth
)

// wall is one kind of obstacle. Its patterns match a whole title and the start of
// a sentence, so that a page about such things is not taken for one.
type wall struct {
	title, sentence func() *regexp.Regexp
	// traces are left in the source by the services that put up such walls.
	traces []string
	say    extract.Defect
}

func newWall(code, titles, sentences string, say radar.Phrase, traces ...string) wall {
	return wall{
		title:    lazy.Regexp(`(?i)^(?:` + titles + `)[.!?…！。]*$`),
		sentence: lazy.Regexp(`(?im)(?:^|[.!,:] |[。！，：])(?:` + sentences + `)`),
		traces:   traces,
		say:      extract.Defect{Code: code, Phrase: say},
	}
}

var (
	captcha = newWall("captcha",
		`just a moment|one more step|attention required|(?:security|robot|bot|human|captcha) (?:check|verification|challenge)|captcha|verification required|`+
			`are you (?:a )?(?:robot|human)|verify (?:that )?you are (?:a )?human|pardon our interruption|\p{Han}{0,4}(?:安全|人机|访问|滑动|滑块)验证|验证码(?:拦截|中间页)?|请输入验证码`,
		`(?:please )?(?:verify|confirm|prove|verifying) (?:that )?you(?: are|'re|’re) (?:a human|human|not a (?:ro)?bot)|(?:please )?(?:complete|solve) the (?:captcha|security check)|`+
			`checking (?:your browser|if the site connection)|(?:enter|type) the characters you see|our systems have detected unusual traffic|press (?:&|and) hold|`+
			`请(?:先)?完成.{0,4}验证|请?(?:向右|按住)?[拖滑]动.{0,4}滑块|请输入.{0,4}验证码.{0,3}继续`,
		radar.Say("the site answered with a CAPTCHA; scan less often, or pass it in a browser and put its cookie in `headers`",
			"网站返回了人机验证页面；请降低扫描频率，或在浏览器中通过验证后把 Cookie 写入 `headers`"),
		"_cf_chl_opt", "captcha-delivery.com", "px-captcha", "/errors/validateCaptcha", "_____tmd_____")
	block = newWall("blocked",
		`(?:error )?(?:403|429)(?: forbidden| too many requests)?|forbidden|access (?:to this page has been )?denied|too many requests|request (?:rejected|blocked)|`+
			`(?:sorry, )?you have been blocked|rate limit(?:ed| exceeded)|访问(?:被拒绝|受限|被拦截|异常)|(?:禁止|拒绝)访问|网站防火墙`,
		`you(?: have|'ve|’ve) been (?:blocked|rate.limited)|you (?:don.t|do not) have permission to access|your (?:ip(?: address)?|request|access) (?:has been|was|is) (?:temporarily )?(?:blocked|banned|denied)|`+
			`the requested url was rejected|(?:access denied|too many requests|(?:api )?rate limit exceeded)(?:[.!,:]|$| for)|`+
			`(?:您的?|当前)?(?:ip|访问|请求|操作)(?:地址|频率)?(?:过于频繁|太频繁|频繁|过快|过高|已?被(?:拦截|禁止|拒绝|封禁|阻断|限制))`,
		radar.Say("the site is blocking the radar's requests; scan less often, or try other `headers` or a proxy",
			"网站拦截了雷达的请求；请降低扫描频率，或改用其他 `headers` 或代理"),
		"_Incapsula_Resource?CWUDNSAI")
	login = newWall("login",
		`(?:please |user |member |account )?(?:log|sign)[ -]?(?:in|on)(?: to .{1,40}| required| or sign up)?|authentication required|(?:401 )?unauthorized|\w+ visitor system|`+
			`请?先?(?:用户|会员|[账帐][号户]|系统)?登[录陆](?:页面?|[/或]注册)?|统一身份认证(?:平台|系统)?`,
		`(?:please |you (?:must|need to|have to) )?(?:be )?(?:log|sign)(?:ged|ed)?[ -]?in to (?:continue|view this|see this|access this)|(?:login|authentication) (?:is )?required|`+
			`your session has expired|(?:您?(?:需要|必须)|请)先?登[录陆]后?(?:才能|才可以?|方可|再|即可)?(?:继续|查看|访问|浏览)|请先登[录陆][。！!]?$|登[录陆](?:状态)?已?(?:过期|失效)`,
		radar.Say("the site answered with a login wall; log in with a browser and put its cookie in `headers`",
			"网站返回了登录页面；请在浏览器中登录后把 Cookie 写入 `headers`"))
	outage = newWall(Outage, outageTitles, outageSentences,
		radar.Say("the site answered with an error or maintenance page", "网站返回了错误或维护页面"))
	walls = []*wall{&captcha, &block, &login, &outage}
)

// IsWall reports whether a defect is one that Obstacle names.
func IsWall(defect extract.Defect) bool {
	return slices.ContainsFunc(walls, func(w *wall) bool { return w.say.Code == defect.Code })
}

// Obstacle names a login wall, a CAPTCHA, a block page or an error page. It is zero for an
// ordinary page, even one with a login box or about CAPTCHAs.
func Obstacle(doc radar.Document) extract.Defect {
	if len(doc.Body) > maxWallBytes {
		return extract.Defect{}
	}
	if start := bytes.TrimSpace(doc.Body); len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		if len(start) > 2*maxWallWidth {
			return extract.Defect{}
		}
		if parsed, ok := extract.ParseJSON(doc, ""); ok {
			return jsonObstacle(parsed.JSON())
		}
	}
	parsed, err := extract.ParseMarkup(doc, "")
	if err != nil {
		return extract.Defect{}
	}
	return obstacle(doc, parsed)
}

func jsonObstacle(root any) extract.Defect {
	object, _ := root.(map[string]any)
	for _, name := range []string{"data", "items", "result"} {
		if inner, _ := object[name].([]any); len(inner) > 0 {
			return extract.Defect{}
		}
	}
	for _, name := range []string{"message", "msg", "error", "errmsg", "detail"} {
		text, _ := object[name].(string)
		for _, w := range walls {
			// An API's errors are told by the data that they displace, since a status API has no other.
			if w != &outage && page.Width(text) <= briefWallWidth && (w.title().MatchString(text) || w.sentence().MatchString(text)) {
				return w.say
			}
		}
	}
	return extract.Defect{}
}

// glance is what a short page shows outside its margins.
type glance struct {
	// width counts all of its text, and loose what is in neither a form nor a link.
	width, loose, linked int
	headings             []string
	password             bool
}

// glanceAt stops as soon as the page has too much to say.
func glanceAt(model *page.Page) (g glance) {
	const margins = page.Menu | page.Footer | page.Aside
	inMargin := func(b *page.Block) bool { return b.Role().Has(margins) && b.Role().Has(page.Declared) }
	isForm := func(b *page.Block) bool { return b.DataAtom == atom.Form }
	for _, run := range model.Runs {
		if inMargin(run.Block) {
			continue
		}
		w := page.Width(run.Text)
		g.width += w
		switch {
		case g.width > maxWallWidth:
			return g
		case run.Block.Link != nil:
			g.linked += w
		case run.Block.Closest(nil, isForm) == nil:
			g.loose += w
		}
	}
	for _, input := range model.Tagged("input") {
		g.password = g.password || !input.Hidden && !inMargin(input) && strings.EqualFold(input.Attr("type"), "password")
	}
	for _, heading := range model.Tagged("h1") {
		if !heading.Hidden && !inMargin(heading) {
			g.headings = append(g.headings, extract.Text(heading.Node))
		}
	}
	return g
}

func obstacle(doc radar.Document, parsed *extract.Parsed) extract.Defect {
	if parsed.Format().Reading != document.AsServed { // a notice about maintenance is no wall
		return extract.Defect{}
	}
	g := glanceAt(parsed.Page())
	if g.width > maxWallWidth {
		return extract.Defect{}
	}
	text := extract.VisibleText(parsed.Root())
	if len(text) > MaxWallText {
		return extract.Defect{}
	}
	titles := append(titleParts(parsed.Page().Title()), seq.Head(g.headings, 1)...)
	for _, w := range walls {
		titled, said := slices.ContainsFunc(titles, w.title().MatchString), w.sentence().MatchString(text)
		traced := slices.ContainsFunc(w.traces, func(trace string) bool { return bytes.Contains(doc.Body, []byte(trace)) })
		brief := g.width <= briefWallWidth
		switch {
		case titled && (said || traced || w == &login && g.password),
			titled && g.loose <= briefWallWidth/2 && brief,
			traced && g.width <= briefWallWidth/3,
			said && brief && unsaid(text, w) <= briefWallWidth/5,
			w.title().MatchString(text):
			return w.say
		}
	}
	if g.password && g.loose <= 16 && g.linked <= 60 && g.width <= briefWallWidth {
		return login.say
	}
	return extract.Defect{}
}

// unsaid measures the lines that are not a wall's demand: on an ordinary page, its content.
func unsaid(text string, w *wall) (total int) {
	for line := range strings.SplitSeq(text, "\n") {
		if !w.sentence().MatchString(line) {
			total += page.Width(line)
		}
	}
	return total
}

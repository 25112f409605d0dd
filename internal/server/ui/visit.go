package ui

import (
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// visit is one request as its templates see it.
type visit struct {
	describe.Reader
	pages   *Pages
	request *http.Request
	now     time.Time
	flash   *notice
	// plan is the user's, read when a template first needs it.
	plan func() *config.Plan
}

func (p *Pages) visit(r *http.Request) visit {
	plan := sync.OnceValue(func() *config.Plan { return p.engine.View(r.Context(), access.User(r.Context())).Plan })
	return visit{Reader: p.Reader(r), pages: p, request: r, now: time.Now(), plan: plan}
}

// funcs are the functions of every template.
func (v visit) funcs() template.FuncMap {
	return template.FuncMap{
		// {{t "%d new" "新增 %d 条" .N}}
		"t": v.Say,
		// {{say .Reason}} for a radar.Phrase, {{prose .Text}} for a message in a string: both set `this` as code
		"say":   func(p radar.Phrase) template.HTML { return describe.HTML(p.In(v.Language)) },
		"prose": describe.HTML,
		// {{verbatim .Value}}, for a radar.Phrase that is somebody else's text
		"verbatim": func(p radar.Phrase) string { return p.In(v.Language) },
		// {{count .N "event" "events" "个事件"}}
		"count": func(n int, one, many, zh string) string { return radar.Count(n, one, many, zh).In(v.Language) },
		// {{url "/targets/%s" .ID}}
		"url": func(format string, args ...any) string { return access.Prefix(v.request) + Path(format, args...) },
		// {{static "app.css"}}
		"static": v.static,
		// {{with link .URL}}: the address if it is http or https
		"link": Link,
		// {{when .At}}: as short as today allows; {{stamp .At}}: in full
		"when":  func(t time.Time) string { return v.Time(t, v.now) },
		"stamp": func(t time.Time) string { return t.In(v.Zone).Format(time.DateTime) },
		"span":  func(d time.Duration) string { return describe.Span(d).In(v.Language) },
		"field": v.Field,
		// {{channel .Channel}}: what people call the channel with an id
		"channel": func(id string) string { return v.plan().ChannelName(id) },
		"lang":    func() radar.Language { return v.Language },
		// {{if mayEdit}}: whether the reader's role lets them change anything
		"mayEdit":       func() bool { return manage.May(v.user(), manage.Edit) },
		"mayAdminister": func() bool { return manage.May(v.user(), manage.Administer) },
		// {{if mayChange "target" .ID}}: whether it is theirs alone
		"mayChange": v.mayChange,
		"frame":     v.frame,
	}
}

func (v visit) user() radar.User { return access.User(v.request.Context()) }

// mayChange is true also of what has left the plan, for an editor of all groups.
func (v visit) mayChange(kind store.DefinitionKind, id string) bool {
	if v.user().AllGroups {
		return manage.May(v.user(), manage.Edit)
	}
	return manage.New(v.pages.engine).MayChange(v.user(), kind, id)
}

func (v visit) static(name string) (string, error) {
	file, found := v.pages.assets[name]
	if !found {
		return "", fmt.Errorf("no static file is named %q", name)
	}
	digest, err := file.digest()
	return access.Prefix(v.request) + "/static/" + name + "?v=" + digest, err
}

// Path formats a path of the dashboard, escaping each string argument so that it stays one segment or one query value.
func Path(format string, args ...any) string {
	if len(args) == 0 {
		return format
	}
	escaped := make([]any, len(args))
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			arg = strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
		}
		escaped[i] = arg
	}
	return fmt.Sprintf(format, escaped...)
}

// Link returns an address that is safe to follow, which is one of http or https, and otherwise "".
func Link(address string) string {
	u, err := url.Parse(address)
	if err != nil || !radar.IsWeb(u) {
		return ""
	}
	return address
}

// frame is what the layout shows around a page.
type frame struct {
	Options
	Sections []section
	Flash    *notice
	// Here is the address to come back to after a change of language.
	Here, Query string
	// Posted is set if the page is the answer to a form.
	Posted, CanLogOut bool
	// UserName is empty for the owner.
	UserName string
}

type section struct {
	Path    string
	Name    radar.Phrase
	Current bool
	// under lists the first segments of the paths that belong to it.
	under string
	// needs is zero for one that everybody has.
	needs manage.Right
}

func (v visit) frame() frame {
	f := frame{
		Options: v.pages.options, Flash: v.flash, Here: v.request.URL.RequestURI(), Query: v.request.URL.Query().Get("q"),
		CanLogOut: access.NeedsLogin(v.request.Context()), UserName: access.User(v.request.Context()).Name,
		Sections: []section{
			{Path: "/", Name: radar.Say("Home", "首页"), under: " events"},
			{Path: "/targets", Name: radar.Say("Targets", "目标"), under: "targets new-target edit import bulk"},
			{Path: "/values", Name: radar.Say("Values", "现状"), under: "values"},
			{Path: "/stories", Name: radar.Say("Stories", "传播"), under: "stories"},
			{Path: "/reports", Name: radar.Say("Reports", "报告"), under: "reports effectiveness"},
			{Path: "/alerts", Name: radar.Say("Alerts", "提醒"), under: "alerts"},
			{Path: "/groups", Name: radar.Say("Groups", "分组"), under: "groups new-group", needs: manage.Edit},
			{Path: "/channels", Name: radar.Say("Channels", "渠道"), under: "channels new-channel", needs: manage.Edit},
			{Path: "/settings", Name: radar.Say("Settings", "设置"), under: "settings users tokens", needs: manage.Oversee},
		},
	}
	f.Sections = slices.DeleteFunc(f.Sections, func(s section) bool { return s.needs != 0 && !manage.May(v.user(), s.needs) })
	if v.request.Method != http.MethodGet {
		f.Posted = true
		f.Here = Back(v.request, "/")
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(v.request.URL.Path, "/"), "/")
	for i, s := range f.Sections {
		for segment := range strings.SplitSeq(s.under, " ") {
			f.Sections[i].Current = f.Sections[i].Current || segment == first
		}
	}
	return f
}

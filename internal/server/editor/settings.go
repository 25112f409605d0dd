package editor

import (
	"io"
	"net/http"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// openSettings locks the controls of whatever the file sets, since the file wins.
func (ed *editor) openSettings(r *http.Request) (*draft, error) {
	d, err := ed.open(r, store.KindSettings, settingsSections)
	if err != nil {
		return nil, err
	}
	file, err := ed.manage.Definition(r.Context(), d.user, store.KindSettings, store.OriginFile)
	fixed := file.Concealed()
	for _, c := range d.controls() {
		if v := tree.Get(fixed, c.Name); !v.IsNull() {
			c.Locked, c.Fixed = true, c.spell(v)
		}
	}
	return d, err
}

func (ed *editor) showSettings(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.openSettings(r)
	if err != nil {
		return err
	}
	d.fill(d.concealed())
	d.Problems = append(d.Problems, skippedProxy(ed.view(r.Context()).Plan)...)
	return ed.show(w, r, "settings", d, d)
}

// skippedProxy tells of what goes round a proxy that was set here.
func skippedProxy(plan *config.Plan) []problem {
	var names []string
	for _, t := range plan.Targets() {
		if plan.Fetch.SkipsProxy(t.Request) {
			names = append(names, t.Name)
		}
	}
	var skipping []radar.Phrase
	if len(names) > 0 {
		skipping = append(skipping, radar.Verbatim(describe.Clip(strings.Join(names, ", "), 300)))
	}
	if plan.Fetch.SkipsProxy(plan.Heartbeat) {
		skipping = append(skipping, radar.Say("the heartbeat", "心跳"))
	}
	// A channel does not show its address, so only the rule can be told.
	hasFilesChannel := slices.ContainsFunc(plan.Channels, func(c *config.Channel) bool { return c.Trusted })
	if plan.Fetch.UntrustedProxy && hasFilesChannel {
		skipping = append(skipping, radar.Say("any channel of the file whose address starts with http://", "配置文件中地址以 http:// 开头的渠道（如有）"))
	}
	if len(skipping) == 0 {
		return nil
	}
	return []problem{{
		Phrase: radar.Say("These do not use the proxy, since it could read secrets of the configuration file: %s.",
			"以下各项不经过代理，因为代理可能读到配置文件里的密钥：%s。", radar.Join(skipping...)),
		Advice:  radar.Say("To send them through it, set `fetch.proxy` in that file.", "如需让它们也经过代理，请在配置文件中设置 `fetch.proxy`。"),
		Warning: true,
	}}
}

func (ed *editor) postSettings(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.openSettings(r)
	if err != nil {
		return err
	}
	switch settings, ok := d.read(); {
	case !ok:
	case d.Values.Get("do") == "test":
		if err := ed.testModel(r.Context(), d, settings); err != nil {
			return err
		}
	default:
		warnings, saved, err := ed.save(r.Context(), d, settings, "")
		if err != nil {
			return err
		}
		if saved {
			ed.pages.Redirect(w, r, "/settings", withWarnings(radar.Say("Saved.", "已保存。"), warnings))
			return nil
		}
	}
	return ed.show(w, r, "settings", d, d)
}

func (ed *editor) export(w http.ResponseWriter, r *http.Request) error {
	text, err := ed.manage.Export(r.Context(), access.User(r.Context()))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/yaml; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="radar.yaml"`)
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, text) // the reader has gone
	return nil
}

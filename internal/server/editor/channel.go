package editor

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/setup"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// channelPage is the editor of one channel.
type channelPage struct {
	*draft
	// Recognised is the type that the address gave away, if none was chosen.
	Recognised string
}

func (ed *editor) listChannels(w http.ResponseWriter, r *http.Request) error {
	standing, err := ed.Store.Channels(r.Context())
	if err != nil {
		return err
	}
	ed.pages.Render(w, r, http.StatusOK, "channels", struct {
		Channels []*config.Channel
		Standing map[string]store.Channel
	}{ed.Plan().Channels, standing})
	return nil
}

// narrow hides the controls of other types. While there is no type, that leaves the address.
func (p *channelPage) narrow(kind string) {
	for _, c := range p.controls() {
		if c.Types != "" && (kind != "" || c.Name != "url") {
			c.Hidden = !slices.Contains(strings.Fields(c.Types), strings.ToLower(strings.TrimSpace(kind)))
		}
	}
	switch address := p.Control("url"); {
	case p.Recognised != "" || kind == "" || kind == "webhook":
	case kind == "redis":
		address.like("redis://host:6379").hint("", "")
	case !p.Control("token").Hidden:
		address.hint("Leave it empty, unless you run your own server or relay.", "留空即可；使用自建服务器或中转时才需要填写。")
	default:
		address.hint("Add a custom robot or webhook in your group chat's settings, and paste its address.", "在群聊的设置里添加自定义机器人，把它的 Webhook 地址粘贴到这里。")
	}
}

func (ed *editor) showChannel(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.open(r, store.KindChannel, channelSections)
	if err != nil {
		return err
	}
	p, settings := &channelPage{draft: d}, d.concealed()
	kind := strings.ToLower(strings.TrimSpace(settings.Get("type").String()))
	p.narrow(kind)
	d.fill(put(settings, "type", radar.TextOrNull(kind)))
	d.Values.Set("next", r.FormValue("next"))
	// Someone who had to switch the pages to their language would not understand the alerts either.
	if reads := ed.pages.Reader(r).Language; d.New() && reads != ed.Plan().Language {
		d.Values.Set("language", string(reads))
	}
	return ed.show(w, r, "edit-channel", d, p)
}

// settings reads the form, and takes from the address what was left open.
func (p *channelPage) settings() (radar.Fields, bool) {
	var implied radar.Fields
	kind, address := p.Values.Get("type"), strings.TrimSpace(p.Values.Get("url"))
	if kind == "" && address != "" {
		implied = setup.Channel(address)
		p.Recognised = implied.Get("type").String()
	}
	p.narrow(cmp.Or(kind, p.Recognised))
	settings, ok := p.read()
	if implied != nil {
		return merge(without(settings, "url"), implied), ok
	}
	return merge(settings, radar.Fields{{Name: "type", Value: radar.Text("webhook")}}), ok
}

func (ed *editor) postChannel(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.open(r, store.KindChannel, channelSections)
	if err != nil {
		return err
	}
	p := &channelPage{draft: d}
	settings, ok := p.settings()
	id := cmp.Or(d.ID, settings.Get("id").String(),
		freeID(settings.Get("type").String(), "channel", func(id string) bool { return ed.Plan().Channel(id) != nil }))
	switch action := cmp.Or(d.Values.Get("do"), "save"); {
	case !ok:
	case action == "test":
		plan, err := ed.try(r.Context(), d, settings, id)
		if err != nil {
			return err
		}
		if plan != nil {
			d.Outcome = ed.test(r.Context(), plan, plan.Channel(id))
		}
	case action == "save":
		warnings, saved, err := ed.save(r.Context(), d, settings, id)
		if err != nil {
			return err
		}
		if saved {
			ed.pages.Redirect(w, r, ui.Local(d.Values.Get("next"), "/channels"), withWarnings(radar.Say("Channel %s is saved.", "渠道 %s 已保存。", id), warnings))
			return nil
		}
	}
	return ed.show(w, r, "edit-channel", d, p)
}

// test may reach a private address only for a channel whose address was typed into the file.
func (ed *editor) test(ctx context.Context, plan *config.Plan, ch *config.Channel) *outcome {
	if err := ed.Deliverer.Test(ctx, plan, ch); err != nil {
		return &outcome{Tone: "bad", Text: radar.Say("The test did not get through: %s", "测试消息未能送达：%s", radar.Explain(err))}
	}
	return &outcome{Tone: "ok", Text: radar.Say("%s accepted the test message. See that it arrived.", "测试消息已发往 %s，请查收。", typeName(ch.Type))}
}

func (ed *editor) testSaved(w http.ResponseWriter, r *http.Request) error {
	plan := ed.Plan()
	ch := plan.Channel(r.PathValue("id"))
	if ch == nil {
		return errNotFound
	}
	lead := ed.pages.Redirect
	result := ed.test(r.Context(), plan, ch)
	if result.Tone != "ok" {
		lead = ed.pages.Refuse
	}
	lead(w, r, ui.Back(r, "/channels"), result.Text)
	return nil
}

package editor

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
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
	view := ed.view(r.Context())
	standing, err := view.Store.Channels(r.Context())
	if err != nil {
		return err
	}
	own := map[string]bool{}
	for _, ch := range view.Plan.Channels {
		own[ch.ID] = ed.manage.MayChange(view.User, store.KindChannel, ch.ID)
	}
	ed.pages.Render(w, r, http.StatusOK, "channels", struct {
		Own      map[string]bool
		Channels []*config.Channel
		Standing map[string]store.Channel
		Now      time.Time
	}{own, view.Plan.Channels, standing, time.Now()})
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
	case kind == "apprise":
		address.like("http://apprise:8000").hint("Where your Apprise API server answers.", "你的 Apprise API 服务器的地址。")
		p.Control("token").hint("Only for addresses stored in Apprise: their key.", "使用 Apprise 中已保存的配置时，填写它的 Key。")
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
	d.fill(tree.Put(settings, "type", radar.TextOrNull(kind)))
	d.Values.Set("next", r.FormValue("next"))
	if d.New() {
		d.Values["group"] = ed.firstGroups(r)
	}
	p.offerLanguage(ed.pages.Reader(r).Language, ed.Plan().Language)
	return ed.show(w, r, "edit-channel", d, p)
}

// offerLanguage brings the choice of language into sight for someone who reads the pages in another than the settings'.
// It chooses nothing, since a channel with a language of its own would never follow the settings again.
func (p *channelPage) offerLanguage(reads, set radar.Language) {
	if !p.New() || reads == set {
		return
	}
	c := p.Control("language")
	c.hint("By the settings, alerts are in Chinese. Change that under Settings for all channels, or here for this one alone.",
		"按目前的设置，提醒使用英文。可在“设置”中为所有渠道改成中文，或在这里只改这个渠道。")
	for _, s := range p.Sections {
		s.Controls = slices.DeleteFunc(s.Controls, func(other *control) bool { return other == c })
		if s.ID == "main" {
			s.Controls = append(s.Controls, c)
		}
	}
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
		return tree.Merge(tree.Without(settings, "url"), implied), ok
	}
	return tree.Merge(settings, radar.Fields{{Name: "type", Value: radar.Text("webhook")}}), ok
}

func (ed *editor) postChannel(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.open(r, store.KindChannel, channelSections)
	if err != nil {
		return err
	}
	p := &channelPage{draft: d}
	p.offerLanguage(ed.pages.Reader(r).Language, ed.Plan().Language)
	settings, ok := p.settings()
	id, err := ed.id(r.Context(), d, settings)
	if err != nil {
		return err
	}
	switch action := cmp.Or(d.Values.Get("do"), "save"); {
	case !ok:
	case action == "test":
		change := d.change(settings, id)
		ch, err := ed.manage.TestUnsaved(r.Context(), d.user, change)
		if d.Outcome = tested(ch, err); d.Outcome == nil {
			if err := d.refused(err, change); err != nil {
				return err
			}
		}
	case action == "save":
		warnings, saved, err := ed.save(r.Context(), d, settings, id)
		if err != nil {
			return err
		}
		if saved {
			news := radar.Say("Channel %s is saved.", "渠道 %s 已保存。", ed.view(r.Context()).Plan.ChannelName(id))
			ed.pages.Redirect(w, r, ui.Local(d.Values.Get("next"), "/channels"), withWarnings(news, warnings))
			return nil
		}
	}
	return ed.show(w, r, "edit-channel", d, p)
}

// tested words what came of a test. It is nil if no message was tried.
func tested(ch *config.Channel, err error) *outcome {
	switch {
	case err == nil:
		return &outcome{Tone: "ok", Text: radar.Say("%s accepted the test message. See that it arrived.", "测试消息已发往 %s，请查收。", typeName(ch.Type))}
	case manage.ReasonOf(err) == manage.Unreachable:
		return &outcome{Tone: "bad", Text: radar.Say("The test did not get through: %s", "测试消息未能送达：%s", radar.Explain(err))}
	default:
		return nil
	}
}

func (ed *editor) testSaved(w http.ResponseWriter, r *http.Request) error {
	ch, err := ed.manage.TestChannel(r.Context(), access.User(r.Context()), r.PathValue("id"))
	result := tested(ch, err)
	if result == nil {
		return err
	}
	lead := ed.pages.Redirect
	if result.Tone != "ok" {
		lead = ed.pages.Refuse
	}
	lead(w, r, ui.Back(r, "/channels"), result.Text)
	return nil
}

package editor

import (
	"net/http"
	"strconv"
	"strings"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// These are the edits that one button on another page makes.

func (ed *editor) ignore(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	event, _ := strconv.ParseInt(r.PostFormValue("event"), 10, 64) // 0 if there is none
	ignoring := manage.Ignoring{Target: r.PathValue("id"), Field: strings.TrimSpace(r.PostFormValue("field")), Event: event}
	err := ed.manage.Ignore(ctx, access.User(ctx), ignoring, ui.Consent(r, manage.AskIfNeeded))
	return ed.pages.Answer(w, r, ui.Action{
		Title: radar.Say("Ignore this field?", "忽略此字段？"), Button: radar.Say("Ignore it", "仍然忽略"),
		Back: ui.Path("/targets/%s", ignoring.Target),
		Done: radar.Say("%s is ignored from now on. The target's editor can undo this.", "今后将忽略 %s，可在目标的编辑页撤销。", ignoring.Field),
	}, err)
}

func (ed *editor) unmute(w http.ResponseWriter, r *http.Request) error {
	ctx, id := r.Context(), r.PathValue("id")
	return ed.pages.Answer(w, r, ui.Action{
		Back: ui.Path("/targets/%s", id), Done: radar.Say("Nothing on this target is muted any more.", "这个目标不再自动静音任何内容。"),
	}, ed.manage.Unmute(ctx, access.User(ctx), id))
}

func (ed *editor) deleteGroup(w http.ResponseWriter, r *http.Request) error {
	g := ed.view(r.Context()).Plan.Group(r.PathValue("id"))
	if g == nil {
		return errNotFound
	}
	return ed.delete(w, r, store.KindGroup, g.Name,
		radar.Say("Its targets are still watched. The history is kept.", "其中的目标会继续监测。历史记录会保留。"))
}

func (ed *editor) deleteChannel(w http.ResponseWriter, r *http.Request) error {
	return ed.delete(w, r, store.KindChannel, ed.view(r.Context()).Plan.ChannelName(r.PathValue("id")),
		radar.Say("No more alerts will go there. The history is kept.", "之后不会再向它发送提醒。历史记录会保留。"))
}

func (ed *editor) delete(w http.ResponseWriter, r *http.Request, kind store.DefinitionKind, name string, note radar.Phrase) error {
	ctx, list := r.Context(), "/"+string(kind)+"s"
	err := ed.manage.Delete(ctx, access.User(ctx), manage.Deletion{Kind: kind, ID: r.PathValue("id")}, ui.Consent(r, manage.AskAlways))
	return ed.pages.Answer(w, r, ui.Action{
		Title: radar.Say("Delete %s?", "删除 %s？", name), Button: radar.Say("Delete", "删除"), Note: note,
		Back: list, Next: list, Done: radar.Say("Deleted %s.", "已删除 %s。", name),
	}, err)
}

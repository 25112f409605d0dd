package editor

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// These are the edits that one button on another page makes.

var changedMeanwhile = radar.Say("Someone else made a change at the same moment, so nothing was saved. Try again.", "别人恰好同时做了修改，因此没有保存，请重试。")

// apply saves edits and leads on to next with the news, or with why they were refused.
func (ed *editor) apply(w http.ResponseWriter, r *http.Request, next string, news radar.Phrase, edits ...config.Edit) error {
	_, err := ed.Live.Save(r.Context(), edits...)
	mistakes, invalid := errors.AsType[config.Mistakes](err)
	switch {
	case err == nil:
		ed.pages.Redirect(w, r, next, news)
	case invalid:
		ed.pages.Refuse(w, r, next, radar.Say("Nothing was changed: %s", "没有做任何修改：%s", mistakes[0].String()))
	case errors.Is(err, config.ErrReadOnly):
		ed.pages.Refuse(w, r, next, inTheFile)
	case errors.Is(err, config.ErrStale), errors.Is(err, config.ErrNotFound):
		ed.pages.Refuse(w, r, next, changedMeanwhile)
	default:
		return err
	}
	return nil
}

// amend changes one setting of a target, or shows the line for it if the target is in the file.
func (ed *editor) amend(w http.ResponseWriter, r *http.Request, d definition, name string, v radar.Value, news radar.Phrase) error {
	back := ui.Back(r, ui.Path("/targets/%s", r.PathValue("id")))
	if d.Origin != store.OriginFile {
		return ed.apply(w, r, back, news, d.changed(store.KindTarget, put(d.settings, name, v)))
	}
	ed.pages.Render(w, r, http.StatusOK, "edit-line", struct{ ID, Line, Back string }{d.Name, name + ": " + v.String(), back})
	return nil
}

func (ed *editor) ignore(w http.ResponseWriter, r *http.Request) error {
	ctx, name := r.Context(), strings.TrimSpace(r.PostFormValue("field"))
	d, err := ed.definition(ctx, store.KindTarget, r.PathValue("id"))
	if err != nil {
		return err
	}
	if name == "" {
		ed.pages.Error(w, r, http.StatusUnprocessableEntity, radar.Say("Name the field to ignore.", "请指明要忽略的字段。"))
		return nil
	}
	if err := ed.noteNoise(ctx, r.PathValue("id"), r.PostFormValue("event")); err != nil {
		return err
	}
	settings, err := ed.ignoring(ctx, d.settings, ed.Plan().Target(r.PathValue("id")), name)
	if err != nil {
		return err
	}
	return ed.amend(w, r, d, "ignore_fields", settings.Get("ignore_fields"),
		radar.Say("%s is ignored from now on. The target's editor can undo this.", "今后将忽略 %s，可在目标的编辑页撤销。", name))
}

// ignoring adds to a target's ignore_fields. A list of its own replaces the one that it inherits, so it starts from that.
func (ed *editor) ignoring(ctx context.Context, settings radar.Fields, t *config.Target, fields ...string) (radar.Fields, error) {
	if t == nil || len(fields) == 0 || !settings.Get("ignore_fields").IsNull() {
		return extend(settings, "ignore_fields", fields...), nil
	}
	inherited := slices.Clone(t.Ignore.Patterns())
	for _, origin := range []string{store.OriginFile, store.OriginWeb} {
		d, err := ed.definition(ctx, store.KindSettings, origin)
		if err != nil {
			return nil, err
		}
		global := textsOf(d.settings.Get("ignore_fields"))
		inherited = slices.DeleteFunc(inherited, func(pattern string) bool { return slices.Contains(global, pattern) })
	}
	return extend(settings, "ignore_fields", append(inherited, fields...)...), nil
}

// noteNoise records feedback on an event, if it is one of the target's.
func (ed *editor) noteNoise(ctx context.Context, target, event string) error {
	id, _ := strconv.ParseInt(event, 10, 64) // 0, which no event has, if there is none
	e, found, err := ed.Store.Event(ctx, id)
	if err != nil || !found || e.Target != target {
		return err
	}
	return ed.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.AddFeedback(ctx, id, store.Noise, time.Now()) })
}

func (ed *editor) unmute(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.definition(r.Context(), store.KindTarget, r.PathValue("id"))
	if err != nil {
		return err
	}
	return ed.amend(w, r, d, "learn_noise", radar.Bool(false), radar.Say("Nothing on this target is muted any more.", "这个目标不再自动静音任何内容。"))
}

// ticked returns the posted targets that can be changed here, and a sentence about the others. With none, it answers the request.
func (ed *editor) ticked(w http.ResponseWriter, r *http.Request) (targets []definition, others radar.Phrase, err error) {
	inFile, seen := 0, map[string]bool{}
	for _, id := range r.PostForm["id"] {
		switch d, err := ed.definition(r.Context(), store.KindTarget, id); {
		case errors.Is(err, errNotFound), err == nil && seen[d.Name]:
		case err != nil:
			return nil, others, err
		case d.Origin == store.OriginFile:
			seen[d.Name], inFile = true, inFile+1
		default:
			seen[d.Name], targets = true, append(targets, d)
		}
	}
	if inFile > 0 {
		others = radar.Say(" %s can only be changed in the configuration file.", "有 %s只能在配置文件中修改。", countTargets(inFile))
	}
	if targets == nil {
		ed.pages.Refuse(w, r, ui.Back(r, "/targets"), radar.Say("Tick at least one target that was added here.%s", "请至少勾选一个在网页中添加的目标。%s", others))
	}
	return targets, others, nil
}

func (ed *editor) move(w http.ResponseWriter, r *http.Request) error {
	targets, others, err := ed.ticked(w, r)
	if targets == nil {
		return err
	}
	group := r.PostFormValue("group")
	file, err := ed.definition(r.Context(), store.KindSettings, store.OriginFile)
	if err != nil {
		return err
	}
	var edits []config.Edit
	for _, d := range targets {
		inherits := !d.settings.Get("use").IsNull() || !file.settings.Get("defaults").IsNull()
		v := radar.TextOrNull(group)
		if group == "" && inherits {
			v = radar.List(nil) // leaving the key out would let a template's or the defaults' group back in
		}
		edits = append(edits, d.changed(store.KindTarget, put(d.settings, "group", v)))
	}
	return ed.apply(w, r, ui.Back(r, "/targets"), radar.Say("Moved %s.%s", "已移动 %s。%s", countTargets(len(edits)), others), edits...)
}

// question asks before something is deleted.
type question struct {
	Title, Consequence radar.Phrase
	IDs, Names         []string
	// Action is where the answer goes, and Back where the user came from.
	Action, Back string
}

func (ed *editor) deleteTargets(w http.ResponseWriter, r *http.Request) error {
	targets, others, err := ed.ticked(w, r)
	if targets == nil {
		return err
	}
	count := countTargets(len(targets))
	q := question{
		Title: radar.Say("Delete %s?", "删除 %s？", count), Action: "/bulk/delete", Back: ui.Back(r, "/targets"),
		Consequence: radar.Say("Scanning stops. The history is kept, and can still be searched and exported.%s", "将停止扫描。历史记录会保留，仍可搜索和导出。%s", others),
	}
	var edits []config.Edit
	for _, d := range targets {
		q.IDs, q.Names = append(q.IDs, d.Name), append(q.Names, ed.Plan().Name(d.Name))
		edits = append(edits, config.Edit{Kind: store.KindTarget, ID: d.Name})
	}
	if r.PostFormValue("confirmed") == "" {
		ed.pages.Render(w, r, http.StatusOK, "edit-delete", q)
		return nil
	}
	return ed.apply(w, r, "/targets", radar.Say("Deleted %s. The history is kept.", "已删除 %s，历史记录仍然保留。", count), edits...)
}

// deleteOne deletes a group, which its targets leave, or a channel, which nothing may still name.
func (ed *editor) deleteOne(kind store.DefinitionKind) handler {
	list := "/" + string(kind) + "s"
	return func(w http.ResponseWriter, r *http.Request) error {
		d, err := ed.definition(r.Context(), kind, r.PathValue("id"))
		if err != nil {
			return err
		}
		edits := []config.Edit{{Kind: kind, ID: d.Name}}
		consequence := radar.Say("No more alerts will go there. The history is kept.", "之后不会再向它发送提醒。历史记录会保留。")
		if g := ed.Plan().Group(d.Name); kind == store.KindGroup && g != nil {
			consequence = radar.Say("Its targets leave it and are still watched. The history is kept.", "其中的目标会移出分组并继续监测。历史记录会保留。")
			for _, t := range g.Targets {
				member, err := ed.definition(r.Context(), store.KindTarget, t.ID)
				if err != nil {
					return err
				}
				if slices.ContainsFunc(edits[1:], func(e config.Edit) bool { return e.ID == member.Name }) {
					continue // another term of the same search
				}
				left := slices.DeleteFunc(textsOf(member.settings.Get("group")), func(id string) bool { return id == d.Name })
				edits = append(edits, member.changed(store.KindTarget, extend(without(member.settings, "group"), "group", left...)))
			}
		}
		_, _, err = ed.Live.Try(r.Context(), edits...)
		if mistakes, used := errors.AsType[config.Mistakes](err); used {
			ed.pages.Refuse(w, r, list, radar.Say("%s is still in use. Untick it first in: %s.", "%s 仍在使用中，请先在以下位置取消勾选：%s。", d.Name, subjects(mistakes)))
			return nil
		}
		if err == nil && r.PostFormValue("confirmed") == "" {
			ed.pages.Render(w, r, http.StatusOK, "edit-delete", question{
				Title: radar.Say("Delete %s?", "删除 %s？", d.Name), Consequence: consequence, Action: ui.Path(list+"/%s/delete", d.Name), Back: list,
			})
			return nil
		}
		return ed.apply(w, r, list, radar.Say("Deleted %s.", "已删除 %s。", d.Name), edits...)
	}
}

// subjects names the targets, groups and settings that mistakes are about.
func subjects(mistakes config.Mistakes) radar.Phrase {
	var en, zh []string
	for _, m := range mistakes {
		name := cmp.Or(m.About(), radar.Say("settings", "设置"))
		en, zh = append(en, name.EN), append(zh, name.ZH)
	}
	return radar.Phrase{EN: strings.Join(slices.Compact(en), ", "), ZH: strings.Join(slices.Compact(zh), "、")}
}

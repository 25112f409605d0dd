package editor

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const (
	maxAddresses = 2000
	// listedLines is how many bad addresses are named; a list that is wrong throughout would bury the form.
	listedLines = 5
)

// manyPage adds a target for each of many addresses, all with one template.
type manyPage struct {
	*draft
	Preview *preview
	Notes   []radar.Phrase

	ed *editor
	// ids and places hold the targets' ids and lines.
	ids     []string
	places  []int
	skipped int
}

func manySections(plan *config.Plan, _ *draft) []*section {
	return []*section{shown(
		field("addresses", asBlock, "Addresses", "网址").hint("One a line. Those already watched are skipped.", "每行一个。已在监测的会跳过。"),
		field("use", asChoice, "Template", "模板").hint("How the pages are read. Changing a template later changes all its targets.", "决定如何读取这些页面。以后修改模板，所有使用它的目标都会随之改变。").
			of(orUnset("Make one from the first page", "根据第一个页面生成", verbatim(plan.Templates...))...),
		intervalControl(), groupsControl(plan), triggersControl())}
}

func (ed *editor) showMany(w http.ResponseWriter, r *http.Request) error {
	return ed.manyWith(w, r, nil)
}

func (ed *editor) manyWith(w http.ResponseWriter, r *http.Request, addresses []string) error {
	d := &draft{Kind: store.KindTarget, form: form{Sections: manySections(ed.Plan(), nil), Values: url.Values{"addresses": {strings.Join(addresses, "\n")}}}}
	return ed.show(w, r, "edit-many", d, &manyPage{draft: d})
}

func (ed *editor) postMany(w http.ResponseWriter, r *http.Request) error {
	d, err := ed.open(r, store.KindTarget, manySections)
	if err != nil {
		return err
	}
	p := &manyPage{draft: d, ed: ed}
	saved, err := p.act(r.Context())
	if saved {
		p.announce(w, r)
		return nil
	}
	if err := p.refused(err); err != nil {
		return err
	}
	return ed.show(w, r, "edit-many", d, p)
}

func (p *manyPage) announce(w http.ResponseWriter, r *http.Request) {
	next, news := "/targets", radar.Say("Added %s.", "已添加 %s。", countTargets(len(p.ids)))
	if p.skipped > 0 {
		news = radar.Say("%s Skipped %d already watched or repeated.", "%s跳过了 %d 个已在监测或重复的网址。", news, p.skipped)
	}
	for _, note := range p.Notes {
		news = radar.Say("%s%s", "%s%s", news, note)
	}
	if len(p.ed.Plan().Channels) == 0 {
		next = "/new-channel?next=/targets"
	}
	p.ed.pages.Redirect(w, r, next, news)
}

func countTargets(n int) radar.Phrase { return radar.Count(n, "target", "targets", "个目标") }

func (p *manyPage) complain(what problem) {
	box := p.Control("addresses")
	box.Problems = append(box.Problems, what)
}

// act previews the first target, or saves them all.
func (p *manyPage) act(ctx context.Context) (saved bool, err error) {
	common, ok := p.read()
	addresses := p.addresses()
	if !ok || p.Faulty() {
		return false, nil
	}
	many, err := p.ed.manage.Many(ctx, p.user, addresses, tree.Without(common, "addresses"))
	if err != nil {
		return false, err
	}
	p.ids = many.IDs
	var seen reply
	if common.Get("use").IsNull() {
		if seen, err = p.makeTemplate(ctx, many); err != nil {
			return false, err
		}
	}
	if p.Values.Get("do") == "preview" {
		return false, p.preview(ctx, many)
	}
	look, err := many.Save(ctx, seen.page())
	p.Notes = []radar.Phrase{remarkOn(look)}
	return err == nil, err
}

func (p *manyPage) firstPage(ctx context.Context, many *manage.Many) (*config.Target, reply, error) {
	t, err := many.First(ctx)
	if err != nil {
		return nil, reply{}, err
	}
	page, err := p.ed.fetch(ctx, t.Request, replyLife)
	return t, page, err
}

func (p *manyPage) makeTemplate(ctx context.Context, many *manage.Many) (reply, error) {
	t, page, err := p.firstPage(ctx, many)
	if err != nil {
		return page, err
	}
	doubt, err := many.ShareTemplate(ctx, t, page.page())
	if !doubt.IsZero() {
		p.Notes = append(p.Notes, doubt)
	}
	return page, err
}

// addresses returns those that are not watched yet, and notes the line of each.
func (p *manyPage) addresses() (addresses []string) {
	seen := map[string]bool{}
	for _, t := range p.ed.Plan().Targets {
		seen[t.Request.URL.Reveal()] = true
	}
	for i, line := range strings.Split(p.Values.Get("addresses"), "\n") {
		found := addressesIn(line)
		if line = strings.TrimSpace(line); found == nil && line != "" {
			found = []string{line} // for the validator to judge
		}
		for _, address := range found {
			if seen[address] {
				p.skipped++
				continue
			}
			seen[address], addresses, p.places = true, append(addresses, address), append(p.places, i+1)
		}
		if len(addresses) > maxAddresses {
			p.complain(problem{Phrase: radar.Say("That is over %d addresses. Add them in parts.", "网址超过了 %d 个，请分批添加。", maxAddresses)})
			return nil
		}
	}
	if addresses == nil {
		p.complain(problem{Phrase: radar.Say("Paste at least one address that is not watched yet.", "请至少粘贴一个尚未监测的网址。")})
	}
	return addresses
}

func (p *manyPage) preview(ctx context.Context, many *manage.Many) error {
	t, page, err := p.firstPage(ctx, many)
	if err == nil {
		p.Preview = previewOf(extracted(t, page.doc), t)
	}
	return err
}

// refused names the line of each bad address, and tells once of what is wrong with them all.
func (p *manyPage) refused(err error) error {
	mistakes, invalid := errors.AsType[config.Mistakes](err)
	switch reason := manage.ReasonOf(err); {
	case reason == manage.Stale || reason == manage.Taken:
		p.Problems = append(p.Problems, problem{Phrase: radar.Say(
			"Someone else made a change at the same moment, so nothing was saved. Try again.", "别人恰好同时做了修改，因此没有保存，请重试。")})
		return nil
	case reason == manage.Unreachable:
		p.complain(problem{Phrase: onLine(p.places[0], radar.Explain(err))})
		return nil
	case !invalid:
		return err
	}
	lineOf, bad := map[string]int{}, 0
	for i, id := range p.ids {
		lineOf[config.Subject(store.KindTarget, id)] = p.places[i]
	}
	for _, m := range mistakes {
		switch line := lineOf[m.Subject]; {
		case line > 0 && slices.Equal(m.Path, []string{"url"}):
			if bad++; bad <= listedLines {
				what := explain(m)
				what.Phrase = onLine(line, what.Phrase)
				p.complain(what)
			}
		case line == 0 || line == p.places[0]:
			p.place(config.Mistakes{m}, m.Subject, false)
		}
	}
	if bad > listedLines {
		p.complain(problem{Phrase: radar.Say("And %d more.", "另有 %d 个网址有误。", bad-listedLines)})
	}
	return nil
}

func onLine(line int, what radar.Phrase) radar.Phrase {
	return radar.Say("Line %d: %s", "第 %d 行：%s", line, what)
}

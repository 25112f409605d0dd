package editor

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/setup"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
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
	// edits end with one for each target; ids and places hold those targets' ids and lines.
	edits   []config.Edit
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
	p, ctx := &manyPage{draft: d, ed: ed}, r.Context()
	plan, err := p.prepare(ctx)
	switch {
	case plan == nil:
	case d.Values.Get("do") == "preview":
		p.preview(ctx, plan.Named(p.ids[0])[0])
	default:
		if _, err = ed.Live.Save(ctx, p.edits...); err == nil {
			p.announce(w, r)
			return nil
		}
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

// prepare makes the edits and returns the plan that they would give, or nil.
func (p *manyPage) prepare(ctx context.Context) (*config.Plan, error) {
	common, ok := p.read()
	addresses := p.addresses()
	if !ok || p.Faulty() {
		return nil, nil
	}
	common = without(common, "addresses")
	surveyor, taken := p.ed.surveyor(), p.ed.usedIDs(ctx)
	for _, address := range addresses {
		p.ids = append(p.ids, surveyor.FreeID(address, taken...))
		taken = append(taken, p.ids[len(p.ids)-1])
	}
	try := func(first ...config.Edit) (*config.Plan, error) {
		p.edits = first
		for i, address := range addresses {
			own := radar.Fields{{Name: "id", Value: radar.Text(p.ids[i])}, {Name: "name", Value: radar.Text(nameFor(address))}, {Name: "url", Value: radar.Text(address)}}
			p.edits = append(p.edits, config.Edit{Kind: store.KindTarget, Origin: store.OriginWeb, Body: config.YAML(radar.Object(merge(own, common)))})
		}
		plan, _, err := p.ed.Live.Try(ctx, p.edits...)
		return plan, err
	}
	plan, err := try()
	if err != nil || !common.Get("use").IsNull() {
		return plan, err
	}
	first := plan.Named(p.ids[0])[0]
	template, ok := p.templateFrom(ctx, first)
	if !ok {
		return nil, nil
	}
	settings, err := p.ed.definition(ctx, store.KindSettings, store.OriginWeb)
	if err != nil {
		return nil, err
	}
	name := freeID(strings.TrimRight(p.ids[0], "-0123456789"), "page", func(name string) bool { return slices.Contains(plan.Templates, name) })
	common = put(common, "use", radar.Text(name))
	withTemplate := func() (*config.Plan, error) {
		return try(settings.changed(store.KindSettings, put(settings.settings, "templates."+name, radar.Object(template))))
	}
	if plan, err = withTemplate(); err != nil || p.Values.Get("do") == "preview" {
		return plan, err
	}
	noise, remark := p.ed.quieten(ctx, plan.Named(p.ids[0])[0])
	template, p.Notes = merge(template, noise), []radar.Phrase{remark}
	return withTemplate()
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

// nameFor leaves out the query, which may hold a secret, but for the id that many shops keep there.
func nameFor(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return describe.Clip(strings.TrimSpace(strings.TrimPrefix(u.Host, "www.")+strings.TrimSuffix(u.Path, "/")+" "+u.Query().Get("id")), 80)
}

// templateFrom takes the best proposal that reads the page itself, since another page has another feed.
func (p *manyPage) templateFrom(ctx context.Context, t *config.Target) (radar.Fields, bool) {
	page, err := p.ed.fetch(ctx, t.Request, replyLife)
	var survey setup.Survey
	if err == nil {
		survey, err = p.ed.surveyor().Examine(page.doc, t.Request, "")
	}
	if err != nil {
		p.complain(problem{Phrase: onLine(p.places[0], radar.Explain(err))})
		return nil, false
	}
	if !survey.Warning.IsZero() {
		p.Notes = append(p.Notes, survey.Warning)
	}
	for _, proposal := range survey.Proposals {
		if proposal.Request.URL == t.Request.URL {
			return without(proposal.Settings, "id", "name", "url"), true
		}
	}
	return nil, true
}

func (p *manyPage) preview(ctx context.Context, t *config.Target) {
	page, err := p.ed.fetch(ctx, t.Request, replyLife)
	if err != nil {
		p.complain(problem{Phrase: onLine(p.places[0], radar.Explain(err))})
		return
	}
	p.Preview = previewOf(extracted(t, page.doc), t)
}

// refused names the line of each bad address, and tells once of what is wrong with them all.
func (p *manyPage) refused(err error) error {
	mistakes, invalid := errors.AsType[config.Mistakes](err)
	if errors.Is(err, config.ErrStale) || errors.Is(err, config.ErrExists) {
		p.Problems = append(p.Problems, problem{Phrase: changedMeanwhile})
		return nil
	} else if !invalid {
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

package editor

import (
	"cmp"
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
	// listedLines is how many bad lines are named; a list that is wrong throughout would bury the form.
	listedLines = 5
	// newTemplate is the choice of making a template from the first page.
	newTemplate = "(new)"
)

// manyPage adds a target for each of many addresses.
type manyPage struct {
	*draft
	Preview *preview
	Notes   []radar.Phrase
	// News and Results tell what came of the good lines, while the form has the bad ones.
	News    radar.Phrase
	Results *results

	ed   *editor
	many *manage.Many
}

func manySections(plan *config.Plan, d *draft) []*section {
	readings := verbatim(plan.Templates...)
	if manage.May(d.user, manage.Administer) {
		readings = slices.Insert(readings, 0, choice(newTemplate, "All like the first page, by a new template", "都与第一个页面相同（生成新模板）"))
	}
	return []*section{shown(
		field("addresses", asBlock, "Addresses", "网址").hint(
			"One a line, with a name beside it if you like. Those already watched are skipped.", "每行一个，旁边可以写上名称。已在监测的会跳过。"),
		field("use", asChoice, "How to read them", "读取方式").hint(
			"A template suits pages of one site. Changing it later changes all its targets.",
			"同一网站的页面适合用模板。以后修改模板，所有使用它的目标都会随之改变。").
			of(orUnset("Work out each address by itself", "逐个自动识别", readings)...),
		intervalControl(), groupsControl(plan), triggersControl())}
}

func (ed *editor) showMany(w http.ResponseWriter, r *http.Request) error {
	return ed.manyWith(w, r, nil)
}

// manyWith starts the form with some addresses, and with the groups that the request has chosen.
func (ed *editor) manyWith(w http.ResponseWriter, r *http.Request, addresses []string) error {
	values := url.Values{"addresses": {strings.Join(addresses, "\n")}, "group": ed.firstGroups(r)}
	view := ed.view(r.Context())
	d := &draft{Kind: store.KindTarget, user: view.User, form: form{Values: values}}
	d.Sections = manySections(view.Plan, d)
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
		return p.announce(w, r)
	}
	if err := p.refused(err); err != nil {
		return err
	}
	p.nameBadLines()
	return ed.show(w, r, "edit-many", d, p)
}

// announce leads to the results. If some lines were bad, it shows the results above the form, which keeps those lines.
func (p *manyPage) announce(w http.ResponseWriter, r *http.Request) (err error) {
	var left []string
	skipped := 0
	for _, line := range p.many.Lines {
		if line.Refused() {
			left = append(left, cmp.Or(line.Text, lineOf(line.Address)))
		} else if line.Watched {
			skipped++
		}
	}
	p.News = radar.Say("Added %s.", "已添加 %s。", countTargets(len(p.many.New())))
	if skipped > 0 {
		p.News = radar.Say("%s Skipped %d already watched or repeated.", "%s跳过了 %d 个已在监测或重复的网址。", p.News, skipped)
	}
	for _, note := range p.Notes {
		p.News = radar.Say("%s%s", "%s%s", p.News, note)
	}
	query := resultsQuery(p.many.Lines, p.Values["group"])
	if left == nil {
		p.ed.pages.Redirect(w, r, resultsPath+"?"+query.Encode(), p.News)
		return nil
	}
	if p.Results, err = p.ed.results(r.Context(), query); err != nil {
		return err
	}
	p.Results.addRefused(p.many.Lines)
	p.Values.Set("addresses", strings.Join(left, "\n"))
	if p.Values.Get("use") == newTemplate {
		p.Sections = manySections(p.ed.view(r.Context()).Plan, p.draft)
		p.Values.Set("use", p.many.Template())
	}
	return p.ed.show(w, r, "edit-many", p.draft, p)
}

func countTargets(n int) radar.Phrase { return radar.Count(n, "target", "targets", "个目标") }

func (p *manyPage) complain(what problem) {
	box := p.Control("addresses")
	box.Problems = append(box.Problems, what)
}

// act previews the first target, or saves them all.
func (p *manyPage) act(ctx context.Context) (saved bool, err error) {
	common, ok := p.read()
	if !ok {
		return false, nil
	}
	sharing := p.Values.Get("use") == newTemplate
	if sharing {
		common = tree.Without(common, "use")
	}
	if p.many, err = p.ed.manage.Many(ctx, p.user, p.Values.Get("addresses"), tree.Without(common, "addresses")); err != nil {
		return false, err
	}
	if len(p.many.New()) == 0 {
		p.complain(problem{Phrase: radar.Say("Paste at least one address that is not watched yet.", "请至少粘贴一个尚未监测的网址。")})
		return false, nil
	}
	var seen manage.Page
	if sharing {
		if seen, err = p.makeTemplate(ctx); err != nil {
			return false, err
		}
	}
	if p.Values.Get("do") == "preview" {
		return false, p.preview(ctx)
	}
	look, err := p.many.Save(ctx, seen)
	p.Notes = []radar.Phrase{remarkOn(look)}
	return err == nil, err
}

func (p *manyPage) makeTemplate(ctx context.Context) (manage.Page, error) {
	t, err := p.many.First(ctx)
	if err != nil {
		return manage.Page{}, err
	}
	page, err := p.ed.manage.Fetch(ctx, p.user, t.Request)
	if err != nil {
		return page, err
	}
	doubt, err := p.many.ShareTemplate(ctx, t, page)
	if !doubt.IsZero() {
		p.Notes = append(p.Notes, doubt)
	}
	return page, err
}

func (p *manyPage) preview(ctx context.Context) error {
	t, result, err := p.many.Preview(ctx)
	if err == nil {
		p.Preview, p.Notes = previewOf(result, t), append(p.Notes, result.Warnings...)
	}
	return err
}

// refused shows an error that the user can mend, and returns any other.
func (p *manyPage) refused(err error) error {
	mistakes, invalid := errors.AsType[config.Mistakes](err)
	switch reason := manage.ReasonOf(err); {
	case reason == manage.Stale || reason == manage.Taken:
		p.Problems = append(p.Problems, problem{Phrase: radar.Say(
			"Someone else made a change at the same moment, so nothing was saved. Try again.", "别人恰好同时做了修改，因此没有保存，请重试。")})
	case reason == manage.Unreachable:
		p.complain(problem{Phrase: onLine(p.many.New()[0].Number, radar.Explain(err))})
	case reason == manage.Invalid:
		p.complain(problem{Phrase: radar.Explain(err)})
	case invalid:
		// The targets differ only in their addresses, so the first one's mistakes are those of all.
		for _, m := range mistakes {
			if m.Subject == mistakes[0].Subject {
				p.place(config.Mistakes{m}, m.Subject, false)
			}
		}
	default:
		return err
	}
	return nil
}

func (p *manyPage) nameBadLines() {
	if p.many == nil {
		return
	}
	bad := 0
	for _, line := range p.many.Lines {
		if !line.Refused() {
			continue
		}
		if bad++; bad <= listedLines {
			what := explain(line.Mistake)
			what.Phrase, what.Warning = onLine(line.Number, what.Phrase), p.Preview != nil
			p.complain(what)
		}
	}
	if bad > listedLines {
		p.complain(problem{Phrase: radar.Say("And %d more.", "另有 %d 个网址有误。", bad-listedLines), Warning: p.Preview != nil})
	}
}

func onLine(line int, what radar.Phrase) radar.Phrase {
	return radar.Say("Line %d: %s", "第 %d 行：%s", line, what)
}

package manage

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/ids"
	"plfm-radar/internal/config/preset"
	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/manage/pasted"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// MaxAddresses is the most that one pasted text may hold, counting lines that have none.
const MaxAddresses = 2000

// Line is one address of a pasted text, or a line that has none.
type Line struct {
	// Number counts from 1. Addresses on one line share it.
	Number int
	pasted.Address
	// Text is the line, if it has no address.
	Text string
	// ID is that of its new target or, if Watched, of the one that it already has.
	ID      string
	Watched bool
	// Mistake says why it has no target.
	Mistake config.Mistake
}

// Refused reports whether nothing came of the line.
func (l Line) Refused() bool { return !l.Mistake.Phrase.IsZero() }

// Many is a target for each of many addresses, not yet saved.
type Many struct {
	Lines []Line

	manager Manager
	user    radar.User
	common  radar.Fields
	// template is the change of the settings that adds the template that they share, if one is made.
	template []Change
}

// Many prepares a target for each address of a pasted text, all with some settings in common. Unless those
// name a template, each is left to its first scan. A bad line is refused by itself.
func (m Manager) Many(ctx context.Context, user radar.User, text string, common radar.Fields) (*Many, error) {
	if err := Allow(user, Edit); err != nil {
		return nil, err
	}
	lines, err := linesOf(text)
	if err != nil {
		return nil, err
	}
	pool, err := m.freeIDs(ctx, user, store.KindTarget)
	if err != nil {
		return nil, err
	}
	watched := watchedAddresses(m.engine.View(ctx, user).Plan)
	many := &Many{Lines: lines, manager: m, user: user, common: common}
	for i := range lines {
		line := &lines[i]
		if line.Refused() {
			continue
		}
		if line.ID, line.Watched = watched[placeOf(line.URL)]; !line.Watched {
			line.ID = pool.Take(ids.FromAddress(line.URL))
			watched[placeOf(line.URL)] = line.ID
		}
	}
	return many, many.refuseBad(ctx)
}

func linesOf(text string) (lines []Line, err error) {
	number := 0
	for line := range strings.Lines(text) {
		if number++; pasted.IsComment(line) {
			continue
		}
		found := pasted.Line(line)
		if len(found) == 0 {
			lines = append(lines, Line{Number: number, Text: strings.TrimSpace(line), Mistake: config.Mistake{Phrase: pasted.NoAddress}})
		}
		for _, address := range found {
			lines = append(lines, Line{Number: number, Address: address})
		}
		if len(lines) > MaxAddresses {
			return nil, refuse(Invalid, "that is over %d addresses; add them in parts", "网址超过了 %d 个，请分批添加", MaxAddresses)
		}
	}
	return lines, nil
}

// watchedAddresses has the ids of the targets by their places. A feed stands also for the page that it links to.
func watchedAddresses(plan *config.Plan) map[string]string {
	watched := map[string]string{}
	for _, t := range plan.Targets() {
		if t.Kind() == radar.KindFeed || t.Kind() == radar.KindRank {
			watched[placeOf(t.Link)] = t.ID
		}
	}
	for _, t := range plan.Targets() {
		watched[placeOf(t.Request.URL.Reveal())] = t.ID
	}
	return watched
}

// placeOf is the same for addresses that differ in a last slash alone, or that lead to one target of a preset.
func placeOf(address string) string {
	if id, own, known := preset.Recognise(address); known {
		address = cmp.Or(own, id)
	}
	return strings.TrimSuffix(address, "/")
}

// refuseBad has the validator judge the addresses. What is wrong with them all is returned once.
func (b *Many) refuseBad(ctx context.Context) error {
	if len(b.New()) == 0 {
		return nil
	}
	_, err := b.First(ctx)
	mistakes, invalid := errors.AsType[config.Mistakes](err)
	if !invalid {
		return err
	}
	bad := map[string]config.Mistake{}
	var common config.Mistakes
	for _, m := range mistakes {
		if slices.Equal(m.Path, radar.At("url")) {
			bad[m.Subject] = m
		} else if len(common) == 0 || m.Subject == common[0].Subject {
			common = append(common, m)
		}
	}
	for i, line := range b.Lines {
		if m, isBad := bad[config.Subject(store.KindTarget, line.ID)]; isBad {
			b.Lines[i].ID, b.Lines[i].Watched, b.Lines[i].Mistake = "", false, m
		}
	}
	if len(common) > 0 {
		return common
	}
	return nil
}

// New returns the lines that get a target.
func (b *Many) New() []Line {
	return slices.DeleteFunc(slices.Clone(b.Lines), func(l Line) bool { return l.Watched || l.Refused() })
}

func (b *Many) changes() []Change {
	changes := slices.Clone(b.template)
	for _, line := range b.New() {
		own := radar.Fields{{Name: "id", Value: radar.Text(line.ID)}, {Name: "url", Value: radar.Text(line.URL)}}
		name := describe.Clip(line.Name, 200)
		if b.common.Get("use").IsNull() {
			own.Set("kind", radar.Text(string(radar.KindAuto)))
		} else {
			name = cmp.Or(name, nameFor(line.URL))
		}
		own = tree.Put(own, "name", radar.TextOrNull(name))
		changes = append(changes, Change{Kind: store.KindTarget, Settings: tree.Merge(own, b.common)})
	}
	return changes
}

// nameFor leaves out the query, which may hold a secret, but for the id that many shops keep there.
func nameFor(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	name := config.NameAfter(u.Host + strings.TrimSuffix(u.Path, "/") + " " + u.Query().Get("id"))
	return describe.Clip(strings.TrimSpace(name), 80)
}

// First validates all the targets, and returns the first as it would be saved.
func (b *Many) First(ctx context.Context) (*config.Target, error) {
	plan, _, err := b.manager.Try(ctx, b.user, b.changes()...)
	if err != nil {
		return nil, err
	}
	return plan.Named(b.New()[0].ID)[0], nil
}

// ShareTemplate has all the targets use a new template that reads the first one's page. It returns any doubt about that page.
func (b *Many) ShareTemplate(ctx context.Context, first *config.Target, page Page) (radar.Phrase, error) {
	if err := Allow(b.user, Administer); err != nil {
		return radar.Phrase{}, err
	}
	survey, err := b.manager.surveyor().Examine(page.Document, first.Request, "")
	if err != nil {
		return radar.Phrase{}, unreachable(err)
	}
	var template radar.Fields
	// An advertised feed will not do, since another page has another.
	if i := slices.IndexFunc(survey.Proposals, func(p setup.Proposal) bool { return p.Request.URL == first.Request.URL }); i >= 0 {
		template = tree.Without(survey.Proposals[i].Settings, "id", "name", "url")
	}
	settings, err := b.manager.definition(ctx, store.KindSettings, store.OriginWeb)
	if err != nil {
		return radar.Phrase{}, err
	}
	name := ids.Without(b.manager.engine.Plan().Templates...).Free(ids.FromAddress(b.New()[0].URL))
	b.common = tree.Put(b.common, "use", radar.Text(name))
	withTemplate := tree.Put(settings.Settings, "templates."+name, radar.Object(template))
	b.template = []Change{{Kind: store.KindSettings, Settings: withTemplate, Version: settings.Version()}}
	return survey.Warning, nil
}

// Template names the one that the targets use, if any.
func (b *Many) Template() string { return b.common.Get("use").String() }

// Save adds all the targets or none. A new template first gets a second look at the page that it was made from.
func (b *Many) Save(ctx context.Context, page Page) (look SecondLook, err error) {
	if b.template != nil {
		first, err := b.First(ctx)
		if err != nil {
			return look, err
		}
		look = b.manager.lookTwice(ctx, b.user, first, page)
	}
	if _, err = b.manager.Save(ctx, b.user, AskIfNeeded, b.changes()...); err != nil {
		return look, err
	}
	var added []string
	for _, line := range b.New() {
		added = append(added, line.ID)
	}
	b.manager.seed(ctx, &look, added...)
	return look, nil
}

// Preview returns the first new target with what it would read now; without a template, as it would be recognised.
func (b *Many) Preview(ctx context.Context) (*config.Target, extract.Result, error) {
	t, err := b.First(ctx)
	if err != nil {
		return nil, extract.Result{}, err
	}
	return b.manager.preview(ctx, b.user, t)
}

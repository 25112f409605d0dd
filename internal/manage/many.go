package manage

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/ids"
	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// Many is a target for each of many addresses, not yet saved.
type Many struct {
	// IDs are in the order of the addresses.
	IDs []string

	manager   Manager
	user      radar.User
	addresses []string
	common    radar.Fields
	// template is the change of the settings that adds the template that they share, if one is made.
	template []Change
}

// Many prepares targets for addresses, all with some settings in common.
func (m Manager) Many(ctx context.Context, user radar.User, addresses []string, common radar.Fields) (*Many, error) {
	pool, err := ids.Load(ctx, m.engine.Store.Reader, store.KindTarget)
	if err != nil {
		return nil, err
	}
	many := &Many{manager: m, user: user, addresses: addresses, common: common}
	for _, address := range addresses {
		many.IDs = append(many.IDs, pool.Take(ids.FromAddress(address)))
	}
	return many, nil
}

func (b *Many) changes() []Change {
	changes := slices.Clone(b.template)
	for i, address := range b.addresses {
		own := radar.Fields{
			{Name: "id", Value: radar.Text(b.IDs[i])},
			{Name: "name", Value: radar.Text(nameFor(address))},
			{Name: "url", Value: radar.Text(address)},
		}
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
	name := strings.TrimPrefix(u.Host, "www.") + strings.TrimSuffix(u.Path, "/") + " " + u.Query().Get("id")
	return describe.Clip(strings.TrimSpace(name), 80)
}

// First validates all the targets, and returns the first as it would be saved.
func (b *Many) First(ctx context.Context) (*config.Target, error) {
	plan, _, err := b.manager.Try(ctx, b.user, b.changes()...)
	if err != nil {
		return nil, err
	}
	return plan.Named(b.IDs[0])[0], nil
}

// ShareTemplate has all the targets use a new template that reads the first one's page. It returns any doubt about that page.
func (b *Many) ShareTemplate(ctx context.Context, first *config.Target, page Page) (radar.Phrase, error) {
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
	name := ids.Without(b.manager.engine.Plan().Templates...).Free(ids.FromAddress(b.addresses[0]))
	b.common = tree.Put(b.common, "use", radar.Text(name))
	withTemplate := tree.Put(settings.Settings, "templates."+name, radar.Object(template))
	b.template = []Change{{Kind: store.KindSettings, Settings: withTemplate, Version: settings.Version()}}
	return survey.Warning, nil
}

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
	b.manager.seed(ctx, &look, b.IDs...)
	return look, nil
}

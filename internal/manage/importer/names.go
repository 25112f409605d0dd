package importer

import (
	"cmp"
	"context"
	"net/url"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/ids"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// title is the name that the file gives, or else the address in short.
func (d *draft) title() string {
	u, err := url.Parse(d.compiled.Link)
	switch {
	case d.Name != "" || err != nil:
		return d.Name
	case d.get("preset") != "" && d.compiled.Name != d.compiled.ID:
		return d.compiled.Name
	default:
		return describe.Clip(config.NameAfter(u.Host+u.Path), maxName)
	}
}

// name gives each draft its target's id. That of a removed target stays taken, since its history is kept under it.
func name(ctx context.Context, s *store.Store, drafts []*draft, prefix string) error {
	used, err := s.UsedIDs(ctx, store.KindTarget)
	if err != nil {
		return err
	}
	targets := ids.Without(used...)
	targets.Prefix = prefix
	for _, d := range drafts {
		switch {
		case d.Status == Refused:
		case d.twin != nil:
			d.ID = d.twin.ID
		case d.existing != nil:
			d.ID = d.existing.ID
		default:
			d.ID = targets.Take(cmp.Or(ids.Slug(d.wantedID), ids.FromAddress(d.URL)))
			if d.wantedID != "" && d.ID != prefix+d.wantedID {
				d.note("its id is %s, since the file's is taken, too long or not valid", "文件中的 id 已被占用、过长或无效，改用 %s", d.ID)
			}
		}
	}
	return nil
}

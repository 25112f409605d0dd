package importer

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/setup"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// ids hands out ids that are not taken.
type ids struct {
	taken map[string]bool
	// last is the highest suffix tried for each stem, so that many alike cost no more than one each.
	last map[string]int
}

func newIDs() ids {
	return ids{taken: map[string]bool{"new": true}, last: map[string]int{}} // the dashboard has pages at .../new
}

func (s ids) free(stem string) string {
	id := stem
	for s.taken[id] {
		s.last[stem] = max(s.last[stem], 1) + 1
		id = stem + "-" + strconv.Itoa(s.last[stem])
	}
	s.taken[id] = true
	return id
}

// slug makes text fit for an id; it is empty if the text has no letter or digit.
func slug(text string) string {
	const longest = 60
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' })
	runes := []rune(strings.TrimLeft(strings.Join(words, "-"), "-_."))
	return strings.TrimRight(string(runes[:min(len(runes), longest)]), "-.")
}

// title is the name that the file gives, or else the address in short.
func (d *draft) title() string {
	u, err := url.Parse(d.compiled.Link)
	switch {
	case d.Name != "" || err != nil:
		return d.Name
	case d.get("preset") != "" && d.compiled.Name != d.compiled.ID:
		return d.compiled.Name
	default:
		return describe.Clip(strings.TrimSuffix(strings.TrimPrefix(u.Host, "www.")+u.Path, "/"), maxName)
	}
}

// name gives each draft its target's id. That of a removed target stays taken, since its history is kept under it.
func name(ctx context.Context, s *store.Store, drafts []*draft) error {
	statuses, err := s.Statuses(ctx)
	if err != nil {
		return err
	}
	targets, stems := newIDs(), setup.Surveyor{Plan: &config.Plan{}}
	for id := range statuses {
		targets.taken[id] = true
	}
	for _, d := range drafts {
		switch {
		case d.Status == Refused:
		case d.twin != nil:
			d.ID = d.twin.ID
		case d.existing != nil:
			d.ID = d.existing.ID
		default:
			d.ID = targets.free(cmp.Or(slug(d.wantedID), slug(stems.FreeID(d.URL)), "page"))
			if d.wantedID != "" && d.ID != d.wantedID {
				d.note("its id is %s, since the file's is taken, too long or not valid", "文件中的 id 已被占用、过长或无效，改用 %s", d.ID)
			}
		}
	}
	return nil
}

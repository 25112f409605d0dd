package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/ids"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// group is one that the import makes, or gives keywords to.
type group struct {
	id, name string
	settings radar.Fields
	// version is that of its definition, if it has one already.
	version string
}

// grouping turns the names of folders and tags into groups.
type grouping struct {
	plan *config.Plan
	ids  *ids.Pool
	// byName finds an id by the groupKey of a group's id or name.
	byName map[string]string
	made   []*group
	edited []*group
	// home, if set, takes the place of any group that would be made.
	home string
}

// groupKey is the same however a name was typed: in either case, in full width, or with its accents apart.
func groupKey(name string) string { return strings.ToLower(norm.NFKC.String(name)) }

func newGrouping(plan *config.Plan, free *ids.Pool, home string) *grouping {
	g := &grouping{plan: plan, ids: free, home: home, byName: map[string]string{}}
	for _, known := range plan.Groups {
		g.byName[groupKey(known.Name)] = known.ID
	}
	for _, known := range plan.Groups {
		g.byName[groupKey(known.ID)] = known.ID
	}
	return g
}

// idOf makes the group if there is none of that name.
func (g *grouping) idOf(name string) string {
	key := groupKey(name)
	if g.byName[key] == "" && g.home != "" {
		return g.home
	}
	if g.byName[key] == "" {
		made := &group{id: g.ids.Take(cmp.Or(ids.Slug(key), "group")), name: name}
		made.settings = radar.Fields{{Name: "id", Value: radar.Text(made.id)}, {Name: "name", Value: radar.Text(name)}}
		g.byName[key], g.made = made.id, append(g.made, made)
	}
	return g.byName[key]
}

func (g *grouping) place(d *draft) {
	if g.home != "" && d.Status == Added && len(d.folders) == 0 {
		d.Groups = []string{g.home}
	}
	for _, folder := range d.folders {
		if d.Status == Added {
			if id := g.idOf(folder); !slices.Contains(d.Groups, id) {
				d.Groups = append(d.Groups, id)
			}
			continue
		}
		id := g.byName[groupKey(folder)]
		if d.existing != nil && (id == "" || !slices.Contains(d.existing.Groups, g.plan.Group(id))) {
			d.note("it is left as it is, and does not join the group %s", "保持原样，未加入分组 %s", folder)
		}
	}
}

// addKeywords gives a group the keywords that it lacks.
func (g *grouping) addKeywords(ctx context.Context, s *store.Store, name string, blocks []*keywordBlock) error {
	blocks = slices.DeleteFunc(slices.Clone(blocks), func(b *keywordBlock) bool { return b.Status == Refused })
	if len(blocks) == 0 {
		return nil
	}
	id := g.idOf(name)
	stored, exists, err := s.Definition(ctx, store.KindGroup, id)
	if err != nil {
		return err
	}
	owner := &group{id: id, version: config.Version(stored)}
	if !exists {
		owner = g.made[slices.IndexFunc(g.made, func(made *group) bool { return made.id == id })]
	} else if owner.settings, err = config.Settings(stored.Body); err != nil {
		return err
	}
	wanted, excluded := newWordList(owner.settings.Get("keywords")), newWordList(owner.settings.Get("exclude"))
	changed := false
	for _, b := range blocks {
		switch gained := wanted.add(b.wanted) + excluded.add(b.excluded); {
		case gained == 0:
			b.ID, b.Status, b.Notes = id, Present, nil
		case stored.Origin == store.OriginFile:
			b.refuse(radar.Say("the group %s is defined in the configuration file; add them there, or import into another group", "分组 %s 由配置文件定义；请在那里添加，或导入到其他分组", id))
		default:
			if b.ID, changed = id, true; wanted.weights != nil && len(b.wanted) > 0 {
				b.note("the group's keywords have weights, so these get %d", "该分组的关键词带权重，新关键词的权重为 %d", usualWeight)
			}
		}
	}
	if wanted.save(&owner.settings, "keywords"); changed && exists {
		g.edited = append(g.edited, owner)
	}
	excluded.save(&owner.settings, "exclude")
	return nil
}

// usualWeight is the least with which a keyword alerts alone in a quiet group.
const usualWeight = 5

// wordList is a group's keywords or excluded words, in any of the shapes that they may be written in.
type wordList struct {
	plain   []string
	weights radar.Fields
	has     map[string]bool
}

func newWordList(written radar.Value) *wordList {
	l := &wordList{weights: written.Object(), has: map[string]bool{}}
	for _, weighted := range l.weights {
		l.has[strings.ToLower(weighted.Name)] = true
	}
	l.add(texts(written))
	return l
}

func (l *wordList) add(words []string) (gained int) {
	for _, word := range words {
		key := strings.ToLower(word)
		if l.has[key] {
			continue
		}
		if l.has[key], gained = true, gained+1; l.weights != nil {
			l.weights = append(l.weights, radar.Field{Name: word, Value: radar.Int(usualWeight)})
		} else {
			l.plain = append(l.plain, word)
		}
	}
	return gained
}

func (l *wordList) save(settings *radar.Fields, key string) {
	if l.weights != nil {
		settings.Set(key, radar.Object(l.weights))
	} else if len(l.plain) > 0 {
		settings.Set(key, radar.TextList(l.plain))
	}
}

func (g *grouping) edits() (edits []config.Edit) {
	for _, one := range slices.Concat(g.made, g.edited) {
		edit := config.Edit{Kind: store.KindGroup, Origin: store.OriginImport, Body: config.YAML(radar.Object(one.settings)), Version: one.version}
		if one.version != "" {
			edit.ID = one.id
		}
		edits = append(edits, edit)
	}
	return edits
}

// Package ids chooses the ids of new targets, groups and channels.
package ids

import (
	"cmp"
	"context"
	"net/url"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"plfm-radar/internal/store"
)

// Pool hands out ids that are not taken.
type Pool struct {
	taken map[string]bool
	// known, if set, is asked about the ids that are not among taken.
	known func(id string) bool
	// tried is the highest suffix known to be taken for each stem, so that many alike cost no more than one each.
	tried map[string]int
	// Prefix goes before every id that the pool makes.
	Prefix string
}

// Without returns a pool in which these ids are taken.
func Without(taken ...string) *Pool {
	p := &Pool{taken: make(map[string]bool, len(taken)), tried: map[string]int{}}
	for _, id := range taken {
		p.taken[id] = true
	}
	return p
}

// Asking returns a pool in which the ids are taken that known reports.
func Asking(known func(id string) bool) *Pool {
	p := Without()
	p.known = known
	return p
}

// Load returns the pool for one kind. The id of what was deleted stays taken, since its history is kept under it.
func Load(ctx context.Context, r store.Reader, kind store.DefinitionKind) (*Pool, error) {
	if kind == store.KindTarget {
		// There may be too many to list. A database that cannot answer will not save the target either.
		return Asking(func(id string) bool {
			found, _ := r.HasRow(ctx, id)
			return found
		}), nil
	}
	used, err := r.UsedIDs(ctx, kind)
	return Without(used...), err
}

func (p *Pool) has(id string) bool { return p.taken[id] || p.known != nil && p.known(id) }

// Free returns stem or, if that is taken, one of stem-2, stem-3 and so on that follows a taken one.
func (p *Pool) Free(stem string) string {
	stem = p.Prefix + stem
	if !p.has(stem) {
		return stem
	}
	numbered := func(suffix int) string { return stem + "-" + strconv.Itoa(suffix) }
	// Steps that double, and then halve, find the end of thousands alike in a few questions.
	taken, step := max(p.tried[stem], 1), 1
	for p.has(numbered(taken + step)) {
		taken += step
		step *= 2
	}
	taken += sort.Search(step-1, func(i int) bool { return !p.has(numbered(taken + 1 + i)) })
	p.tried[stem] = taken
	return numbered(taken + 1)
}

// Reserve takes an id as it is.
func (p *Pool) Reserve(id string) { p.taken[id] = true }

// Take is Free, and takes the id.
func (p *Pool) Take(stem string) string {
	id := p.Free(stem)
	p.taken[id] = true
	return id
}

// PrefixOf returns the Prefix for the ids of a group's own, so that none is taken by what others watch.
// It has one dot, at its end, or that of tax would begin that of tax.eu.
func PrefixOf(group string) string {
	const longest = 30
	if group == "" {
		return ""
	}
	runes := []rune(strings.ReplaceAll(group, ".", "_"))
	return string(runes[:min(len(runes), longest)]) + "."
}

// FromAddress makes a stem of the site's name.
func FromAddress(address string) string {
	const fallback = "page"
	u, err := url.Parse(address)
	if err != nil {
		return fallback
	}
	labels := strings.Split(strings.TrimPrefix(strings.ToLower(u.Hostname()), "www."), ".")
	isName := strings.ContainsFunc(labels[0], unicode.IsLetter) && !strings.Contains(labels[0], ":")
	if !isName {
		return fallback
	}
	withoutEnding := max(1, len(labels)-1)
	return cmp.Or(Slug(strings.Join(labels[:min(2, withoutEnding)], "-")), fallback)
}

// Slug makes text fit for an id; it is empty if the text has no letter or digit.
func Slug(text string) string {
	const longest = 60
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
	})
	runes := []rune(strings.TrimLeft(strings.Join(words, "-"), "-_."))
	return strings.TrimRight(string(runes[:min(len(runes), longest)]), "-.")
}

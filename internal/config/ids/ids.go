// Package ids chooses the ids of new targets, groups and channels.
package ids

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"plfm-radar/internal/store"
)

// Pool hands out ids that are not taken.
type Pool struct {
	taken map[string]bool
	// tried is the highest suffix known to be taken for each stem, so that many alike cost no more than one each.
	tried map[string]int
}

// Without returns a pool in which these ids are taken.
func Without(taken ...string) *Pool {
	p := &Pool{taken: make(map[string]bool, len(taken)), tried: map[string]int{}}
	for _, id := range taken {
		p.taken[id] = true
	}
	return p
}

// Load returns the pool for one kind. The id of what was deleted stays taken, since its history is kept under it.
func Load(ctx context.Context, r store.Reader, kind store.DefinitionKind) (*Pool, error) {
	used, err := r.UsedIDs(ctx, kind)
	return Without(used...), err
}

// Free returns the first of stem, stem-2, stem-3 and so on that is not taken.
func (p *Pool) Free(stem string) string {
	if !p.taken[stem] {
		return stem
	}
	for {
		suffix := max(p.tried[stem], 1) + 1
		id := stem + "-" + strconv.Itoa(suffix)
		if !p.taken[id] {
			return id
		}
		p.tried[stem] = suffix
	}
}

// Take is Free, and takes the id.
func (p *Pool) Take(stem string) string {
	id := p.Free(stem)
	p.taken[id] = true
	return id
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

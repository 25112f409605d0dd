package extract

import (
	"cmp"
	"net/url"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"

	"plfm-radar/internal/radar"
)

// declaredNext are the places where feeds and APIs name their next page.
var declaredNext = sync.OnceValue(func() (links []*field) {
	for _, text := range []string{
		`feed > link[rel=next]@href`, `channel > atom\:link[rel=next]@href`, `$.next_url`, `$.next`, `$.links.next`, `$.paging.next`,
	} {
		s, _ := compileSelector(text, false) // they are constant, and tested
		links = append(links, &field{name: "next", Trait: radar.Trait{Type: radar.TypeURL}, selector: s})
	}
	return links
})

// NextPage returns the absolute http(s) address that the rules' Next selector finds in a reply, or without
// one, that a feed or an API declares. It is "" if there is none, or it leads back to the same page.
func (x *Extractor) NextPage(doc radar.Document) string {
	link, err := inTimeFor(doc.URL, x.deadline, func(b *budget) string {
		r := newReply(doc, x.encoding) // without the firsts, which the link may follow
		r.budget = b
		if x.next != nil {
			return x.nextPage(r, x.next)
		}
		for _, next := range declaredNext() {
			if link := x.nextPage(r, next); link != "" {
				return link
			}
		}
		return ""
	})
	if err != nil {
		return ""
	}
	return link
}

func (x *Extractor) nextPage(r *reply, next *field) string {
	in, err := x.parseAs(r, next.selector.jsonPath != nil)
	if err != nil {
		return ""
	}
	rd := x.newReading(r, in.tree, time.Time{})
	found := rd.read(next, in)
	isCursor := next != x.next && !strings.ContainsAny(found.String(), "/?")
	if found.Kind() != radar.TextValue || isCursor {
		return ""
	}
	link, err := cmp.Or(rd.base(), &url.URL{}).Parse(found.String())
	if err != nil || !radar.IsWeb(link) {
		return ""
	}
	link.Fragment = ""
	if here := r.address(); here != nil {
		if here.Fragment = ""; here.String() == link.String() {
			return ""
		}
	}
	return link.String()
}

// pagedList reads the first page and the further ones as one list.
func (x *Extractor) pagedList(first *reading, in scope, more []radar.Document) (Result, error) {
	from, err := first.rows(x.items, in)
	if err != nil {
		return Result{}, err
	}
	pages, readings := []rows{from}, []*reading{}
	for i, doc := range more {
		r := x.newReply(doc, first.reply.budget)
		if r.budget.spent() {
			return Result{}, r.budget.err()
		}
		in, err := x.parse(r)
		rd := x.newReading(r, in.tree, first.now)
		rd.warned = first.warned
		if err == nil {
			from, err = rd.rows(x.items, in)
		}
		if err != nil {
			return Result{}, radar.Say("page %d: %s", "第 %d 页：%s", i+2, radar.Explain(err)).Err()
		}
		pages, readings = append(pages, from), append(readings, rd)
	}
	result, err := first.items(x.items, joinPages(pages))
	for _, rd := range readings {
		first.warnings = append(first.warnings, rd.warnings...)
	}
	if err != nil || !result.Defect.IsZero() {
		return result, err
	}
	for i, rd := range slices.Insert(readings, 0, first) {
		if !x.items.anyUsable(pages[i]) {
			result.Defect.Code = "empty_page:" + strconv.Itoa(i+1)
			result.Defect.Phrase = radar.Say("page %d has no items; the reply is %s", "第 %d 页没有条目；响应是%s", i+1, rd.reply.describe())
			break
		}
	}
	return result, nil
}

func joinPages(pages []rows) rows {
	all := rows{ttl: pages[0].ttl}
	var starts []int
	for _, page := range pages {
		starts = append(starts, all.count)
		all.count += page.count
	}
	pageOf := func(row int) int { return sort.SearchInts(starts, row+1) - 1 }
	all.record = func(row int) radar.Record { i := pageOf(row); return pages[i].record(row - starts[i]) }
	all.source = func(row int) string { i := pageOf(row); return pages[i].source(row - starts[i]) }
	return all
}

func (rules *itemRules) anyUsable(page rows) bool {
	for i := range page.count {
		if rules.usableKey(page.record(i)) != "" {
			return true
		}
	}
	return false
}

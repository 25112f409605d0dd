package main

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/extract/seq"
)

// mainList is what the labels say of a page's main list: the links of its rows, or else their number and the first title.
type mainList struct {
	Links []string `json:"links"`
	// Optional rows, such as pinned ones, may be taken or left.
	Optional []string `json:"optional_links"`
	// Others are each row's other links, by which it is known too.
	Others     [][]string `json:"other_links_in_row"`
	Items      int        `json:"items"`
	FirstTitle string     `json:"first_title"`

	base               *url.URL
	labelled, optional map[string]bool
	// owners has the rows that an address is in, with its query and without.
	owners map[string][]string
}

func readMainList(l *labelled, base *url.URL) (*mainList, error) {
	m := &mainList{base: base, labelled: map[string]bool{}, optional: map[string]bool{}, owners: map[string][]string{}}
	if err := l.labels(m); err != nil {
		return nil, err
	}
	for i, link := range m.Links {
		row, links := m.address(link), []string{link}
		m.labelled[row] = true
		if i < len(m.Others) {
			links = append(links, m.Others[i]...)
		}
		for _, address := range seq.Map(links, m.address) {
			for _, key := range []string{address, withoutQuery(address)} {
				m.owners[key] = seq.Distinct(append(m.owners[key], row))
			}
		}
	}
	for _, link := range m.Optional {
		m.optional[m.address(link)] = true
	}
	return m, nil
}

// address is a link without its scheme, fragment and tracking parameters.
func (m *mainList) address(link string) string {
	u, err := m.base.Parse(strings.NewReplacer("\n", "", "\r", "", "\t", "").Replace(strings.TrimSpace(link)))
	if err != nil || link == "" {
		return link + "?"
	}
	query := u.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool {
		return strings.HasPrefix(name, "utm_") || slices.Contains([]string{"spm", "fbclid", "gclid"}, name)
	})
	return strings.ToLower(u.Host) + strings.TrimRight(u.Path+u.Opaque, "/") + "?" + query.Encode()
}

func withoutQuery(address string) string { return address[:strings.LastIndex(address, "?")] }

func (m *mainList) isLabelled(link string) bool { return link != "" && m.labelled[m.address(link)] }

// agreement is the share of the links that are labelled rows, and the share of those rows that are among the links.
func (m *mainList) agreement(links []string) (precision, recall float64) {
	hits, counted := map[string]bool{}, 0
	for _, address := range seq.Map(links, m.address) {
		rows := m.owners[address]
		switch {
		case m.labelled[address]:
			rows = []string{address}
		case m.optional[address]:
			continue
		case rows == nil:
			rows = m.owners[withoutQuery(address)]
		}
		counted++
		if len(rows) == 1 {
			hits[rows[0]] = true
		}
	}
	return float64(len(hits)) / float64(max(1, counted)), float64(len(hits)) / float64(max(1, len(m.labelled)))
}

// isRight judges rows by the link of each, or by their number and the titles of the first few.
func (m *mainList) isRight(links, titles []string) bool {
	if len(m.Links) > 0 {
		precision, recall := m.agreement(links)
		return min(precision, recall) >= 0.9
	}
	isFirst := func(title string) bool { return strings.Contains(title, m.FirstTitle) }
	return m.Items > 0 && 5*max(len(links)-m.Items, m.Items-len(links)) <= m.Items && slices.ContainsFunc(seq.Head(titles, 3), isFirst)
}

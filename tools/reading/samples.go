package main

import (
	"encoding/json"
	"errors"

	"plfm-radar/internal/testkit/samples"
)

// samplePages returns the project's own lists and texts as written pages.
func samplePages() (pages []*labelled, err error) {
	all := samples.Pages()
	for _, layout := range samples.Layouts() {
		html := samples.Portal(layout.Content)
		all = append(all, samples.Page{Name: layout.Name, HTML: html, Items: layout.Items, First: samples.Headline(1)})
	}
	for _, sample := range all {
		labels := map[string]any{"file": sample.Name, "html": sample.HTML, "written": true, "kind": sample.Kind}
		if sample.Items > 0 {
			labels["items"], labels["first_title"] = sample.Items, sample.First
		}
		l := &labelled{}
		if l.line, err = json.Marshal(labels); err != nil {
			return nil, err
		}
		if err := errors.Join(l.labels(l), l.labels(&l.keys)); err != nil {
			return nil, err
		}
		pages = append(pages, l)
	}
	return pages, nil
}

package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"

	"plfm-radar/internal/radar"
)

// labelled is one line of an index: a saved page and what is true of it. docs/measuring.md has the format.
type labelled struct {
	File        string `json:"file"`
	Site        string `json:"site"`
	URL         string `json:"url"`
	ContentType string `json:"content_type"`
	// HTML is the page itself, for one that has no file; File is then only its name.
	HTML string `json:"html"`
	// Written pages were made up. They are fitted on, and left out of the figures.
	Written bool `json:"written"`

	folder string
	line   []byte
	keys   map[string]json.RawMessage
}

// has reports whether the page has a label, even a null one.
func (l *labelled) has(key string) bool { return l.keys[key] != nil }

// labels decodes the page's line into a part's own struct.
func (l *labelled) labels(into any) error { return json.Unmarshal(l.line, into) }

// document is the page as a reply.
func (l *labelled) document() (radar.Document, error) {
	doc := radar.Document{
		URL:         cmp.Or(l.URL, "http://localhost/page"),
		ContentType: cmp.Or(l.ContentType, "text/html; charset=utf-8"),
		Body:        []byte(l.HTML),
	}
	if l.HTML != "" {
		return doc, nil
	}
	var err error
	doc.Body, err = os.ReadFile(filepath.Join(l.folder, l.File))
	if err != nil || !strings.HasSuffix(l.File, ".gz") {
		return doc, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(doc.Body))
	if err != nil {
		return doc, err
	}
	doc.Body, err = io.ReadAll(unzipped)
	return doc, err
}

// readIndexes reads the named index files, and every *.jsonl in the named folders.
func readIndexes(paths []string) ([]*labelled, error) {
	var pages []*labelled
	for _, path := range paths {
		indexes, _ := filepath.Glob(filepath.Join(path, "*.jsonl"))
		if len(indexes) == 0 {
			indexes = []string{path}
		}
		for _, index := range indexes {
			more, err := readIndex(index)
			if err != nil {
				return nil, err
			}
			pages = append(pages, more...)
		}
	}
	return pages, nil
}

// pageSuffix is what follows the site in a name such as "shop.example-2.html.gz".
var pageSuffix = regexp.MustCompile(`(-[^-.]*)?(\.html?)?(\.gz)?$`)

// ownerOf is "shop" for shop.de and for www.shop.co.uk, since a chain's sites share their templates.
func ownerOf(site string) string {
	if domain, err := publicsuffix.EffectiveTLDPlusOne(site); err == nil {
		site, _, _ = strings.Cut(domain, ".")
	}
	return site
}

func readIndex(index string) ([]*labelled, error) {
	text, err := os.ReadFile(index)
	if err != nil {
		return nil, err
	}
	var pages []*labelled
	for number, line := range bytes.Split(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		l := &labelled{folder: filepath.Dir(index), line: line}
		if err := l.labels(&l.keys); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", index, number+1, err)
		}
		if !l.has("file") {
			continue
		}
		if err := l.labels(l); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", index, number+1, err)
		}
		l.Site = ownerOf(cmp.Or(l.Site, pageSuffix.ReplaceAllString(filepath.Base(l.File), "")))
		pages = append(pages, l)
	}
	return pages, nil
}

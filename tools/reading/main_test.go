package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"plfm-radar/internal/extract/rank"
	"plfm-radar/internal/testkit/shops"
)

// folderOfShops has twelve pages, with an old price beside the new. The first is labelled as it is told.
func folderOfShops(t *testing.T, firstLabel string) string {
	t.Helper()
	folder := t.TempDir()
	index := "\ufeff"
	for i := range 12 {
		file, label := fmt.Sprintf("shop%d.example-1.html", i), fmt.Sprintf(`"%d.00"`, 20+i)
		if i == 0 {
			label = firstLabel
		}
		write(t, filepath.Join(folder, file), shops.Kettle(fmt.Sprintf(`<p class="price"><s>$90</s> $%d</p>`, 20+i)))
		index += fmt.Sprintf("{\"file\": %q, \"price\": %s}\r\n\r\n", file, label)
	}
	write(t, filepath.Join(folder, "pages.jsonl"), index)
	return folder
}

func write(t *testing.T, file, text string) {
	t.Helper()
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAChainsSitesAreOne(t *testing.T) {
	for _, site := range []string{"shop", "shop.de", "www.shop.co.uk", "ar-sa.shop.com"} {
		if got := ownerOf(site); got != "shop" {
			t.Errorf("%s belongs to %q", site, got)
		}
	}
}

func TestARunMeasuresFitsAndSaysWhatGotWorse(t *testing.T) {
	price := *pricePart
	price.table = filepath.Join(t.TempDir(), "price.txt")
	o := options{write: true, outcomes: filepath.Join(t.TempDir(), "last.json")}
	measured := func(firstLabel string) (report, table string) {
		var out strings.Builder
		o.indexes = []string{folderOfShops(t, firstLabel)}
		if err := run(&out, []*part{&price}, o); err != nil {
			t.Fatal(err)
		}
		written, err := os.ReadFile(price.table)
		if err != nil {
			t.Fatal(err)
		}
		return out.String(), string(written)
	}

	report, table := measured(`[20, 21]`)
	if !strings.Contains(report, "price\n  cross-validated  12 of 12 right") || strings.Contains(report, "WORSE") {
		t.Errorf("got %s", report)
	}
	if weights, err := rank.ParseTable(table); err != nil || weights["-struck out"] >= 0 {
		t.Errorf("got %v from %s", err, table)
	}
	if _, again := measured(`20`); again != table {
		t.Errorf("the same pages gave %s, then %s", table, again)
	}
	report, _ = measured(`null`)
	if !strings.Contains(report, "wrong  shop0.example-1.html  WORSE than in the previous run") {
		t.Errorf("got %s", report)
	}
}

func TestASiteIsJudgedByWeightsThatDidNotSeeIt(t *testing.T) {
	// Only a site's own name tells its right candidate, which comes second.
	byName := &part{name: "name", model: rank.Load(""), penalty: 0.1, ask: func(l *labelled) ([]question, error) {
		q := question{}
		q.Candidates = []rank.Candidate{{}, {Features: rank.Features{{Name: l.Site, Value: 1}}}}
		q.Right = []bool{false, true}
		return []question{q, q}, nil
	}}
	var out strings.Builder
	if err := run(&out, []*part{byName}, options{indexes: []string{folderOfShops(t, "20")}}); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); !strings.Contains(got, "cross-validated  0 of 24") || !strings.Contains(got, "fitted           24 of 24") {
		t.Errorf("got %s", got)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	for index, want := range map[string]string{
		"":                                   "no labelled pages",
		"\n{broken":                          "pages.jsonl:2",
		`{"file": "gone.html", "price": 1}`:  "gone.html",
		`{"file": "a.html", "price": "ten"}`: "a.html",
	} {
		folder := t.TempDir()
		write(t, filepath.Join(folder, "pages.jsonl"), index)
		err := run(&strings.Builder{}, parts, options{only: "price", indexes: []string{folder}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", index, err, want)
		}
	}
}

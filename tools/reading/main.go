// Command reading measures the page reader on labelled pages, and fits its weights. See docs/measuring.md.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
)

type options struct {
	only, explain, outcomes string
	write, samples          bool
	sealed                  int
	indexes                 []string
}

func main() {
	var o options
	flag.StringVar(&o.only, "parts", "", "measure only these `parts`, separated by commas")
	flag.StringVar(&o.explain, "explain", "", "show the candidates of the pages whose file matches this `pattern`")
	flag.StringVar(&o.outcomes, "outcomes", "", "compare with the run kept in this `file`, and keep this run there")
	flag.BoolVar(&o.write, "write", false, "write the fitted weights into the source tree; run it from the project's root")
	flag.BoolVar(&o.samples, "samples", true, "also fit on the pages of internal/testkit/samples")
	flag.IntVar(&o.sealed, "seal", 0, "leave out this many `tenths` of the sites, to keep them unseen while designing features")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/reading [flags] FOLDER_OR_INDEX...")
		flag.PrintDefaults()
	}
	flag.Parse()
	o.indexes = flag.Args()
	if err := run(os.Stdout, parts, o); err != nil {
		fmt.Fprintln(os.Stderr, "reading:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, parts []*part, o options) error {
	parts, err := named(parts, o.only)
	if err != nil {
		return err
	}
	explained, err := regexp.Compile(o.explain)
	if err != nil {
		return err
	}
	previous, err := readOutcomes(o.outcomes)
	if err != nil {
		return err
	}
	pages, err := readIndexes(o.indexes)
	if err != nil {
		return err
	}
	if len(pages) == 0 {
		return errors.New("no labelled pages; name a folder of *.jsonl files (see docs/measuring.md)")
	}
	if o.samples {
		written, err := samplePages()
		if err != nil {
			return err
		}
		pages = slices.Concat(pages, written, writtenShops())
	}
	results, err := measure(parts, withoutFolds(pages, o.sealed))
	if err != nil {
		return err
	}
	current := outcomes{}
	for _, m := range results {
		m.report(out, previous, current)
		for _, q := range m.questions {
			if o.explain != "" && !q.drill && explained.MatchString(q.page.File) {
				m.explain(out, q)
			}
		}
		if !o.write {
			continue
		}
		if err := os.WriteFile(m.table, []byte(m.fitted().Table()), 0o644); err != nil {
			return err
		}
	}
	return writeOutcomes(o.outcomes, current)
}

func named(parts []*part, names string) ([]*part, error) {
	if names == "" {
		return parts, nil
	}
	wanted := strings.Split(names, ",")
	for _, name := range wanted {
		if !slices.ContainsFunc(parts, func(p *part) bool { return p.name == name }) {
			return nil, fmt.Errorf("there is no part %q", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return !slices.Contains(wanted, p.name) }), nil
}

func readOutcomes(file string) (outcomes, error) {
	kept := outcomes{}
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return kept, nil
	}
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &kept); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return kept, nil
}

func writeOutcomes(file string, current outcomes) error {
	if file == "" {
		return nil
	}
	text, err := json.MarshalIndent(current, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o644)
}

package rank

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// Model is an embedded table of weights, which is read when it is first used.
type Model struct {
	table   string
	weights atomic.Pointer[Weights]
}

// Load takes the text of a table, as Weights.Table writes it.
func Load(table string) *Model { return &Model{table: table} }

// Weights are the model's own; callers must not change them. It panics on a malformed table, which is a fault of the build.
func (m *Model) Weights() Weights {
	if weights := m.weights.Load(); weights != nil {
		return *weights
	}
	weights, err := ParseTable(m.table)
	if err != nil {
		panic(err)
	}
	m.weights.Store(&weights)
	return weights
}

// Use replaces the weights, so that others can be measured through the same code.
func (m *Model) Use(weights Weights) { m.weights.Store(&weights) }

// Rank orders candidates by the model's weights.
func (m *Model) Rank(candidates []Candidate) Ranking { return m.Weights().Rank(candidates) }

// ParseTable reads lines of a weight and a feature's name. Lines that start with "#" are comments.
func ParseTable(table string) (Weights, error) {
	weights := Weights{}
	for line := range strings.Lines(table) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		number, name, _ := strings.Cut(line, " ")
		weight, err := strconv.ParseFloat(number, 64)
		if err != nil || name == "" {
			return nil, fmt.Errorf("%q is not a weight and a feature", line)
		}
		weights[strings.TrimSpace(name)] = weight
	}
	return weights, nil
}

// Table writes the weights, from the strongest for a candidate to the strongest against it.
func (w Weights) Table() string {
	names := slices.SortedFunc(maps.Keys(w), func(a, b string) int {
		return cmp.Or(cmp.Compare(w[b], w[a]), cmp.Compare(a, b))
	})
	var table strings.Builder
	table.WriteString("# Fitted by tools/reading; see docs/measuring.md.\n")
	for _, name := range names {
		fmt.Fprintf(&table, "%7.3f  %s\n", w[name], name)
	}
	return table.String()
}

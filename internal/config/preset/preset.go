// Package preset holds ready-made targets for well-known sources, as data
// files, and recognises the addresses and replies that they are for.
package preset

import (
	"embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/radar"
)

// Preset describes one ready-made target.
type Preset struct {
	ID          string
	Name, About radar.Phrase
	// NeedsURL is true if the user gives the address.
	NeedsURL bool
	// Example is an address of the source, as people would paste it.
	Example string
	// TriedLive is false for a preset that was written from descriptions of its
	// site's replies, and has not been tried against the site itself.
	TriedLive bool
}

// definition is one data file, which is named for its id.
type definition struct {
	id        string
	Name      radar.Phrase `yaml:"name"`
	About     radar.Phrase `yaml:"about"`
	Example   string       `yaml:"example"`
	TriedLive bool         `yaml:"tried_live"`
	Addresses []address    `yaml:"addresses"`
	// Interval stands apart from Target, so that `defaults` and `priority` still come before it.
	Interval time.Duration `yaml:"interval"`
	// Source finds, in its first group, which of a service's many lists an address is.
	Source *regexp.Regexp `yaml:"source"`
	// ReplyMembers are the members of a JSON reply that together give its software away.
	ReplyMembers []string `yaml:"reply_members"`
	// Target is YAML text, which keeps the order of its fields.
	Target string `yaml:"target"`
}

//go:embed data/*.yaml
var files embed.FS

// definitions panics on a bad file: they are part of the program, and its tests load them all.
var definitions = sync.OnceValue(func() (all []definition) {
	entries, err := files.ReadDir("data")
	if err != nil {
		panic(err)
	}
	for _, entry := range entries {
		d := definition{id: strings.TrimSuffix(entry.Name(), ".yaml")}
		text, err := files.ReadFile(path.Join("data", entry.Name()))
		if err == nil {
			err = yaml.Load(text, &d, yaml.WithKnownFields())
		}
		if err != nil {
			panic(fmt.Errorf("preset %s: %w", d.id, err))
		}
		all = append(all, d)
	}
	slices.SortFunc(all, func(a, b definition) int { return strings.Compare(a.id, b.id) })
	return all
})

// All returns every preset, in the order of their ids.
func All() []Preset {
	var all []Preset
	for _, d := range definitions() {
		hasURL := strings.Contains("\n"+d.Target, "\nurl:")
		all = append(all, Preset{ID: d.id, Name: d.Name, About: d.About, NeedsURL: !hasURL, Example: d.Example, TriedLive: d.TriedLive})
	}
	return all
}

// Target returns a preset as a partial target in the configuration's YAML, named in one language.
func Target(id string, l radar.Language) (text string, ok bool) {
	all := definitions()
	i := slices.IndexFunc(all, func(d definition) bool { return d.id == id })
	if i < 0 {
		return "", false
	}
	return fmt.Sprintf("name: %q\n%s", all[i].Name.In(l), all[i].Target), true
}

// Interval returns how often a preset's source is usually scanned; 0 for no preset.
func Interval(id string) time.Duration {
	if id == "" {
		return 0
	}
	for _, d := range definitions() {
		if d.id == id {
			return d.Interval
		}
	}
	return 0
}

// Source returns which list an address is, for a preset that serves many; otherwise "".
func Source(id, address string) string {
	for _, d := range definitions() {
		if d.id != id || d.Source == nil {
			continue
		}
		if found := d.Source.FindStringSubmatch(address); found != nil {
			return found[1]
		}
	}
	return ""
}

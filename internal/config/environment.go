package config

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// fromEnvironment lists the variables that override the file's settings.
var fromEnvironment = map[string][]string{
	"RADAR_DATABASE": {"database"}, "RADAR_ARCHIVE": {"archive"}, "RADAR_LISTEN": {"listen"}, "RADAR_PASSWORD": {"password"},
	"RADAR_TIMEZONE": {"timezone"}, "RADAR_LANGUAGE": {"language"}, "RADAR_PUBLIC_URL": {"public_url"},
	"RADAR_HEARTBEAT_URL": {"heartbeat_url"}, "RADAR_ALLOW_PRIVATE": {"fetch", "allow_private"},
}

// override holds the variables that are set. An empty one is not: Compose passes those on for what its user left out.
type override map[string]string

func readOverride(lookup func(string) (string, bool)) override {
	o := override{}
	for name := range fromEnvironment {
		if text, _ := lookup(name); strings.TrimSpace(text) != "" {
			o[name] = strings.TrimSpace(text)
		}
	}
	return o
}

// stored leaves out the variables whose settings belong to one process.
func (o override) stored() override {
	local := keysOf(reflect.TypeFor[localSpec]())
	stored := maps.Clone(o)
	maps.DeleteFunc(stored, func(name, _ string) bool { return local[fromEnvironment[name][0]] != nil })
	return stored
}

// over lays the variables over the file's settings among some definitions.
func (o override) over(definitions []store.Definition) ([]store.Definition, error) {
	isFiles := func(d store.Definition) bool { return d.Kind == store.KindSettings && d.Origin == store.OriginFile }
	if len(o) == 0 || !slices.ContainsFunc(definitions, isFiles) {
		return definitions, nil
	}
	i := slices.IndexFunc(definitions, isFiles)
	entries, err := parseStored(definitions[i : i+1])
	if err != nil {
		return nil, err
	}
	settings := entries[0]
	settings.node = overlay(settings.node, o.settings())
	definitions = slices.Clone(definitions)
	definitions[i], err = settings.definition(definitions[i].Position)
	return definitions, err
}

func (o override) settings() *yaml.Node {
	root := mapping()
	for _, name := range slices.Sorted(maps.Keys(o)) {
		text := o[name]
		n := scalar(text)
		switch name {
		case "RADAR_ALLOW_PRIVATE":
			n = sequence()
			for network := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;，；[]"'`, r) }) {
				n.Content = append(n.Content, scalar(network))
			}
		case "RADAR_DATABASE":
			// Unlike a path in the file, this one is relative to the working directory.
			if absolute, err := filepath.Abs(text); err == nil && !store.IsPostgres(text) && store.CheckDatabase(text) == nil {
				n = scalar(absolute)
			}
		}
		for _, key := range slices.Backward(fromEnvironment[name]) {
			n = mapping(scalar(key), n)
		}
		root = overlay(root, n)
	}
	return root
}

var quotesHint = radar.Say("the quotes around the value are read as part of it; Compose's list form and `docker --env-file` take none",
	"两侧的引号会被当作值的一部分；Compose 的列表写法和 `docker --env-file` 都不用加引号")

func (o override) quoted(name string) bool {
	text := o[name]
	return len(text) > 1 && strings.ContainsAny(text[:1], `"'`) && text[0] == text[len(text)-1] && name != "RADAR_ALLOW_PRIVATE"
}

// blame puts a variable's name in place of the file's, in the mistakes that its value caused.
func (o override) blame(mistakes Mistakes) Mistakes {
	for name := range o {
		path := fromEnvironment[name]
		for i, m := range mistakes {
			if m.Subject != "" || len(m.Path) < len(path) || !slices.Equal(m.Path[:len(path)], path) {
				continue
			}
			if mistakes[i].File, mistakes[i].Line = name, 0; o.quoted(name) {
				mistakes[i].add(radar.Say(" (%s)", "（%s）", quotesHint))
			}
		}
	}
	return mistakes
}

func (o override) warnings() (warnings Mistakes) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if o.quoted(name) {
			warnings = append(warnings, Mistake{File: name, Phrase: quotesHint})
		}
	}
	return warnings
}

// checkTZ warns of a TZ that Go does not know, for which it takes UTC without a word.
func checkTZ(lookup func(string) (string, bool)) Mistakes {
	name, _ := lookup("TZ")
	name = strings.TrimPrefix(name, ":")
	if _, err := time.LoadLocation(name); err == nil || filepath.IsAbs(name) {
		return nil
	}
	return Mistakes{{File: "TZ", Phrase: radar.Say("unknown time zone %q, so times are in UTC; use a name such as Asia/Shanghai or Europe/Berlin",
		"无法识别时区 %q，时间将按 UTC 计算；请写成 Asia/Shanghai 或 Europe/Berlin 这样的名称", name)}}
}

// machineZone is time.Local, under a name that a browser knows too if one can be found.
var machineZone = sync.OnceValue(func() *time.Location {
	link, _ := os.Readlink("/etc/localtime")
	written, _ := os.ReadFile("/etc/timezone")
	return namedZone(time.Local, time.Now(), time.Local.String(), link, string(written))
})

// namedZone takes the first name, or path in a zone database, that agrees with zone all through the coming year.
// A container's names often do not, since the host's /etc/localtime is mounted over the file that they stand for.
func namedZone(zone *time.Location, now time.Time, names ...string) *time.Location {
	for _, name := range names {
		if _, inDatabase, found := strings.Cut(name, "zoneinfo/"); found {
			name = inDatabase
		}
		name = strings.TrimSpace(name)
		named, err := time.LoadLocation(name)
		agrees := err == nil && name != "" && name != "Local" && !strings.HasSuffix(name, "UTC")
		for week := 0; agrees && week <= 52; week++ {
			at := now.AddDate(0, 0, 7*week)
			agrees = at.In(named).Format(time.RFC3339) == at.In(zone).Format(time.RFC3339)
		}
		if agrees {
			return named
		}
	}
	return zone
}

// MachineLanguage is the language where none is set.
func MachineLanguage() radar.Language {
	if strings.HasPrefix(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")), "zh") {
		return radar.Chinese
	}
	return radar.English
}

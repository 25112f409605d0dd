package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// File is a configuration file that has been read and found sound.
type File struct {
	Path string
	// Absent is true if the default file does not exist.
	Absent bool
	Local
	// Plan holds the file's own definitions alone.
	Plan     *Plan
	Warnings Mistakes

	// exposed is the mistake that Listen is, unless the database holds accounts.
	exposed     Mistakes
	definitions []store.Definition
	// text and lookup are what it was read from, and variables those that override stored settings.
	text      []byte
	lookup    func(string) (string, bool)
	variables override
}

// Local is the settings that belong to one process.
type Local struct {
	// Database is a path, or a postgres:// address.
	Database radar.Secret
	Listen   string
	Password radar.Secret
	OIDC     OIDC
	// Archive is a folder, or empty if what is past its retention is deleted.
	Archive string
}

// maxFile holds 100,000 targets of the usual length twice over.
const maxFile = 64 << 20

// Read reads and checks a file. The error for a bad one is Mistakes.
func Read(path string, mayBeAbsent bool) (*File, error) {
	text, err := readUpTo(path, maxFile)
	absent := errors.Is(err, fs.ErrNotExist)
	switch {
	case absent && !mayBeAbsent:
		return nil, Mistakes{{File: path, Phrase: radar.Say("no such file; `radar init` writes one to start from", "文件不存在；可用 `radar init` 生成一份")}}
	case err != nil && !absent:
		return nil, Mistakes{{File: path, Phrase: radar.Say("cannot be read: %v", "无法读取：%v", errors.Unwrap(err))}}
	}
	file, err := Parse(path, text, os.LookupEnv)
	if err == nil {
		file.Absent = absent
	}
	return file, err
}

// readUpTo returns one byte more than limit of a file that is larger.
func readUpTo(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return io.ReadAll(io.LimitReader(file, limit+1))
}

// Parse checks the text of the file at path, in an environment.
func Parse(path string, text []byte, lookup func(string) (string, bool)) (*File, error) {
	if len(text) > maxFile {
		return nil, Mistakes{{File: path, Phrase: radar.Say("the file is larger than the limit of %d MiB; `radar import` adds targets without it",
			"文件超过 %d MiB 的上限；可用 `radar import` 添加目标，不必写进文件", maxFile>>20)}}
	}
	p := parser{lookup: lookup, literal: map[*yaml.Node]string{}, unset: map[int]bool{}}
	root := p.parse(text)
	if root == nil {
		return nil, p.mistakes.in(path)
	}
	p.readAuthorities(root, filepath.Dir(path))
	variables := readOverride(lookup)
	root = overlay(root, variables.settings())
	check := checker{node: root, mistakes: &p.mistakes, warnings: &p.warnings}
	file := &File{Path: path, Local: local(check, filepath.Dir(path)), text: text, lookup: lookup, variables: variables.stored()}
	file.exposed = variables.blame(file.exposure(check).in(path))
	// The root is not used after this, so each target's tree can go once it is compiled.
	entries, lacksZone := p.entries(check), isNull(member(root, "timezone"))
	file.definitions = make([]store.Definition, len(entries))
	for position, e := range entries {
		definition, err := e.definition(position)
		if err != nil {
			return nil, err
		}
		file.definitions[position] = definition
		entries[position].stored = &file.definitions[position]
	}
	compiled := compile(entries)
	// What is wrong with a value only because its variable is unset is not worth a second line.
	p.mistakes = append(p.mistakes, slices.DeleteFunc(compiled.mistakes, func(m Mistake) bool { return p.unset[m.Line] })...)
	if len(p.mistakes) > 0 {
		return nil, variables.blame(p.mistakes.in(path))
	}
	file.Plan, file.Warnings = compiled.plan, append(append(p.warnings, compiled.warnings...).in(path), variables.warnings()...)
	if lacksZone {
		file.Warnings = append(file.Warnings, checkTZ(lookup)...)
	}
	return file, nil
}

func within[Spec any](n *yaml.Node) *yaml.Node {
	return filtered(n, func(key string) bool { return keysOf(reflect.TypeFor[Spec]())[key] != nil })
}

func local(check checker, folder string) Local {
	spec := decode[localSpec](check, within[localSpec](check.node), nil)
	l := Local{cmp.Or(spec.Database, "radar.db"), cmp.Or(spec.Listen, "127.0.0.1:8787"), spec.Password, spec.OIDC.checked(check), spec.Archive}
	switch database := l.Database.Reveal(); {
	case store.IsPostgres(database):
	case store.CheckDatabase(database) != nil:
		check.fail(radar.At("database"), "%s", "%s", radar.Explain(store.CheckDatabase(database)))
	case !filepath.IsAbs(database):
		l.Database = radar.Secret(filepath.Join(folder, database))
	}
	if info, err := os.Stat(l.Database.Reveal()); err == nil && info.IsDir() {
		check.fail(radar.At("database"), "database names a folder; give a file in it, such as %s",
			"database 填的是文件夹；请填其中的一个文件，如 %s", filepath.Join(l.Database.Reveal(), "radar.db"))
	}
	if beside := filepath.Dir(l.Database.Reveal()); l.Archive == "" && !store.IsPostgres(l.Database.Reveal()) {
		l.Archive = filepath.Join(beside, "archive")
	} else if on, isWord := truths[typed(l.Archive)]; isWord && !on {
		l.Archive = ""
	} else if !filepath.IsAbs(l.Archive) {
		l.Archive = filepath.Join(folder, cmp.Or(l.Archive, "archive"))
	}
	_, port, err := net.SplitHostPort(l.Listen)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		check.fail(radar.At("listen"), "listen takes a host and a port, such as 127.0.0.1:8787, or :8787 in a container",
			"listen 应填主机和端口，如 127.0.0.1:8787；在容器中填 :8787")
	}
	return l
}

// IsLoopback reports whether a host can only be this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// entries takes the file apart into its settings, channels, groups and targets.
func (p *parser) entries(check checker) []entry {
	known := keysOf(reflect.TypeFor[fileSpec]())
	decode[fileSpec](check, filtered(check.node, func(key string) bool { return known[key] == nil }), nil)
	settings := within[settingsSpec](check.node)
	p.markSecrets(settings)
	entries := []entry{{kind: store.KindSettings, origin: store.OriginFile, node: settings}}
	for _, kind := range []store.DefinitionKind{store.KindChannel, store.KindGroup, store.KindTarget} {
		key := fmt.Sprintf("%ss", kind)
		list := member(check.node, key)
		if isNull(list) {
			continue
		}
		if list.Kind != yaml.SequenceNode {
			check.fail(radar.At(key), "%s takes a list; start each one with `- id: ...`", "%s 应是列表，每一项以 `- id: ...` 开头", key)
			continue
		}
		for _, n := range slices.DeleteFunc(list.Content, isNull) {
			if kind == store.KindTarget {
				n = p.hideVariables(inherit(settings, n))
			}
			entries = append(entries, entry{kind: kind, origin: store.OriginFile, node: n})
		}
	}
	return entries
}

// hideVariables gives a target whose address reads the environment a link that does not.
func (p *parser) hideVariables(target *yaml.Node) *yaml.Node {
	address := member(target, "url")
	if written, expanded := p.literal[address]; expanded {
		if link, needed := linkBehindVariables(written, address.Value); needed {
			return overlay(mapping(scalar("link"), scalar(link)), target)
		}
	}
	return target
}

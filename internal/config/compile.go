package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
	"plfm-radar/internal/timing/batch"
)

// entry is a definition on its way into a plan.
type entry struct {
	kind   store.DefinitionKind
	origin string
	// node is its tree. If that is nil, it is made of settings or else of stored when its turn comes, so that few exist at a time.
	node     *yaml.Node
	settings radar.Fields
	stored   *store.Definition
	// fresh is true for what someone is saving now. Checks that depend on other
	// settings apply only to it, so that narrowing those does not stop the radar.
	fresh bool
	// author is that of the Edit.
	author *radar.User
}

func entryOf(d store.Definition) entry { return entry{kind: d.Kind, origin: d.Origin, stored: &d} }

func (e entry) definition(position int) (store.Definition, error) {
	name := textOf(e.node, "id")
	if e.kind == store.KindSettings {
		name = e.origin
	}
	body, err := marshal(e.node)
	return store.Definition{Kind: e.kind, Name: name, Origin: e.origin, Position: position, Body: body}, err
}

// trusted reports whether an origin's addresses were typed on this machine, and so may be private.
func trusted(origin string) bool { return origin == store.OriginFile || origin == store.OriginCommand }

// compiler builds a plan from the one before, and gathers every mistake on the way.
type compiler struct {
	before, plan       *Plan
	mistakes, warnings Mistakes
	// whole is true if nothing of the plan before is kept.
	whole bool
	// touched holds the ids of the target definitions that were compiled or taken out.
	touched []string
	// withheld holds the paths of the inherited credentials that each definition did not get.
	withheld    map[string][][]string
	extractions map[string]*Extraction
	ignores     map[string]diff.Ignore
	rules       map[ruleKey]judge.Rule
	// treatments has the latest of the targets that are read alike and as often.
	treatments map[reading]*Treatment
}

type reading struct {
	extraction *Extraction
	interval   time.Duration
}

// shareTreatment gives a target the Treatment of an earlier one, if they are equal.
func (c *compiler) shareTreatment(t *Target) {
	like := reading{t.Extraction, t.Interval}
	if earlier := c.treatments[like]; reflect.DeepEqual(earlier, t.Treatment) {
		t.Treatment = earlier
	}
	c.treatments[like] = t.Treatment
}

func (c *compiler) checker(subject string, n *yaml.Node) checker {
	return checker{node: n, subject: subject, mistakes: &c.mistakes, warnings: &c.warnings}
}

// newCompiler starts with a plan that equals the one before.
func newCompiler(before *Plan) *compiler {
	plan := *before
	plan.targets = before.targets.copy()
	plan.Retention.IsPrice = plan.isPrice
	return &compiler{
		before: before, plan: &plan,
		withheld: map[string][][]string{}, extractions: map[string]*Extraction{}, ignores: map[string]diff.Ignore{},
		rules: map[ruleKey]judge.Rule{}, treatments: map[reading]*Treatment{},
	}
}

// compile makes a plan from nothing.
func compile(entries []entry) *compiler {
	nothing := &Plan{targets: newIndex(), basis: &basis{}, titles: &titles{}}
	return nothing.revise(nil, entries)
}

// parsed returns an entry with its tree.
func (c *compiler) parsed(e entry) entry {
	if e.node == nil {
		var p parser
		e.node = cmp.Or(p.read(e.settings, e.stored.Body), mapping())
		c.mistakes = append(c.mistakes, p.mistakes...)
	}
	return e
}

func (c *compiler) general(check checker, spec settingsSpec, fromFile *yaml.Node) {
	p := c.plan
	p.Zone, p.Language = cmp.Or(spec.Timezone.Location, machineZone()), cmp.Or(spec.Language, MachineLanguage())
	p.statedZone = spec.Timezone.Location
	p.StatedLanguage = spec.Language
	p.Templates, p.basis.ignoreFields = slices.Sorted(maps.Keys(spec.Templates)), spec.IgnoreFields
	for _, name := range p.Templates {
		if spec.Templates[name].Use != "" {
			check.fail(radar.At("templates", name, "use"), "template %q cannot use another; put what they share under `defaults`, or merge it in with YAML's <<",
				"模板 %q 不能再使用别的模板；请把共用的设置写在 `defaults` 下，或用 YAML 的 << 合并", name)
		}
	}
	if spec.PublicURL != "" {
		check.address(spec.PublicURL, "public_url")
		p.PublicURL = strings.TrimRight(spec.PublicURL, "/")
	}
	if spec.HeartbeatURL != "" {
		check.address(spec.HeartbeatURL.Reveal(), "heartbeat_url")
		p.Heartbeat = fetch.Request{URL: spec.HeartbeatURL, Trusted: member(fromFile, "heartbeat_url") != nil}
	}
	p.Retention = spec.Retention.compile(check)
	p.Retention.IsPrice = p.isPrice
	p.Timing = spec.Alerts.over(batch.Timing{Window: 30 * time.Minute, Hold: 5 * time.Minute, Merge: 10 * time.Minute})
	if spec.Alerts.Retry == nil {
		p.Retry = []time.Duration{0, 30 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 6 * time.Hour}
	}
	for _, step := range spec.Alerts.Retry {
		p.Retry = append(p.Retry, time.Duration(step))
	}
	p.Fetch = fetchOptions(check, spec.Fetch)
}

// identify starts checking an entry. It reports whether the entry has an id of its own.
func (c *compiler) identify(e entry, n *yaml.Node, taken func(id string) bool) (check checker, ok bool) {
	const maxID = 100
	id := textOf(n, "id")
	check = c.checker(Subject(e.kind, id), n)
	check.fresh = e.fresh
	check.author = e.author
	plain := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	first, _ := utf8.DecodeRuneInString(id)
	switch {
	case id == "":
		if isMapping(n) {
			check.fail(radar.At("id"), "needs an id, such as `id: my-%s`", "缺少 id，如 `id: my-%s`", e.kind)
		}
	case !plain(first) || utf8.RuneCountInString(id) > maxID || strings.ContainsFunc(id, func(r rune) bool { return !plain(r) && !strings.ContainsRune("-_.", r) }):
		check.fail(radar.At("id"), "an id holds up to %d letters, digits, -, _ and . and starts with a letter or digit; `name` takes any text",
			"id 最多 %d 个字符，只能包含文字、数字、-、_ 和 .，且以文字或数字开头；名称（`name`）则不受限制", maxID)
	case taken(id):
		check.fail(radar.At("id"), "another %s has this id", "已有别的%s使用这个 id", kindName(e.kind))
	default:
		ok = true
	}
	return check, ok
}

// address checks an http or https address without repeating it, since it may hold a secret.
func (c checker) address(address string, path ...string) *url.URL {
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case !strings.HasPrefix(strings.ToLower(strings.TrimSpace(address)), "http"), err == nil && u.Scheme != "http" && u.Scheme != "https":
		c.fail(path, "%s must start with http:// or https://", "%s 应以 http:// 或 https:// 开头", nameOf(path))
	case err != nil || u.Hostname() == "":
		c.fail(path, "%s is not a valid address; copy it again from the browser", "%s 不是有效的网址；请从浏览器重新复制", nameOf(path))
	default:
		return u
	}
	return nil
}

// named looks up the ids in a list setting.
func named[T any](check checker, ids []string, known map[string]*T, kind store.DefinitionKind, path ...string) (found []*T) {
	for i, id := range ids {
		if it := known[id]; it == nil || id == "" {
			others := slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(id string) bool { return id == "" })
			hint := cmp.Or(hintOrList(id, others), radar.Say(" (define it under `%ss`)", "（请先在 `%ss` 下定义）", kind))
			check.fail(append(path, strconv.Itoa(i)), "unknown %s %q%s", "没有%s %q%s", kindName(kind), id, hint)
		} else if !slices.Contains(found, it) {
			found = append(found, it)
		}
	}
	return found
}

// fingerprint is a short stable hash of some texts.
func fingerprint(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

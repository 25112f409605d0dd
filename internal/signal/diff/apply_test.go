package diff_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// A reader who has the baseline, and applies each scan's events and quiet steps,
// has the latest snapshot. By design these make no change, and are left out:
//
//   - ignored fields, and so, where any are, whether an object with nothing else in it is there;
//   - whether a member is null or missing, and the order of members;
//   - the order of rows (a ranking's is in `rank`), and of an array that id, key or name aligns;
//   - derived fields, which follow another;
//   - the key of a row that is known by other things, and the id of such a row in a JSON document: it keeps its first;
//   - a row's link and id, once they are known to be made anew;
//   - notes, such as a price's currency, and the ageing of a loose date, which TestLooseDates covers.
//
// The same steps must also keep every series at its number's present value.
func TestApplyingTheChangesGivesTheNewSnapshot(t *testing.T) {
	for _, s := range sites {
		t.Run(s.name, rapid.MakeCheck(func(t *rapid.T) {
			m := mirror{t: t, shape: s.shape, ignoring: rapid.Bool().Draw(t, "ignoring"), series: map[string]any{}}
			rules := diff.Rules{Shape: s.shape, Edit: diff.Baseline()}
			// With every belief overruled, nothing is left out for its sake.
			if m.believing = rapid.Bool().Draw(t, "believing"); !m.believing {
				rules.Overruled = radar.Overruled{{}}
			}
			if m.ignoring {
				rules.Ignore = diff.NewIgnore([]string{"*" + ignored + "*"})
			}
			shown := s.next(t, radar.Snapshot{})
			result := diff.Compare(radar.Snapshot{}, stored(t, shown), rules)
			state := result.Next
			m.records, rules.Edit = recordsOf(shown), diff.Edit{}
			m.follow(result.Steps)
			for range 4 {
				shown = s.next(t, shown)
				result = diff.Compare(state, stored(t, shown), rules)
				for _, e := range result.Events {
					m.apply(e)
				}
				m.follow(result.Steps)
				m.renew(result)
				m.mustShow(shown, result.Next)
				if result.Changed != (len(result.Events) > 0) {
					t.Fatalf("changed is %v with %d events", result.Changed, len(result.Events))
				}
				if result.Dirty { // as a scan does
					state = stored(t, result.Next)
				}
			}
		}))
	}
}

func stored(t *rapid.T, s radar.Snapshot) (back radar.Snapshot) {
	text, err := json.Marshal(s)
	if err == nil {
		err = json.Unmarshal(text, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

// mirror is that reader. It shares no code with the package, and holds values as encoding/json does.
type mirror struct {
	t        *rapid.T
	shape    radar.Shape
	ignoring bool
	// believing is false if rows are known by their keys alone.
	believing bool
	// records are by item key; the page's own is under "".
	records map[string]any
	series  map[string]any
}

func generic(v radar.Value) (out any) {
	text, _ := v.MarshalJSON()
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	if err := decoder.Decode(&out); err != nil {
		panic(err)
	}
	return out
}

func recordsOf(s radar.Snapshot) map[string]any {
	records := map[string]any{"": generic(radar.Object(s.Fields))}
	for _, item := range s.Items {
		records[item.Key] = generic(radar.Object(item.Fields))
	}
	return records
}

func (m *mirror) apply(e radar.Event) {
	left := e.Type == radar.Removed || e.Type == radar.Expired
	if (e.Type == radar.Added) != e.Old.IsNull() || left != e.New.IsNull() || e.Old.Equal(e.New) {
		m.t.Fatalf("%s %q %s goes from %q to %q", e.Type, e.Item, e.Field, e.Old, e.New)
	}
	if _, known := m.records[e.Item]; known == (e.Field == "" && e.Type == radar.Added) {
		m.t.Fatalf("%s %q %s, of a row that is known: %v", e.Type, e.Item, e.Field, known)
	}
	m.records[e.Item] = replace(m.records[e.Item], m.parse(e.Field), func(held any) any {
		if got, want := m.essence(held), m.essence(generic(e.Old)); got != want {
			m.t.Fatalf("%q %s is said to have been %s, but was %s", e.Item, e.Field, want, got)
		}
		return generic(e.New)
	})
	if e.Field == "" && left {
		delete(m.records, e.Item)
	}
}

func (m *mirror) follow(steps []diff.Step) {
	for _, step := range steps {
		hops := m.parse(step.Field)
		id := fmt.Sprintf("%q %q", step.Item, hops)
		if m.series[id] != generic(step.Old) {
			m.t.Fatalf("the series %s steps from %q, but stands at %v", id, step.Old, m.series[id])
		}
		if m.series[id] = generic(step.New); step.New.IsNull() {
			delete(m.series, id)
		}
		if record, there := m.records[step.Item]; there && step.Quiet {
			replace(record, hops, func(any) any { return generic(step.New) })
		}
	}
}

// renew takes over the links and ids that changed without an event, as they may once they are known to vary.
func (m *mirror) renew(result diff.Result) {
	if !m.believing || len(result.Next.Habits.Varying)+len(result.Renewed) == 0 {
		return
	}
	for _, item := range result.Next.Items {
		for _, name := range []string{"id", "url"} {
			replace(m.records[item.Key], []hop{{Name: name}}, func(any) any { return generic(item.Fields.Get(name)) })
		}
	}
}

func (m *mirror) mustShow(shown, next radar.Snapshot) {
	if slices.ContainsFunc(next.Habits.Varying, func(name string) bool { return m.believing && strings.HasSuffix(name, "[*]") }) {
		shown = next
	}
	want := map[string]any{"": generic(radar.Object(shown.Fields))}
	for i, item := range shown.Items {
		kept := next.Items[i]
		if _, taken := want[kept.Key]; taken || kept.Key != item.Key && kept.Alias != item.Key {
			m.t.Fatalf("row %q took the key %q", item.Key, kept.Key)
		}
		want[kept.Key] = generic(radar.Object(item.Fields))
	}
	if got, want := m.essence(m.records), m.essence(want); got != want {
		m.t.Fatalf("the changes give\n%s\nbut the snapshot is\n%s", got, want)
	}
	numbers := map[string]any{}
	for key, record := range want {
		m.collect(numbers, key, nil, record)
	}
	if !maps.Equal(m.series, numbers) {
		m.t.Fatalf("the series stand at\n%v\nbut the numbers are\n%v", m.series, numbers)
	}
}

// collect finds what has a series: every number but an id, in objects and aligned arrays.
func (m *mirror) collect(numbers map[string]any, item string, at []hop, v any) {
	switch v := v.(type) {
	case json.Number:
		if at[len(at)-1].Name != "id" {
			numbers[fmt.Sprintf("%q %q", item, at)] = v
		}
	case map[string]any:
		for name, member := range v {
			if !m.ignoring || name != ignored {
				m.collect(numbers, item, append(slices.Clip(at), hop{Name: name}), member)
			}
		}
	case []any:
		if by := alignedBy(v); by != "" {
			for _, element := range v {
				m.collect(numbers, item, append(slices.Clip(at), hop{by, labelOf(element, by)}), element)
			}
		}
	}
}

// essence spells a value without what is left out by design.
func (m *mirror) essence(v any) string {
	var parts []string
	switch v := v.(type) {
	case map[string]any:
		for name, member := range v {
			if text := m.essence(member); text != "null" && (!m.ignoring || name != ignored) && !m.shape.ItemFields[name].Derived {
				parts = append(parts, strconv.Quote(name)+":"+text)
			}
		}
		if slices.Sort(parts); len(parts) == 0 && m.ignoring {
			return "null"
		}
		return "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, element := range v {
			parts = append(parts, m.essence(element))
		}
		if alignedBy(v) != "" {
			slices.Sort(parts)
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	text, _ := json.Marshal(v)
	return string(text)
}

const unlabelled = "\x00"

func labelOf(element any, by string) string {
	object, _ := element.(map[string]any)
	switch label := object[by].(type) {
	case string, json.Number:
		return fmt.Sprint(label)
	}
	return unlabelled
}

func alignedBy(elements []any) string {
	for _, by := range []string{"id", "key", "name"} {
		labels := map[string]bool{unlabelled: true}
		for _, element := range elements {
			labels[labelOf(element, by)] = true
		}
		if len(labels) == len(elements)+1 {
			return by
		}
	}
	return ""
}

// hop is a member's name or, with By, the element whose member of that name holds Name.
type hop struct{ By, Name string }

const quoted = `"(?:[^"\\]|\\.)*"`

var hopSyntax = regexp.MustCompile(`^(?:\.([^.\[\]"]+)|\[(` + quoted + `)\]|\[(id|key|name)=(` + quoted + `|[^\[\]"]+)\])`)

func (m *mirror) parse(path string) (hops []hop) {
	rest := path
	if rest != "" && rest[0] != '[' {
		rest = "." + rest
	}
	for rest != "" {
		found := hopSyntax.FindStringSubmatch(rest)
		if found == nil {
			m.t.Fatalf("%s is no path from %s on", path, rest)
		}
		name := found[1] + found[2] + found[4]
		if name[0] == '"' {
			name, _ = strconv.Unquote(name)
		}
		hops, rest = append(hops, hop{found[3], name}), rest[len(found[0]):]
	}
	return hops
}

// replace returns v with another value at the end of the hops.
func replace(v any, hops []hop, with func(held any) any) any {
	if len(hops) == 0 {
		return with(v)
	}
	first := hops[0]
	if first.By == "" {
		if v == nil {
			v = map[string]any{}
		}
		object := v.(map[string]any)
		object[first.Name] = replace(object[first.Name], hops[1:], with)
		return object
	}
	elements := v.([]any)
	i := slices.IndexFunc(elements, func(element any) bool { return labelOf(element, first.By) == first.Name })
	if i < 0 {
		i, elements = len(elements), append(elements, nil)
	}
	if elements[i] = replace(elements[i], hops[1:], with); elements[i] == nil {
		return slices.Delete(elements, i, i+1)
	}
	return elements
}

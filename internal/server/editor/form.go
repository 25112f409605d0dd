package editor

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
)

// restName is the box that holds, as YAML, every setting that no control does.
const restName = "rest"

// section is a part of a form. One with a title is folded away.
type section struct {
	ID       string
	Title    radar.Phrase
	Controls []*control
	Open     bool
	// Test labels a button that tries the section's settings, if it has one.
	Test radar.Phrase
}

// Used reports whether anything in the section is set.
func (s *section) Used() bool {
	return slices.ContainsFunc(s.Controls, func(c *control) bool { return !c.Hidden && (c.Locked || c.Value() != "" || len(c.rows(c.values)) > 0) })
}

// form maps a definition's settings to what a browser shows and sends, and back.
type form struct {
	Sections []*section
	Values   url.Values
	// Problems are the mistakes that belong to no control, and RestProblems those of the YAML box.
	Problems, RestProblems []problem

	placed map[string]bool
}

func (f *form) controls() (all []*control) {
	for _, s := range f.Sections {
		all = append(all, s.Controls...)
	}
	return all
}

// Control returns the control for a setting, or nil.
func (f *form) Control(name string) *control {
	all := f.controls()
	if i := slices.IndexFunc(all, func(c *control) bool { return c.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// fill shows settings. A value goes into its control only if it would come back
// the same, and otherwise into the YAML box, so that saving never changes it.
func (f *form) fill(settings radar.Fields) {
	for _, c := range f.controls() {
		c.clear(f.Values)
		v := c.spelled(tree.Get(settings, c.Name))
		if v.IsNull() || c.Locked || c.Hidden {
			continue
		}
		c.write(f.Values, v)
		if back, err := c.read(f.Values); err == nil && c.offers(f.Values) && alike(back, v) {
			settings = tree.Put(settings, c.Name, radar.Value{})
		} else {
			c.clear(f.Values)
		}
	}
	f.Values.Set(restName, yamlOf(settings))
}

// read returns the settings that the form holds, or reports false and says beside the controls what is wrong.
func (f *form) read() (radar.Fields, bool) {
	rest, err := config.Settings(f.Values.Get(restName))
	if err != nil {
		f.RestProblems = problemsOf(err)
	}
	var settings radar.Fields
	for _, c := range f.controls() {
		switch v, err := c.read(f.Values); {
		case c.Locked || c.Hidden:
		case err != nil:
			c.Problems = append(c.Problems, problem{Phrase: radar.Explain(err)})
		case v.IsNull():
		case !slices.Contains([]string{"", "[]", "{}"}, tree.Get(rest, c.Name).String()):
			f.RestProblems = append(f.RestProblems, problem{Phrase: radar.Say(
				"%s is also set under “%s”; keep one of the two.", "%s 在“%s”中也设置了，请只保留一处。", c.Name, c.Label)})
		default:
			settings, rest = tree.Put(settings, c.Name, v), tree.Put(rest, c.Name, radar.Value{})
		}
	}
	return tree.Merge(settings, rest), !f.Faulty()
}

// Faulty reports whether anything is known to be wrong.
func (f *form) Faulty() bool { return len(f.Mistakes()) > 0 }

// NeedsMending reports whether a mistake is marked somewhere that may be out of sight.
func (f *form) NeedsMending() bool { return f.Faulty() && len(f.Problems) == 0 }

// Mistakes lists every problem that is not just a warning.
func (f *form) Mistakes() []problem {
	all := slices.Concat(f.Problems, f.RestProblems)
	for _, c := range f.controls() {
		all = append(all, c.Problems...)
	}
	return slices.DeleteFunc(all, func(p problem) bool { return p.Warning })
}

// place puts each mistake beside the control that its path leads to.
func (f *form) place(mistakes config.Mistakes, subject string, warning bool) {
	rest, _ := config.Settings(f.Values.Get(restName)) // read has reported any fault of the box
	if f.placed == nil {
		f.placed = map[string]bool{}
	}
	for _, m := range mistakes {
		p := explain(m)
		p.Warning = warning
		c := f.nearest(m.Path)
		switch {
		case f.placed[m.String()]: // one request may try the form twice
		case m.Subject != subject && strings.Contains(m.Subject, `"`):
			p.Phrase = radar.Say("%s: %s", "%s：%s", m.About(), p.Phrase)
			f.Problems = append(f.Problems, p)
		case c != nil && tree.Get(rest, c.Name).IsNull():
			p.Advice = cmp.Or(p.Advice, pickerAdvice(m.Path, radar.Kind(f.Values.Get("kind"))))
			c.Problems = append(c.Problems, p)
		case len(m.Path) > 0 && !rest.Get(m.Path[0]).IsNull():
			f.RestProblems = append(f.RestProblems, p)
		default:
			f.Problems = append(f.Problems, p)
		}
		f.placed[m.String()] = true
	}
}

// nearest returns the control that holds the setting at a path, or else the first within it.
func (f *form) nearest(path []string) *control {
	dotted := strings.Join(path, ".") + "."
	for _, c := range f.controls() {
		if len(path) > 0 && !c.Hidden && (strings.HasPrefix(dotted, c.Name+".") || strings.HasPrefix(c.Name, dotted)) {
			return c
		}
	}
	return nil
}

// bind readies the form for its template. What was unfolded stays so, and whatever holds a problem unfolds.
func (f *form) bind() {
	for _, s := range f.Sections {
		s.Open = slices.Contains(strings.Fields(f.Values.Get("open")), s.ID)
		for _, c := range s.Controls {
			c.values, s.Open = f.Values, s.Open || len(c.Problems) > 0
		}
	}
}

func (f *form) unfold(section string) { f.Values.Set("open", f.Values.Get("open")+" "+section) }

// RestOpen reports whether the YAML box is unfolded.
func (f *form) RestOpen() bool {
	return len(f.RestProblems) > 0 || slices.Contains(strings.Fields(f.Values.Get("open")), restName)
}

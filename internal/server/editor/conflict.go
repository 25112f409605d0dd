package editor

import (
	"cmp"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
)

// difference is a setting that the form and the stored definition disagree on.
type difference struct {
	Label, Theirs, Yours radar.Phrase
}

// conflict shows what someone else saved meanwhile, and lets the next save replace it.
func (d *draft) conflict() {
	yours, _ := d.read() // it was read before, to be saved
	theirs := d.concealed()
	for _, c := range d.controls() {
		if c.Locked || c.Hidden {
			continue
		}
		if a, b := tree.Get(theirs, c.Name), tree.Get(yours, c.Name); !alike(a, b) {
			d.Differences = append(d.Differences, difference{c.Label, c.spell(a), c.spell(b)})
		}
		theirs, yours = tree.Put(theirs, c.Name, radar.Value{}), tree.Put(yours, c.Name, radar.Value{})
	}
	if !alike(radar.Object(theirs), radar.Object(yours)) {
		d.Differences = append(d.Differences, difference{radar.Say("Other settings", "其他设置"), radar.Verbatim(yamlOf(theirs)), radar.Verbatim(yamlOf(yours))})
	}
	d.Stale = true
	d.Values.Set("version", d.stored.Version())
	d.Problems = append(d.Problems, problem{Phrase: radar.Say(
		"Someone else changed this while you were editing, so nothing was saved. Save again to replace their version with yours.",
		"在你编辑期间，别人修改了这一项，因此没有保存。再次保存将用你的版本覆盖对方的版本。")})
}

// spell gives a value in the words of the control's options.
func (c *control) spell(v radar.Value) radar.Phrase {
	if v.Kind() == radar.ObjectValue {
		return radar.Verbatim(config.YAML(v))
	}
	var words []radar.Phrase
	for _, element := range tree.Elements(v) {
		if rule := element.Object(); c.Widget == asRules {
			condition := rule.Get("if").String()
			words = append(words, radar.Say("%s (%s)", "%s（%s）", cmp.Or(row{"if": condition}.Meaning(), radar.Verbatim(condition)), c.label(rule.Get("level").String())))
		} else {
			words = append(words, c.label(element.String()))
		}
	}
	return radar.Join(words...)
}

func (c *control) label(value string) radar.Phrase {
	if i := slices.IndexFunc(c.Options, func(o option) bool { return o.Value == value }); i >= 0 {
		return c.Options[i].Label
	}
	return radar.Verbatim(value)
}

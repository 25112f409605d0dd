package editor

import (
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
)

// columns are those of the controls that are tables. A cell is sent as CONTROL:COLUMN, once for each row.
var columns = map[widget][]string{asFields: {"name", "select", "type", "options"}, asRules: {"if", "level"}}

// row holds cells by column.
type row map[string]string

// rows leaves out those in which nothing is typed.
func (c *control) rows(values url.Values) (rows []row) {
	names := columns[c.Widget]
	if names == nil {
		return nil
	}
	for i := range values[c.Name+":"+names[0]] {
		r := row{}
		for _, column := range names {
			if cells := values[c.Name+":"+column]; i < len(cells) {
				r[column] = strings.TrimSpace(cells[i])
			}
		}
		if r["name"]+r["select"]+r["options"]+r["if"] != "" {
			rows = append(rows, r)
		}
	}
	return rows
}

// Rows ends with an empty one to type in.
func (c *control) Rows() []row { return append(c.rows(c.values), row{}) }

func (c *control) addRow(values url.Values, r row) {
	for _, column := range columns[c.Widget] {
		values.Add(c.Name+":"+column, r[column])
	}
}

func (c *control) writeRows(values url.Values, v radar.Value) {
	if c.Widget == asRules {
		for _, rule := range tree.Elements(v) {
			c.addRow(values, row{"if": rule.Object().Get("if").String(), "level": rule.Object().Get("level").String()})
		}
		return
	}
	for _, f := range v.Object() {
		r := row{"name": f.Name, "select": f.Value.String()}
		if options := f.Value.Object(); options != nil {
			r["select"], r["type"] = options.Get("select").String(), options.Get("type").String()
			r["options"] = yamlOf(tree.Without(options, "select", "type"))
		}
		c.addRow(values, r)
	}
}

func (c *control) readFields(values url.Values) (radar.Value, error) {
	var fields radar.Fields
	for _, r := range c.rows(values) {
		options, err := config.Settings(r["options"])
		switch {
		case r["name"] == "":
			return radar.Value{}, radar.Say("Every field needs a name.", "每个字段都需要名称。").Err()
		case !fields.Get(r["name"]).IsNull():
			return radar.Value{}, radar.Say("Two fields are named %s; rename one.", "有两个字段都叫 %s，请给其中一个改名。", r["name"]).Err()
		case err != nil:
			return radar.Value{}, radar.Say("The options of %s are written like `required: true`, one a line.", "%s 的选项应每行一个，如 `required: true`。", r["name"]).Err()
		}
		own := tree.Put(tree.Put(nil, "select", radar.TextOrNull(r["select"])), "type", radar.TextOrNull(r["type"]))
		if fields.Set(r["name"], radar.Object(tree.Merge(own, options))); r["type"] == "" && len(options) == 0 {
			fields.Set(r["name"], radar.Text(r["select"]))
		}
	}
	return tree.ObjectOrNull(fields), nil
}

func (c *control) readRules(values url.Values) radar.Value {
	var rules []radar.Value
	for _, r := range c.rows(values) {
		rules = append(rules, radar.Object(radar.Fields{{Name: "if", Value: radar.Text(r["if"])}, {Name: "level", Value: radar.Text(r["level"])}}))
	}
	return listOrNull(rules)
}

// readyRule is a condition that one button adds.
type readyRule struct {
	Name, condition string
	Label           radar.Phrase
}

var readyRules = []readyRule{
	{"restock", "restock", radar.Say("Back in stock", "补货")},
	{"lowest", `field == "price" && new < lowest(30)`, radar.Say("Lowest in 30 days", "30 天最低价")},
	{"top", "entered_top(10)", radar.Say("Entered the top 10", "进入前 10 名")},
}

// Meaning puts a condition into words, if it is one that a button adds.
func (r row) Meaning() radar.Phrase {
	for _, ready := range readyRules {
		if ready.condition == r["if"] {
			return ready.Label
		}
	}
	return radar.Phrase{}
}

// takeReadyRules adds the condition whose button was pressed.
func (f *form) takeReadyRules(pressed string) {
	for _, ready := range readyRules {
		if ready.Name == pressed && !slices.Contains(f.Values["when:if"], ready.condition) {
			f.Control("when").addRow(f.Values, row{"if": ready.condition, "level": "high"})
			f.unfold("conditions")
		}
	}
}

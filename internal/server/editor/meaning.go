package editor

import (
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
)

// lastClick is the last click on a value. The form keeps it, so that the user can still say what the value is.
type lastClick struct {
	Action string
	// Before is how the target was read before it, as YAML.
	Before  string
	Meaning suggest.Meaning
}

// meaning is one answer to "what is this?".
type meaning struct {
	Value suggest.Meaning
	Label radar.Phrase
}

// Meanings lists what a clicked value can be.
func (p *targetPage) Meanings() []meaning {
	return []meaning{
		{suggest.AsPrice, radar.Say("Price", "价格")},
		{suggest.AsStock, radar.Say("Stock", "库存")},
		{suggest.AsTitle, radar.Say("Title", "标题")},
		{suggest.AsText, radar.Say("Other text", "其他文字")},
		{suggest.AsNumber, radar.Say("Other number", "其他数字")},
	}
}

// allReadingKeys are the settings that a pick or a proposal may replace.
var allReadingKeys = slices.Concat(readingKeys, wholePageKeys, listKeys)

func readingOf(settings radar.Fields) radar.Fields {
	return slices.DeleteFunc(slices.Clone(settings), func(f radar.Field) bool { return !slices.Contains(allReadingKeys, f.Name) })
}

// undoClick takes the last click back, and returns it as an action to be made again. It is empty if there was none.
func (p *targetPage) undoClick() (action, place string) {
	last := lastClick{Action: p.Values.Get("clicked"), Before: p.Values.Get("before_click")}
	before, err := config.Settings(last.Before)
	action, place, _ = strings.Cut(last.Action, ":")
	if err != nil || action != "element" && action != "value" {
		return "", ""
	}
	p.Click = &last
	p.set(tree.Merge(tree.Without(p.settings, allReadingKeys...), before))
	return action, place
}

package product

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// quotedMembers gathers the named strings of a script.
type quotedMembers []string

func (*quotedMembers) open(string) {}
func (*quotedMembers) close()      {}

func (m *quotedMembers) scalar(name, text string, quoted bool) {
	if quoted {
		*m = append(*m, name+"="+unquote(text))
	}
}

// FuzzScriptData wants no line of code, and no text of a member, to hide the data that follows.
func FuzzScriptData(f *testing.F) {
	f.Add(`var quote = /["']/g; // it's code`, `Kettle "XL" {1.7 l}`)
	f.Add(`state = "{\"price\": [\"5\"]}"; f({a: [1, 2]})]}`, `</script>\'`)
	f.Fuzz(func(t *testing.T, code, name string) {
		if strings.Contains(name, `\'`) || strings.HasSuffix(code, `\`) {
			return // JSON and JavaScript read the first differently, and the second joins two lines
		}
		name = string([]rune(name))
		quoted, _ := json.Marshal(name)
		var found quotedMembers
		scanLiterals(code+"\n;product = {name: "+string(quoted)+`, "price": '39.90'}`, &found, 2)
		if !slices.Contains(found, "name="+name) || !slices.Contains(found, "price=39.90") {
			t.Errorf("found %q", found)
		}
	})
}

package radar

import (
	"encoding/json"
	"reflect"
	"regexp"
	"testing"
)

func FuzzAValueReadsAsPackageJSONDoes(f *testing.F) {
	for _, seed := range []string{
		` { "a" : [ 1 , -2.5e1 , true , false , null , [ ] , { } ] , "" : "" }`, `"ends in \\"`, `["\"]", "\ud83d\ude00\/\n", "价格"]`,
		"\"\xff\"", `{"a,b:":"}"}`, `0`, `0E700`, `7E99`, `7e-99`, `[1`, `{"a`, `"\`, `]`, `[}`, ``,
	} {
		f.Add([]byte(seed))
	}
	farExponent := regexp.MustCompile(`(?i)e[-+]?0*[1-9]\d\d`)
	f.Fuzz(func(t *testing.T, data []byte) {
		var v Value
		err := v.UnmarshalJSON(data) // whatever it is, this must end
		var got, want any
		if json.Unmarshal(data, &want) != nil || len(data) > maxDigits-100 || farExponent.Match(data) {
			return // a number that is too long, large or small stays text
		}
		if err == nil {
			err = json.Unmarshal(v.appendJSON(nil), &got)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}

package api_test

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/radar"
)

var update = flag.Bool("update", false, "rewrite testdata/openapi.json")

func TestOpenAPIDocument(t *testing.T) {
	const golden = "testdata/openapi.json"
	got, err := json.MarshalIndent(newClient(t, "").document, "", " ")
	if got = append(got, '\n'); err == nil && *update {
		err = os.WriteFile(golden, got, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(string(got), "\n")); diff != "" {
		t.Errorf("the interface changed; if that is meant, run `go test ./internal/server/api -update`:\n%s", diff)
	}
}

// testdata/released holds the document of each release. -update leaves them alone, and so does everyone else.
func TestReleasedDocumentsStillHold(t *testing.T) {
	now := newClient(t, "").document
	releases, _ := filepath.Glob("testdata/released/*.json.gz")
	if len(releases) == 0 {
		t.Fatal("no releases were found")
	}
	for _, release := range releases {
		packed, err := os.ReadFile(release)
		if err != nil {
			t.Fatal(err)
		}
		var was radar.Value
		text, err := gzip.NewReader(strings.NewReader(string(packed)))
		if err == nil {
			err = json.NewDecoder(text).Decode(&was)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, fault := range breaks("", was, now) {
			t.Errorf("%s: %s", release, fault)
		}
	}
}

// breaks lists the changes to a document that could trouble a client of the earlier one.
func breaks(path string, was, now radar.Value) (faults []string) {
	key := path[strings.LastIndexByte(path, ' ')+1:]
	isSent := slices.ContainsFunc([]string{"Request", "Definition", "parameters", "requestBody"}, func(part string) bool { return strings.Contains(path, part) })
	isKeyword := was.Kind() != radar.ObjectValue && now.Kind() != radar.ObjectValue // a property may have a keyword's name
	kept := was.Equal(now)
	switch {
	case kept, isKeyword && slices.Contains([]string{"description", "summary", "examples"}, key):
		return nil
	case key == "parameters" && isKeyword:
		return breaks(path, byName(was), byName(now))
	case was.IsNull():
		narrows := isKeyword && slices.Contains(strings.Fields("required enum pattern minimum maximum minLength maxLength minItems maxItems"), key)
		kept = !isSent || !narrows && !now.Object().Get("required").Equal(radar.Bool(true))
	case was.Kind() == radar.ObjectValue && now.Kind() == radar.ObjectValue:
		for _, field := range slices.Concat(was.Object(), now.Object()) {
			faults = append(faults, breaks(path+" "+field.Name, was.Object().Get(field.Name), now.Object().Get(field.Name))...)
		}
		return slices.Compact(slices.Sorted(slices.Values(faults)))
	case key == "required" && isSent && was.Kind() == radar.ListValue:
		kept = includes(was, now)
	case key == "required" && was.Kind() == radar.ListValue, key == "enum" && isKeyword:
		kept = includes(now, was)
	case was.Kind() == radar.ListValue && key != "type" && len(now.List()) >= len(was.List()):
		for i, element := range was.List() {
			faults = append(faults, breaks(fmt.Sprint(path, " ", i), element, now.List()[i])...)
		}
		return faults
	case strings.HasPrefix(key, "max") && isKeyword:
		before, _ := was.Float()
		after, limited := now.Float()
		kept = !limited || after > before
	}
	if kept {
		return nil
	}
	return []string{fmt.Sprintf("%s was %.80q and is %.80q", path, was, now)}
}

func byName(parameters radar.Value) radar.Value {
	var named radar.Fields
	for _, p := range parameters.List() {
		named.Set(at(p, "name").String(), p)
	}
	return radar.Object(named)
}

func includes(all, some radar.Value) bool {
	return !slices.ContainsFunc(some.List(), func(v radar.Value) bool { return !slices.ContainsFunc(all.List(), v.Equal) })
}

func TestBreaksAreToldFromAdditions(t *testing.T) {
	const document = `{"paths":{"/a":{"get":{"summary":"Read","parameters":[{"name":"limit","schema":{"maximum":500}}]}}},
		"Event":{"properties":{"summary":{"type":"string"},"level":{"enum":["low","high"]}},"required":["level"]},
		"TokenRequest":{"properties":{"name":{"type":"integer"}},"required":["name"]}}`
	for _, test := range []struct {
		old, new string
		breaks   bool
	}{
		{`"/a"`, `"/b"`, true}, {`"get"`, `"post"`, true}, {`"limit"`, `"size"`, true}, {`500`, `100`, true},
		{`"summary":{"type":"string"},`, ``, true}, {`"string"`, `"number"`, true}, {`"string"`, `["string","null"]`, true},
		{`"low",`, ``, true}, {`["level"]`, `[]`, true}, {`["name"]`, `["name","scope"]`, true}, {`"integer"`, `"integer","minimum":1`, true},
		{`[{`, `[{"name":"q","required":true},{`, true}, {`"limit",`, `"limit","required":true,`, true},
		{`"Read"`, `"Fetch"`, false}, {`500`, `900`, false}, {`[{`, `[{"name":"q"},{`, false}, {`"low",`, `"low","normal",`, false},
		{`["level"]`, `["id","level"]`, false}, {`["name"]`, `[]`, false}, {`"paths":{`, `"paths":{"/b":{},`, false},
	} {
		var was, now radar.Value
		if json.Unmarshal([]byte(document), &was) != nil || json.Unmarshal([]byte(strings.Replace(document, test.old, test.new, 1)), &now) != nil {
			t.Fatalf("%s in place of %s is not JSON", test.new, test.old)
		}
		if got := breaks("", was, now); len(got) > 0 != test.breaks {
			t.Errorf("%s in place of %s gave %q", test.new, test.old, got)
		}
	}
}

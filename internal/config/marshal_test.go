package config

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

func TestAFlatDefinitionIsWrittenAsTheLibraryWould(t *testing.T) {
	pieces := append(strings.Fields("a 价 é 𠀀 1 0 x e : . / ? = & % _ - + # ' yes No y null true inf NaN h 2026-01-02 12:30 30m https://"), " ", "\n")
	chance := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text string
		for range chance.IntN(4) {
			text += pieces[chance.IntN(len(pieces))]
		}
		n, list := mapping(), sequence()
		list.Content = []*yaml.Node{scalar("first"), scalar(text)}
		n.Content = []*yaml.Node{scalar("name"), scalar(text), scalar(text), list}
		want, _ := yaml.Marshal(cloned(n))
		if got, err := marshal(n); got != string(want) || err != nil {
			t.Fatalf("%q is written %q, and not %q (%v)", text, got, want, err)
		}
		n.Content = []*yaml.Node{scalar("name"), scalar(text), scalar("group"), list}
		body, _ := marshal(n)
		var read map[string]any
		err := yaml.Unmarshal([]byte(body), &read)
		if !reflect.DeepEqual(read, map[string]any{"name": text, "group": []any{"first", text}}) {
			t.Fatalf("%q is written %q, and reads back as %q (%v)", text, body, read, err)
		}
	}
}

func TestAnImportedRowIsFlat(t *testing.T) {
	var p parser
	row := p.parse([]byte("name: Lamp 2\ngroup:\n- lamps\nurl: https://shop.example/p/2?ref=list\ninterval: 30m\n"))
	if _, isFlat := marshalFlat(nodeOf(valueOf(row))); !isFlat {
		t.Error("it is left to the library")
	}
}

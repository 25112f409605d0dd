package browser

import (
	"testing"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

func TestShadowTreesAndFramesAreReadBehindAStub(t *testing.T) {
	address, _ := site(t, map[string]string{
		"/stub": `<meta http-equiv="refresh" content="9; url=/pool">Moving`,
		"/pool": `<x-open>29</x-open><x-shut></x-shut><iframe src="/lanes"></iframe><script>
			document.querySelector('x-open').attachShadow({mode: 'open'}).innerHTML = '<p>Water <slot></slot> degrees</p>';
			document.querySelector('x-shut').attachShadow({mode: 'closed'}).innerHTML = '<p>Sauna shut</p>';</script>`,
		"/lanes": `<p></p><script>document.querySelector('p').textContent = 2 + 2 + ' lanes'</script>`,
	})
	reply, err := commonClient(t, options(t)).Fetch(t.Context(), request(address+"/stub"), fetch.Turn{})
	if err != nil {
		t.Fatal(err)
	}
	wholePage, _ := extract.Compile(extract.Rules{})
	got := wholePage.Extract(reply.Document, time.Now()).Snapshot.Fields.Get(radar.FieldText).String()
	if got != "Water 29 degrees\nSauna shut\n4 lanes" {
		t.Errorf("got %q from %s", got, reply.Body)
	}
}

func TestWhatAStyleSheetHidesOrStrikesOutIsKnown(t *testing.T) {
	address, _ := site(t, map[string]string{"/pool": `<style>.off, .collapse {display: none} .gone {text-decoration: line-through}</style>
		<p class="off">Full</p><p class="gone">Night swim</p><div class="collapse">Caps are needed</div>`})
	reply, err := commonClient(t, options(t)).Fetch(t.Context(), request(address+"/pool"), fetch.Turn{})
	if err != nil {
		t.Fatal(err)
	}
	wholePage, _ := extract.Compile(extract.Rules{})
	bare, _ := extract.WithoutFrames(reply.Document)
	for want, doc := range map[string]radar.Document{
		"~~Night swim~~\nCaps are needed": reply.Document, "Full\nNight swim\nCaps are needed": bare,
	} {
		if got := wholePage.Extract(doc, time.Now()).Snapshot.Fields.Get(radar.FieldText).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

package store_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestAPushedListReadsBackWhateverWasKeptOfIt(t *testing.T) {
	s, chance := storetest.SQLite(t), rand.New(rand.NewPCG(2, 3))
	var rows []int64 // more than are kept
	for n := range 5 {
		rows = append(rows, defineTarget(t, s, fmt.Sprint("t", n)).Row)
	}
	spell := func(v any) string {
		text, err := json.Marshal(v)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	states, history := map[int64]string{}, []string{}
	for step := range 200 {
		row := rows[[]int{0, 0, 0, 4}[chance.IntN(4)]]
		state, found, err := s.State(t.Context(), row)
		if err != nil || found && spell(state) != states[row] {
			t.Fatalf("step %d: the state is not as it was saved: %v", step, err)
		}
		items := state.Snapshot.Items
		for n := range chance.IntN(12) {
			item := radar.Item{Key: fmt.Sprint(step, ".", n), Record: radar.Record{Notes: map[string]radar.Note{"price": {Currency: "EUR"}}}}
			item.Fields.Set("title", radar.Text(fmt.Sprint(chance.Uint64())))
			items = slices.Insert(items, 0, item)
		}
		items = items[:min(len(items), 150)]
		if len(items) > 0 { // edits in place, as a scan may make
			items[chance.IntN(len(items))].Fields.Set("title", radar.Int(int64(step)))
			items[chance.IntN(len(items))].Notes["price"] = radar.Note{Currency: fmt.Sprint(step)}
		}
		state.Snapshot.Items, state.Looked, state.Snapshot.Habits.Behind = items, step, step%2 == 0
		packed, err := s.PackPushedList(t.Context(), row, noon.Add(time.Duration(step)*time.Second), state, radar.Document{})
		if err != nil {
			t.Fatal(err)
		}
		if chance.IntN(10) > 0 { // the others lose a race
			save(t, s, packed)
			states[row], history = spell(state), append(history, spell(state.Snapshot))
		}
	}
	var read []string
	for _, snapshot := range streamed(t, s.Snapshots, store.Filter{}) {
		read = append(read, spell(snapshot.Snapshot))
	}
	if !slices.Equal(read, history) {
		t.Error("the snapshots are not as they were saved")
	}
}

package diff

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"plfm-radar/internal/radar"
)

func clauses(format string, count int) (lines []string) {
	for n := range count {
		lines = append(lines, fmt.Sprintf(format, n))
	}
	return lines
}

func textChange(old, fresh string) radar.Event {
	return radar.Event{Type: radar.Modified, Field: "text", Old: radar.Text(old), New: radar.Text(fresh)}
}

func nothingMatters(string) bool { return false }

func TestAnExcerptHasTheSameChangedLinesAndCanBeRestored(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 1))
	for round := range 200 {
		was := clauses([]string{"Clause %d holds. It has two sentences.", "第%d条：本条款自发布之日起施行"}[round%2], 300)
		now := slices.Clone(was)
		for edit := range 1 + chance.IntN(8) {
			at := []int{0, len(now) - 1, chance.IntN(len(now)), chance.IntN(len(now))}[chance.IntN(4)]
			now = slices.Replace(now, at, at+chance.IntN(2), clauses(fmt.Sprint("new ", edit, " %d"), chance.IntN(3))...)
		}
		whole := textChange(strings.Join(was, "\n"), strings.Join(now, "\n"))
		short := Shorten(whole, nothingMatters)
		if got, want := Lines(News(short)), Lines(News(whole)); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		if text := short.New.String(); len(text) > longText || !utf8.ValidString(text) {
			t.Fatalf("the excerpt is %q", text)
		}
		wholes := Wholes{}
		wholes.Add(radar.Snapshot{Record: radar.Record{Fields: radar.Fields{{Name: "text", Value: whole.New}}}})
		if _, complete := wholes.Restore(short); complete && !whole.Old.Equal(whole.New) {
			t.Fatal("it is complete without the old text")
		}
		wholes.Add(radar.Snapshot{Record: radar.Record{Fields: radar.Fields{{Name: "text", Value: whole.Old}}}})
		if restored, complete := wholes.Restore(short); !complete || !restored.Old.Equal(whole.Old) || !restored.New.Equal(whole.New) {
			t.Fatal("it is not restored")
		}
	}
}

func TestATextOfUpTo4KiBStaysWhole(t *testing.T) {
	e := textChange(strings.Repeat("a\n", 2047)+"b.", strings.Repeat("a\n", 2047)+"c.")
	if got := Shorten(e, nothingMatters); !reflect.DeepEqual(got, e) {
		t.Errorf("got %v", got)
	}
}

func TestALongLineIsCutAroundItsChanges(t *testing.T) {
	for _, format := range []string{"Clause %d holds. ", "第%d条款有效"} {
		old := strings.Join(clauses(format, 5000), "")
		fresh := strings.NewReplacer(fmt.Sprintf(format, 1000), fmt.Sprintf(format, 77777), fmt.Sprintf(format, 4000), "").Replace(old)
		short := Shorten(textChange(old, fresh), nothingMatters)
		hunks := Lines(News(short))
		if len(hunks) != 2 || !strings.Contains(hunks[0].New[0], "77777") || !strings.Contains(hunks[1].Old[0], "4000") {
			t.Errorf("the passages are %q", hunks)
		}
		if text := short.Old.String(); len(text) > 1000 || !utf8.ValidString(text) {
			t.Errorf("the excerpt is %q", text)
		}
	}
}

func TestPassagesWithoutRoomAreCountedAndNoiseGivesWay(t *testing.T) {
	was, now := clauses("Row %d is open", 5000), clauses("Row %d is shut", 5000)
	e := textChange(strings.Join(was, "\n"), strings.Join(now, "\n"))
	short := Shorten(e, nothingMatters)
	hunks := Lines(News(short))
	if len(short.New.String()) > maxExcerpt+100 || len(hunks) != 1 || len(hunks[0].New)+short.Omitted != 5000 {
		t.Errorf("%d bytes in %d runs, and %d omitted", len(short.New.String()), len(hunks), short.Omitted)
	}
	for _, line := range slices.Concat(was[:4999], now[:4999]) {
		e.NoisyLines = append(e.NoisyLines, LineHash(line))
	}
	slices.Sort(e.NoisyLines)
	if got := Lines(News(Shorten(e, nothingMatters))); !reflect.DeepEqual(got, []Hunk{{was[4999:], now[4999:]}}) {
		t.Errorf("beside the noise: %q", got)
	}
}

func TestARowKeepsTheOpeningOfALongTextAndWhatMatters(t *testing.T) {
	content := strings.Join(clauses("Sentence %d is here.", 5000), " ")
	row := radar.Fields{{Name: "title", Value: radar.Text("Terms")}, {Name: "content", Value: radar.Text(content)}}
	e := radar.Event{Type: radar.Removed, Item: "terms", Old: radar.Object(row)}
	short := Shorten(e, func(stretch string) bool { return strings.Contains(stretch, " 3000 ") })
	got := short.Old.Object().Get("content").String()
	if len(got) > longText+stretch+20 || !strings.HasPrefix(got, content[:2000]) || !strings.Contains(got, "Sentence 3000 is here.") {
		t.Errorf("the excerpt is %q", got)
	}
	if row.Get("content").String() != content {
		t.Error("the snapshot's row was changed")
	}
	wholes := Wholes{}
	wholes.Add(radar.Snapshot{Items: []radar.Item{{Record: radar.Record{Fields: row}}}})
	if restored, _ := wholes.Restore(short); !restored.Old.Equal(e.Old) {
		t.Error("it is not restored")
	}
}

func TestABulkyListIsCutAroundItsChangesAndCanBeRestored(t *testing.T) {
	numbers := func(count int, changed int64) radar.Value {
		elements := make([]radar.Value, count)
		for n := range elements {
			elements[n] = radar.Int(int64(n))
		}
		elements[count/2] = radar.Int(changed)
		return radar.List(elements)
	}
	inChart := func(v radar.Value) radar.Value {
		return radar.List([]radar.Value{radar.Object(radar.Fields{{Name: "data", Value: v}})})
	}
	for name, c := range map[string]struct {
		old, fresh radar.Value
		shown      string
	}{
		"one element":      {numbers(50_000, 1), numbers(50_000, -77), "-77"},
		"a list in a list": {inChart(numbers(50_000, 1)), inChart(numbers(50_000, -77)), "-77"},
		"it came":          {radar.Value{}, numbers(50_000, 1), "\n3,\n"},
		"it was emptied":   {numbers(50_000, 1), numbers(1, -77), "-77"},
	} {
		short := Shorten(radar.Event{Type: radar.Modified, Field: "a", Old: c.old, New: c.fresh}, nothingMatters)
		if size := len(short.Old.String() + short.New.String()); size > maxExcerpt+1000 || !strings.Contains(short.New.String(), c.shown) {
			t.Errorf("%s: %d bytes, and the new side is %.200q", name, size, short.New)
		}
		wholes := Wholes{}
		wholes.Add(radar.Snapshot{Record: radar.Record{Fields: radar.Fields{{Name: "a", Value: c.old}, {Name: "b", Value: c.fresh}}}})
		if restored, complete := wholes.Restore(short); !complete || !restored.Old.Equal(c.old) || !restored.New.Equal(c.fresh) {
			t.Errorf("%s: it is not restored", name)
		}
	}
	small := radar.Event{Type: radar.Modified, Field: "a", Old: numbers(1000, 1), New: numbers(1000, 2)}
	if got := Shorten(small, nothingMatters); !reflect.DeepEqual(got, small) {
		t.Errorf("a short list became %.200v", got.New)
	}
}

func TestAChangeDeepInOneLongWordIsShown(t *testing.T) {
	word := strings.Repeat("abc", 20_000)
	short := Shorten(textChange(word+"old"+word, word+"new"+word), nothingMatters)
	if !strings.Contains(short.Old.String(), "old") || !strings.Contains(short.New.String(), "new") || len(short.New.String()) > maxExcerpt {
		t.Errorf("the excerpt is %.300q", short.New)
	}
}

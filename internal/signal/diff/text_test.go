package diff_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/signal/diff"
)

func TestWords(t *testing.T) {
	for _, c := range [][3]string{
		{"price is 1,899.00 today", "price is 1,599.00 today", "price is [-1,899.00][+1,599.00] today"},
		{"关于放假的通知", "关于调休的通知", "关于[-放假][+调休]的通知"},
		{"the old plan works", "the new idea works", "the [-old plan][+new idea] works"},
	} {
		var got string
		for _, piece := range diff.Words(c[0], c[1]) {
			got += map[diff.Op]string{diff.Kept: piece.Text, diff.Deleted: "[-" + piece.Text + "]", diff.Inserted: "[+" + piece.Text + "]"}[piece.Op]
		}
		if got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}

func TestWordsRebuildBothTexts(t *testing.T) {
	chance := rand.New(rand.NewPCG(2, 2))
	// The long ones are cut at their rare words before they are searched.
	text := func(length int) string {
		var s strings.Builder
		for range length {
			s.WriteString([]string{"a", "b", " ", "价", "格", "1", ".", "😀", "\n", string(rune(0x4e00 + chance.IntN(2000)))}[chance.IntN(10)])
		}
		return s.String()
	}
	for round := range 2000 {
		old, fresh := text(chance.IntN(30)), text(chance.IntN(30))
		if round < 3 {
			old, fresh = text(6000), text(6000)
		}
		var gotOld, gotFresh string
		for _, piece := range diff.Words(old, fresh) {
			if piece.Op != diff.Inserted {
				gotOld += piece.Text
			}
			if piece.Op != diff.Deleted {
				gotFresh += piece.Text
			}
		}
		if gotOld != old || gotFresh != fresh {
			t.Fatalf("%q to %q came back as %q to %q", old, fresh, gotOld, gotFresh)
		}
	}
}

func TestLines(t *testing.T) {
	want := []diff.Hunk{{Old: []string{"b"}, New: []string{"B"}}, {New: []string{"d"}}}
	if d := cmp.Diff(want, diff.Lines("a\nb\nc", "a\nB\nc\nd")); d != "" {
		t.Error(d)
	}
}

func TestSketch(t *testing.T) {
	const notice = "本馆自下周一起调整开放时间，工作日上午九点开门，晚上八点闭馆，周末照常举办少儿阅读活动，请读者提前在网上预约座位，并携带有效证件入馆。"
	if diff.Sketch("Open  Daily\n"+notice) != diff.Sketch("opendaily"+notice) {
		t.Error("case or spaces changed the sketch")
	}
	near := diff.Sketch(notice).Distance(diff.Sketch(strings.Replace(notice, "八点", "九点", 1)))
	far := diff.Sketch(notice).Distance(diff.Sketch("因道路施工，三路公交车临时改道，途经的四个车站暂停使用，恢复时间另行通知。"))
	if near > 12 || far < 20 {
		t.Errorf("a small edit is %d bits away, another text %d", near, far)
	}
}

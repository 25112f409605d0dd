package pdf

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"plfm-radar/internal/radar"
)

func TestOnlyAKilledChildIsWorthAnotherTry(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a shell")
	}
	for script, want := range map[string]bool{"kill -9 $$": true, fmt.Sprint("exit ", exitTooSlow): false} {
		err := explain(exec.CommandContext(t.Context(), "sh", "-c", script).Run())
		if errors.Is(err, ErrInterrupted) != want || radar.Explain(err).ZH == radar.Explain(err).EN {
			t.Errorf("after %q: %v", script, err)
		}
	}
}

func TestWithoutAHomeTheCacheIsInTheWorkingFolder(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("services and containers are Linux")
	}
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	want := filepath.Join(".cache", "plfm-radar", "pdfium")
	for _, home := range []string{"", os.DevNull} {
		t.Setenv("HOME", home)
		if got := cacheFolder(); got != want {
			t.Errorf("with the home %q: got %q", home, got)
		}
	}
	if err := os.Chmod(want, 0o777); err != nil {
		t.Fatal(err)
	}
	if got := cacheFolder(); got != "" {
		t.Errorf("others can write to %q", got)
	}
}

func TestTheBulletOfTheFontSymbolIsAnOrdinaryOne(t *testing.T) {
	var lines lineMaker
	for i, letter := range []rune("\uf0b7 Tea") {
		lines.add(letter, box{Left: float32(5 * i), Right: float32(5*i + 5), Top: 10})
	}
	lines.endLine()
	if got := lines.page[0].text(); got != "• Tea" {
		t.Errorf("got %q", got)
	}
}

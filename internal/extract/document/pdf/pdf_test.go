package pdf

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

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

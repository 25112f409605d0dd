package engine_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"plfm-radar/internal/testkit/enginetest"
)

func TestTheFilesWarningsAreLoggedAtTheStart(t *testing.T) {
	e := enginetest.Open(t, `targets: [{id: a, url: "https://a.example/", enabled: false, tls: {verify: false}}]`)
	var log strings.Builder
	e.Log = slog.New(slog.NewTextHandler(&log, nil))
	ended, end := context.WithCancel(t.Context())
	end()
	if e.Run(ended); !strings.Contains(log.String(), "verify: false") {
		t.Errorf("the log is %q", &log)
	}
}

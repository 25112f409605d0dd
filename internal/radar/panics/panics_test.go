package panics_test

import (
	"errors"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
)

func TestCatch(t *testing.T) {
	ordinary := errors.New("ordinary")
	if err := panics.Catch(func() error { return ordinary }); !errors.Is(err, ordinary) || panics.Caught(err) {
		t.Errorf("an error came back as %v", err)
	}
	for want, work := range map[string]func() error{
		"index out of range":   func() error { return []error{}[len(t.Name())] },
		"panic of type string": func() error { panic("s3cr3t") },
	} {
		err := panics.Catch(work)
		if said := radar.Explain(err); !panics.Caught(err) || !strings.Contains(said.EN, want) || said.ZH == said.EN || strings.Contains(said.EN+said.ZH, "s3cr3t") {
			t.Errorf("got %v, want %q", said, want)
		}
	}
}

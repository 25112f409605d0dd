package value

import (
	"flag"
	"testing"
)

func TestMain(m *testing.M) {
	// A seed on the command line, which is parsed later, overrides this one.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

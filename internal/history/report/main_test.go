package report

import (
	"flag"
	"log"
	"testing"
)

// The property tests are seeded, unless -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

package api_test

import (
	"testing"

	"plfm-radar/internal/testkit/storetest"
)

func TestMain(m *testing.M) { storetest.RunOnBothEngines(m) }

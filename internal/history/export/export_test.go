package export

import (
	"errors"
	"io"
	"net/http"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestTextNeverBecomesAFormula(t *testing.T) {
	for _, text := range []string{"=1+2", " +1", "-1", "@SUM(A1)", "\t=1", "＝1"} {
		if got := cell(radar.Text(text)); got != "'"+text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, v := range []radar.Value{radar.Int(-1), radar.Text("1+2=3"), radar.Text(""), {}} {
		if got := cell(v); got != v.String() {
			t.Errorf("%q became %q", v, got)
		}
	}
}

// unread is a connection whose other end has stopped reading.
type unread struct {
	http.ResponseWriter
	expired <-chan time.Time
}

func (u *unread) SetWriteDeadline(at time.Time) error {
	u.expired = time.After(time.Until(at))
	return nil
}

func (u *unread) Write([]byte) (int, error) {
	<-u.expired
	return 0, os.ErrDeadlineExceeded
}

func TestAnUnreadDownloadGivesUpItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := storetest.SQLite(t), time.Now()
		if err := Write(t.Context(), &unread{}, Source{Reader: s.Reader, Plan: &config.Plan{}}, "events", store.Filter{}, CSV); !errors.Is(err, os.ErrDeadlineExceeded) || time.Since(began) != stallLimit {
			t.Errorf("it ended after %s with %v", time.Since(began), err)
		}
		if err := Write(t.Context(), io.Discard, Source{Reader: s.Reader, Plan: &config.Plan{}}, "events", store.Filter{}, CSV); err != nil {
			t.Error(err)
		}
	})
}

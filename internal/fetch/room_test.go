package fetch

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// sized answers /N with N bytes: announced, or compressed under ?gzip. Under ?stall it stops after the first.
func sized(w http.ResponseWriter, r *http.Request) {
	size, _ := strconv.Atoi(r.URL.Path[1:])
	w.Header().Set("Content-Type", "application/octet-stream")
	if r.URL.RawQuery == "gzip" {
		w.Header().Set("Content-Encoding", "gzip")
		packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		_, _ = packed.Write(make([]byte, size))
		_ = packed.Close()
		return
	}
	w.Header().Set("Content-Length", strconv.Itoa(size))
	if r.URL.RawQuery == "stall" {
		_, _ = w.Write([]byte("x"))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		return
	}
	_, _ = w.Write(make([]byte, size))
}

func ofSize(host, size int, query string) Request {
	return trusted("http://site" + strconv.Itoa(host) + ".example/" + strconv.Itoa(size) + "?" + query)
}

// Each scan reads for far longer than the time-out, and holds a first page while it needs room for a larger second.
func TestLargeRepliesTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := inMemory(t, Options{Proxy: noProxy}, sized)
		var scans sync.WaitGroup
		var readingNow atomic.Int32
		for n := range 12 {
			scans.Go(func() {
				var claim Claim
				defer claim.Release()
				for _, size := range []int{smallBody / 2, 11 << 20} {
					reply := mustFetch(t, c, ofSize(n, size, []string{"", "gzip"}[n%2]), Turn{Claim: &claim})
					if err := claim.Keep(reply.Body); err != nil || len(reply.Body) != size {
						t.Errorf("got %d bytes of %d: %v", len(reply.Body), size, err)
					}
				}
				if others := readingNow.Add(1) - 1; others > 0 {
					t.Errorf("read beside %d others", others)
				}
				time.Sleep(time.Minute)
				readingNow.Add(-1)
			})
		}
		time.Sleep(time.Second)
		began := time.Now()
		mustFetch(t, c, ofSize(99, smallBody/2, ""), Turn{Claim: new(Claim)})
		if waited := time.Since(began); waited > 0 {
			t.Errorf("a small reply waited %v", waited)
		}
		scans.Wait()
	})
}

// The first page of each is just large enough for a turn, which must grow with the pages after it.
func TestATurnGrowsWithWhatIsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var scans sync.WaitGroup
		var readingNow atomic.Int32
		for range 4 {
			scans.Go(func() {
				var claim Claim
				defer claim.Release()
				for _, weight := range []int{2 << 20, 15 << 20} {
					if err := claim.Read(t.Context(), weight); err != nil {
						t.Error(err)
					}
					time.Sleep(time.Second)
				}
				if others := readingNow.Add(1) - 1; others > 0 {
					t.Errorf("read beside %d others", others)
				}
				time.Sleep(time.Minute)
				readingNow.Add(-1)
			})
		}
		scans.Wait()
	})
}

func TestAWaitThatIsGivenUpHoldsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var large, growing Claim
		if err := errors.Join(large.Read(t.Context(), 15<<20), growing.Read(t.Context(), 2<<20)); err != nil {
			t.Fatal(err)
		}
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := AwaitTurn(brief, make([]byte, 10<<20)); !errors.Is(err, ErrNoRoom) {
			t.Errorf("a preview got %v", err)
		}
		if growing.Read(brief, 10<<20) == nil {
			t.Error("a turn grew beyond the budget")
		}
		large.Release()
		growing.Release()
		end, err := AwaitTurn(t.Context(), make([]byte, MaxBody))
		if err != nil {
			t.Fatal(err)
		}
		end()
	})
}

func TestWhatTakesATurn(t *testing.T) {
	repeat := func(part string, count int) []byte { return []byte(strings.Repeat(part, count)) }
	var packed, office bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(repeat("0,", 1<<20))
	archive := zip.NewWriter(&office)
	for name, content := range map[string][]byte{"_rels/.rels": []byte("<Relationships/>"), "xl/sheet.xml": repeat("<c/>", 1<<20)} {
		part, _ := archive.Create(name)
		_, _ = part.Write(content)
	}
	if err := errors.Join(packer.Close(), archive.Close()); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		body         []byte
		first, later bool
	}{
		"a small document":        {body: repeat(`{"n":1},`, 100)},
		"a shop's page":           {body: repeat("<p>Sturdy, washable and made to last in four colours.</p>\n\t\t", 10_000), first: true},
		"a short, dense array":    {repeat("0,", 100_000), true, true},
		"a table with semicolons": {repeat("1;2;3;4;5;6;7;8;9\n", 20_000), true, true},
		"gzip":                    {packed.Bytes(), true, true},
		"a workbook":              {office.Bytes(), true, true},
		"a PDF":                   {[]byte("%PDF-1.7\n"), true, true},
	} {
		if first, later := FirstWeight(c.body) > smallBody, Weight(c.body) > smallBody; first != c.first || later != c.later {
			t.Errorf("%s: at first %v, later %v", name, first, later)
		}
	}
}

func TestStalledRepliesHoldNoPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := inMemory(t, Options{Proxy: noProxy}, sized)
		var scans sync.WaitGroup
		for n := range 20 {
			scans.Go(func() { _ = wantFailure(t, c, ofSize(n, MaxBody, "stall"), "timed out") })
		}
		synctest.Wait()
		began := time.Now()
		mustFetch(t, c, ofSize(99, 5<<20, ""), Turn{})
		if waited := time.Since(began); waited > 0 {
			t.Errorf("waited %v", waited)
		}
		scans.Wait()
	})
}

func TestAPushIsRefusedWhileThereIsNoRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		claims := make([]Claim, 5)
		read := func(claim *Claim) error {
			_, err := claim.ReadAll(context.Background(), strings.NewReader(strings.Repeat("x", mediumBody+1)), -1, MaxBody)
			return err
		}
		for i := range claims {
			defer claims[i].Release()
			if err := read(&claims[i]); errors.Is(err, ErrNoRoom) != (i == 4) {
				t.Errorf("document %d: %v", i, err)
			}
		}
		claims[0].Release()
		if err := read(&claims[4]); err != nil {
			t.Error(err)
		}
	})
}

// A scan asks for robots.txt while it holds its place, and some sites answer every address with their large reply.
func TestABeginningNeedsNoPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := inMemory(t, Options{Proxy: noProxy}, sized)
		for n := range 4 {
			var claim Claim
			defer claim.Release()
			mustFetch(t, c, ofSize(n, mediumBody+1, ""), Turn{Claim: &claim})
		}
		for _, query := range []string{"", "gzip"} {
			if reply := mustFetch(t, c, ofSize(9, 9<<20, query), Turn{Beginning: true}); len(reply.Body) != smallBody {
				t.Errorf("got %d bytes", len(reply.Body))
			}
		}
	})
}

func TestPagesOfOneScanAreBounded(t *testing.T) {
	var claim Claim
	page := make([]byte, maxKept/4)
	for range 4 {
		if err := claim.Keep(page); err != nil {
			t.Fatal(err)
		}
	}
	_ = wantCause(t, claim.Keep([]byte("x")), "64 MiB")
}

func TestAThirdLayerOfCompressionNamesTheLimit(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Encoding", "gzip, br, gzip") })
	_ = wantFailure(t, direct(t), trusted(server.URL), "the limit is 2 layers")
}

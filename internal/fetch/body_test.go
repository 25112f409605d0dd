package fetch

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

var packers = []struct {
	name, coding string
	writer       func(io.Writer) io.WriteCloser
}{
	{"gzip", "gzip", func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }},
	{"zlib", "deflate", func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }},
	{"bare deflate", "Deflate", func(w io.Writer) io.WriteCloser { z, _ := flate.NewWriter(w, 1); return z }},
	{"brotli", "br", func(w io.Writer) io.WriteCloser { return brotli.NewWriterLevel(w, 1) }},
	{"zstd", "zstd", func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z }},
}

func pack(writer func(io.Writer) io.WriteCloser, data []byte) []byte {
	var packed bytes.Buffer
	w := writer(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func rows(n int) []byte {
	var text []byte
	for i := range n {
		text = fmt.Appendf(text, "<li><a href=\"/news/%d\">第 %d 条</a></li>\n", i*i, i)
	}
	return text
}

// coded serves body as it is, with the given Content-Encoding.
func coded(t testing.TB, coding string, body []byte) Request {
	return trusted(serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", coding)
		_, _ = w.Write(body)
	}).URL)
}

func TestCompressedBodies(t *testing.T) {
	text, bomb := rows(2000), make([]byte, MaxBody+1)
	for _, p := range packers {
		t.Run(p.name, func(t *testing.T) {
			c, packed := direct(t), pack(p.writer, text)
			first := mustFetch(t, c, coded(t, p.coding, packed), Turn{})
			wantBody(t, c, coded(t, p.coding, pack(p.writer, []byte("other"))), Turn{}, "other")
			if !bytes.Equal(first.Body, text) {
				t.Errorf("the first body is %.40q after a second was read", first.Body)
			}
			wantBody(t, c, coded(t, p.coding, nil), Turn{}, "")
			wantBody(t, c, coded(t, p.coding+", gzip", pack(packers[0].writer, packed)), Turn{}, string(text))
			_ = wantFailure(t, c, coded(t, p.coding, pack(p.writer, bomb)), "20 MiB")
			_ = wantFailure(t, c, coded(t, p.coding, text), "decompressed")
		})
	}
}

func TestNoPrefixOfACompressedBodyIsAPage(t *testing.T) {
	for _, p := range packers {
		packed := pack(p.writer, rows(40))
		for n := 1; n < len(packed); n++ {
			body, err := readBody(&http.Response{
				Request: &http.Request{}, Header: http.Header{"Content-Encoding": {p.coding}},
				Body: io.NopCloser(bytes.NewReader(packed[:n])),
			}, MaxBody, nil)
			if err == nil {
				t.Errorf("%s cut at %d of %d gave %d bytes", p.name, n, len(packed), len(body))
			}
		}
	}
}

func TestTheStartOfATwiceCompressedBodyIsNoEmptyPage(t *testing.T) {
	twice := pack(packers[0].writer, pack(packers[0].writer, rows(40)))
	_ = wantFailure(t, direct(t), coded(t, "gzip, gzip", twice[:11]), "cut off")
}

func TestEndlessInputThatDecodesToNothingIsRefused(t *testing.T) {
	// An empty stored block that is not the last (RFC 1951 §3.2.4).
	blocks := bytes.Repeat([]byte{0, 0, 0, 0xff, 0xff}, MaxBody/5+1)
	_ = wantFailure(t, direct(t), coded(t, "deflate", blocks), "20 MiB")
	_ = wantFailure(t, direct(t), coded(t, "deflate, gzip", pack(packers[0].writer, blocks)), "20 MiB")
}

func TestHugeZstdWindowIsRefused(t *testing.T) {
	// A frame that asks for a 128 MiB window, and holds one raw byte (RFC 8878 §3.1.1).
	frame := []byte{0x28, 0xb5, 0x2f, 0xfd, 0, 17 << 3, 1<<3 | 1, 0, 0, 'x'}
	_ = wantFailure(t, direct(t), coded(t, "zstd", frame), "20 MiB")
}

func TestPlainBodies(t *testing.T) {
	c := direct(t)
	wantBody(t, c, coded(t, "UTF-8", []byte("mislabelled")), Turn{}, "mislabelled")
	if n := len(mustFetch(t, c, coded(t, "identity", make([]byte, MaxBody)), Turn{}).Body); n != MaxBody {
		t.Errorf("a body at the limit has %d bytes", n)
	}
	_ = wantFailure(t, c, trusted(serve(t, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			page(strings.Repeat("x", 1<<16))(w, r)
		}
	}).URL), "20 MiB")

	breakOff := func(length string) Request {
		return trusted(serve(t, func(w http.ResponseWriter, r *http.Request) {
			setOrDelete(w.Header(), "Content-Length", length)
			page("the start")(w, r)
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		}).URL)
	}
	_ = wantFailure(t, c, breakOff("100"), "cut off")
	_ = wantFailure(t, c, breakOff(""), "cut off")
	announced := breakOff(strconv.Itoa(MaxBody + 1))
	_ = wantFailure(t, c, announced, "20 MiB")
	announced.Method = http.MethodHead
	wantBody(t, c, announced, Turn{}, "")
}

func TestAPageThatLoadsTooMuchInAllIsRefused(t *testing.T) {
	c, r := direct(t), trusted(serve(t, page("ab")).URL)
	address, _ := parseAddress(r.URL.Reveal())
	v := &Visit{client: c, network: c.network.Load(), request: r, address: address, trusted: map[string]bool{hostPort(address): true}}
	v.received.Store(maxVisit - 1)
	x := Exchange{Method: http.MethodGet, URL: address.String()}
	if _, err := v.Do(t.Context(), x); err != nil {
		t.Fatal(err)
	}
	_, err := v.Do(t.Context(), x)
	_ = wantCause(t, err, "100 MiB")
}

// BenchmarkFetch reads a page over loopback; its figures include the server's share.
func BenchmarkFetch(b *testing.B) {
	text := rows(2000)
	run := func(name string, r Request) {
		b.Run(name, func(b *testing.B) {
			c := direct(b)
			b.ReportAllocs()
			for b.Loop() {
				mustFetch(b, c, r, Turn{})
			}
			b.ReportMetric(float64(len(text)), "page-bytes")
		})
	}
	run("sized", trusted(serve(b, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(text)))
		_, _ = w.Write(text)
	}).URL))
	run("chunked", coded(b, "identity", text))
	for _, p := range packers {
		run(p.name, coded(b, p.coding, pack(p.writer, text)))
	}
}

package fetch

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	acceptEncodings = "gzip, deflate, br, zstd"
	// maxCodings allows for a CDN that compresses what was compressed already.
	maxCodings = 2
	// maxDrain is the most that is read only to keep a connection.
	maxDrain = 16 << 10
)

var (
	errTooLarge = errors.New("reply too large")
	errDamaged  = errors.New("damaged compression")

	unpackers = sync.Pool{New: func() any { return new(unpacker) }}
)

// unpacker has the decoders for each layer of a body.
type unpacker struct{ layers [maxCodings]decoders }

// readBody returns the decompressed body, cut at limit bytes. It asks room, if set, before it grows.
func readBody(resp *http.Response, limit int, room func(size int) error) ([]byte, error) {
	if resp.Request.Method == http.MethodHead {
		return nil, nil
	}
	codings := contentCodings(resp.Header)
	if len(codings) == 0 && resp.ContentLength >= 0 {
		return fill(resp.Body, resp.ContentLength, limit, room)
	}
	if len(codings) > maxCodings {
		return nil, failure("the reply is compressed %d times over, and the limit is %d layers; set Accept-Encoding: identity in `headers`",
			"响应被压缩了 %d 层，上限为 %d 层；请在 `headers` 中设置 Accept-Encoding: identity", len(codings), maxCodings)
	}
	source := &wire{Reader: resp.Body}
	u := unpackers.Get().(*unpacker)
	body, err := u.unpack(source, codings, limit, room)
	switch {
	case source.err != nil:
		return nil, source.err
	case errors.Is(err, errTooLarge), errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return nil, errTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, ErrNoRoom):
		return nil, err
	case err != nil:
		return nil, errDamaged
	case len(body) > smallBody: // its decoders have grown too large to keep
		return body, nil
	}
	source.Reader = nil // The pooled decoders must not keep the response alive.
	unpackers.Put(u)
	if len(body) < leastSpare/2 {
		defer Recycle(body)
		return slices.Clone(body), nil
	}
	return body, nil
}

// contentCodings lists the codings in the order to undo them. Like browsers, it
// ignores other labels: servers put "UTF-8" and "none" there.
func contentCodings(header http.Header) []string {
	var codings []string
	for _, line := range header.Values("Content-Encoding") {
		for name := range strings.SplitSeq(strings.ToLower(line), ",") {
			switch name = strings.TrimSpace(name); name {
			case "gzip", "x-gzip", "deflate", "br", "zstd":
				codings = slices.Insert(codings, 0, name)
			}
		}
	}
	return codings
}

func (u *unpacker) unpack(source io.Reader, codings []string, limit int, room func(int) error) (body []byte, err error) {
	for i, coding := range codings {
		if source, err = u.layers[i].open(coding, &capped{source, MaxBody}); err != nil {
			return nil, err
		}
	}
	return fill(source, -1, limit, room)
}

// fill reads until source ends or limit bytes are there. Length is what was announced, or -1.
func fill(source io.Reader, length int64, limit int, room func(int) error) (buffer []byte, _ error) {
	for len(buffer) < limit {
		if len(buffer) == cap(buffer) {
			size := min(nextSize(len(buffer), length), limit)
			if room != nil {
				if err := room(size); err != nil {
					return nil, err
				}
			}
			outgrown := buffer
			buffer = append(newBuffer(size), outgrown...)
			Recycle(outgrown)
		}
		n, err := source.Read(buffer[len(buffer):min(cap(buffer), limit)])
		buffer = buffer[:len(buffer)+n]
		if err == io.EOF {
			break
		}
		if err != nil {
			return nil, err
		}
	}
	return buffer, nil
}

// nextSize believes an announced length one lane at a time, so that a reply that stalls holds no place that it has not filled up to.
func nextSize(filled int, length int64) int {
	whole := int(min(length, MaxBody)) + 1 // a spare byte lets the last read see the end
	switch {
	case whole <= filled:
		return max(2*filled, leastSpare)
	case filled < smallBody:
		return min(whole, smallBody)
	case filled < mediumBody:
		return min(whole, mediumBody)
	}
	return whole
}

// capped bounds what a decoder is given, since endless input can decode to nothing.
type capped struct {
	io.Reader
	left int
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if c.left -= n; c.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}

// wire remembers a failure of the connection, which a decoder would report as its own.
type wire struct {
	io.Reader
	err error
}

func (w *wire) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil && err != io.EOF {
		w.err = err
	}
	return n, err
}

// decoders undo one coding. Each is made when it is first needed.
type decoders struct {
	input  bufio.Reader
	gzip   gzip.Reader
	brotli *brotli.Reader
	zstd   *zstd.Decoder
}

func (d *decoders) open(coding string, source io.Reader) (io.Reader, error) {
	d.input.Reset(source)
	head, err := d.input.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(head) == 0 {
		return http.NoBody, nil
	}
	switch coding {
	case "deflate":
		// RFC 9110 §8.4.1.2 asks for the zlib wrapper, and notes that some servers leave it out.
		if len(head) == 2 && head[0]&0x0f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
			return zlib.NewReader(&d.input)
		}
		return flate.NewReader(&d.input), nil
	case "br":
		if d.brotli == nil {
			d.brotli = brotli.NewReader(nil)
		}
		return d.brotli, d.brotli.Reset(&d.input)
	case "zstd":
		if d.zstd == nil {
			// With one worker it starts no goroutine, and so needs no Close.
			d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(MaxBody))
			if err != nil {
				return nil, err
			}
		}
		return d.zstd, d.zstd.Reset(&d.input)
	}
	return &d.gzip, d.gzip.Reset(&d.input)
}

// discard closes a response. A short rest is read first, which keeps the connection.
func discard(resp *http.Response) {
	if 0 < resp.ContentLength && resp.ContentLength <= maxDrain {
		_, _ = io.Copy(io.Discard, resp.Body)
	}
	_ = resp.Body.Close()
}

package store

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	legacy "github.com/go-json-experiment/json/v1"
	"github.com/klauspost/compress/zstd"

	"plfm-radar/internal/radar"
)

// Shorter blobs are not worth compressing.
const compressFrom = 400

var (
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
	// These options are fixed and valid, so neither can fail.
	encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(256<<10), zstd.WithLowerEncoderMem(true))
	decoder, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(2), zstd.WithDecoderLowmem(true))
	// The encoder sets itself up at first use, which must not happen inside a synctest bubble.
	_ = encoder.EncodeAll([]byte{0}, nil)
)

func compress(data []byte) []byte {
	if len(data) < compressFrom && !bytes.HasPrefix(data, zstdMagic) {
		return append([]byte{}, data...) // never nil, which would be NULL
	}
	return encoder.EncodeAll(data, nil)
}

func decompress(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, zstdMagic) {
		return bytes.Clone(data), nil
	}
	return decoder.DecodeAll(data, nil)
}

// asStored has the next version of encoding/json keep to the rules of the present one. It goes through long texts several times faster.
var asStored = json.JoinOptions(legacy.DefaultOptionsV1(), legacy.ReportErrorsWithLegacySemantics(false),
	jsontext.EscapeForHTML(false), jsontext.EscapeForJS(false))

func marshal[T any](value T) ([]byte, error) { return json.Marshal(value, asStored) }

func pack[T any](value T) ([]byte, error) {
	data, err := marshal(value)
	return compress(data), err
}

// column adapts a function to sql.Scanner. It gets the zero value for NULL, and must not keep the bytes that it is given.
type column[T any] func(T) error

func (read column[T]) Scan(source any) error {
	if value, ok := source.(T); ok {
		return read(value)
	}
	var value sql.Null[T]
	if err := value.Scan(source); err != nil {
		return err
	}
	return read(value.V)
}

func compressed(into *[]byte) column[[]byte] {
	return func(data []byte) (err error) {
		*into, err = decompress(data)
		return err
	}
}

// packed reads JSON, compressed or not; an empty column leaves into as it is.
func packed[T any](into *T) column[[]byte] {
	return func(data []byte) error {
		data, err := decompress(data)
		if err != nil || len(data) == 0 {
			return err
		}
		if err := json.Unmarshal(data, into, asStored); err != nil {
			return fmt.Errorf("a stored %T is damaged: %w", *into, err)
		}
		return nil
	}
}

func moment(into *time.Time) column[int64] {
	return func(ms int64) error {
		if *into = (time.Time{}); ms != 0 {
			*into = time.UnixMilli(ms).UTC()
		}
		return nil
	}
}

func duration(into *time.Duration) column[int64] {
	return func(ms int64) error { *into = time.Duration(ms) * time.Millisecond; return nil }
}

func decimal(into *radar.Value) column[string] {
	return func(digits string) error {
		if *into = (radar.Value{}); digits != "" {
			*into = radar.NumberLiteral(digits)
		}
		return nil
	}
}

func optional[T any](into *T) column[T] {
	return func(value T) error { *into = value; return nil }
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func digits(v radar.Value) sql.NullString {
	return sql.NullString{String: v.String(), Valid: !v.IsNull()}
}

func idOrNull(id int64) sql.NullInt64 { return sql.NullInt64{Int64: id, Valid: id != 0} }

func phrase(p radar.Phrase) string {
	if p.IsZero() {
		return ""
	}
	return radar.Fields{{Name: "en", Value: radar.Text(p.EN)}, {Name: "zh", Value: radar.Text(p.ZH)}}.String()
}

// text makes fetched text fit PostgreSQL, which refuses NUL and invalid UTF-8.
func text(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

func hash(s string) int64 {
	sum := sha256.Sum256([]byte(s))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

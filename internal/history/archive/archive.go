// Package archive moves old items and raw replies out of the database, into
// zstd-compressed JSON Lines files that DuckDB and ClickHouse read as they are.
package archive

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// rowsInAFile also bounds one transaction's deletions.
const rowsInAFile = 2000

// Archive is a folder of such files. With no Folder, what is due is deleted instead.
type Archive struct {
	Store  *store.Store
	Folder string
}

// Move archives what is past its retention. Rows are deleted only once their
// file is on disk; after a crash in between, the same file is written again.
func (a Archive) Move(ctx context.Context, now time.Time, keep store.Retention) error {
	// Whole days at a time, so that hourly runs do not make many small files.
	today := now.Truncate(24 * time.Hour)
	for more := keep.Items > 0; more; {
		items, err := a.Store.OldItems(ctx, today.Add(-keep.Items), rowsInAFile)
		ids := make([]int64, len(items))
		for i, item := range items {
			ids[i] = item.ID
		}
		if more = len(items) == rowsInAFile; err == nil && len(items) > 0 {
			err = a.move(ctx, "items", items[0].LeftAt, ids, store.Tx.DropItems, func(i int) (any, error) { return export.Item(items[i]), nil })
		}
		if err != nil {
			return err
		}
	}
	for more := keep.Replies > 0; more; {
		ids, err := a.Store.OldReplies(ctx, today.Add(-keep.Replies), rowsInAFile)
		if more = len(ids) == rowsInAFile; err == nil && len(ids) > 0 {
			err = a.moveReplies(ctx, ids)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a Archive) moveReplies(ctx context.Context, ids []int64) error {
	first, _, err := a.Store.OldReply(ctx, ids[0])
	if err != nil && !errors.Is(err, store.ErrDamaged) {
		return err
	}
	return a.move(ctx, "replies", first.At, ids, store.Tx.DropReplies, func(i int) (any, error) {
		reply, found, err := a.Store.OldReply(ctx, ids[i])
		if err == nil && !found {
			err = errors.New("another process is archiving the same replies")
		}
		var text, encoded radar.Value
		switch {
		case errors.Is(err, store.ErrDamaged):
			err = nil // it goes without a body, or it would hold up every later one
		case utf8.Valid(reply.Body):
			text = radar.Text(string(reply.Body))
		default:
			encoded = radar.Text(base64.StdEncoding.EncodeToString(reply.Body))
		}
		return radar.Fields{
			{Name: "id", Value: radar.Int(reply.ID)}, {Name: "target", Value: radar.Text(reply.Target)}, {Name: "at", Value: radar.Date(reply.At)},
			{Name: "broken", Value: radar.Bool(reply.Snapshot == 0)}, {Name: "content_type", Value: radar.Text(reply.ContentType)},
			{Name: "body", Value: text}, {Name: "body_base64", Value: encoded},
		}, err
	})
}

func (a Archive) move(ctx context.Context, table string, from time.Time, ids []int64,
	drop func(store.Tx, context.Context, []int64) error, row func(int) (any, error),
) error {
	if a.Folder != "" {
		path := filepath.Join(a.Folder, table, fmt.Sprintf("%s-%d", from.UTC().Format(time.DateOnly), ids[0]))
		if err := write(path, len(ids), row); err != nil {
			return fmt.Errorf("cannot write the archive, so nothing was deleted: %w", err)
		}
	}
	return a.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error { return drop(tx, ctx, ids) })
}

// partial starts the name of a file that is being written.
const partial = ".partial-"

// removeAbandoned clears what a crash left half written. A recent file may be another process's work.
func removeAbandoned(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), partial) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // one that stays does no harm
		}
	}
	return err
}

// write ends the file's name with a hash of what it holds, so that after a backup
// was restored, fewer rows of the same day cannot replace it.
func write(path string, rows int, row func(int) (any, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := removeAbandoned(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), partial)
	if err != nil {
		return err
	}
	sum := sha256.New()
	// A window of a few pages lets each reply be stored as its difference from the one before.
	encoder, err := zstd.NewWriter(io.MultiWriter(file, sum), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(4<<20))
	for i := 0; err == nil && i < rows; i++ {
		var record any
		if record, err = row(i); err == nil {
			err = export.Lines(encoder).Encode(record)
		}
	}
	if err == nil {
		err = errors.Join(encoder.Close(), file.Sync())
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	if err := os.Rename(file.Name(), fmt.Sprintf("%s-%x.jsonl.zst", path, sum.Sum(nil)[:4])); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	_ = folder.Sync() // the name must outlast a power cut too, but not every system can sync a folder
	return folder.Close()
}

package config

import (
	"context"
	"crypto/sha256"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long a file must be left alone before it is read: editors save in several steps.
const settle = 300 * time.Millisecond

// Digest identifies a file's text.
type Digest [sha256.Size]byte

// Digest is that of the text that the file was read from.
func (f *File) Digest() Digest { return sha256.Sum256(f.text) }

// Watch calls changed whenever the file's text is not the one last known, until ctx ends.
// It watches the folder, since editors and Kubernetes replace the file rather than write to it.
func Watch(ctx context.Context, path string, known Digest, changed func()) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }()
	names := map[string]bool{"..data": true}
	resolved, _ := filepath.EvalSymlinks(path) // empty for a file that is not there yet
	for _, watched := range []string{path, resolved} {
		if names[filepath.Base(watched)] = true; watched != "" {
			if err := watcher.Add(filepath.Dir(watched)); err != nil {
				return err
			}
		}
	}
	// The first look is for a change made just before watching began.
	timer := time.NewTimer(settle)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if names[filepath.Base(event.Name)] {
				timer.Reset(settle)
			}
		case <-watcher.Errors:
			timer.Reset(settle) // events were dropped, perhaps ours
		case <-timer.C:
			// An empty or missing file is a save in progress, not a wish to watch nothing.
			text, err := readUpTo(path, maxFile)
			if digest := sha256.Sum256(text); err == nil && len(text) > 0 && digest != known {
				known = digest
				changed()
			}
		}
	}
}

package config

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"plfm-radar/internal/store"
)

// server is what the stored plan was made from by `radar serve`. While that runs, the file's
// part of the plan is its own: a command has another environment, and perhaps another file.
type server struct {
	Path      string   `json:"path"`
	Digest    string   `json:"digest"`
	Variables override `json:"variables"`
}

// runningServer returns nil if no `radar serve` is using the database.
func runningServer(ctx context.Context, r store.Reader) (*server, error) {
	note, running, err := r.Server(ctx, time.Now())
	if err != nil || !running {
		return nil, err
	}
	s := &server{}
	return s, json.Unmarshal([]byte(note), s)
}

func (s *server) save(ctx context.Context, tx store.Tx) error {
	note, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return tx.SaveServer(ctx, string(note), time.Now())
}

func (f *File) asServer() *server {
	path, _ := filepath.Abs(f.Path) // without a working directory, the file is nobody's
	return &server{Path: path, Digest: fingerprint(string(f.text)), Variables: f.variables}
}

// Serve is Apply for the process that follows the file. It returns the
// variables that another running server had set, and that end with this.
func (l *Live) Serve(ctx context.Context, file *File) (dropped []string, err error) {
	err = l.change(ctx, func(ctx context.Context, tx store.Tx, stored []store.Definition) (*Plan, error) {
		other, err := runningServer(ctx, tx.Reader)
		if err != nil {
			return nil, err
		}
		if other != nil {
			isSet := func(name string) bool { return file.variables[name] != "" }
			dropped = slices.DeleteFunc(slices.Sorted(maps.Keys(other.Variables)), isSet)
		}
		if err := file.asServer().save(ctx, tx); err != nil {
			return nil, err
		}
		return l.apply(ctx, tx, file, stored)
	})
	return dropped, err
}

// Join is Apply for a command. Beside a running server it stores only an edit of that server's
// file, under that server's variables; the command's own hold for the command alone.
// If the server follows some other file, which leaves this one unused, Join returns its path.
func (l *Live) Join(ctx context.Context, file *File) (followed string, err error) {
	err = l.change(ctx, func(ctx context.Context, tx store.Tx, stored []store.Definition) (*Plan, error) {
		running, err := runningServer(ctx, tx.Reader)
		if err != nil {
			return nil, err
		}
		if running == nil {
			return l.apply(ctx, tx, file, stored)
		}
		switch own := file.asServer(); {
		case file.Absent || own.Digest == running.Digest:
		case own.Path != running.Path:
			followed = running.Path
		default:
			if stored, err = l.catchUp(ctx, tx, file, running, stored); err != nil {
				return nil, err
			}
		}
		return l.keep(file, stored)
	})
	return followed, err
}

// catchUp stores an edit that the server has not read yet, and returns the definitions after it.
func (l *Live) catchUp(ctx context.Context, tx store.Tx, file *File, running *server, stored []store.Definition) ([]store.Definition, error) {
	edited, err := file.with(running.Variables)
	if err != nil {
		return nil, err
	}
	if _, err := l.apply(ctx, tx, edited, stored); err != nil {
		return nil, err
	}
	if err := edited.asServer().save(ctx, tx); err != nil {
		return nil, err
	}
	return tx.Definitions(ctx)
}

// with reads the file again, with other values of the variables that override stored settings.
func (f *File) with(variables override) (*File, error) {
	if maps.Equal(variables, f.variables) {
		return f, nil
	}
	return Parse(f.Path, f.text, func(name string) (string, bool) {
		if value, set := variables[name]; set || f.variables[name] != "" {
			return value, true
		}
		return f.lookup(name)
	})
}

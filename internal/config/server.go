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

// Serve is Apply for the process that follows the file. It returns the variables that
// another server had set and this one lacks. They end, unless that server still runs.
func (l *Live) Serve(ctx context.Context, file *File) (dropped []string, err error) {
	err = l.apply(ctx, func(stored []store.Definition, other *server) (application, error) {
		a, err := file.applied(stored)
		a.note, a.served = file.asServer(), file.variables
		if other != nil {
			dropped = slices.Sorted(maps.Keys(a.note.lacks(other.Variables)))
		}
		return a, err
	})
	return dropped, err
}

// lacks returns those of some variables that the server does not have.
func (s *server) lacks(variables override) override {
	lacking := maps.Clone(variables)
	maps.DeleteFunc(lacking, func(name, _ string) bool { return s.Variables[name] != "" })
	return lacking
}

// restoreVariables stores this server's variables again, if another node has started without them.
// So a variable holds for as long as any running node has it.
func (l *Live) restoreVariables(ctx context.Context) error {
	if len(l.served) == 0 {
		return nil
	}
	latest, err := runningServer(ctx, l.store.Reader)
	if err != nil || latest == nil || len(latest.lacks(l.served)) == 0 {
		return err
	}
	return l.store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		latest, err := runningServer(ctx, tx.Reader)
		if err != nil || latest == nil {
			return err
		}
		stored, err := tx.Definitions(ctx)
		if err != nil {
			return err
		}
		restored := latest.lacks(l.served)
		if stored, err = restored.over(stored); err != nil {
			return err
		}
		maps.Copy(restored, latest.Variables)
		latest.Variables = restored
		if err := latest.save(ctx, tx); err != nil {
			return err
		}
		notFromFile := func(d store.Definition) bool { return !isFromFile(d) }
		return tx.ReplaceDefinitions(ctx, store.OriginFile, slices.DeleteFunc(stored, notFromFile))
	})
}

// Join is Apply for a command. Beside a running server it stores only an edit of that server's
// file, under that server's variables; the command's own hold for the command alone.
// If the server follows some other file, which leaves this one unused, Join returns its path.
func (l *Live) Join(ctx context.Context, file *File) (followed string, err error) {
	err = l.apply(ctx, func(stored []store.Definition, running *server) (application, error) {
		if running == nil {
			return file.applied(stored)
		}
		switch own := file.asServer(); {
		case file.Absent || own.Digest == running.Digest:
		case own.Path != running.Path:
			followed = running.Path
		default:
			return file.appliedFor(running, stored)
		}
		return file.kept(stored)
	})
	return followed, err
}

// appliedFor stores an edit that the server has not read yet, as the server would.
func (f *File) appliedFor(running *server, stored []store.Definition) (application, error) {
	edited, err := f.with(running.Variables)
	if err != nil {
		return application{}, err
	}
	if _, err := edited.beside(stored); err != nil {
		return application{}, err
	}
	a, err := f.kept(slices.Concat(edited.definitions, slices.DeleteFunc(stored, isFromFile)))
	a.file, a.note = edited, edited.asServer()
	return a, err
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

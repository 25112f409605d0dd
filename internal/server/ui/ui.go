// Package ui is the frame that every page shares: the layout and stylesheet,
// the reader's language, addresses under a path prefix, and notices.
//
// A page is one template file that defines "title" and "main", and may define
// "head" for its own scripts and stylesheets. Files whose names start with an
// underscore hold definitions for all the pages of the same Add; embed them
// with the pattern templates/*.html, as a folder's name leaves them out.
package ui

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"plfm-radar/internal/engine"
)

//go:embed templates/*.html static
var files embed.FS

// Options are what the pages say about this process.
type Options struct {
	Version string
	// Demo marks every page as showing sample data.
	Demo bool
}

// Pages renders the pages of every package that has added its own.
type Pages struct {
	engine  *engine.Engine
	options Options
	pages   map[string]*page
	assets  map[string]asset
}

// asset is served from where it is embedded, without a copy.
type asset struct {
	files fs.FS
	// digest goes into the file's address, so that browsers may keep it for good.
	digest func() (string, error)
}

// New returns the frame with no pages but the one for errors.
func New(e *engine.Engine, options Options) (*Pages, error) {
	p := &Pages{engine: e, options: options, pages: map[string]*page{}, assets: map[string]asset{}}
	return p, p.Add(files, nil)
}

// Add takes in a package's templates/*.html, each a page named for its file
// without the ending, and serves all under its static/ at /static/. The funcs
// are for those templates alone. Call it before serving.
func (p *Pages) Add(fsys fs.FS, funcs template.FuncMap) error {
	return fs.WalkDir(fsys, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			return err
		case strings.HasPrefix(file, "static/"):
			return p.addAsset(fsys, file)
		case strings.HasPrefix(file, "templates/") && !strings.HasPrefix(entry.Name(), "_"):
			return p.addPage(fsys, file, funcs)
		}
		return nil
	})
}

func (p *Pages) addPage(fsys fs.FS, file string, funcs template.FuncMap) error {
	name := strings.TrimSuffix(path.Base(file), ".html")
	if _, taken := p.pages[name]; taken {
		return fmt.Errorf("two pages are named %q", name)
	}
	p.pages[name] = &page{parsed: sync.OnceValues(func() (*template.Template, error) { return parse(fsys, file, funcs) })}
	return nil
}

// page is parsed when it is first asked for, so that one which nobody opens costs nothing.
type page struct {
	parsed func() (*template.Template, error)
	// drawing is held while the template's functions are those of one request.
	drawing sync.Mutex
}

func parse(fsys fs.FS, file string, funcs template.FuncMap) (*template.Template, error) {
	layout, err := template.New("").Funcs(visit{}.funcs()).Funcs(funcs).ParseFS(files, "templates/_*.html")
	if err != nil {
		return nil, err
	}
	parts, err := fs.Glob(fsys, "templates/_*.html")
	if err != nil {
		return nil, err
	}
	return layout.ParseFS(fsys, append(parts, file)...)
}

func (p *Pages) addAsset(fsys fs.FS, file string) error {
	name := strings.TrimPrefix(file, "static/")
	if _, taken := p.assets[name]; taken {
		return fmt.Errorf("two static files are named %q", name)
	}
	p.assets[name] = asset{fsys, sync.OnceValues(func() (string, error) {
		body, err := fs.ReadFile(fsys, file)
		sum := sha256.Sum256(body)
		return fmt.Sprintf("%x", sum[:6]), err
	})}
	return nil
}

// Static serves the static files, at "GET /static/".
func (p *Pages) Static(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/static/")
	file, found := p.assets[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	digest, err := file.digest()
	if err != nil {
		p.Fail(w, r, err)
		return
	}
	w.Header().Set("ETag", `"`+digest+`"`)
	w.Header().Set("Cache-Control", "no-cache")
	if r.URL.Query().Get("v") == digest {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, file.files, "static/"+name)
}

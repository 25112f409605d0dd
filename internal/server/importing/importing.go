// Package importing serves the page that imports a file: an upload, a dry run to look at, and the import itself.
package importing

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"io"
	"net/http"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/history"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/importer"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
)

//go:embed templates/*.html
var files embed.FS

// maxListed keeps the page quick. It applies only to entries about which there is nothing to say.
const maxListed = 500

type page struct {
	manage  manage.Manager
	view    func(context.Context, radar.User) history.View
	pages   *ui.Pages
	uploads uploads
}

// view is what the template shows: the form, or a result.
type view struct {
	importer.Options
	Formats  []importer.Format
	LimitMiB int
	Problem  radar.Phrase
	// OwnGroups are all that a member of only some groups may import into.
	OwnGroups []*config.Group

	Result *importer.Result
	// Listed has first what needs a look; Unlisted counts the rest.
	Listed   []importer.Entry
	Unlisted int
	// Token is set when there is something to confirm.
	Token string
}

// Register adds the page and its routes.
func Register(mux *http.ServeMux, e *engine.Engine, pages *ui.Pages) error {
	p := &page{manage: manage.New(e), view: e.View, pages: pages}
	mux.HandleFunc("GET /import", p.forEditors(func(w http.ResponseWriter, r *http.Request) { p.show(w, r, http.StatusOK, view{}) }))
	mux.HandleFunc("POST /import", p.forEditors(p.preview))
	mux.HandleFunc("POST /import/confirm", p.forEditors(p.confirm))
	return pages.Add(files, nil)
}

func (p *page) forEditors(handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := manage.Allow(access.User(r.Context()), manage.Edit); err != nil {
			p.pages.Fail(w, r, err)
			return
		}
		handle(w, r)
	}
}

func (p *page) show(w http.ResponseWriter, r *http.Request, status int, v view) {
	v.Formats, v.LimitMiB = importer.Formats(), fetch.MaxBody>>20
	if user := access.User(r.Context()); !user.AllGroups {
		v.OwnGroups = p.view(r.Context(), user).Plan.Groups
	}
	p.pages.Render(w, r, status, "import", v)
}

func (p *page) preview(w http.ResponseWriter, r *http.Request) {
	u, err := receive(r)
	if err != nil {
		p.show(w, r, http.StatusUnprocessableEntity, view{Options: u.options, Problem: radar.Say("Choose a file to import.", "请选择要导入的文件。")})
		return
	}
	p.run(w, r, u, true)
}

func receive(r *http.Request) (u upload, err error) {
	if err := r.ParseMultipartForm(fetch.MaxBody); err != nil { // all in memory, since the file may hold secrets
		return u, err
	}
	u.options = importer.Options{Format: importer.Format(r.FormValue("format")), Group: r.FormValue("group"), Encoding: r.FormValue("encoding")}
	u.options.Apprise = r.FormValue("apprise")
	file, header, err := r.FormFile("file")
	if err != nil {
		return u, err
	}
	u.name = header.Filename
	u.body, err = io.ReadAll(file)
	return u, errors.Join(err, file.Close())
}

func (p *page) confirm(w http.ResponseWriter, r *http.Request) {
	if u, found := p.uploads.find(r.PostFormValue("token")); found {
		p.run(w, r, u, false)
		return
	}
	p.show(w, r, http.StatusGone, view{Problem: radar.Say("That file is no longer held. Choose it again; nothing is added twice.", "该文件已不再保留，请重新选择；不会重复添加。")})
}

func (p *page) run(w http.ResponseWriter, r *http.Request, u upload, dryRun bool) {
	u.options.DryRun = dryRun
	file := importer.File{Name: u.name, Content: bytes.NewReader(u.body), Size: int64(len(u.body))}
	result, err := p.manage.Import(r.Context(), access.User(r.Context()), file, u.options)
	if manage.ReasonOf(err) == manage.Invalid {
		p.show(w, r, http.StatusUnprocessableEntity, view{Options: u.options, Problem: radar.Say("%s: %s", "%s：%s", u.name, radar.Explain(err))})
		return
	} else if err != nil {
		p.pages.Fail(w, r, err)
		return
	}
	v := view{Result: &result, Listed: listed(result.Entries)}
	if v.Unlisted = len(result.Entries) - len(v.Listed); dryRun && result.Count(importer.Added)+result.Points() > 0 {
		v.Token = p.uploads.hold(u)
	}
	p.show(w, r, http.StatusOK, v)
}

func listed(entries []importer.Entry) []importer.Entry {
	const refused, remarked, added, present = 0, 1, 2, 3
	rank := func(e importer.Entry) int {
		switch {
		case e.Status == importer.Refused:
			return refused
		case len(e.Notes)+e.Points > 0:
			return remarked
		case e.Status == importer.Added:
			return added
		default:
			return present
		}
	}
	sorted := slices.SortedStableFunc(slices.Values(entries), func(a, b importer.Entry) int { return cmp.Compare(rank(a), rank(b)) })
	if plain := slices.IndexFunc(sorted, func(e importer.Entry) bool { return rank(e) >= added }); plain >= 0 {
		return sorted[:min(len(sorted), plain+maxListed)]
	}
	return sorted
}

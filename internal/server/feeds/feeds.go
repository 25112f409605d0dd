// Package feeds serves events as Atom feeds (RFC 4287).
package feeds

import (
	"bytes"
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/history"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// maxEntries is how many of the newest events a feed holds.
const maxEntries = 100

type feed struct {
	XMLName xml.Name  `xml:"http://www.w3.org/2005/Atom feed"`
	Lang    string    `xml:"xml:lang,attr"`
	ID      string    `xml:"id"`
	Title   string    `xml:"title"`
	Updated time.Time `xml:"updated"`
	Author  string    `xml:"author>name"`
	Links   []link    `xml:"link"`
	Entries []entry   `xml:"entry"`
}

type link struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}

// subject is what one feed is about. Its name is empty if there is no such thing.
type subject struct {
	name  string
	query store.EventQuery
}

type feeds struct {
	*engine.Engine
	gate *access.Gate
}

// Register adds /feeds/all, /feeds/groups/{id} and /feeds/targets/{id}.
func Register(mux *http.ServeMux, e *engine.Engine, gate *access.Gate) {
	f := feeds{e, gate}
	mux.HandleFunc("GET /feeds/all", f.serve(func(plan *config.Plan, _ string) subject {
		return subject{name: radar.Say("All changes", "全部变化").In(plan.Language)}
	}))
	mux.HandleFunc("GET /feeds/groups/{id}", f.serve(func(plan *config.Plan, id string) subject {
		switch g := plan.Group(id); {
		case g == nil:
			return subject{}
		case g.Keywords != nil: // what they pass over is low
			return subject{g.Name, store.EventQuery{Group: id, Level: radar.Normal}}
		default:
			return subject{g.Name, store.EventQuery{Group: id}}
		}
	}))
	mux.HandleFunc("GET /feeds/targets/{id}", f.serve(func(plan *config.Plan, id string) subject {
		if t := plan.Target(id); t != nil {
			return subject{t.Name, store.EventQuery{Targets: []string{id}}}
		}
		return subject{}
	}))
}

func (f feeds) serve(find func(plan *config.Plan, id string) subject) http.HandlerFunc {
	return f.gate.Feed(func(w http.ResponseWriter, r *http.Request) {
		view := f.View(r.Context(), access.User(r.Context()))
		plan := view.Plan
		words := describe.Reader{Language: plan.Language, Zone: plan.Zone}
		s := find(plan, r.PathValue("id"))
		if s.name == "" {
			http.Error(w, words.Say("No target or group has this id.", "没有使用这个 ID 的监控目标或分组。"), http.StatusNotFound)
			return
		}
		s.query.Level, s.query.Limit = max(s.query.Level, radar.Low), maxEntries
		if level := r.URL.Query().Get("level"); level != "" && s.query.Level.UnmarshalText([]byte(level)) != nil {
			http.Error(w, words.Say("level takes low, normal or high.", "level 只能是 low、normal 或 high。"), http.StatusBadRequest)
			return
		}
		body, err := f.render(r, view, words, s)
		if err != nil {
			if r.Context().Err() == nil {
				f.Log.Error("cannot make a feed", "error", err)
			}
			http.Error(w, words.Say("The feed cannot be read now. Try again later.", "暂时无法读取订阅源，请稍后再试。"), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/atom+xml; charset=utf-8")
		w.Header().Set("Cache-Control", "private, no-cache")
		w.Header().Set("ETag", fmt.Sprintf(`"%.16x"`, sha256.Sum256(body)))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	})
}

func (f feeds) render(r *http.Request, view history.View, words describe.Reader, s subject) ([]byte, error) {
	plan := view.Plan
	events, err := view.Store.BrowseJudged(r.Context(), s.query)
	if err != nil {
		return nil, err
	}
	// Ids rest on the database, so that they outlive a change of address or token.
	installation, err := f.Store.Secret(r.Context(), "feeds")
	if err != nil {
		return nil, err
	}
	id := func(parts ...string) string {
		return uuid.NewSHA1(uuid.NameSpaceURL, []byte(installation.Reveal()+strings.Join(parts, " "))).URN()
	}
	base := f.gate.Base(r)
	// There is no link to the feed itself: with the token it would leak, and without it readers that follow it would be shut out.
	out := feed{
		Lang: string(plan.Language), ID: id(r.URL.Path, s.query.Level.String()), Title: words.Say("Radar: %s", "雷达：%s", s.name),
		Updated: time.Unix(0, 0).UTC(), Author: "PLFM_RADAR", Links: []link{{"alternate", base + "/"}},
	}
	for _, e := range events {
		if e.At.After(out.Updated) {
			out.Updated = e.At
		}
		entry := entryOf(plan, words, e, base+"/targets/"+url.PathEscape(e.Target))
		entry.ID = id("event", strconv.FormatInt(e.ID, 10))
		out.Entries = append(out.Entries, entry)
	}
	body, err := xml.MarshalIndent(out, "", "  ")
	return append([]byte(xml.Header), body...), err
}

package server

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

// A route that is in neither list must refuse editors and viewers, so a new one has to be classed here.
var (
	viewersRoutes = routeList(`
		GET: / /{$} /healthz /static/ /login /f/ /f/{id} /f/report/{id...} /pulse /search /events/{id} /targets /targets/{id}
		/targets/{id}/items /targets/{id}/item /targets/{id}/compare /targets/{id}/scans /targets/{id}/csv/{table}
		/values /values.csv /values/{id} /stories /reports /effectiveness /alerts /alerts/{id} /tokens /metrics /audit API/audit
		/account /login/link/{link...} /login/sso /login/callback /feeds/all /feeds/groups/{id} /feeds/targets/{id}
		API/openapi.json API/status API/alerts API/alerts/{id} API/alerts/{id}/events API/channels
		API/events API/events/read API/events/stream API/events/{id} API/events/{id}/offer API/export/{table}
		API/groups API/groups/{id}/matches API/items API/items/{id} API/reports API/reports/html API/stats
		API/stories API/stories/{id} API/targets API/targets/{id}/compare API/targets/{id}/items
		API/targets/{id}/matches API/targets/{id}/repair API/targets/{id}/scans API/targets/{id}/series
		API/targets/{id}/snapshot API/tokens API/values
		POST: /language /login /logout /events/read /tokens /tokens/{id}/revoke /f/{id} /push/{id}
		/account /login/link/{link...} API/events/read API/tokens API/backtest
		DELETE: API/tokens/{id}`)
	// What an editor may change is tested with the actions.
	editorsRoutes = routeList(`
		GET: /new-target /new-target/many /new-target/many/results /edit/{id} /edit/{id}/readings /picker/{token} /import
		/groups /groups/{id} /channels /channels/{id} /new-channel /audit/{id}/restore
		API/targets/{id} API/groups/{id} API/channels/{id}`)
)

func routeList(text string) (patterns []string) {
	var method string
	for _, word := range strings.Fields(text) {
		if name, isMethod := strings.CutSuffix(word, ":"); isMethod {
			method = name
		} else {
			patterns = append(patterns, method+" "+strings.Replace(word, "API", "/api/v1", 1))
		}
	}
	return patterns
}

// visitor asks for routes as one person, by their login or their token.
type visitor struct {
	*rig
	name, token string
	role        radar.Role
	// never lists the words that they must not be shown.
	never []string
}

func (w teams) visitor(role radar.Role, groups ...string) visitor {
	name := string(role) + strings.Join(groups, "")
	browser, person := w.as(name, role, groups...)
	v := visitor{rig: browser, name: name, role: role, token: person.APIToken()}
	if len(groups) > 0 {
		v.never = append(v.never, othersWord)
	}
	if role == radar.Viewer {
		v.never = append(v.never, secretWord)
	}
	return v
}

// ask returns the status, and all else of the answer as one text.
func (v visitor) ask(method, path string) (int, string) {
	ctx, leave := context.WithCancel(v.t.Context())
	defer leave()
	request := httptest.NewRequestWithContext(ctx, method, "http://localhost"+path, nil)
	if strings.HasPrefix(path, "/api/") || path == "/mcp" {
		request.Header.Set("Authorization", "Bearer "+v.token)
	} else {
		for _, c := range v.cookies {
			request.AddCookie(c)
		}
	}
	reply := leaving{httptest.NewRecorder(), leave}
	v.handler.ServeHTTP(reply, request)
	if reply.Code >= http.StatusInternalServerError {
		v.t.Errorf("%s: %s %s answers %d", v.name, method, path, reply.Code)
	}
	return reply.Code, reply.Header().Get("Location") + reply.Body.String()
}

// look is ask for a path that holds none of the words, so that the answer must not either.
func (v visitor) look(path string) (int, string) {
	status, body := v.ask(http.MethodGet, path)
	v.check(path, body)
	return status, body
}

func (v visitor) check(asked, body string) {
	for _, word := range v.never {
		if i := strings.Index(strings.ToLower(body), word); i >= 0 {
			v.t.Errorf("%s: %s shows %q", v.name, asked, body[max(i-80, 0):min(i+40, len(body))])
		}
	}
}

// ids are what a route's wildcard may stand for.
func (w teams) ids(pattern string) (ids []string) {
	switch {
	case !wildcard.MatchString(pattern):
		return []string{""}
	case strings.Contains(pattern, "/events/{"):
		w.must(w.Store.Events(w.t.Context(), store.Filter{}, func(e radar.Event) error { ids = append(ids, fmt.Sprint(e.ID)); return nil }))
	case strings.Contains(pattern, "/items/{"), strings.Contains(pattern, "/stories/{"):
		w.must(w.Store.Items(w.t.Context(), store.Filter{}, func(i store.Item) error { ids = append(ids, fmt.Sprint(i.ID)); return nil }))
	case strings.Contains(pattern, "/alerts/{"):
		w.must(w.Store.Alerts(w.t.Context(), store.Filter{}, func(a radar.Alert) error { ids = append(ids, a.ID); return nil }))
	case strings.Contains(pattern, "/groups/{"):
		return []string{"tax"}
	case strings.Contains(pattern, "/channels/{"):
		return []string{"tax-chat", "office"}
	default:
		return strings.Fields("1 tax-news gazette tax-lamp tax-rates tax-lost tax-gone given")
	}
	return ids
}

// withQueries are the answers that a route gives only when it is asked for them.
var withQueries = strings.Fields(`/?level=low /?level=high /?unread=1 /search?q=budget /search?q=harbour /search?q=begins /search?q=rates
	/reports?span=week /reports?download=1 API/events?q=budget API/events?level=high API/items?q=begins API/events/stream?cursor=0
	API/reports?period=weekly&all=true API/export/items API/export/series API/export/snapshots API/export/scans API/export/alerts
	API/export/values API/export/events?format=excel API/targets/tax-rates/compare?from=50m API/targets/quoka-news /edit/quoka-news`)

func TestEveryRouteShowsEachRoleOnlyTheirOwn(t *testing.T) {
	databases := map[string]func(testing.TB) string{"sqlite": func(testing.TB) string { return "radar.db" }, "postgres": storetest.Postgres}
	for name, database := range databases {
		t.Run(name, func(t *testing.T) {
			w := newTeams(t, database(t))
			patterns := w.patterns()
			admin := w.visitor(radar.Admin)
			for _, word := range []string{othersWord, secretWord} {
				if _, body := admin.look("/api/v1/events?limit=500"); !strings.Contains(body, word) {
					t.Fatalf("the admin is not shown %q, so this test proves nothing", word)
				}
			}
			viewer, editor := w.visitor(radar.Viewer, "tax"), w.visitor(radar.Editor, "tax")
			w.walk(viewer, patterns, viewersRoutes)
			w.walk(editor, patterns, slices.Concat(viewersRoutes, editorsRoutes))
			if name == "sqlite" { // the rest asks nothing new of the database
				w.walk(w.visitor(radar.Viewer), patterns, viewersRoutes)
				for _, v := range []visitor{viewer, editor} {
					v.followLinks()
					w.compareWithNothing(v, patterns)
				}
			}
		})
	}
}

// walk reads every route, and finds those that are not the visitor's closed.
func (w teams) walk(v visitor, patterns, theirs []string) {
	for _, pattern := range patterns {
		method, _ := fill(pattern, "")
		isTheirs := slices.Contains(theirs, pattern) || slices.Contains(theirs, method+" "+pattern)
		if method != http.MethodGet && (isTheirs || v.role != radar.Viewer) {
			continue
		}
		var statuses []int
		for _, id := range w.ids(pattern) {
			_, path := fill(pattern, id)
			var status int
			if method == http.MethodGet {
				status, _ = v.look(path)
			} else {
				status, _ = v.ask(method, path)
			}
			statuses = append(statuses, status)
		}
		// A request without its body may be refused for that first.
		succeeded := slices.ContainsFunc(statuses, func(status int) bool { return status < http.StatusBadRequest })
		alwaysForbidden := !slices.ContainsFunc(statuses, func(status int) bool { return status != http.StatusForbidden })
		if !isTheirs && succeeded || isTheirs && alwaysForbidden {
			w.t.Errorf("%s: %s answers %v; is it in the right list?", v.name, pattern, slices.Compact(statuses))
		}
	}
	for _, path := range withQueries {
		v.look(strings.Replace(path, "API", "/api/v1", 1))
	}
	v.callTools()
}

// callTools calls each of MCP's tools that only read, by itself and on some targets.
func (v visitor) callTools() {
	send := func(method, params string) string {
		body := fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": %q, "params": %s}`, method, params)
		request := httptest.NewRequestWithContext(v.t.Context(), http.MethodPost, "http://localhost/mcp", strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+v.token)
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		reply := httptest.NewRecorder()
		v.handler.ServeHTTP(reply, request)
		v.check(params, reply.Body.String())
		return reply.Body.String()
	}
	var listed struct{ Result sdk.ListToolsResult }
	v.must(json.Unmarshal([]byte(send("tools/list", "{}")), &listed))
	var answers string
	for _, tool := range listed.Result.Tools {
		if !tool.Annotations.ReadOnlyHint {
			continue
		}
		for _, arguments := range []string{`{}`, `{"target": "tax-rates"}`, `{"target": "tax-lamp"}`, `{"target": "gazette"}`} {
			answers += send("tools/call", fmt.Sprintf(`{"name": %q, "arguments": %s}`, tool.Name, arguments))
		}
	}
	if !strings.Contains(answers, sharedStory) {
		v.t.Errorf("%s: the tools answer %s", v.name, answers)
	}
}

// followLinks visits every kind of page that a link leads to. None may be refused, nor may a viewer be shown a form that is.
func (v visitor) followLinks() {
	queue, seen := []string{"/"}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		_, body := v.look(from)
		page, err := goquery.NewDocumentFromReader(strings.NewReader(body))
		v.must(err)
		for _, link := range page.Find(`a[href^="/"]`).EachIter() {
			to, err := url.Parse(link.AttrOr("href", ""))
			v.must(err)
			kind := fmt.Sprint(to.Path, slices.Sorted(maps.Keys(to.Query())))
			if seen[kind] {
				continue
			}
			seen[kind] = true
			if status, _ := v.ask(http.MethodGet, to.RequestURI()); status == http.StatusOK && len(to.Query()) <= 1 {
				queue = append(queue, to.RequestURI())
			} else if status >= http.StatusBadRequest {
				v.t.Errorf("%s: %s leads to %s, which answers %d", v.name, from, to, status)
			}
		}
		for _, form := range page.Find(`form[method=post][action], [formaction]`).EachIter() {
			action := form.AttrOr("action", form.AttrOr("formaction", ""))
			if v.role == radar.Viewer && !seen["POST "+action] && !isViewers(action) {
				seen["POST "+action] = true
				v.t.Errorf("%s: %s has a button for %s", v.name, from, action)
			}
		}
	}
}

func isViewers(action string) bool {
	mux := http.NewServeMux()
	for _, pattern := range viewersRoutes {
		if strings.HasPrefix(pattern, "POST ") {
			mux.Handle(pattern, http.NotFoundHandler())
		}
	}
	_, pattern := mux.Handler(httptest.NewRequest(http.MethodPost, action, nil))
	return pattern != ""
}

// compareWithNothing checks that another group's id is answered as one that does not exist.
func (w teams) compareWithNothing(v visitor, patterns []string) {
	ctx := w.t.Context()
	events, err := w.Store.Browse(ctx, store.EventQuery{Targets: []string{"quokka-news"}, Limit: 1})
	w.must(err)
	items, err := w.Store.BrowseItems(ctx, "quokka-news", 0, 1)
	w.must(err)
	alerts, err := w.Store.BrowseAlerts(ctx, store.AlertQuery{Channel: "quokka-chat", Limit: 1})
	w.must(err)
	compare := func(method, path string, others ...string) {
		const nothing = "987654"
		wantStatus, want := v.ask(method, strings.ReplaceAll(path, "ID", nothing))
		for _, id := range others {
			status, body := v.ask(method, strings.ReplaceAll(path, "ID", id))
			if status != wantStatus || body != strings.ReplaceAll(want, nothing, id) {
				w.t.Errorf("%s: %s %s answers %d for %s, and otherwise (%d) for what does not exist", v.name, method, path, status, id, wantStatus)
			}
		}
	}
	for _, pattern := range patterns {
		method, path := fill(pattern, "ID")
		switch {
		case !strings.Contains(pattern, "{id}"), strings.Contains(pattern, "/tokens/"), strings.Contains(pattern, "/audit/"):
		case strings.Contains(pattern, "/events/{"):
			compare(method, path, fmt.Sprint(events[0].ID))
		case strings.Contains(pattern, "/items/{"), strings.Contains(pattern, "/stories/{"):
			compare(method, path, fmt.Sprint(items[0].ID))
		case strings.Contains(pattern, "/alerts/{"):
			compare(method, path, alerts[0].ID)
		default:
			compare(method, path, "quokka", "quokka-news", "quokka-gone", "taken", "quokka-chat")
		}
	}
	for _, path := range strings.Fields(`/?group=ID /?target=ID /alerts?channel=ID /reports?group=ID /values?group=ID /targets?group=ID
		/api/v1/events?group=ID /api/v1/values?target=ID /api/v1/stats?group=ID /api/v1/export/events?target=ID`) {
		compare(http.MethodGet, path, "quokka", "quokka-news", "quokka-gone", "quokka-chat")
	}
}

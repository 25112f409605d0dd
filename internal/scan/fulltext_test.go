package scan_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/samples"
)

var tenders = "groups: [{id: g, keywords: [asbestos], exclude: [awarded]}]\n" + with(news, "full_text: true, group: g")

// notice is a page that says little more than which files go with it.
func notice(files ...string) string {
	page := "<html><h1>Notice</h1><div><p>" + strings.Repeat("The works are set out in the papers below. ", 5) + "</p>"
	for _, file := range files {
		page += fmt.Sprintf(`<p><a href="%s">%s</a></p>`, file, file[strings.LastIndexByte(file, '/')+1:])
	}
	return page + "</div>"
}

func (r *rig) standing() radar.Status {
	r.Helper()
	status, _, err := r.Store.Status(r.Context(), "n")
	if err != nil {
		r.Fatal(err)
	}
	return status
}

func TestKeywordsAndSearchReachTheEndOfLongFiles(t *testing.T) {
	onBoth(t, tenders, func(r *rig) {
		long := samples.Word(strings.Repeat("The roof is to be renewed. ", 3000), "Remove the asbestos sheets.")
		r.scan("n", rows("a"))
		r.serve("/item/direct", long)
		r.serve("/item/page", notice("/form.docx", "/works.docx"))
		r.serve("/form.docx", samples.Word("The contract is awarded on price."))
		r.serve("/works.docx", long)
		r.serve("/item/done", notice("/result.docx"))
		r.serve("/result.docx", samples.Word("The asbestos contract was awarded."))
		e := r.expect("n", rows("direct", "page", "done", "a"), "normal added direct; normal added page; low added done").Events[1]
		kept := e.New.Object().Attachments()[1].Text
		if e.Reason.EN != "matches asbestos, in the attachment works.docx" || len(kept) > 2000 || !strings.HasSuffix(kept, "asbestos sheets.") {
			r.Errorf("the reason is %q, and the event keeps %d bytes", e.Reason.EN, len(kept))
		}
		if found, err := r.Store.SearchItems(r.Context(), "asbestos sheets", 0, 9); len(found) != 2 {
			r.Errorf("a search found %d items, %v", len(found), err)
		}
	})
}

func TestALateMatchIsToldOnce(t *testing.T) {
	onBoth(t, tenders, func(r *rig) {
		r.scan("n", rows("a"))
		r.serve("/item/b", notice("/plan.docx", "/b.docx"))
		r.serve("/plan.docx", samples.Word("A plan of the site."))
		r.serve("/item/asbestos", notice("/b.docx"))
		list := rows("asbestos", "b", "c", "a")
		first := r.expect("n", list, "normal added asbestos; low added b; low added c").Events[1]
		if !strings.Contains(first.Reason.EN, "to be tried again: b.docx") || !strings.Contains(r.standing().Warning.EN, "b.docx") {
			r.Errorf("the reason is %q, and the warning %q", first.Reason.EN, r.standing().Warning.EN)
		}
		r.expect("n", list, "")
		r.serve("/b.docx", samples.Word("Remove the asbestos."))
		r.expect("n", list, "normal added b")
		r.serve("/item/c", samples.Word("Survey for asbestos."))
		r.expect("n", rows("asbestos", "b", "a"), "normal removed c; normal added c")
		r.expect("n", rows("asbestos", "b", "a"), "")
		found, err := r.Store.SearchItems(r.Context(), "survey", 0, 9)
		if len(found) != 1 || found[0].LeftAt.IsZero() || r.hits["/plan.docx"] != 1 || !r.standing().Warning.IsZero() {
			r.Errorf("found %v (%v) after %v, with the warning %q", found, err, r.hits, r.standing().Warning.EN)
		}
	})
}

func TestALateMatchSparesTheChannelThatHadTheItem(t *testing.T) {
	r := newRig(t, "channels: [{id: c, type: webhook, url: SITE/c}]\ngroups: [{id: g, keywords: [roof]}, {id: h, keywords: [asbestos]}]\n"+
		with(news, "full_text: true, group: [g, h]"))
	r.scan("n", rows("a"))
	r.expect("n", rows("roof", "a"), "normal added roof")
	r.serve("/item/roof", samples.Word("Remove the asbestos."))
	r.expect("n", rows("roof", "a"), "normal added roof")
	if waiting, err := r.Store.Waiting(t.Context(), "c"); len(waiting) != 1 {
		t.Errorf("%d deliveries wait, %v", len(waiting), err)
	}
}

func TestAnUnconfirmedItemIsToldOnceWithItsLateText(t *testing.T) {
	r := newRig(t, with(tenders, "confirm: 2"))
	r.scan("n", rows("a"))
	r.expect("n", rows("b", "a"), "")
	r.serve("/item/b", samples.Word("Remove the asbestos."))
	r.expect("n", rows("b", "a"), "normal added b")
	r.expect("n", rows("b", "a"), "")
}

func TestItemsPastAScansLimitAreReadAtTheNextDespiteA304(t *testing.T) {
	r := newRig(t, tenders)
	list := rows("a")
	r.answer("/n", http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("ETag", fmt.Sprintf(`"%d"`, len(list)))
		http.ServeContent(w, request, "n.html", time.Time{}, strings.NewReader(list))
	}))
	r.scan("n", "")
	var titles []string
	for n := range 31 {
		titles = append(titles, fmt.Sprint(n))
		r.serve(fmt.Sprint("/item/", n), notice())
	}
	r.serve("/item/30", samples.Word("Remove the asbestos."))
	list = rows(append(titles, "a")...)
	if result := r.scan("n", ""); len(result.Events) != 31 || r.hits["/item/30"] != 0 {
		t.Errorf("%d events after %v", len(result.Events), r.hits)
	}
	if result := r.expect("n", "", "normal added 30"); result.HTTPStatus != http.StatusNotModified {
		t.Errorf("the list answered %d", result.HTTPStatus)
	}
}

func TestWhatCanNeverBeReadIsReported(t *testing.T) {
	r := newRig(t, tenders)
	r.serve("/robots.txt", "User-agent: *\nDisallow: /closed")
	r.scan("n", rows("a"))
	r.serve("/item/b", notice("/closed/b.docx", "/old.doc"))
	r.serve("/item/asbestos", notice("/old.doc"))
	r.serve("/old.doc", "\x00\x01\x02\x03")
	list := rows("asbestos", "b", "gone", "a")
	r.expect("n", list, "normal added asbestos; low added b; low added gone")
	r.now = r.now.Add(time.Hour)
	gap := r.expect("n", list, "normal gap").Events[0].Reason.EN
	if !strings.Contains(gap, "b.docx (the site's robots.txt") || !strings.Contains(gap, "old.doc (it is a binary file)") || strings.Contains(gap, "asbestos") {
		t.Errorf("the report is %q", gap)
	}
	for range 10 {
		r.expect("n", list, "")
	}
	if r.hits["/item/gone"] != 6 || r.hits["/item/b"] != 1 || r.hits["/closed/b.docx"] != 0 {
		t.Errorf("the site had %v", r.hits)
	}
	r.now = r.now.Add(72 * time.Hour)
	if gap := r.expect("n", list, "normal gap").Events[0].Reason.EN; !strings.Contains(gap, "“gone”") || strings.Contains(gap, "old.doc") {
		t.Errorf("after three days the report is %q", gap)
	}
	r.now = r.now.Add(72 * time.Hour)
	if r.expect("n", list, ""); len(r.standing().Memory.Unread) > 0 || r.hits["/item/gone"] != 7 {
		t.Errorf("%v are kept after %v", r.standing().Memory.Unread, r.hits)
	}
}

func TestANoticeThatIsAPictureOrAScriptIsReported(t *testing.T) {
	const pictures, scripts = "not read: the pictures on its page", "not read: what scripts add to its page"
	for body, want := range map[string]string{
		`<p>Town hall, 4 May<p><img src="/page1.jpg" width=800 height=1100>`:          pictures,
		`<p>See <a href="/notice.JPG">the notice</a>.`:                                pictures,
		`<div id=app></div><script src="/app.js"></script>`:                           scripts,
		`<p>4 May 2026<div>Loading...</div><script src="/app.js"></script>`:           scripts,
		`<img src="/page1.jpg"></article><p>主办单位：` + strings.Repeat("某市人民政府办公室。", 20): pictures,

		`<p>The hall is closed today. <img src="/print.gif" width=16> <a href="/"><img src="/crest.png"></a>`:  "",
		`<p>The hall is closed. <img src="/code.png" style="width: 100px"><div id=app></div><script></script>`: "",
		`<p><img src="/hall.jpg"><p>` + strings.Repeat("The hall is closed today. ", 16):                       "",
	} {
		r := newRig(t, tenders)
		r.scan("n", rows("a"))
		r.serve("/item/b", "<html><article><h1>Notice</h1>"+body+"</article>")
		reason := r.expect("n", rows("b", "a"), "low added b").Events[0].Reason.EN
		if !strings.Contains(reason, want) || want == "" && strings.Contains(reason, "not read") {
			t.Errorf("%s: the reason is %q, want %q", body, reason, want)
		}
	}
}

func TestAFileMakesAStoryAlsoWhenItIsReadLate(t *testing.T) {
	const list = "kind: list, full_text: true, group: g, items: {select: li, fields: {title: a, url: a@href}}"
	r := newRig(t, "groups: [{id: g, keywords: [asbestos]}]\ntargets: [{id: n, url: SITE/n, "+list+"}, {id: m, url: SITE/m, "+list+"}]")
	file := samples.Word("The school closes for the summer while asbestos is taken out of its roof, its boiler room and both halls. " +
		"Parents will hear by letter where the holiday club is to meet, and the playing field stays open to everyone as usual.")
	r.scan("n", rows("a"))
	r.scan("m", rows("z"))
	r.expect("m", rows("closure", "z"), "low added closure")
	r.serve("/item/school", `<a href="/school.docx"><img></a>`)
	r.serve("/school.docx", file)
	r.expect("n", rows("school", "a"), "normal added school")
	r.serve("/item/closure", file)
	if e := r.expect("m", rows("closure", "z"), "normal added closure").Events[0]; e.DuplicateOf == nil || e.DuplicateOf.Target != "n" {
		t.Errorf("it is a repost of %v", e.DuplicateOf)
	}
}

func TestTheFilesAroundTheListAreTheSites(t *testing.T) {
	r := newRig(t, tenders)
	const guide = `<div><a href="/guide.docx">Guide</a></div>`
	r.scan("n", rows("a")+guide)
	r.serve("/guide.docx", samples.Word("All about asbestos."))
	r.serve("/item/b", notice()+guide)
	r.expect("n", rows("b", "a")+guide, "low added b")
}

func TestAttachmentsGetTheLoginOnlyOnTheTargetsHost(t *testing.T) {
	var leaked, own http.Header
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/b.docx" {
			leaked = request.Header
			fmt.Fprint(w, samples.Word("A plan."))
		}
	}))
	defer other.Close()
	r := newRig(t, "")
	file := r.file(with(tenders, "headers: {X-Token: secret}, cookie: id=1"))
	r.Engine = enginetest.Open(t, strings.Replace(file, "host_interval: 0", "host_interval: 0, allow_private: [127.0.0.1/32]", 1))
	r.answer("/a.docx", http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		own = request.Header
		http.Redirect(w, request, other.URL+"/b.docx", http.StatusFound)
	}))
	r.scan("n", rows("a"))
	for _, link := range []string{"/a.docx", other.URL + "/b.docx"} {
		leaked = nil
		name := fmt.Sprint(len(link))
		r.serve("/item/"+name, notice(link))
		r.scan("n", rows(name, "a"))
		if leaked == nil || leaked.Get("X-Token")+leaked.Get("Cookie")+leaked.Get("Referer") != "" {
			t.Errorf("by way of %s the other host got %v", link, leaked)
		}
	}
	if own.Get("X-Token") != "secret" || !strings.HasPrefix(own.Get("Referer"), r.site.URL+"/item/") {
		t.Errorf("the target's host got %v", own)
	}
}

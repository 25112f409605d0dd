package importing_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/server"
	"plfm-radar/internal/testkit/enginetest"
)

func TestAFileIsPreviewedAndThenImported(t *testing.T) {
	e := enginetest.Open(t, "language: en")
	handler, err := server.New(t.Context(), e, server.Options{})
	if err != nil {
		t.Fatal(err)
	}
	send := func(method, path, contentType, body string, status int, wanted ...string) string {
		t.Helper()
		r, w := httptest.NewRequest(method, "http://127.0.0.1:8787"+path, strings.NewReader(body)), httptest.NewRecorder()
		r.Header.Set("Content-Type", contentType)
		handler.ServeHTTP(w, r)
		page := w.Body.String()
		for _, want := range wanted {
			if w.Code != status || !strings.Contains(page, want) || strings.Contains(page, "hunter2") {
				t.Fatalf("want %d with %q and no secret, got %d:\n%s", status, want, w.Code, page)
			}
		}
		return page
	}
	upload := func(content string, status int, wanted ...string) string {
		t.Helper()
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		_ = form.WriteField("group", "Home")
		file, _ := form.CreateFormFile("file", "watch.csv")
		fmt.Fprint(file, content)
		_ = form.Close()
		return send(http.MethodPost, "/import", form.FormDataContentType(), body.String(), status, wanted...)
	}
	const plainForm = "application/x-www-form-urlencoded"
	const sheet = "name,url\n<b>Kettle</b>,https://shop.example/k?token=hunter2\nRouter,http://192.168.7.1/\n"

	send(http.MethodGet, "/new-target", "", "", http.StatusOK, `href="/import"`)
	send(http.MethodGet, "/import", "", "", http.StatusOK, `type="file"`)
	send(http.MethodPost, "/import", plainForm, "", http.StatusUnprocessableEntity, "Choose a file")
	upload("", http.StatusUnprocessableEntity, "watch.csv: the file is empty", `value="Home"`)
	preview := upload(sheet, http.StatusOK, "1 to add", "&lt;b&gt;Kettle", "fetch.allow_private")
	if e.Plan().Count() != 0 {
		t.Fatal("the preview saved a target")
	}
	token := regexp.MustCompile(`name="token" value="(\w+)"`).FindStringSubmatch(preview)[1]
	send(http.MethodPost, "/import/confirm", plainForm, "token=other", http.StatusGone, "Choose it again")
	send(http.MethodPost, "/import/confirm", plainForm, "token="+token, http.StatusOK, "1 added", `href="/targets/shop"`)
	send(http.MethodPost, "/import/confirm", plainForm, "token="+token, http.StatusOK, "0 added, 1 already there")
	for range 4 {
		upload("https://other.example/\n", http.StatusOK, "1 to add")
	}
	send(http.MethodPost, "/import/confirm", plainForm, "token="+token, http.StatusGone, "Choose it again")
	upload(strings.Repeat("a", fetch.MaxBody), http.StatusRequestEntityTooLarge, "20 MiB")
	if targets := e.Plan().Targets(); len(targets) != 1 || targets[0].Groups[0].Name != "Home" {
		t.Errorf("targets: %v", targets)
	}
}

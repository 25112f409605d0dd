package model

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/config"
	"plfm-radar/internal/fetch"
)

// FuzzAnswer wants whatever a model says to be refused, or to be short plain lines without a link.
func FuzzAnswer(f *testing.F) {
	f.Add("<think>{</think>```json\n" + `{"relevant": true, "reason": "See [a](https://a.example)", "line": "@all www.a.example"}`)
	f.Add(`{"relevant": false, "reason": "a\n*b* \u200b a.example/x"}`)
	model := &config.Model{Timeout: time.Minute}
	asked := prompt{Wish: config.Wish{Interest: "taxes", Summarize: new(true)}}
	f.Fuzz(func(t *testing.T, answer string) {
		quoted, _ := json.Marshal(answer)
		r := Reader{Send: func(context.Context, fetch.Request) (reply fetch.Response, _ error) {
			reply.Status, reply.Body = http.StatusOK, []byte(`{"choices": [{"message": {"content": `+string(quoted)+`}}]}`)
			return reply, nil
		}}
		note, kept, err := r.ask(t.Context(), model, asked)
		if err != nil && note.Lowered != "" {
			t.Errorf("a refused answer lowers the event: %q", note.Lowered)
		}
		for _, text := range []string{note.Summary, note.Lowered, note.Chinese.Summary, note.Chinese.Lowered, kept.EN, kept.ZH} {
			links := address().MatchString(text) || hostName().MatchString(text)
			formats := strings.ContainsAny(text, "<>[]@*`") || strings.ContainsFunc(text, unicode.IsControl)
			if links || formats || utf8.RuneCountInString(text) > maxLine {
				t.Errorf("it says %q", text)
			}
		}
	})
}

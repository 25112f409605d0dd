// Package modeltest stands in for an OpenAI-compatible service, in the shapes that OpenAI, Ollama and DeepSeek document.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Request is one call, with its two messages apart.
type Request struct {
	Header                       http.Header
	Body, Instructions, Material string
}

// Reply writes the answer to a request.
type Reply func(http.ResponseWriter, Request)

// Service answers at URL + "/chat/completions".
type Service struct {
	URL string

	mu       sync.Mutex
	reply    Reply
	requests []Request
}

// New starts a service on loopback that answers as Judge does.
func New(t testing.TB) *Service {
	s := &Service{reply: Judge}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Set replaces the way it answers.
func (s *Service) Set(reply Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reply = reply
}

// Requests returns those that it has had.
func (s *Service) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body) // a short body is no JSON
	var call struct {
		Model    string
		Messages []struct{ Role, Content string }
		Format   struct{ Type string } `json:"response_format"`
	}
	if json.Unmarshal(body, &call) != nil || call.Model == "" || len(call.Messages) != 2 {
		Fail(http.StatusBadRequest, "a model and messages are required")(w, Request{})
		return
	}
	request := Request{r.Header, string(body), call.Messages[0].Content, call.Messages[1].Content}
	if call.Format.Type == "json_object" && !strings.Contains(strings.ToLower(request.Instructions), "json") {
		Fail(http.StatusBadRequest, "JSON mode needs the word json in a message")(w, request)
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	reply := s.reply
	s.mu.Unlock()
	reply(w, request)
}

// Judge finds relevant what holds the last word of the interest, and sums up by repeating the first line.
func Judge(w http.ResponseWriter, r Request) {
	words := strings.Fields(r.Instructions)
	topic := strings.TrimSuffix(words[len(words)-1], "es")
	relevant := strings.Contains(strings.ToLower(r.Material), topic)
	reason := "about " + topic
	if !relevant {
		reason = "not " + reason
	}
	first, _, _ := strings.Cut(r.Material, "\n")
	answer, _ := json.Marshal(map[string]any{"relevant": relevant, "reason": reason, "line": "In short, " + strings.TrimPrefix(first, "title: ")})
	Say(string(answer))(w, r)
}

// Say answers with a text.
func Say(content string) Reply { return Finish(content, "stop") }

// Finish answers with a text that ended for a reason. As from a reasoning model, thoughts stand beside it.
func Finish(content, reason string) Reply {
	return func(w http.ResponseWriter, _ Request) {
		text, _ := json.Marshal(content)
		// DeepSeek keeps a connection open with empty lines.
		_, _ = fmt.Fprintf(w, "\n\n"+`{"id": "1", "object": "chat.completion", "choices": [{"index": 0, "finish_reason": %q,
			"message": {"role": "assistant", "content": %s, "reasoning_content": "{\"relevant\": false}"}}]}`, reason, text)
	}
}

// Fail answers with an error.
func Fail(status int, message string) Reply {
	return func(w http.ResponseWriter, _ Request) {
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"error": {"message": %q, "type": "invalid_request_error", "param": null, "code": null}}`, message)
	}
}

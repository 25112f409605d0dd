package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// chatRequest has no temperature or limit on tokens, which OpenAI's reasoning models refuse. It never has tools.
type chatRequest struct {
	Model    string        `json:"model"`
	Messages []chatMessage `json:"messages"`
	Stream   bool          `json:"stream"`
	Format   *chatFormat   `json:"response_format,omitempty"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type chatFormat struct {
	Type string `json:"type"`
}

type chatReply struct {
	Choices []struct {
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
}

// refusal is a failure that the next request would meet too.
type refusal struct {
	error
	// wait is how long the service asks to be left alone, if it says.
	wait time.Duration
}

func (r refusal) Unwrap() error { return r.error }

// chat returns the model's answer, without its reasoning, within the time limit.
func (r *Reader) chat(ctx context.Context, m *config.Model, instructions, material string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, m.Timeout)
	defer cancel()
	request := chatRequest{
		Model: m.Name, Format: &chatFormat{"json_object"},
		Messages: []chatMessage{{"system", instructions}, {"user", material}},
	}
	response, err := r.post(ctx, m, request)
	if err == nil && response.Status >= http.StatusBadRequest && strings.Contains(string(response.Body), "response_format") {
		request.Format = nil // some servers have no JSON mode
		response, err = r.post(ctx, m, request)
	}
	if wait, asked := fetch.RetryAfter(response.Header, time.Now()); asked && response.Status == http.StatusTooManyRequests && wait < m.Timeout/2 {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
		response, err = r.post(ctx, m, request)
	}
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", radar.Say("it did not answer within %s", "%s内没有回答", describe.Span(m.Timeout)).Err()
	case err != nil:
		return "", err
	case response.Status != http.StatusOK:
		return "", explain(response, m.Key)
	default:
		return content(response.Body)
	}
}

func (r *Reader) post(ctx context.Context, m *config.Model, request chatRequest) (fetch.Response, error) {
	body, _ := json.Marshal(request) // texts always encode
	headers := map[string]radar.Secret{"Content-Type": "application/json"}
	if m.Key != "" {
		headers["Authorization"] = "Bearer " + m.Key
	}
	return r.Send(ctx, fetch.Request{
		URL: radar.Secret(m.URL), Method: http.MethodPost, Headers: headers, Body: radar.Secret(body),
		Timeout: 2 * m.Timeout, // the context ends first
		Trusted: m.Trusted, Confidential: m.Trusted,
	})
}

func content(body []byte) (string, error) {
	var reply chatReply
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 {
		return "", radar.Say("the reply is not a chat completion; check the address, which often ends in /v1",
			"收到的不是大模型的回答；请检查地址，它通常以 /v1 结尾").Err()
	}
	choice := reply.Choices[0]
	if choice.FinishReason == "length" {
		return "", radar.Say("its answer was cut off", "回答被截断了").Err()
	}
	// Some servers leave the reasoning in the answer, with or without its opening tag.
	parts := strings.Split(choice.Message.Content, "</think>")
	answer, _, _ := strings.Cut(parts[len(parts)-1], "<think>")
	return answer, nil
}

// explain words a reply that is no success.
func explain(response fetch.Response, key radar.Secret) error {
	status := radar.Say("the service answered HTTP %d", "服务返回 HTTP %d", response.Status)
	said := radar.Verbatim(serviceSaid(response.Body, key))
	switch code := response.Status; {
	case code == http.StatusUnauthorized: // its message may repeat a part of the key
		return refusal{error: radar.Join(status, radar.Say("check the API key", "请检查 API 密钥")).Err()}
	case code == http.StatusPaymentRequired:
		return refusal{error: radar.Join(status, radar.Say("the account's balance is used up", "账户余额不足")).Err()}
	case code == http.StatusNotFound || code == http.StatusMethodNotAllowed || code/100 == 3:
		advice := radar.Say("check the model's name, and the address, which often ends in /v1", "请检查模型名称和地址，地址通常以 /v1 结尾")
		return refusal{error: radar.Join(status, said, advice).Err()}
	case code == http.StatusTooManyRequests:
		wait, _ := fetch.RetryAfter(response.Header, time.Now())
		return refusal{radar.Join(status, cmp.Or(said, radar.Say("too many requests", "请求过于频繁"))).Err(), wait}
	default:
		return radar.Join(status, said).Err()
	}
}

// serviceSaid returns the message of an error in OpenAI's shape, made safe to show.
func serviceSaid(body []byte, key radar.Secret) string {
	var reply struct {
		Error struct{ Message string }
	}
	_ = json.Unmarshal(body, &reply) // any other body says nothing
	return inert(hide(reply.Error.Message, key))
}

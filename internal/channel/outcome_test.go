package channel

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

func TestHTTPStatuses(t *testing.T) {
	eachService(t, func(t *testing.T, r *rig) {
		for status, want := range map[int]Status{
			302: Permanent, 400: Permanent, 401: Permanent, 404: Permanent, 410: Permanent, 408: Temporary, 500: Temporary, 503: Temporary,
		} {
			r.answer(status, "<html>Gateway</html>", "Location", r.server.URL+"/elsewhere")
			if out := r.try(t, simple); out.Status != want || !strings.Contains(out.Cause.ZH, fmt.Sprint(status)) || strings.Contains(out.Cause.EN, "<") {
				t.Errorf("HTTP %d gave %+v, want %v", status, out, want)
			}
		}
		for header, want := range map[string]time.Duration{"7": 7 * time.Second, "": time.Minute, "0": time.Minute, "soon": time.Minute} {
			r.answer(http.StatusTooManyRequests, "", "Retry-After", header)
			if out := r.try(t, simple); out.Status != RateLimited || out.Wait != want {
				t.Errorf("Retry-After %q gave %+v, want a wait of %v", header, out, want)
			}
		}
		r.answer(http.StatusServiceUnavailable, "", "Retry-After", "7200")
		if out := r.try(t, simple); out.Status != RateLimited || out.Wait != 2*time.Hour {
			t.Errorf("HTTP 503 with a pause gave %+v", out)
		}
		r.answer(http.StatusBadGateway, r.success)
		if out := r.try(t, simple); out.Status != Temporary {
			t.Errorf("a good body at a bad status gave %+v", out)
		}
	})
}

func TestOnlyTheServiceCanConfirm(t *testing.T) {
	eachService(t, func(t *testing.T, r *rig) {
		want := Temporary
		if _, anyReplyWillDo := r.channel.service.(*webhook); anyReplyWillDo {
			want = Delivered
		}
		for _, body := range []string{"<html>Sign in to the Wi-Fi</html>", "{}", "null", `{"errcode":"x","code":"x"}`, `{"errcode":null,"code":null}`} {
			r.answer(http.StatusOK, body)
			if out := r.try(t, simple); out.Status != want {
				t.Errorf("%s gave %+v, want %v", body, out, want)
			}
		}
	})
}

func TestServiceErrors(t *testing.T) {
	for _, c := range []struct {
		service string
		status  int
		body    string
		want    Status
		wait    time.Duration
		cause   string
	}{
		{"dingtalk", 200, `{"errcode":-1,"errmsg":"system busy"}`, Temporary, 0, "system busy"},
		{"dingtalk", 200, `{"errcode":410100,"errmsg":"too fast"}`, RateLimited, 10 * time.Minute, "410100"},
		{"dingtalk", 200, `{"errcode":310000,"errmsg":"sign not match"}`, Permanent, 0, "sign not match; make the channel's secret"},
		{"dingtalk", 200, `{"errcode":400101,"errmsg":"token ` + testToken + ` is unknown"}`, Permanent, 0, "token [hidden] is unknown"},
		{"dingtalk", 200, `{"errcode":777,"errmsg":"new"}`, Temporary, 0, "777: new"},
		{"wecom", 200, `{"errcode":45009,"errmsg":"limit"}`, RateLimited, time.Minute, "45009"},
		{"wecom", 200, `{"errcode":93000,"errmsg":"invalid webhook url"}`, Permanent, 0, "invalid webhook url; check"},
		{"wecom", 200, `{"errcode":40058,"errmsg":"100%s too long"}`, Permanent, 0, "100%s too long"},
		{"feishu", 200, `{"code":11232,"msg":"limited"}`, RateLimited, time.Minute, "limited"},
		{"feishu", 400, `{"code":9499,"msg":"too many request"}`, RateLimited, time.Minute, "9499"},
		{"feishu", 400, `{"code":9499,"msg":"Bad Request"}`, Permanent, 0, "Bad Request"},
		{"feishu", 200, `{"code":19021,"msg":"sign match fail","StatusCode":0}`, Permanent, 0, "clock"},
		{"lark", 400, `{"code":19024,"msg":"Key Words Not Found"}`, Permanent, 0, "Lark answered"},
		{"feishu", 400, `{"code":777,"msg":"new"}`, Temporary, 0, "new"},
		{"slack", 404, "channel_not_found", Permanent, 0, "channel_not_found"},
		{"slack", 500, "rollup_error", Temporary, 0, "rollup_error"},
		{"telegram", 429, `{"ok":false,"error_code":429,"description":"slow","parameters":{"retry_after":31}}`, RateLimited, 31 * time.Second, "slow"},
		{"telegram", 400, `{"ok":false,"error_code":400,"description":"moved","parameters":{"migrate_to_chat_id":-100987}}`, Permanent, 0, "chat_id to -100987"},
		{"telegram", 200, `{"ok":false,"error_code":401,"description":"Unauthorized"}`, Permanent, 0, "token"},
		{"discord", 204, "", Delivered, 0, ""},
		{"discord", 429, `{"message":"slow","retry_after":0.25}`, RateLimited, 250 * time.Millisecond, "slow"},
		{"discord", 429, `{"message":"slow","retry_after":1e300}`, RateLimited, 24 * time.Hour, "slow"},
		{"discord", 404, `{"message":"Unknown Webhook","code":10015}`, Permanent, 0, "Unknown Webhook"},
		{"ntfy", 429, `{"code":42908,"http":429,"error":"daily quota"}`, RateLimited, time.Hour, "quota is used up"},
		{"ntfy", 403, `{"code":40301,"http":403,"error":"forbidden"}`, Permanent, 0, "may publish"},
		{"bark", 400, `{"code":400,"message":"no device"}`, Permanent, 0, "no device; check the channel's token"},
		{"bark", 200, `{"code":0}`, Temporary, 0, "not a confirmation from Bark"},
		{"bark", 500, `{"code":500,"message":"push failed"}`, Temporary, 0, "push failed"},
		{"serverchan", 400, `{"code":40001,"message":"错误的Key"}`, Permanent, 0, "错误的Key"},
		{"serverchan", 400, `{"code":40001,"message":"今日发送次数已满"}`, RateLimited, time.Hour, "quota"},
		{"serverchan", 400, `{"code":40001,"message":"[AUTH]超过分钟的发送次数限制[5]，请稍后再试"}`, RateLimited, time.Minute, "lower the channel's rate"},
		{"webhook", 401, "who are you", Permanent, 0, "who are you; check the channel's url, secret and headers"},
	} {
		r := newRig(t, c.service)
		r.answer(c.status, c.body)
		if out := r.try(t, simple); out.Status != c.want || out.Wait != c.wait || !strings.Contains(out.Cause.EN, c.cause) || strings.Contains(out.Cause.ZH, "%!") {
			t.Errorf("%s %s: got %+v, want %v, %v and %q", c.service, c.body, out, c.want, c.wait, c.cause)
		}
	}
}

func TestShortSecretIsHiddenOnlyAsAWord(t *testing.T) {
	hidden := secretsOf(Settings{URL: "http://robot.example/send?key=k"})
	if got, want := hidden.hide("unknown key k", ""), "unknown key [hidden]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSignaturesMatchKnownValues(t *testing.T) {
	send := func(service string, secret radar.Secret, a Attempt) posted {
		r := newRig(t, service, func(s *Settings) { s.Secret = secret })
		if a.Body == "" {
			a.Body = mustRender(t, r.channel, simple)[0]
		}
		a.Trusted = true
		r.channel.Send(t.Context(), r.client, a)
		return r.request()
	}
	at := time.UnixMilli(1700000000004)
	for _, c := range []struct{ got, want string }{
		{send("dingtalk", "SECradar-test-secret", Attempt{Now: at}).URL.RawQuery, "sign=WEE%2BQ0g%2B06O3pk8ydpF%2FjfKhcG54VDGw6vjl6hBdkRI%3D"},
		{send("feishu", "radar-test-secret", Attempt{Now: at}).text("sign"), "oKAiPsFqiBi9d/CsbuSRTr1rgfOS5XUgYGHhDGhHU84="},
		{send("webhook", "whsec_cmFkYXItdGVzdC1zZWNyZXQtMDEyMzQ1Njc4OWFiY2Q=", Attempt{AlertID: "msg_0001", Now: at, Body: `{"type":"test.ping"}`}).
			Header.Get("webhook-signature"), "v1,nVg1AXmlfhiuxVAWD6fosdLAHDud3Anzq7CPOeHslNE="},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestDingTalkNamesEachPartTheSameOnEveryTry(t *testing.T) {
	r := newRig(t, "dingtalk")
	body := mustRender(t, r.channel, simple)[0]
	uuid := func(id string, part int, at time.Time) string {
		r.channel.Send(t.Context(), r.client, Attempt{AlertID: id, Part: part, Body: body, Now: at, Trusted: true})
		return r.request().text("msgUuid")
	}
	if first := uuid("a", 0, now); first != uuid("a", 0, now.Add(time.Hour)) || first == uuid("a", 1, now) || first == uuid("b", 0, now) {
		t.Error("msgUuid must depend on the alert and the part, and not on the time")
	}
}

func TestStoredPartTakesCorrectedSettings(t *testing.T) {
	for service, mistake := range map[string]func(*Settings){
		"dingtalk": func(s *Settings) { s.Keyword = "" },
		"feishu":   func(s *Settings) { s.Keyword = "wrong" },
		"telegram": func(s *Settings) { s.ChatID = "1" },
		"ntfy":     func(s *Settings) { s.Topic = "wrong" },
	} {
		parts := mustRender(t, newRig(t, service, mistake).channel, simple)
		r := newRig(t, service)
		r.channel.Send(t.Context(), r.client, attempt("a", parts, 0))
		if _, err := r.receive(r.request()); err != nil {
			t.Errorf("%s: %v", service, err)
		}
	}
}

func TestPartOfAnotherTypeIsRefused(t *testing.T) {
	r := newRig(t, "telegram")
	parts := mustRender(t, newRig(t, "wecom").channel, simple)
	if out := r.channel.Send(t.Context(), r.client, attempt("a", parts, 0)); out.Status != Permanent || r.request().Request != nil {
		t.Errorf("got %+v", out)
	}
}

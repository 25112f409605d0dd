package fetch

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestASpentQuotaHoldsTheHostUntilItsReset(t *testing.T) {
	theirs := time.Now().Add(-3 * time.Hour).Truncate(time.Second)
	reset := theirs.Add(20 * time.Minute)
	for _, written := range []string{strconv.FormatInt(reset.Unix(), 10), strconv.FormatInt(reset.UnixMilli(), 10), "1200"} {
		header := http.Header{"Date": {theirs.UTC().Format(http.TimeFormat)}}
		header.Set("X-RateLimit-Reset", written)
		header.Set("X-RateLimit-Remaining", "12")
		client, address := new(Client), &url.URL{Scheme: "https", Host: "api.example"}
		reply := &http.Response{StatusCode: http.StatusForbidden, Header: header}
		if e := client.refusal(address, reply); !e.RetryAt.IsZero() {
			t.Errorf("with requests left, it is held until %s", e.RetryAt)
		}
		header.Set("X-RateLimit-Remaining", "0")
		e := client.refusal(address, reply)
		if time.Until(e.RetryAt).Round(time.Minute) != 20*time.Minute || strings.Contains(e.Cause.EN, "cookie") {
			t.Errorf("a reset of %s gave %+v", written, e)
		}
		if client.hosts.checkHold(hostPort(address)) == nil {
			t.Error("the host's other targets are not held")
		}
	}
}

package describe

import (
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func TestAnOutageKeepsItsWholeCauseAndLosesTheAdvice(t *testing.T) {
	for reason, want := range map[string]string{
		"shop.example refused the connection; check the port":                        "shop.example refused the connection",
		`"#t" matches nothing; the reply is an HTML page titled "Closed; back soon"`: NotFound.EN + ` The page's title is "Closed; back soon".`,
		"`unwrap` finds no script":                                                   NotFound.EN,
		"it could not be reached (no route; network down); check this machine":       "it could not be reached (no route; network down)",
		"连接中断（读取超时；已重试），请稍后再试":                                                       "连接中断（读取超时；已重试）",
	} {
		got := Reader{}.News(radar.Event{Type: radar.Broken, Reason: radar.Verbatim(reason)}).Details
		if strings.Join(got, " ") != want {
			t.Errorf("%s is told as %q", reason, got)
		}
	}
}

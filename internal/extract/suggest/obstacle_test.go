package suggest

import (
	"strings"
	"testing"
)

func TestObstaclesAreNamedAndOrdinaryPagesAreNot(t *testing.T) {
	const box = `<form><label>User <input></label><label>Password <input type="password"></label><button>Log in</button></form>`
	tests := []struct{ name, body, want string }{
		{"login page", `<title>Sign in · Example</title><h1>Welcome back</h1>` + box, "login wall"},
		{"bare form", box, "login wall"},
		{"Chinese login", `<title>用户登录-示例网</title><div>账号<input>密码<input type="password"></div>`, "login wall"},
		{"demand to log in", `<h2>Please log in to continue</h2>`, "login wall"},
		{"short demand", `<p>Please log in</p>`, "login wall"},
		{"Chinese demand", `<p>请先登录后查看</p>`, "login wall"},
		{"API login", `{"code":401,"msg":"请先登录"}`, "login wall"},
		{"browser check", `<title>Just a moment...</title><script>var a</script>`, "CAPTCHA"},
		{"human check", `<h1>shop.example</h1><p>Verify you are human by ticking the box below.</p>`, "CAPTCHA"},
		{"slider", `<title>示例网</title><p>请完成下方验证</p><p>向右拖动滑块</p>`, "CAPTCHA"},
		{"denied", `<title>Access Denied</title><p>You don't have permission to access this page.</p>`, "blocking"},
		{"too frequent", `<p>您的访问过于频繁，请稍后再试</p>`, "blocking"},
		{"bare status", `Too Many Requests`, "blocking"},
		{"gateway", `<title>504 Gateway Time-out</title><h1>504 Gateway Time-out</h1><hr>nginx`, "error or maintenance"},
		{"maintenance", `<p>网站维护中，请稍后访问</p>`, "error or maintenance"},

		{"article about errors", `<title>Error</title><h1>Error</h1>` + strings.Repeat(paragraph, 4), ""},
		{"login link", `<a href="/login">Log in</a><p>Open from nine to five.</p>`, ""},
		{"login box", `<title>Library</title><h3>Log in</h3>` + box + `<p>Open from nine to five.</p>`, ""},
		{"login box in a portal", portal(box), ""},
		{"prices for members", `<h1>Oak table</h1>` + paragraph + `<p>Log in to view this price.</p>`, ""},
		{"article about them", `<title>How a CAPTCHA works</title><p>Verify you are human, it says.</p>` + paragraph, ""},
		{"encyclopedia entry", `<title>CAPTCHA - Encyclopedia</title><h1>CAPTCHA</h1>` + strings.Repeat(paragraph, 4), ""},
		{"contact form", `<title>Contact</title><form>Message <textarea></textarea><div class="g-recaptcha"></div></form>`, ""},
		{"title with a hyphen", `<title>Login-free notes</title><p>Write here.</p>`, ""},
		{"API answer", `{"message":"ok","data":[]}`, ""},
	}
	for _, test := range tests {
		if got := Obstacle(served(test.body)); !strings.Contains(got.EN, test.want) || got.IsZero() != (test.want == "") {
			t.Errorf("%s: got %q, want %q", test.name, got.EN, test.want)
		}
	}
}

package browser

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

const (
	// nowhere is a proxy that cannot exist, since nothing listens on port 0.
	nowhere = "http://127.0.0.1:0"
	// noBypass ends Chromium's habit of reaching loopback and link-local addresses directly.
	noBypass = "<-loopback>"
	// stopLimit is how long a browser has to tidy up before it is killed.
	stopLimit = 5 * time.Second
)

var programs = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "headless-shell",
	"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	`C:\Program Files\Google\Chrome\Application\chrome.exe`, `C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
}

// process is one run of a browser, or one connection to a remote one.
type process struct {
	options fetch.BrowserOptions
	// root ends when the browser does.
	root context.Context
	kill func()

	starting sync.Once
	// started closes once failed is set.
	started chan struct{}
	failed  error

	// users counts the open tabs, and uses all there have been. The pool guards both.
	users, uses int
}

func newProcess(o fetch.BrowserOptions) (*process, error) {
	allocator, endAllocator, err := allocate(o)
	if err != nil {
		return nil, err
	}
	// The library's messages can quote addresses and cookies.
	silent := func(string, ...any) {}
	root, endRoot := chromedp.NewContext(allocator, chromedp.WithLogf(silent), chromedp.WithErrorf(silent))
	return &process{options: o, root: root, started: make(chan struct{}), kill: sync.OnceFunc(func() { endRoot(); endAllocator() })}, nil
}

func allocate(o fetch.BrowserOptions) (context.Context, context.CancelFunc, error) {
	if address := o.Remote.Reveal(); address != "" {
		var options []remote.Option
		// Chromium's own address must be looked up and spelt with an IP address; a service's is used as it is.
		if strings.HasPrefix(address, "wss:") || strings.HasPrefix(address, "ws:") && !strings.Contains(address, "/devtools/browser/") {
			options = append(options, remote.NoModifyURL)
		}
		ctx, cancel := remote.NewAllocator(context.Background(), address, options...)
		return ctx, cancel, nil
	}
	program, err := find(o.Path)
	if err != nil {
		return nil, nil, err
	}
	profile, err := newProfile()
	if err != nil {
		return nil, nil, failure("Chromium needs a temporary folder (%v); set TMPDIR to one that this user can write to",
			"Chromium 需要临时文件夹（%v）；请把 TMPDIR 设为当前用户可写的位置", err)
	}
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.UserDataDir(profile.folder), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-popup-blocking", false),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // It does not start as root otherwise.
		// These shut the ways round a tab's proxy: the browser's own requests, DNS, and WebRTC's UDP.
		chromedp.ProxyServer(nowhere), chromedp.Flag("proxy-bypass-list", noBypass),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"), // The headless shell's name for it.
	})...)
	end := func() {
		cancel() // which waits for the browser
		profile.remove()
	}
	return ctx, end, nil
}

func find(path string) (string, error) {
	if path != "" {
		program, err := exec.LookPath(path)
		if err != nil {
			return "", failure("fetch.browser.path names %s, which is no program on this machine; install Chromium there, or correct it",
				"fetch.browser.path 指定的 %s 不是本机上的程序；请在该位置安装 Chromium，或更正路径", path)
		}
		return program, nil
	}
	for _, name := range programs {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", failure("`browser: true` needs Chromium or Chrome; install it (on Debian, `apt install chromium`), or set fetch.browser.path or fetch.browser.remote",
		"`browser: true` 需要 Chromium 或 Chrome；请先安装（Debian 上运行 `apt install chromium`），或设置 fetch.browser.path 或 fetch.browser.remote")
}

// await starts the browser if nobody has, and waits until it is up.
func (b *process) await(ctx context.Context) error {
	b.starting.Do(func() { go b.start() })
	select {
	case <-b.started:
	case <-ctx.Done():
		return ctx.Err()
	}
	return b.failed
}

func (b *process) start() {
	defer close(b.started)
	defer func() {
		// The library panics when a remote address answers with JSON that is not DevTools'.
		if recover() != nil {
			b.failed = errors.New("no DevTools endpoint")
		}
	}()
	_, b.failed = chromedp.Targets(b.root)
}

// unusable explains a browser that gives no tab.
func (b *process) unusable(err error) error {
	if b.options.Remote != "" {
		// The cause would quote the address, which may hold a token.
		return failure("the browser at fetch.browser.remote gives no tab; check the address, and that it runs with --remote-debugging-port",
			"fetch.browser.remote 指定的浏览器无法打开标签页；请检查地址，以及它是否以 --remote-debugging-port 启动")
	}
	const most = 400
	said := []rune(strings.Join(strings.Fields(radar.Explain(err).EN), " "))
	return failure("Chromium did not start (%s); check that it runs as this user, or set fetch.browser.remote",
		"Chromium 未能启动（%s）；请确认当前用户可以运行它，或设置 fetch.browser.remote", string(said[:min(len(said), most)]))
}

// stop ends a browser of our own, and only lets go of a remote one.
func (b *process) stop() {
	defer b.kill()
	select {
	case <-b.started:
	default:
		return
	}
	if b.failed == nil && b.options.Remote == "" && b.root.Err() == nil {
		ctx, cancel := context.WithTimeout(b.root, stopLimit)
		defer cancel()
		_ = chromedp.Cancel(ctx) // Killing it follows in any case.
	}
}

//go:build linux

package benchmarks

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"plfm-radar/internal/testkit/servertest"
)

var (
	soakFor = flag.Duration("soak", 20*time.Minute, "how long BenchmarkSoak runs its 10,000 targets")
	binary  = flag.String("binary", "", "measure this radar instead of building one")
)

func must(b *testing.B, errs ...error) {
	b.Helper()
	if err := errors.Join(errs...); err != nil {
		b.Fatal(err)
	}
}

func radarBinary(b *testing.B) string {
	if *binary != "" {
		return *binary
	}
	path := filepath.Join(b.TempDir(), "radar")
	build := exec.Command("go", "build", "-o", path, "plfm-radar/cmd/radar")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	must(b, build.Run())
	return path
}

// shop serves pages of 100 KB with the product in the middle. A tenth of the prices follow sale.
type shop struct {
	*httptest.Server
	noisy       bool
	sale, visit atomic.Int64
}

func openShop(b *testing.B, noisy bool) *shop {
	var tiles strings.Builder
	for n := 0; tiles.Len() < 50_000; n++ {
		fmt.Fprintf(&tiles, `<li class="tile"><a href="/goods/%d"><img src="/pictures/%[1]d.webp" alt=""><strong>Goods %[1]d</strong></a>`+
			`<p>Sturdy, washable &amp; made to last, in four colours and two sizes.</p><em>%d reviews</em></li>`, n, n*7%90)
	}
	s := &shop{noisy: noisy}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		price, token := int64(40), int64(0)
		if strings.HasSuffix(r.URL.Path, "0") {
			price += s.sale.Load()
		}
		if s.noisy {
			token = s.visit.Add(1)
		}
		page := fmt.Sprintf(`<!doctype html><html><head><meta name="token" content="%d"></head><body><ul>%s</ul>`+
			`<h1>Lamp %s</h1><b class="cost">$%d.50</b><i class="stock">In stock</i><ul>%[2]s</ul></body></html>`, token, tiles.String(), r.URL.Path, price)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		_, _ = io.WriteString(w, page)
	}))
	b.Cleanup(s.Close)
	return s
}

func (s *shop) configure(b *testing.B, folder string, targets int, settings string) {
	var file strings.Builder
	file.WriteString(settings + "\nfetch: {host_interval: 0s, host_concurrency: 16}\ntargets:\n")
	for n := range targets {
		fmt.Fprintf(&file, "  - {id: p%d, url: \"%s/%[1]d\", fields: {title: h1, price: b.cost, in_stock: i.stock}}\n", n, s.URL)
	}
	must(b, os.WriteFile(filepath.Join(folder, "radar.yaml"), []byte(file.String()), 0o600))
}

// BenchmarkBesideUrlwatch gives the CPU time of one scan in a whole run over 500 pages, start-up included.
func BenchmarkBesideUrlwatch(b *testing.B) {
	const pages = 500
	radar := radarBinary(b)
	for name, noisy := range map[string]bool{"noisy": true, "unchanged": false} {
		b.Run(name, func(b *testing.B) {
			s, folder := openShop(b, noisy), b.TempDir()
			s.configure(b, folder, pages, "")
			var jobs strings.Builder
			for n := range pages {
				fmt.Fprintf(&jobs, "---\nurl: %s/%d\nfilter: [{css: 'h1, b.cost, i.stock'}, html2text]\n", s.URL, n)
			}
			must(b, os.WriteFile(filepath.Join(folder, "jobs.yaml"), []byte(jobs.String()), 0o600))
			besideUrlwatch(b, radar, folder, pages, func() { s.sale.Add(1) })
		})
	}
}

// watchAll returns a folder in which both programs watch a site's numbered addresses.
func watchAll(b *testing.B, site string, count int, settings, filters string) (folder string) {
	var targets, jobs strings.Builder
	targets.WriteString("fetch: {host_interval: 0s, host_concurrency: 16}\ntargets:\n")
	for n := range count {
		fmt.Fprintf(&targets, "  - {id: p%d, url: \"%s/%[1]d\", %[3]s}\n", n, site, settings)
		fmt.Fprintf(&jobs, "---\nurl: %s/%d\nfilter: [%s]\n", site, n, filters)
	}
	folder = b.TempDir()
	must(b, os.WriteFile(filepath.Join(folder, "radar.yaml"), []byte(targets.String()), 0o600))
	must(b, os.WriteFile(filepath.Join(folder, "jobs.yaml"), []byte(jobs.String()), 0o600))
	return folder
}

// besideUrlwatch runs both programs on a folder's radar.yaml and jobs.yaml, and calls change before each run.
func besideUrlwatch(b *testing.B, radar, folder string, pages int, change func()) {
	const rounds = 3
	urlwatch := servertest.Find(b, "urlwatch", "")
	for unit, argv := range map[string][]string{"radar-ms": {radar, "scan"}, "urlwatch-ms": {urlwatch, "--urls", "jobs.yaml"}} {
		var spent time.Duration
		for round := range rounds + 1 {
			change()
			command := exec.Command(argv[0], argv[1:]...)
			command.Dir, command.Env = folder, append(os.Environ(), "HOME="+folder)
			if argv[0] == urlwatch {
				command.Env = append(command.Env, "HTTP_PROXY=", "http_proxy=") // it would use one for loopback too
			}
			said, err := command.Output()
			must(b, err)
			if strings.Contains(string(said), "ERROR: ") { // urlwatch exits with 0 even so
				b.Fatalf("%s could not read its pages:\n%.500s", argv[0], said)
			}
			used := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
			if round == 0 {
				b.ReportMetric(used.Seconds()*1000/float64(pages), unit+"/first")
			} else {
				spent += used
			}
		}
		b.ReportMetric(spent.Seconds()*1000/float64(pages*rounds), unit+"/scan")
	}
}

// BenchmarkSoak runs `radar serve` on noisy pages. It prints a sample every tenth
// of the time, and leaves the first fifth, in which every target is new, out of the share of late scans.
func BenchmarkSoak(b *testing.B) {
	radar := radarBinary(b)
	for _, c := range []struct {
		targets  int
		interval string
		length   time.Duration
	}{{100, "10s", time.Minute}, {10_000, "1m", *soakFor}} {
		b.Run(strconv.Itoa(c.targets), func(b *testing.B) {
			s, folder := openShop(b, true), b.TempDir()
			port, err := servertest.FreePort()
			s.configure(b, folder, c.targets, fmt.Sprintf("listen: 127.0.0.1:%s\ndefaults: {interval: %s}", port, c.interval))
			serve := exec.Command(radar, "serve")
			serve.Dir = folder
			must(b, err, serve.Start())
			defer func() { must(b, serve.Process.Signal(syscall.SIGTERM), serve.Wait()) }()

			var warm, last sample
			for tenth := range 10 {
				s.sale.Add(1)
				time.Sleep(c.length / 10)
				if last = take(b, serve.Process.Pid, port); tenth == 1 {
					warm = last
				}
				fmt.Printf("%v: %+v\n", c.length/10*time.Duration(tenth+1), last)
			}
			b.ReportMetric(last.MiB, "MiB")
			b.ReportMetric(last.OwnMiB, "own-MiB")
			b.ReportMetric(last.PeakMiB, "peak-MiB")
			b.ReportMetric(100*(last.Prompt-warm.Prompt)/(last.Scans-warm.Scans), "%within-5s")
		})
	}
}

// A sample's OwnMiB leaves out the program's file, of which the system maps more or less as it has cached it.
type sample struct{ MiB, OwnMiB, PeakMiB, Goroutines, Files, Scans, Prompt float64 }

func take(b *testing.B, pid int, port string) sample {
	status, statusErr := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	files, filesErr := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	reply, err := http.Get("http://127.0.0.1:" + port + "/metrics")
	must(b, statusErr, filesErr, err)
	metrics, err := io.ReadAll(reply.Body)
	must(b, err, reply.Body.Close())
	figure := func(text []byte, name string) float64 {
		found := regexp.MustCompile(regexp.QuoteMeta(name)+`\s+(\S+)`).FindAllSubmatch(text, -1)
		if found == nil {
			b.Fatalf("no %s", name)
		}
		value, err := strconv.ParseFloat(string(found[len(found)-1][1]), 64)
		must(b, err)
		return value
	}
	size := func(name string) float64 { return float64(int(figure(status, name)) >> 10) }
	return sample{
		MiB: size("VmRSS:"), OwnMiB: size("RssAnon:"), PeakMiB: size("VmHWM:"), Files: float64(len(files)),
		Goroutines: figure(metrics, "goroutines"), Scans: figure(metrics, "lag_seconds_count"), Prompt: figure(metrics, `lag_seconds_bucket{le="5"}`),
	}
}

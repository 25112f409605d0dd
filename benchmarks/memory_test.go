//go:build linux

package benchmarks

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// repeated puts count rows between a head and a tail. Each row is given its number, counted from first.
func repeated(head, row, tail string, first, count int) []byte {
	body := bytes.NewBufferString(head)
	for n := range count {
		fmt.Fprintf(body, row, first+n)
	}
	return append(body.Bytes(), tail...)
}

// site serves one body at every address of one host.
func site(b *testing.B, media string, body *atomic.Pointer[[]byte]) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", media)
		_, _ = w.Write(*body.Load())
	}))
	b.Cleanup(server.Close)
	return server.URL
}

// scanMiB runs `radar scan`, and returns its peak of memory.
func scanMiB(b *testing.B, radar, folder string) float64 {
	command := exec.Command(radar, "scan")
	command.Dir, command.Stderr = folder, os.Stderr
	must(b, command.Run())
	return float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10)
}

// BenchmarkManyLargeReplies gives the peak of memory while targets on as many hosts each get 9 MB at once.
func BenchmarkManyLargeReplies(b *testing.B) {
	radar := radarBinary(b)
	var body atomic.Pointer[[]byte]
	body.Store(new(repeated(`{"total":1,"rows":[`, `{"n":%d,"note":"`+strings.Repeat("word ", 18)+`"},`, `{}]}`, 0, 80_000)))
	for _, targets := range []int{60, 600} {
		b.Run(strconv.Itoa(targets), func(b *testing.B) {
			file, folder := "targets:\n", b.TempDir()
			for n := range targets {
				file += fmt.Sprintf("  - {id: t%d, url: %q, kind: json, fields: {total: $.total}}\n", n, site(b, "application/json", &body))
			}
			must(b, os.WriteFile(filepath.Join(folder, "radar.yaml"), []byte(file), 0o600))
			b.ReportMetric(scanMiB(b, radar, folder), "peak-MiB")
		})
	}
}

// BenchmarkOneLargeReply gives the peak of memory of a scan in which all of a reply is new.
func BenchmarkOneLargeReply(b *testing.B) {
	radar := radarBinary(b)
	const list = `kind: list, items: {select: "$[*]", fields: {id: $.id, title: $.title}}`
	for _, c := range []struct {
		name, rules, media, head, row, tail string
		most                                int
	}{
		{"rows", list, "application/json", "[", `{"id":%[1]d,"title":"Tender %[1]d for works on the road"},`, `{"id":-1}]`, 100_000},
		{"numbers", "kind: json", "application/json", "[", "%d,", "0]", 2_000_000},
		{"page", "kind: page", "text/html", "<body>", "<p>%d</p>", "</body>", 400_000},
		{"xml", `kind: list, items: {select: //row, fields: {id: id, title: name}}`, "application/xml", "<rows>",
			"<row><id>%[1]d</id><name>Tender %[1]d for works on the road</name></row>", "</rows>", 100_000},
		{"feed", "kind: feed", "application/xml", `<rss version="2.0"><channel><title>Tenders</title>`,
			"<item><guid>%[1]d</guid><title>Tender %[1]d</title><description>For works on road %[1]d</description></item>", "</channel></rss>", 100_000},
	} {
		for _, count := range []int{c.most / 10, c.most} {
			b.Run(c.name+"/"+strconv.Itoa(count), func(b *testing.B) {
				var body atomic.Pointer[[]byte]
				folder := b.TempDir()
				file := fmt.Sprintf("targets: [{id: t, url: %q, %s}]", site(b, c.media, &body), c.rules)
				must(b, os.WriteFile(filepath.Join(folder, "radar.yaml"), []byte(file), 0o600))
				for round, unit := range []string{"first-MiB", "changed-MiB"} {
					body.Store(new(repeated(c.head, c.row, c.tail, round*count, count)))
					b.ReportMetric(scanMiB(b, radar, folder), unit)
				}
			})
		}
	}
}

//go:build linux

package benchmarks

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkJSON gives the CPU time of one scan of an API with 100 rows, whose timestamp differs at every request.
func BenchmarkJSON(b *testing.B) {
	const addresses = 150
	var rows []string
	for n := range 100 {
		const row = `{"id":%d,"title":"%s","url":"/p/%[1]d","about":"%[3]s","author":{"name":"%[4]s","verified":true},"price":%[1]d.5}`
		rows = append(rows, fmt.Sprintf(row, 1000+n, prose(-n, 20), prose(n, 150), prose(n+500, 4)))
	}
	data := strings.Join(rows, ",")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"timestamp":%d,"data":[%s]}`, time.Now().UnixMilli(), data)
	}))
	defer site.Close()
	radar := radarBinary(b)
	for name, settings := range map[string]string{
		"list":  `kind: list, items: {select: "$.data[*]", fields: {id: $.id, title: $.title, url: $.url, price: $.price}}`,
		"whole": "kind: json, ignore_fields: [timestamp]",
	} {
		b.Run(name, func(b *testing.B) {
			var targets, jobs strings.Builder
			targets.WriteString("fetch: {host_interval: 0s, host_concurrency: 16}\ntargets:\n")
			for n := range addresses {
				fmt.Fprintf(&targets, "  - {id: a%d, url: \"%s/%[1]d\", %[3]s}\n", n, site.URL, settings)
				fmt.Fprintf(&jobs, "---\nurl: %s/%d\nfilter: [format-json, {grepi: timestamp}]\n", site.URL, n)
			}
			folder := b.TempDir()
			must(b, os.WriteFile(filepath.Join(folder, "radar.yaml"), []byte(targets.String()), 0o600))
			must(b, os.WriteFile(filepath.Join(folder, "jobs.yaml"), []byte(jobs.String()), 0o600))
			besideUrlwatch(b, radar, folder, addresses, func() {})
		})
	}
}

//go:build linux

package benchmarks

import (
	"fmt"
	"net/http"
	"net/http/httptest"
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
			folder := watchAll(b, site.URL, addresses, settings, "format-json, {grepi: timestamp}")
			besideUrlwatch(b, radar, folder, addresses, func() {})
		})
	}
}

//go:build linux

package benchmarks

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkLargePlan imports a CSV of products into a new database, and then loads the plan for a command.
func BenchmarkLargePlan(b *testing.B) {
	radar := radarBinary(b)
	for _, rows := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			var table strings.Builder
			table.WriteString("name,url,kind,group,interval\n")
			for n := range rows {
				fmt.Fprintf(&table, "Product number %d,https://shop%d.example/p/%[1]d?ref=list,product,group %[3]d,30m\n", n, n%500, n%20)
			}
			folder := b.TempDir()
			must(b, os.WriteFile(filepath.Join(folder, "products.csv"), []byte(table.String()), 0o600))
			for _, args := range [][]string{{"import", "products.csv"}, {"list"}} {
				command := exec.Command(radar, args...)
				command.Dir = folder
				began := time.Now()
				must(b, command.Run())
				b.ReportMetric(time.Since(began).Seconds(), args[0]+"-s")
				state := command.ProcessState
				b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), args[0]+"-cpu-s")
				b.ReportMetric(float64(state.SysUsage().(*syscall.Rusage).Maxrss>>10), args[0]+"-MiB")
			}
		})
	}
}

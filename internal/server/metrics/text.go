package metrics

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// page is one scrape in the Prometheus text format. Samples go straight into
// it, since a registry would hold two objects for each of many thousand targets.
type page struct{ bytes.Buffer }

// family starts a metric, and returns its name.
func (p *page) family(name, kind, help string) string {
	fmt.Fprintf(p, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	return name
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// sample writes one value. Labels are names and values in turn.
func (p *page) sample(name string, value float64, labels ...string) {
	line := append(p.AvailableBuffer(), name...)
	separator := byte('{')
	for i := 0; i < len(labels); i += 2 {
		line = append(append(append(line, separator), labels[i]...), `="`...)
		line, separator = append(append(line, labelEscaper.Replace(labels[i+1])...), '"'), ','
	}
	if len(labels) > 0 {
		line = append(line, '}')
	}
	p.Write(append(strconv.AppendFloat(append(line, ' '), value, 'f', -1, 64), '\n'))
}

// bounds are the histograms' upper bounds, in seconds.
var bounds = [...]float64{0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300}

type histogram struct {
	within     [len(bounds)]float64
	count, sum float64
}

func (h *histogram) add(d time.Duration) {
	seconds := max(d, 0).Seconds()
	h.count++
	h.sum += seconds
	for i, bound := range bounds {
		if seconds <= bound {
			h.within[i]++
		}
	}
}

func (p *page) histogram(name, help string, h histogram) {
	p.family(name, "histogram", help)
	for i, bound := range bounds {
		p.sample(name+"_bucket", h.within[i], "le", strconv.FormatFloat(bound, 'f', -1, 64))
	}
	p.sample(name+"_bucket", h.count, "le", "+Inf")
	p.sample(name+"_sum", h.sum)
	p.sample(name+"_count", h.count)
}

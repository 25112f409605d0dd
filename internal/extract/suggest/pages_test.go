package suggest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/samples"
)

var now = time.Date(2026, 4, 1, 12, 0, 0, 0, time.UTC)

func served(body string) radar.Document {
	return radar.Document{URL: "https://site.example/news/", ContentType: "text/html; charset=utf-8", Body: []byte(body)}
}

func typed(contentType, body string) radar.Document {
	doc := served(body)
	doc.ContentType = contentType
	return doc
}

var (
	headline, portal = samples.Headline, samples.Portal
	rows, rowsFrom   = samples.Rows, samples.RowsFrom
)

const paragraph = samples.Paragraph

func read(t testing.TB, doc radar.Document, rules extract.Rules) radar.Snapshot {
	t.Helper()
	x, problems := extract.Compile(rules)
	if len(problems) > 0 {
		t.Fatalf("rules %s do not compile: %v", spell(rules), problems)
	}
	result := x.Extract(doc, now)
	if !result.Defect.IsZero() {
		t.Fatalf("rules %s give a defect: %s", spell(rules), result.Defect.EN)
	}
	return result.Snapshot
}

func spell(rules extract.Rules) string {
	if rules.Items == nil {
		return fmt.Sprint(rules.Kind, rules.Select, rules.Fields)
	}
	return fmt.Sprint(rules.Kind, *rules.Items)
}

func best(t testing.TB, doc radar.Document) Choice {
	t.Helper()
	advice := Page(doc, "", extract.Rules{}, now)
	if len(advice.Choices) == 0 {
		t.Fatalf("no choices: %s", advice.Warning.EN)
	}
	return advice.Choices[0]
}

func fieldNames(fields radar.Fields) string {
	return strings.Join(seq.Map(fields, func(f radar.Field) string { return f.Name }), " ")
}

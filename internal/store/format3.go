package store

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"plfm-radar/internal/radar"
)

// format3 is what migration 0003 does in Go, in this order, after its script and in the same transaction.
var format3 = []migrationStep{
	fillOutlines,
	codeAcceptedDefects,
	fillSummaries,
	func(ctx context.Context, tx Tx) error { return tx.reindex(ctx) },
}

// fillOutlines gives the verdicts of format 1 the outlines that they lack.
func fillOutlines(ctx context.Context, tx Tx) error {
	type verdict struct {
		Judged
		target int64
	}
	columns := func(v *verdict) []any { return append(judgedColumns(&v.Judged), &v.target) }
	const query = selectJudged + `, e.target_id` + fromEvents + joinVerdicts +
		` WHERE v.outline IS NULL AND v.event_id >= $1 ORDER BY v.event_id LIMIT 500`
	var from int64
	for {
		page, err := all(ctx, tx.statements, query, list(from), columns)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, v := range page {
			outline := outlineOf(v.target, &v.Event, radar.Verdict{Level: v.Level, Score: v.Score, Tags: v.Tags})
			err := tx.run(ctx, `UPDATE verdicts SET outline = $3 WHERE event_id = $1 AND group_name = $2`, v.ID, v.Group, outline.spell())
			if err != nil {
				return err
			}
			from = v.ID
		}
	}
}

// codeAcceptedDefects replaces the English sentence of each accepted defect by its code.
func codeAcceptedDefects(ctx context.Context, tx Tx) error {
	type target struct {
		id     int64
		memory map[string]json.RawMessage
	}
	targets, err := all(ctx, tx.statements, `SELECT id, memory FROM targets WHERE memory LIKE '%"accepted":%'`, nil,
		func(t *target) []any { return list(&t.id, packed(&t.memory)) })
	if err != nil {
		return err
	}
	for _, t := range targets {
		var sentence string
		if err := json.Unmarshal(t.memory["accepted"], &sentence); err != nil {
			return err
		}
		if t.memory["accepted"], err = json.Marshal(defectCode(sentence)); err != nil {
			return err
		}
		memory, err := json.Marshal(t.memory)
		if err != nil {
			return err
		}
		if err := tx.run(ctx, `UPDATE targets SET memory = $2 WHERE id = $1`, t.id, string(memory)); err != nil {
			return err
		}
	}
	return nil
}

// defectCode knows every sentence that formats 1 and 2 could store.
func defectCode(sentence string) string {
	const quoted = `"(?:[^"\\]|\\.)*"`
	for _, known := range [][2]string{
		{`the site answered with a CAPTCHA`, "captcha"},
		{`the site is blocking`, "blocked"},
		{`the site answered with a login wall`, "login"},
		{`.ignore_lines. drops|no visible text|the page has no visible text|` + quoted + ` matches no visible text`, "no_text"},
		{`no price or stock state|none of the fields`, "no_fields"},
		{`a required field is missing: ([^;]*)`, "missing_fields:"},
		{`the required field "(.*)" is missing from`, "rows_lack:"},
		{`none of the \d+ rows`, "no_usable_rows"},
		{`the feed has no items|` + quoted + ` matches no rows`, "no_rows"},
		{`page (\d+) has no items`, "empty_page:"},
	} {
		if match := regexp.MustCompile(`^(?:` + known[0] + `)`).FindStringSubmatch(sentence); match != nil {
			subject := strings.Join(match[1:], "")
			return known[1] + strings.ReplaceAll(subject, ", ", ",")
		}
	}
	return ""
}

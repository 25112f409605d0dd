package store_test

import (
	"context"
	"testing"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestAcceptedSentencesBecomeCodes(t *testing.T) {
	codes := map[string]string{
		"the site answered with a login wall; log in with a browser and put its cookie in `headers`":   "login",
		`"a[href=\"x\"]" matches no rows; the reply is an HTML page titled "Jobs"; check the selector`: "no_rows",
		`"main" matches no visible text; the reply is an HTML page titled "x matches no rows"`:         "no_text",
		"`ignore_lines` drops every line of the page":                                                  "no_text",
		`a required field is missing: price, 库存; the reply is JSON starting "{}"`:                      "missing_fields:price,库存",
		`the required field "date" is missing from 7 of 9 rows`:                                        "rows_lack:date",
		"none of the 12 rows has a value to use as its key (url)":                                      "no_usable_rows",
		"none of the fields (a, b) was found; the reply is an HTML page without visible text":          "no_fields",
		"page 2 has no items; the reply is an HTML page without visible text":                          "empty_page:2",
	}
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		for sentence := range codes {
			status := defineTarget(t, s, sentence)
			status.Memory.Accepted, status.Memory.ETag = sentence, `"kept"`
			commit(t, s, func(ctx context.Context, tx store.Tx) error { return tx.SaveStatus(ctx, status) })
		}
		commit(t, s, store.CodeAcceptedDefects)
		for sentence, want := range codes {
			status, _, err := s.Status(t.Context(), sentence)
			if err != nil || status.Memory.Accepted != want || status.Memory.ETag != `"kept"` {
				t.Errorf("%s: got %+v, %v", sentence, status.Memory, err)
			}
		}
	})
}

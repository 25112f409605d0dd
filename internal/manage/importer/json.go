package importer

import "plfm-radar/internal/radar"

// ImportRecord is the public form of a Result.
type ImportRecord struct {
	Format  string              `json:"format"`
	DryRun  bool                `json:"dry_run"`
	Added   int                 `json:"added"`
	Present int                 `json:"present"`
	Refused int                 `json:"refused"`
	Points  int                 `json:"points" doc:"Past prices that were added."`
	Notes   []string            `json:"notes" nullable:"false"`
	Entries []ImportEntryRecord `json:"entries" nullable:"false"`
}

// ImportEntryRecord is the public form of an Entry.
type ImportEntryRecord struct {
	Kind   string   `json:"kind" example:"target"`
	Status string   `json:"status" example:"added"`
	Line   *int     `json:"line"`
	ID     *string  `json:"id"`
	Name   *string  `json:"name"`
	URL    *string  `json:"url"`
	Groups []string `json:"groups" nullable:"false"`
	Points int      `json:"points"`
	Reason *string  `json:"reason" doc:"Why it was refused."`
	Notes  []string `json:"notes" nullable:"false"`
}

// JSON returns the result as `radar import --json` and the API give it.
func (r Result) JSON(l radar.Language) ImportRecord {
	said := func(phrases []radar.Phrase) []string {
		list := make([]string, len(phrases))
		for i, phrase := range phrases {
			list[i] = phrase.In(l)
		}
		return list
	}
	entries := make([]ImportEntryRecord, len(r.Entries))
	for i, e := range r.Entries {
		entries[i] = ImportEntryRecord{
			Kind: string(e.Kind), Status: string(e.Status), Line: radar.OrNull(e.Line),
			ID: radar.OrNull(e.ID), Name: radar.OrNull(e.Name), URL: radar.OrNull(e.URL), Groups: append([]string{}, e.Groups...),
			Points: e.Points, Reason: radar.OrNull(e.Reason.In(l)), Notes: said(e.Notes),
		}
	}
	return ImportRecord{
		Format: string(r.Format), DryRun: r.DryRun, Added: r.Count(Added), Present: r.Count(Present), Refused: r.Count(Refused),
		Points: r.Points(), Notes: said(r.Notes), Entries: entries,
	}
}

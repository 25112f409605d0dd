package importer

import "plfm-radar/internal/radar"

// JSON returns the result's public form, with its sentences in one language.
func (r Result) JSON(l radar.Language) radar.Value {
	said := func(phrases []radar.Phrase) radar.Value {
		list := make([]string, len(phrases))
		for i, phrase := range phrases {
			list[i] = phrase.In(l)
		}
		return radar.TextList(list)
	}
	entries := make([]radar.Value, len(r.Entries))
	for i, e := range r.Entries {
		var line radar.Value
		if e.Line > 0 {
			line = radar.Int(int64(e.Line))
		}
		entries[i] = radar.Object(radar.Fields{
			{Name: "kind", Value: radar.Text(string(e.Kind))},
			{Name: "status", Value: radar.Text(string(e.Status))},
			{Name: "line", Value: line},
			{Name: "id", Value: textOrNull(e.ID)},
			{Name: "name", Value: textOrNull(e.Name)},
			{Name: "url", Value: textOrNull(e.URL)},
			{Name: "groups", Value: radar.TextList(e.Groups)},
			{Name: "points", Value: radar.Int(int64(e.Points))},
			{Name: "reason", Value: textOrNull(e.Reason.In(l))},
			{Name: "notes", Value: said(e.Notes)},
		})
	}
	return radar.Object(radar.Fields{
		{Name: "format", Value: radar.Text(string(r.Format))},
		{Name: "dry_run", Value: radar.Bool(r.DryRun)},
		{Name: "added", Value: radar.Int(int64(r.Count(Added)))},
		{Name: "present", Value: radar.Int(int64(r.Count(Present)))},
		{Name: "refused", Value: radar.Int(int64(r.Count(Refused)))},
		{Name: "points", Value: radar.Int(int64(r.Points()))},
		{Name: "notes", Value: said(r.Notes)},
		{Name: "entries", Value: radar.List(entries)},
	})
}

func textOrNull(text string) radar.Value {
	if text == "" {
		return radar.Value{}
	}
	return radar.Text(text)
}

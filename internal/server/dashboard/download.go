package dashboard

import (
	"mime"
	"net/http"
	"slices"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/store"
)

func (v *visit) download() error {
	id, table := v.r.PathValue("id"), v.r.PathValue("table")
	_, ok, err := v.Store.Status(v.ctx, id)
	if err := found(ok && slices.Contains(export.Tables, table), err); err != nil {
		return err
	}
	v.sendSheet(id+"-"+table, table, store.Filter{Target: id})
	return nil
}

func (v *visit) downloadValues() error {
	v.sendSheet(export.Values+"-"+v.now.In(v.Zone).Format("2006-01-02"), export.Values, store.Filter{})
	return nil
}

func (v *visit) sendSheet(name, table string, f store.Filter) {
	v.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + ".csv"}))
	from := export.Source{Reader: v.Store, Plan: v.plan, Group: v.param("group")}
	if err := export.Write(v.ctx, v.w, from, table, f, export.Spreadsheet); err != nil && v.ctx.Err() == nil {
		v.Log.Error("a download failed", "file", name, "error", err)
		panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
	}
}

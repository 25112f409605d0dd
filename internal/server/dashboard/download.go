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
	v.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": id + "-" + table + ".csv"}))
	if err := export.Write(v.ctx, v.w, v.Store.Reader, table, store.Filter{Target: id}, export.Excel); err != nil && v.ctx.Err() == nil {
		v.Log.Error("a download failed", "target", id, "error", err)
		panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
	}
	return nil
}

package web

import (
	"errors"
	"mime"
	"net/http"
	"slices"

	"plfm-radar/internal/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/setup"
	"plfm-radar/internal/store"
	"plfm-radar/internal/web/ui"
)

type scansPage struct {
	header
	Scans []store.LoggedScan
	Pager pager
}

func (v *visit) scans() (err error) {
	var page scansPage
	if page.header, err = v.header("/scans"); err != nil {
		return err
	}
	scans, err := v.Store.BrowseScans(v.ctx, page.ID, number(v.param("before")), pageSize+1)
	if err != nil {
		return err
	}
	page.Scans, page.Pager = paged(v, scans, pageSize, "before", func(s store.LoggedScan) int64 { return s.ID })
	return v.render("scans", page)
}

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

func (v *visit) repair() error {
	t := v.plan.Target(v.r.PathValue("id"))
	if t == nil {
		return errNotFound
	}
	repair, err := setup.ProposeRepair(v.ctx, v.Store, v.plan, t)
	if err != nil {
		return err
	}
	home := ui.Path("/targets/%s", t.ID)
	switch err := repair.Apply(v.ctx, v.Live, v.Store); {
	case errors.Is(err, setup.ErrInFile):
		return v.refuse(home, radar.Say("The selectors are in the configuration file, so change them there.", "选择器写在配置文件里，请在文件中修改。"))
	case err != nil:
		return v.refuse(home, radar.Say("It was not repaired: %s", "未能修复：%s", radar.Explain(err)))
	}
	return v.done(home, radar.Say("Repaired. The next scan compares with the last good values.", "已修复，下次扫描将与上次的正常值比较。"))
}

func (v *visit) accept() error {
	t := v.plan.Target(v.r.PathValue("id"))
	if t == nil {
		return errNotFound
	}
	home := ui.Path("/targets/%s", t.ID)
	switch _, err := v.Scanner.Accept(v.ctx, scan.Job{Plan: v.plan, Target: t}); {
	case errors.Is(err, scan.ErrNotBroken):
		return v.refuse(home, radar.Say("It is not broken, so there is nothing to accept.", "该目标没有损坏，无需接受。"))
	case err != nil:
		return v.refuse(home, radar.Say("It was not accepted: %s", "未能接受：%s", radar.Explain(err)))
	}
	return v.done(home, radar.Say("The page as it is now is the baseline.", "已把当前页面作为基线。"))
}

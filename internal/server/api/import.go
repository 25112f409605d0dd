package api

import (
	"bytes"
	"context"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/manage/importer"
	"plfm-radar/internal/server/access"
)

func (s *server) importRoutes() {
	op := route("POST /import", "import-file", "Import another tool's file, sent as the body")
	op.MaxBodyBytes = fetch.MaxBody + 1
	op.BodyReadTimeout = access.ImportTime // the default few seconds are too short for an archive
	answer(s, op, s.importFile)
}

func (s *server) importFile(ctx context.Context, in *struct {
	Name     string `query:"name" doc:"The file's name, which helps to recognise its format."`
	Format   string `query:"format" doc:"As for radar import. Default: recognised from the file."`
	Encoding string `query:"encoding" doc:"The character set of a text that is none of UTF-8, UTF-16 and GBK."`
	Group    string `query:"group" doc:"One more group for every target."`
	Apprise  string `query:"apprise" doc:"An Apprise API server, for changedetection.io's notification addresses and urlwatch's push services."`
	DryRun   bool   `query:"dry_run" doc:"Say what would happen, and save nothing."`
	RawBody  []byte `contentType:"application/octet-stream"`
}) (importer.ImportRecord, error) {
	result, err := s.manage.Import(ctx, access.User(ctx),
		importer.File{Name: in.Name, Content: bytes.NewReader(in.RawBody), Size: int64(len(in.RawBody))},
		importer.Options{Format: importer.Format(in.Format), Encoding: in.Encoding, Group: in.Group, Apprise: in.Apprise, DryRun: in.DryRun})
	return result.JSON(s.language(ctx)), err
}

package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/importer"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

func (a *app) importCommand() *cobra.Command {
	var options importer.Options
	var asJSON bool
	command := &cobra.Command{
		Use:   "import FILE",
		Short: "Bring in OPML, addresses, CSV, or the watches of urlwatch, changedetection.io or TrendRadar",
		Args:  takes(1, 1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			words := reader(e.Plan())
			result, err := importFile(ctx, e, args[0], options)
			if manage.ReasonOf(err) == manage.Invalid {
				return usage("%s: %s", "%s：%s", args[0], radar.Explain(err))
			} else if err != nil {
				return err
			}
			if asJSON {
				err = json.NewEncoder(a.out).Encode(result.JSON(words.Language))
			} else {
				a.printImport(words, result)
			}
			if err == nil && result.Count(importer.Added)+result.Count(importer.Present) == 0 {
				err = radar.Say("no entry could be imported", "没有任何一项可以导入").Err()
			}
			return err
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&options.DryRun, "dry-run", false, "show what would be imported, and save nothing")
	flags.BoolVar(&asJSON, "json", false, "print the result as JSON")
	flags.StringVar((*string)(&options.Format), "format", "", fmt.Sprintf("one of %v (default: recognised from the content)", importer.Formats()))
	flags.StringVar(&options.Group, "group", "", "put every target in this group too, making it if need be")
	flags.StringVar(&options.Apprise, "apprise", "", "the address of an Apprise API server, for the notification addresses that need one")
	flags.StringVar(&options.Encoding, "encoding", "", "the character set of a file that is not UTF-8, UTF-16 or GBK")
	return command
}

func importFile(ctx context.Context, e *engine.Engine, path string, options importer.Options) (importer.Result, error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return importer.Result{}, usage("there is no file %s", "文件 %s 不存在", path)
	} else if err != nil {
		return importer.Result{}, usageError{err}
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return importer.Result{}, usage("%s is not a file; zip a folder, and save a pipe's text, before importing it", "%s 不是文件；文件夹请先压缩成 zip，管道的内容请先保存", path)
	}
	return manage.New(e).Import(ctx, operator, importer.File{Name: info.Name(), Content: file, Size: info.Size()}, options)
}

func (a *app) printImport(words describe.Reader, result importer.Result) {
	styles := map[importer.Status]func(string) span{importer.Added: green, importer.Present: dim, importer.Refused: red}
	columns := width(result.Say(importer.Present).In(words.Language))
	for _, entry := range result.Entries {
		line := padded(styles[entry.Status](result.Say(entry.Status).In(words.Language)), columns)
		if entry.Line > 0 && entry.Status == importer.Refused {
			line = append(line, plain(words.Say("line %d  ", "第 %d 行  ", entry.Line)))
		}
		for _, part := range []span{bold(entry.ID), plain(entry.Label().In(words.Language)), dim(entry.URL)} {
			if part.text != "" {
				line = append(line, part, plain("  "))
			}
		}
		a.out.line(line...)
		for _, remark := range entry.Remarks() {
			a.out.line(append(padded(plain(""), columns+2), yellow(remark.In(words.Language)))...)
		}
	}
	for _, note := range result.Notes {
		a.out.line(yellow(words.Say("note: %s", "说明：%s", note)))
	}
	if a.out.line(bold(result.Summary().In(words.Language))); result.DryRun {
		a.out.line(dim(words.Say("# a dry run: nothing was saved", "# 这是试运行，未保存任何内容")))
	}
}

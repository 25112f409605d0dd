package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

//go:embed starter.yaml
var starter []byte

func (a *app) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate",
		Short: "Check the configuration",
		Args:  takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			file, err := a.read()
			if err != nil {
				return err
			}
			if err := file.CheckListen(command.Context()); err != nil {
				return err
			}
			plan, err := a.wholePlan(command.Context(), file)
			if _, clash := errors.AsType[config.Mistakes](err); clash {
				return err
			}
			if err != nil {
				plan = file.Plan
				a.warn(radar.Say("not checked against the database: %s", "未能对照数据库检查：%s", a.explain(err)))
			}
			for _, warning := range file.Warnings {
				a.warn(radar.Verbatim(warning.String()))
			}
			verdict := " is valid: "
			if file.Absent {
				verdict = " does not exist, so the defaults apply: "
			}
			a.out.line(plain(file.Path + verdict + fmt.Sprintf("%s, %s, %s", radar.Count(plan.Count(), "target", "targets", "").EN,
				radar.Count(len(plan.Groups), "group", "groups", "").EN, radar.Count(len(plan.Channels), "channel", "channels", "").EN)))
			return nil
		},
	}
}

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a short configuration file to start from, and its schema for editors",
		Args:  takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			schema, err := config.Schema()
			if err != nil {
				return err
			}
			folder := filepath.Dir(a.path())
			if err := os.MkdirAll(folder, 0o750); err != nil {
				return err
			}
			file, err := os.OpenFile(a.path(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
			if errors.Is(err, os.ErrExist) {
				return usage("%s already exists, and is left as it is", "%s 已存在，未做改动", a.path())
			}
			if err != nil {
				return err
			}
			_, err = file.Write(starter)
			if err := errors.Join(err, file.Close(), os.WriteFile(filepath.Join(folder, "radar.schema.json"), schema, 0o644)); err != nil {
				return err
			}
			a.out.line(plain("Wrote " + a.path() + ". Edit it, then run `radar serve`."))
			return nil
		},
	}
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the configuration's JSON Schema",
		Args:  takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			schema, err := config.Schema()
			if err == nil {
				_, err = fmt.Fprintf(a.out, "%s\n", schema)
			}
			return err
		},
	}
}

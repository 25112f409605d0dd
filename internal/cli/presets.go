package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config/preset"
	"plfm-radar/internal/radar"
)

func (a *app) presetsCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "presets",
		Short: "List the ready-made targets, such as `preset: weibo`",
		Args:  takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			file, err := a.read()
			if err != nil {
				return err
			}
			words := reader(file.Plan)
			var rows [][]span
			for _, p := range preset.All() {
				rows = append(rows, []span{bold(p.ID), plain(p.Name.In(words.Language)), dim(p.Example)})
				if asJSON {
					fmt.Fprintln(a.out, radar.Fields{
						{Name: "id", Value: radar.Text(p.ID)}, {Name: "name", Value: radar.Text(p.Name.EN)}, {Name: "about", Value: radar.Text(p.About.EN)},
						{Name: "needs_url", Value: radar.Bool(p.NeedsURL)}, {Name: "example", Value: radar.Text(p.Example)},
						{Name: "tried_live", Value: radar.Bool(p.TriedLive)},
					})
				}
			}
			if !asJSON {
				a.out.table(rows)
				a.err.line(plain(words.Say("`radar add` recognises these addresses. None of the presets has been tried against its live site.",
					"`radar add` 能识别这些地址。所有预设都未在真实网站上试过。")))
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print each preset as a line of JSON")
	return command
}

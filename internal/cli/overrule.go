package cli

import (
	"context"

	"github.com/spf13/cobra"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

func (a *app) overruleCommand() *cobra.Command {
	var o manage.Overruling
	command := &cobra.Command{
		Use:   "overrule ID [KIND]",
		Short: "Have a target alert on what it took for noise, or for the same row",
		Example: "  radar overrule poll counter\n  radar overrule poll --place 'Last reply …'\n" +
			"  radar overrule poll --event 412\n  radar overrule poll counter --undo",
		Args: takes(1, 2), ValidArgsFunction: a.completing(targetIDs),
		RunE: a.withManager(func(ctx context.Context, m manage.Manager, args []string) error {
			o.Target = args[0]
			if len(args) > 1 {
				o.Belief.Kind = radar.BeliefKind(args[1])
			}
			if err := m.Overrule(ctx, operator, o); err != nil {
				return err
			}
			done := a.say(": such changes count as news from the next scan", ": 从下次扫描起，这类变化会照常提醒")
			if o.Undo {
				done = a.say(": the radar judges such changes by itself again", ": 这类变化已恢复由雷达自行判断")
			}
			a.out.line(bold(o.Target), plain(done))
			return nil
		}),
	}
	command.Flags().StringVar(&o.Belief.Place, "place", "", "only this field or line, as the target's page spells it")
	command.Flags().Int64Var(&o.Event, "event", 0, "all that was believed of the event with this `id`, in place of a kind")
	command.Flags().BoolVar(&o.Undo, "undo", false, "take the overruling back")
	return command
}

package cli

import (
	"context"

	"github.com/spf13/cobra"

	"plfm-radar/internal/manage"
)

func (a *app) modelCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "model", Short: "Test the language model", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usage("use `radar model test`", "请使用 `radar model test`")
		},
	}
	command.AddCommand(&cobra.Command{
		Use: "test", Short: "Have the language model judge and sum up a sample", Args: cobra.NoArgs, RunE: a.withManager(a.testModel),
	})
	return command
}

func (a *app) testModel(ctx context.Context, m manage.Manager, _ []string) error {
	line, err := m.TestModel(ctx, operator)
	if err != nil {
		return err
	}
	a.out.line(plain(a.say("The model works. From a sample it made this. %s", "大模型工作正常，示例的结果如下。%s", line)))
	return nil
}

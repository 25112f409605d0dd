package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

// yesFlag lets a command go ahead without asking.
func (a *app) yesFlag(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVarP(&a.yes, "yes", "y", false, "go ahead whatever the consequences, without asking")
	return command
}

// confirming takes an action. If that has consequences, it prints them and asks, or without a terminal stops.
func (a *app) confirming(ctx context.Context, action func(manage.Consent) error) error {
	consent := manage.ConfirmedIf(a.yes)
	for {
		err := action(consent)
		question, asked := errors.AsType[manage.Question](err)
		if !asked {
			return err
		}
		if err := a.ask(ctx, question); err != nil {
			return err
		}
		consent = question.Yes()
	}
}

// ask returns an error unless the user agrees.
func (a *app) ask(ctx context.Context, question manage.Question) error {
	for _, consequence := range question.Consequences {
		a.err.line(yellow(consequence.In(a.language)))
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return radar.Say("nothing was changed; add --yes to go ahead", "没有做任何修改；如要继续，请加上 --yes").Err()
	}
	fmt.Fprint(a.err, a.say("Go ahead? [y/N] ", "是否继续？[y/N] "))
	if !saysYes(ctx) {
		return radar.Say("nothing was changed", "没有做任何修改").Err()
	}
	return nil
}

// saysYes reads one line. Ctrl-C ends ctx and not the read, so that is left behind.
func saysYes(ctx context.Context) bool {
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of the input is a no
		typed <- line
	}()
	select {
	case line := <-typed:
		return slices.Contains([]string{"y", "yes", "ｙ", "是"}, strings.ToLower(strings.TrimSpace(line)))
	case <-ctx.Done():
		return false
	}
}

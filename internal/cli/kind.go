package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

// kindValue is a flag that takes a kind of target.
type kindValue radar.Kind

func (k *kindValue) String() string { return string(*k) }
func (k *kindValue) Type() string   { return "kind" }

func (k *kindValue) Set(text string) error {
	if text == string(radar.KindAuto) {
		*k = ""
		return nil
	}
	if !slices.Contains(readKinds(), text) {
		return fmt.Errorf("use one of %s", strings.Join(readKinds(), ", "))
	}
	*k = kindValue(text)
	return nil
}

// readKinds are the kinds that have a page to read.
func readKinds() []string {
	return slices.DeleteFunc(config.Kinds(), func(kind string) bool {
		return kind == string(radar.KindPush) || kind == string(radar.KindAuto)
	})
}

func kindFlag(command *cobra.Command, kind *radar.Kind) {
	command.Flags().Var((*kindValue)(kind), "kind", "read the page as "+strings.Join(readKinds(), ", ")+" rather than working it out")
	_ = command.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(readKinds(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

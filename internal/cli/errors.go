package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

// The exit statuses beside 0.
const (
	exitFailed = 1
	exitUsage  = 2
)

// usageError is a mistake in how a command was called.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usage(en, zh string, args ...any) error { return usageError{radar.Say(en, zh, args...).Err()} }

// fail prints a command's error, and returns its exit status.
func (a *app) fail(command *cobra.Command, err error) int {
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		for _, mistake := range mistakes {
			language := a.language
			if mistake.File != "" {
				language = radar.English // as `radar validate` and the log tell it
			}
			a.err.line(plain(mistake.In(language)))
		}
		return exitUsage
	}
	// cobra has no type for this error.
	var word string
	if _, other := fmt.Sscanf(err.Error(), "unknown command %q", &word); other == nil && !errors.As(err, new(usageError)) {
		err = unknownCommand(command, word)
	}
	for line := range strings.Lines(a.explain(err)) {
		a.err.line(plain("radar: " + line))
	}
	if !a.running {
		a.err.line(dim(a.say("See `%s --help`.", "详见 `%s --help`。", command.CommandPath())))
	}
	if isMisuse(err) || !a.running {
		return exitUsage
	}
	return exitFailed
}

func isMisuse(err error) bool {
	switch manage.ReasonOf(err) {
	case manage.Invalid, manage.Missing, manage.Taken, manage.InFile:
		return true
	default:
		return errors.As(err, new(usageError))
	}
}

// explain translates the phrase inside an error, and keeps what was wrapped around it.
func (a *app) explain(err error) string {
	phrase := radar.Explain(err)
	return strings.Replace(err.Error(), phrase.EN, a.say("%s", "%s", phrase), 1)
}

// say speaks the language of the plan, or English if no plan can be read.
func (a *app) say(en, zh string, args ...any) string {
	if a.language == "" {
		_, _ = a.read() // only for the language
	}
	return radar.Say(en, zh, args...).In(a.language)
}

func (a *app) warn(what radar.Phrase) {
	a.err.line(yellow(a.say("warning", "警告")), plain(a.say(": %s", "：%s", what)))
}

func unknownCommand(parent *cobra.Command, word string) error {
	var names []string
	for _, command := range parent.Commands() {
		names = append(names, command.Name())
	}
	return usage("unknown command %q for %q%s", "%[2]q 没有 %[1]q 这个命令%[3]s", word, parent.CommandPath(), config.Hint(word, names))
}

// many is as many arguments as anyone likes.
const many = -1

// takes accepts from least to most arguments. It does not repeat them, since one may be a secret.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usage("an argument is missing; write `%s`", "缺少参数；用法：`%s`", command.UseLine())
		case most != many && len(args) > most:
			return usage("too many arguments; write `%s`", "参数过多；用法：`%s`", command.UseLine())
		default:
			return nil
		}
	}
}

// strict makes bad usage of cobra's own commands an error. As they come, they answer it with help, and succeed.
func strict(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "completion":
			command.Args, command.RunE = cobra.NoArgs, showHelp
		case "help":
			command.Args = func(_ *cobra.Command, topic []string) error {
				if found, rest, _ := root.Find(topic); found.HasSubCommands() && len(rest) > 0 {
					return unknownCommand(found, rest[0])
				}
				return nil
			}
		}
	}
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usage("%v", "选项有误：%v", err) })
}

// showHelp is the work of a command that only holds others. Without any, cobra would not check its arguments.
func showHelp(command *cobra.Command, _ []string) error { return command.Help() }

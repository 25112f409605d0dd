package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/browser"
	"plfm-radar/internal/config"
	"plfm-radar/internal/describe"
	"plfm-radar/internal/export"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/setup"
	"plfm-radar/internal/store"
)

func (a *app) tryCommand() *cobra.Command {
	t := trial{app: a}
	command := &cobra.Command{
		Use:   "try ID|URL|FILE",
		Short: "Show what would be extracted, storing and sending nothing",
		Args:  cobra.ExactArgs(1),
		RunE:  func(command *cobra.Command, args []string) error { return t.run(command.Context(), args[0]) },
	}
	kindFlag(command, &t.kind)
	command.Flags().BoolVar(&t.asJSON, "json", false, "print JSON")
	return command
}

// kindValue is a flag that takes a kind of target.
type kindValue radar.Kind

func (k *kindValue) String() string { return string(*k) }
func (k *kindValue) Type() string   { return "kind" }

func (k *kindValue) Set(text string) error {
	if !slices.Contains(readKinds(), text) {
		return fmt.Errorf("use one of %s", strings.Join(readKinds(), ", "))
	}
	*k = kindValue(text)
	return nil
}

// readKinds are the kinds that have a page to read.
func readKinds() []string {
	return slices.DeleteFunc(config.Kinds(), func(kind string) bool { return kind == string(radar.KindPush) })
}

func kindFlag(command *cobra.Command, kind *radar.Kind) {
	command.Flags().Var((*kindValue)(kind), "kind", "read the page as "+strings.Join(readKinds(), ", ")+" rather than working it out")
	_ = command.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(readKinds(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// trial is one `radar try`.
type trial struct {
	*app
	kind   radar.Kind
	asJSON bool
	plan   *config.Plan
}

func (t *trial) run(ctx context.Context, subject string) error {
	file, err := t.read()
	if err != nil {
		return err
	}
	if t.plan = file.Plan; t.plan.Target(subject) == nil && !isAddress(subject) {
		if t.plan, err = wholePlan(ctx, file); err != nil {
			return err
		}
	}
	client := browser.NewClient(t.plan.Fetch)
	defer client.Close()
	surveyor := setup.Surveyor{Client: client, Plan: t.plan}
	var survey setup.Survey
	var target *config.Target
	if named := t.plan.Named(subject); len(named) > 0 {
		target = named[0]
	}
	switch {
	case target != nil && target.Push != nil:
		return usage("%s is a push target, so there is nothing to fetch", target.ID)
	case target != nil && t.kind != "" && t.kind != target.Kind():
		survey, err = surveyor.Look(ctx, target.Request, t.kind)
	case target != nil:
		reply, err := client.Fetch(ctx, target.Request, fetch.Turn{})
		if err != nil {
			return radar.Verbatim(radar.Explain(err).In(t.plan.Language)).Err()
		}
		return t.show(target.Kind(), target.Extractor.Extract(reply.Document, time.Now()), nil)
	case isAddress(subject):
		survey, err = surveyor.Look(ctx, fetch.Request{URL: radar.Secret(subject), Trusted: true}, t.kind)
	default:
		survey, err = t.examineFile(surveyor, subject)
	}
	if err != nil {
		return err
	}
	return t.showSurvey(survey)
}

func isAddress(text string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(text), "://")
	return found && (scheme == "http" || scheme == "https")
}

// wholePlan adds the stored definitions to the file's, without creating or changing the database.
func wholePlan(ctx context.Context, file *config.File) (plan *config.Plan, err error) {
	plan = file.Plan
	err = readStore(ctx, file, func(s *store.Store) (err error) {
		plan, err = file.Beside(ctx, s.Reader)
		return err
	})
	return plan, err
}

func (t *trial) examineFile(surveyor setup.Surveyor, path string) (setup.Survey, error) {
	file, err := os.Open(path)
	if os.IsNotExist(err) {
		return setup.Survey{}, usage("%q is no target, file, or http or https address%s", path, config.Hint(path, targetIDs(t.plan)))
	}
	if err != nil {
		return setup.Survey{}, err
	}
	defer func() { _ = file.Close() }()
	body, err := io.ReadAll(io.LimitReader(file, fetch.MaxBody+1))
	if err != nil {
		return setup.Survey{}, err
	}
	if len(body) > fetch.MaxBody {
		return setup.Survey{}, fmt.Errorf("%s is over the limit of %d MiB", path, fetch.MaxBody>>20)
	}
	survey, err := surveyor.Examine(radar.Document{Body: body}, fetch.Request{URL: "https://example.com/"}, t.kind)
	if len(survey.Proposals) > 1 { // a feed that the file links to is not in the file
		survey.Proposals = slices.DeleteFunc(survey.Proposals, func(p setup.Proposal) bool { return p.Request.URL != "https://example.com/" })
	}
	return survey, err
}

func (t *trial) showSurvey(survey setup.Survey) error {
	best := survey.Proposals[0]
	if !survey.Warning.IsZero() {
		best.Result.Warnings = append(best.Result.Warnings, survey.Warning)
	}
	var others []radar.Value
	for _, p := range survey.Proposals[1:] {
		others = append(others, radar.Object(radar.Fields{{Name: "why", Value: radar.Text(p.Why.EN)}, {Name: "target", Value: radar.Object(p.Settings)}}))
	}
	err := t.show(best.Kind(), best.Result, radar.Fields{{Name: "target", Value: radar.Object(best.Settings)}, {Name: "alternatives", Value: radar.List(others)}})
	if t.asJSON {
		return err
	}
	words := reader(t.plan)
	t.out.line()
	t.out.line(dim(words.Say("# %s. Watch it with `radar add`, or put this in the configuration:", "# %s。可用 `radar add` 监测，或把下面的内容写入配置文件：", best.Why)))
	t.out.block(config.YAML(radar.Object(radar.Fields{{Name: "targets", Value: radar.List([]radar.Value{radar.Object(best.Settings)})}})))
	t.runnersUp(words, survey)
	return err
}

func (a *app) runnersUp(words describe.Reader, survey setup.Survey) {
	for i, p := range survey.Proposals[1:] {
		a.out.line(dim(words.Say("# or, with `radar add --choice %d`: %s", "# 或用 `radar add --choice %d`：%s", i+2, p.Why)))
	}
}

// show prints an extraction. A defect is an error, after whatever was read.
func (t *trial) show(kind radar.Kind, result extract.Result, more radar.Fields) error {
	if t.asJSON {
		fmt.Fprintln(t.out, slices.Concat(radar.Fields{{Name: "kind", Value: radar.Text(string(kind))}}, export.Contents(result.Snapshot), more))
	} else {
		t.printSnapshot(result.Snapshot, len(result.Snapshot.Items))
	}
	for _, warning := range result.Warnings {
		t.err.line(yellow("warning"), plain(": "+warning.In(t.plan.Language)))
	}
	if !result.Defect.IsZero() {
		return radar.Verbatim(result.Defect.In(t.plan.Language)).Err()
	}
	return nil
}

// printSnapshot prints the fields, and up to limit items.
func (a *app) printSnapshot(s radar.Snapshot, limit int) {
	const maxCell = 48
	cell := func(v radar.Value, text string) span {
		if v.IsNull() {
			return dim("null")
		}
		return plain(text)
	}
	var rows [][]span
	for _, field := range s.Fields {
		name := field.Name
		for line := range strings.SplitSeq(field.Value.String(), "\n") {
			rows, name = append(rows, []span{bold(name), cell(field.Value, line)}), ""
		}
	}
	a.out.table(rows)
	if len(s.Items) == 0 {
		return
	}
	rows = [][]span{heading("#")}
	for i, item := range s.Items[:min(limit, len(s.Items))] {
		row := []span{dim(strconv.Itoa(i + 1))}
		for _, field := range item.Fields {
			if field.Name == radar.FieldSummary && !item.Fields.Get(radar.FieldContent).IsNull() {
				field.Value = radar.Text("…")
			}
			if row = append(row, cell(field.Value, describe.Clip(field.Value.String(), maxCell))); i == 0 {
				rows[0] = append(rows[0], dim(field.Name))
			}
		}
		rows = append(rows, row)
	}
	a.out.table(rows)
	if len(s.Items) > limit {
		a.out.line(dim(fmt.Sprintf("… %d in all", len(s.Items))))
	}
}

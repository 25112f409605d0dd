package cli

import (
	"context"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/fetch/browser"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

func (a *app) tryCommand() *cobra.Command {
	t := trial{app: a}
	command := &cobra.Command{
		Use:     "try ID|URL|FILE",
		Short:   "Show what would be extracted, storing and sending nothing",
		Example: "  radar try https://news.example/\n  radar try saved-page.html --kind list\n  radar try phone --json",
		Args:    takes(1, 1),
		RunE:    func(command *cobra.Command, args []string) error { return t.run(command.Context(), args[0]) },
	}
	kindFlag(command, &t.kind)
	command.Flags().BoolVar(&t.asJSON, "json", false, "print JSON")
	return command
}

// trial is one `radar try`.
type trial struct {
	*app
	kind   radar.Kind
	asJSON bool
	plan   *config.Plan
	// matches is nil unless the subject is a target to which keywords apply.
	matches *matches.Matches
}

func (t *trial) run(ctx context.Context, subject string) error {
	file, err := t.read()
	if err != nil {
		return err
	}
	if t.plan = file.Plan; t.plan.Target(subject) == nil && !isAddress(subject) {
		if t.plan, err = t.wholePlan(ctx, file); err != nil {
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
		return usage("%s is a push target, so there is nothing to fetch", "%s 是推送目标，没有可抓取的内容", target.ID)
	case target != nil && (target.Kind() == radar.KindAuto || t.kind != "" && t.kind != target.Kind()):
		surveyor.Stay = target.Bound()
		survey, err = surveyor.Look(ctx, target.Request, t.kind)
	case target != nil:
		reply, err := client.Fetch(ctx, target.Request, fetch.Turn{})
		if err != nil {
			return err
		}
		result := target.Extractor.Extract(reply.Document, time.Now())
		if !reply.Warning.IsZero() {
			result.Warnings = append(result.Warnings, reply.Warning)
		}
		t.matches = matches.In(target, result.Snapshot)
		return t.show(target.Kind(), result, nil)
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

// standIn is the address that a file is taken to have come from.
const standIn = "https://example.com/"

func (t *trial) examineFile(surveyor setup.Surveyor, path string) (setup.Survey, error) {
	file, err := os.Open(path)
	if os.IsNotExist(err) {
		return setup.Survey{}, usage("%q is no target, file, or http or https address%s", "%q 不是目标、文件，也不是 http 或 https 网址%s", path, config.Hint(path, targetIDs(t.plan)))
	}
	if err != nil {
		return setup.Survey{}, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return setup.Survey{}, usage("%s is a folder; name a saved page in it", "%s 是文件夹；请指定其中保存的页面", path)
	}
	body, err := io.ReadAll(io.LimitReader(file, fetch.MaxBody+1))
	if err != nil {
		return setup.Survey{}, err
	}
	if len(body) > fetch.MaxBody {
		return setup.Survey{}, radar.Say("%s is over the limit of %d MiB", "%s 超过了 %d MiB 的上限", path, fetch.MaxBody>>20).Err()
	}
	survey, err := surveyor.Examine(radar.Document{Body: body}, fetch.Request{URL: standIn}, t.kind)
	if len(survey.Proposals) > 1 { // a feed that the file links to is not in the file
		survey.Proposals = slices.DeleteFunc(survey.Proposals, func(p setup.Proposal) bool { return p.Request.URL != standIn })
	}
	return survey, err
}

// proposed is what `radar try --json` adds for an address that is no target yet.
type proposed struct {
	Target       radar.Fields  `json:"target"`
	Confidence   float64       `json:"confidence"`
	Alternatives []alternative `json:"alternatives"`
}

type alternative struct {
	Why        string       `json:"why"`
	Target     radar.Fields `json:"target"`
	Confidence float64      `json:"confidence"`
}

func (t *trial) showSurvey(survey setup.Survey) error {
	best := survey.Proposals[0]
	best.Result.Warnings = append(best.Result.Warnings, doubts(survey, 1, t.kind)...)
	offer := &proposed{Target: best.Settings, Confidence: best.Confidence, Alternatives: []alternative{}}
	for _, p := range survey.Proposals[1:] {
		offer.Alternatives = append(offer.Alternatives, alternative{p.Why.EN, p.Settings, p.Confidence})
	}
	err := t.show(best.Kind(), best.Result, offer)
	if t.asJSON {
		return err
	}
	words := reader(t.plan)
	t.out.line()
	t.out.line(dim(words.Say("# %s. Watch it with `radar add`, or put this in the configuration:", "# %s。可用 `radar add` 监测，或把下面的内容写入配置文件：", best.Why)))
	t.out.block(config.YAML(radar.Object(radar.Fields{{Name: "targets", Value: radar.List([]radar.Value{radar.Object(best.Settings)})}})))
	if survey.Document.URL == "" {
		t.out.line(dim(words.Say("# put the page's own address in place of %s", "# 请把 %s 换成页面的实际网址", standIn)))
	}
	t.runnersUp(words, survey)
	return err
}

var opensLikeJSON = regexp.MustCompile(`^\x{FEFF}?\s*(\{|\[\s*["{\[])`)

// doubts returns the warnings about a page whose kind was worked out, or was asked for.
func doubts(survey setup.Survey, choice int, asked radar.Kind) []radar.Phrase {
	warnings := []radar.Phrase{survey.Warning}
	// A runner-up is the user's own choice.
	if choice == 1 {
		warnings = append(warnings, survey.Doubt())
	}
	if asked == "" && survey.Proposals[0].Kind() == radar.KindPage && opensLikeJSON.Match(survey.Document.Body) {
		asJSON, _ := extract.Compile(extract.Rules{Kind: radar.KindJSON}) // there are no rules to be wrong
		if defect := asJSON.Extract(survey.Document, time.Now()).Defect; !defect.IsZero() {
			warnings = append(warnings, radar.Say("this begins like JSON, but is read as plain text: %s",
				"内容以 JSON 的形式开头，但只能按纯文本读取：%s", defect.Phrase))
		}
	}
	return slices.DeleteFunc(warnings, radar.Phrase.IsZero)
}

func (a *app) runnersUp(words describe.Reader, survey setup.Survey) {
	for i, p := range survey.Proposals[1:] {
		a.out.line(dim(words.Say("# or, with `radar add --choice %d`: %s", "# 或用 `radar add --choice %d`：%s", i+2, p.Why)))
	}
}

// show prints an extraction. A defect is an error, after whatever was read.
func (t *trial) show(kind radar.Kind, result extract.Result, offer *proposed) error {
	if t.asJSON {
		record := struct {
			Kind radar.Kind `json:"kind"`
			export.ContentsRecord
			*proposed
			Matches *matches.Matches `json:"matches,omitempty"`
		}{kind, export.Contents(result.Snapshot), offer, t.matches}
		if err := printObject(t.out, record); err != nil {
			return err
		}
	} else {
		t.printSnapshot(result.Snapshot, len(result.Snapshot.Items))
		t.printMatches(t.matches)
	}
	for _, warning := range result.Warnings {
		t.warn(warning)
	}
	if !result.Defect.IsZero() {
		return result.Defect.Err()
	}
	return nil
}

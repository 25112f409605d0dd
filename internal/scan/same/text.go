package same

import (
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/describe"
)

const (
	// A page of less than fullPage is lost only if nothing of it stays, and one of less than shortPage only to an error.
	shortPage, fullPage = 80, 400
	// fewestLines tell a short page from one that is there for a single statement.
	fewestLines = 3
	// briefNotice is the most that an error page says.
	briefNotice = 400
)

func (r Reply) text() string { return r.Fresh.Fields.Get(radar.FieldText).String() }

func (r Reply) oldText() string { return r.Old.Fields.Get(radar.FieldText).String() }

// turnover is the widths of the lines that went, came and stayed. What stayed in the site's margins does not count.
type turnover struct {
	gone, came, kept int
	said             []string
	goneLines        int
	// isStatus is true if a line that stayed calls the page one on which faults are posted.
	isStatus bool
}

var statusHeading = lazy.Regexp(`(?i)^.{0,30}(?:\bstatus|\bincidents|\boutages|\bdisruptions|状态|狀態|故障公告)$`)

func (r Reply) measure() turnover {
	t, stayed := r.count()
	for _, line := range stayed {
		if !r.Layout().InMargin(line) {
			t.kept += page.Width(line)
			t.isStatus = t.isStatus || statusHeading().MatchString(line)
		}
	}
	return t
}

// count measures all but what stayed, which takes the page's layout.
func (r Reply) count() (t turnover, stayed []string) {
	unseen := map[string]bool{}
	for line := range strings.SplitSeq(r.oldText(), "\n") {
		unseen[line] = true
	}
	for line := range strings.SplitSeq(r.text(), "\n") {
		if _, known := unseen[line]; known {
			unseen[line] = false
			stayed = append(stayed, line)
		} else {
			t.came += page.Width(line)
			t.said = append(t.said, line)
		}
	}
	for line, gone := range unseen {
		if gone {
			t.gone += page.Width(line)
			t.goneLines++
		}
	}
	return t, stayed
}

// leavesLittle is true if under a fifth is left, and that is all old or all new.
func (t turnover) leavesLittle() bool {
	return 5*(t.came+t.kept) < t.gone+t.kept && (t.came == 0 || t.kept == 0)
}

// crashed reports whether a report of a crash stands where the page was. A log of such reports opened with one before.
func (r Reply) crashed() bool {
	opening, _, _ := strings.Cut(r.text(), "\n")
	if strings.HasPrefix(r.oldText(), opening) || !suggest.OpensWithCrash(opening) || suggest.OpensWithCrash(r.oldText()) {
		return false
	}
	return r.measure().kept == 0
}

// emptied finds a page whose content gave way to a notice of an error, or to next to nothing.
// One that keeps some of its content and says something new has been edited, however much went.
func (r Reply) emptied() extract.Defect {
	if !r.Rules.Shape.WholePage || r.Picked || r.text() == r.oldText() || r.Rules.Edit.Touches(radar.FieldText) {
		return extract.Defect{}
	}
	if r.crashed() {
		return suggest.OutageSaying(describe.Clip(r.text(), 120))
	}
	if len(r.text()) >= len(r.oldText())+briefNotice {
		return extract.Defect{}
	}
	t, _ := r.count()
	said := strings.Join(t.said, "\n")
	isError := (t.gone >= shortPage || t.goneLines >= fewestLines) && t.came <= briefNotice && suggest.TellsOfOutage(said)
	// A short page that told of an error before is one about errors.
	isError = isError && (t.gone > briefNotice || !suggest.TellsOfOutage(r.oldText()))
	isLoss := t.gone >= fullPage && 5*t.came < t.gone
	isReplaced := t.gone >= shortPage && t.gone < fullPage && t.goneLines >= fewestLines && 2*t.came < t.gone
	if !isError && !isLoss && !isReplaced {
		return extract.Defect{}
	}
	quote := describe.Clip(strings.Join(t.said, " "), 120)
	t = r.measure()
	isGone := isLoss && t.leavesLittle() || isReplaced && t.kept == 0
	switch {
	case isError && !t.isStatus && 4*t.kept <= t.gone:
		return suggest.OutageSaying(quote)
	case !isGone:
		return extract.Defect{}
	case t.came > 0:
		why := radar.Say("the page's text is gone, and it says only: %s", "页面的正文不见了，只剩下：%s", quote)
		return extract.Defect{Code: codeEmptied, Phrase: why}
	default:
		return extract.Defect{Code: codeEmptied, Phrase: radar.Say("most of the page's text is gone", "页面的大部分正文不见了")}
	}
}

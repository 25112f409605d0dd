package importer

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// The limits of any file; archive.go has those of archives.
const (
	maxText    = 64 << 20
	maxEntries = 200_000
	// recognisedWithin spares a large file a search to its end for each format that it is not.
	recognisedWithin = 1 << 20
)

// Format names a kind of file.
type Format string

type reader struct {
	format Format
	name   radar.Phrase
	is     func(text string) bool
	read   func(c *contents, text string) error
}

const (
	changedetection Format = "changedetection"
	keywordFile     Format = "trendradar-keywords"
	reporterFile    Format = "urlwatch-reporters"
)

// readers has the formats in the order that they are tried, the most distinct first.
var readers = []reader{
	{"opml", radar.Verbatim("OPML"), matches(lazy.Regexp(`(?is)^\s*(<.*)?<opml\b`)), readOPML},
	{changedetection, radar.Verbatim("changedetection.io"), matches(lazy.Regexp(`"watching"\s*:\s*\{`)), readWatchList},
	{"trendradar", radar.Verbatim("TrendRadar"), matches(lazy.Regexp(`(?m)^["']?platforms["']?\s*[:：]`)), readTrendRadar},
	{reporterFile, radar.Say("urlwatch's reporters", "urlwatch 的通知设置"), isReporters, readReporters},
	{"urlwatch", radar.Say("urlwatch or webchanges", "urlwatch 或 webchanges"), isJobs, readJobs},
	{"csv", radar.Say("CSV or XLSX", "CSV 或 XLSX"), isTable, readTable},
	{"urls", radar.Say("List of addresses", "网址列表"), isAddressList, readAddresses},
	{keywordFile, radar.Say("TrendRadar keywords", "TrendRadar 关键词"), matches(keywordSign), readKeywords},
}

func matches(pattern func() *regexp.Regexp) func(string) bool {
	return func(text string) bool { return pattern().MatchString(text) }
}

// Formats lists every format.
func Formats() (formats []Format) {
	for _, r := range readers {
		formats = append(formats, r.format)
	}
	return formats
}

// Name returns what people call the format.
func (f Format) Name() radar.Phrase {
	if i := slices.Index(Formats(), f); i >= 0 {
		return readers[i].name
	}
	return radar.Verbatim(string(f))
}

// contents is what a file holds.
type contents struct {
	// seen is the plan as the importing user has it, and home the group that owns new channels, if any.
	seen   *config.Plan
	home   string
	format Format
	// stated is true if the user named the format.
	stated       bool
	drafts       []*draft
	keywords     []*keywordBlock
	keywordGroup string
	// apprise is the server for notification addresses, and channels are those made of them.
	apprise  string
	channels []Entry
	// robots are the channels that the file describes in full.
	robots []robot
	// webchanges is true of jobs that are not urlwatch's, whose filters have other defaults.
	webchanges bool
	// whole takes the notes on the file itself.
	whole Entry
}

var errTooMany = radar.Say("the file holds more than the limit of %d entries; split it", "文件超过 %d 项的上限；请拆分后导入", maxEntries).Err()

var errTooLarge = radar.Say("the file is larger than the limit of %d MiB; split it", "文件超过 %d MiB 的上限；请拆分后导入", maxText>>20).Err()

// tooManyLines refuses a file of one entry a line, in a small part of the time that reading the entries takes.
func tooManyLines(text string) bool {
	addresses := 0
	for _, line := range lines(text) {
		if strings.Contains(line, "://") {
			addresses++
		}
	}
	return addresses > maxEntries
}

// full reports whether the file is past the limit, so that a reader may as well stop.
func (c *contents) full() bool { return len(c.drafts)+len(c.keywords) > maxEntries }

func read(file File, options Options) (*contents, error) {
	c := &contents{format: options.Format, stated: options.Format != "", keywordGroup: cmp.Or(clean(options.Group), trendGroup)}
	c.apprise = clean(options.Apprise)
	if c.stated && !slices.Contains(Formats(), c.format) {
		return nil, radar.Say("unknown format %q; use one of %v", "未知的格式 %q；可选：%v", c.format, Formats()).Err()
	}
	var err error
	if isArchive(file) && !isWorkbook(file) {
		c.format, err = changedetection, readBackup(c, file)
	} else {
		err = c.readText(file, options.Encoding)
	}
	switch {
	case err != nil:
		return nil, err
	case c.full():
		return nil, errTooMany
	case len(c.drafts)+len(c.keywords)+len(c.robots)+len(c.channels) == 0:
		return nil, radar.Say("read as %s, the file holds nothing to import", "按 %s 读取，文件中没有可导入的内容", c.format.Name()).Err()
	}
	for _, d := range c.drafts {
		d.join(options.Group)
		if c.format == "trendradar" {
			d.join(c.keywordGroup)
		}
	}
	return c, nil
}

func (c *contents) readText(file File, encoding string) error {
	if file.Size > maxText {
		return errTooLarge
	}
	raw, err := io.ReadAll(io.NewSectionReader(file.Content, 0, file.Size))
	if err != nil {
		return err
	}
	var text string
	if isArchive(file) {
		text, err = workbookText(raw)
	} else {
		text, err = c.decode(raw, encoding)
	}
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return radar.Say("the file is empty", "文件是空的").Err()
	}
	start := text[:min(len(text), recognisedWithin)]
	for _, r := range readers {
		// Bare words could be anything, so for them alone the file's name counts.
		named := r.format == keywordFile && strings.Contains(strings.ToLower(file.Name), "frequency_words")
		if r.format == c.format || !c.stated && (named || r.is(start)) {
			c.format = r.format
			return r.read(c, text)
		}
	}
	return radar.Say("the file's format is not recognised; an import takes OPML, a list of addresses, CSV or XLSX with a url column, urlwatch or webchanges files, "+
		"a changedetection.io backup, or TrendRadar's files. If it is one of these, name the format",
		"无法识别文件格式；可导入 OPML、网址列表、含网址列的 CSV 或 XLSX、urlwatch 或 webchanges 的文件、changedetection.io 备份和 TrendRadar 的文件。若属于其中之一，请指定格式").Err()
}

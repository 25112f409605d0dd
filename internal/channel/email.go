package channel

import (
	"bytes"
	"cmp"
	"context"
	"html"
	"net/mail"
	"slices"
	"strconv"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// email writes one mail, in text and HTML, to all of its recipients.
type email struct {
	server smtpServer
	from   *mail.Address
	to     []*mail.Address
}

// emailPart is what is stored of a mail; addresses and the date are added when sending.
type emailPart struct {
	Subject string `json:"subject"`
	Text    string `json:"text"`
	HTML    string `json:"html"`
	High    bool   `json:"high,omitempty"`
}

func newEmail(s Settings, problems *radar.Problems) service {
	e := &email{server: newSMTPServer(s, problems)}
	var err error
	if e.from, err = mail.ParseAddress(cmp.Or(s.From, s.Username)); err != nil {
		problems.Add(radar.At("from"), "email channels need the sender's address in from, such as radar@example.com or Radar <radar@example.com>",
			"请填写发件人（from）的邮箱地址，如 radar@example.com 或 Radar <radar@example.com>")
	}
	if len(s.To) == 0 {
		problems.Add(radar.At("to"), "email channels need at least one address in to", "请至少填写一个收件人（to）")
	}
	for i, entry := range s.To {
		addresses, err := mail.ParseAddressList(entry)
		if err != nil || len(addresses) == 0 {
			problems.Add(radar.At("to", strconv.Itoa(i)), "this is not a mail address: write name@example.com or Name <name@example.com>",
				"邮箱地址无效，请写成 name@example.com 或 Name <name@example.com>")
		}
		e.to = append(e.to, addresses...)
	}
	return e
}

// account is the name to sign in with.
func (s Settings) account() string {
	if from, err := mail.ParseAddress(s.From); s.Username == "" && err == nil {
		return from.Address
	}
	return s.Username
}

func (*email) render(m radar.Message) ([]string, error) {
	rich := markup{
		escape: html.EscapeString, link: mailLink, newline: "\n", blank: `<div style="height:10px"></div>` + "\n",
		heading: around(`<h3 style="font-size:17px;margin:12px 0 0">`, "</h3>"),
		line:    around(`<div style="margin:10px 0 0">`, "</div>"),
		detail:  around(`<div style="font-size:14px;color:#444">`, "</div>"),
	}
	if !hasWords(m) { // a mail of nothing but links looks like spam
		rich.title = rich.heading
	}
	page := layout{limit: unlimited, size: byteSize, markup: rich}.split(m)[0].body
	text := layout{markup: plainText(), limit: unlimited, size: byteSize}.split(m)[0]
	return []string{encode(emailPart{
		// A mail program would decode "=?" in a subject as the start of an encoded word.
		Subject: strings.ReplaceAll(text.title, "=?", "= ?"),
		Text:    text.body,
		HTML:    `<!DOCTYPE html><html><body style="font:15px/1.5 system-ui,sans-serif;max-width:720px">` + page + "</body></html>",
		High:    m.Level == radar.High,
	})}, nil
}

func hasWords(m radar.Message) bool {
	return slices.ContainsFunc(m.Sections, func(s radar.Section) bool {
		return slices.ContainsFunc(s.Lines, func(line radar.Line) bool { return line.Text != "" || len(line.Details) > 0 })
	})
}

func mailLink(label, url string) string {
	return `<a href="` + html.EscapeString(url) + `" style="color:#0b62c4;text-decoration:none">` + label + "</a>"
}

func (e *email) send(ctx context.Context, _ *fetch.Client, a Attempt) verdict {
	part, ok := stored[emailPart](a)
	if !ok {
		return unreadablePart
	}
	domain := e.from.Address[strings.LastIndex(e.from.Address, "@")+1:]
	m := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	m.FromMailAddress(e.from)
	m.ToMailAddress(e.to...)
	m.Subject(part.Subject)
	m.SetDateWithValue(a.Now)
	m.SetMessageIDWithValue(a.fingerprint() + "@" + domain)
	// This asks out-of-office programs not to answer.
	m.SetGenHeader("Auto-Submitted", "auto-generated")
	if part.High {
		m.SetImportance(gomail.ImportanceHigh)
	}
	m.SetBodyString(gomail.TypeTextPlain, part.Text)
	m.AddAlternativeString(gomail.TypeTextHTML, part.HTML)
	var data bytes.Buffer
	if _, err := m.WriteTo(&data); err != nil {
		return verdict{status: Permanent, what: radar.Say("the mail could not be written", "无法生成邮件"), said: err.Error()}
	}
	return e.server.submit(ctx, a, envelope{domain, e.from, e.to, data.Bytes()})
}

package channel

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"net"
	"net/http/httptest"
	"net/mail"
	"net/netip"
	"net/textproto"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"plfm-radar/internal/radar"
)

// mailbox is an SMTP server's behaviour, and what it has received.
type mailbox struct {
	security   string
	mechanisms []string
	// refuse holds the code with which to refuse MAIL, RCPT, DATA or one recipient.
	refuse map[string]int

	mu    sync.Mutex
	mails []received
}

type received struct {
	from      string
	to        []string
	data      []byte
	encrypted bool
}

type mailSession struct {
	*mailbox
	received
	signedIn bool
}

func (s *mailSession) AuthMechanisms() []string { return s.mechanisms }
func (s *mailSession) Reset()                   {}
func (s *mailSession) Logout() error            { return nil }

func (s *mailSession) Auth(mechanism string) (sasl.Server, error) {
	check := func(_, username, password string) error {
		if s.signedIn = username == "radar@from.example" && password == testSecret; !s.signedIn {
			return &smtp.SMTPError{Code: 535, Message: "no account has the password " + password}
		}
		return nil
	}
	switch {
	case !slices.Contains(s.mechanisms, mechanism):
		return nil, smtp.ErrAuthUnknownMechanism
	case mechanism == sasl.Plain:
		return sasl.NewPlainServer(check), nil
	}
	return &loginServer{check: check}, nil
}

type loginServer struct {
	check   func(identity, username, password string) error
	answers []string
}

func (l *loginServer) Next(response []byte) ([]byte, bool, error) {
	if l.answers = append(l.answers, string(response)); len(l.answers) < 3 {
		return []byte([]string{"Username:", "Password:"}[len(l.answers)-1]), false, nil
	}
	return nil, true, l.check("", l.answers[1], l.answers[2])
}

func (s *mailSession) refusal(command string) error {
	if code := s.refuse[command]; code != 0 {
		return &smtp.SMTPError{Code: code, Message: command + " refused"}
	}
	return nil
}

func (s *mailSession) Mail(from string, _ *smtp.MailOptions) error {
	if len(s.mechanisms) > 0 && !s.signedIn {
		return smtp.ErrAuthRequired
	}
	s.from = from
	return s.refusal("MAIL")
}

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if err := s.refusal(to); err != nil {
		return err
	}
	s.to = append(s.to, to)
	return s.refusal("RCPT")
}

func (s *mailSession) Data(r io.Reader) (err error) {
	if s.data, err = io.ReadAll(r); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mails = append(s.mails, s.received)
	return s.refusal("DATA")
}

func (b *mailbox) all() []received {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.mails)
}

// open starts the server on loopback and returns a channel that trusts its certificate.
func (b *mailbox) open(t *testing.T, edits ...func(*Settings)) *Channel {
	t.Helper()
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	config := &tls.Config{Certificates: issuer.TLS.Certificates}
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) {
		_, encrypted := c.TLSConnectionState()
		return &mailSession{mailbox: b, received: received{encrypted: encrypted}}, nil
	}))
	server.MaxLineLength, server.ErrorLog = 1000, log.New(io.Discard, "", 0)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	switch b.security {
	case implicitTLS:
		listener = tls.NewListener(listener, config)
	case startTLS:
		server.TLSConfig = config
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = server.Close(), listener.Close() })

	s := Settings{
		Type: "email", Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, TLS: b.security,
		From: "变化雷达 <radar@from.example>", To: []string{"张三 <a@to.example>", "b@to.example, c@to.example"},
	}
	if len(b.mechanisms) > 0 {
		s.Password = testSecret
	}
	for _, edit := range edits {
		edit(&s)
	}
	c := mustNew(t, s)
	roots := x509.NewCertPool()
	roots.AddCert(issuer.Certificate())
	c.service.(*email).server.roots = roots
	return c
}

func sendMail(t *testing.T, c *Channel, m radar.Message) Outcome {
	t.Helper()
	return c.Send(t.Context(), nil, attempt(m.ID, mustRender(t, c, m), 0))
}

// read returns a mail's header and its alternatives by type.
func (r received) read(t *testing.T) (mail.Header, map[string]string) {
	t.Helper()
	m, err := mail.ReadMessage(bytes.NewReader(r.data))
	if err != nil {
		t.Fatal(err)
	}
	kind, params, _ := mime.ParseMediaType(m.Header.Get("Content-Type"))
	if kind != "multipart/alternative" {
		t.Fatalf("the mail is %s", kind)
	}
	bodies := map[string]string{}
	reader := multipart.NewReader(m.Body, params["boundary"])
	for p, err := reader.NextPart(); err == nil; p, err = reader.NextPart() {
		kind, _, _ := mime.ParseMediaType(p.Header.Get("Content-Type"))
		body, _ := io.ReadAll(p)
		bodies[kind] = string(body)
	}
	return m.Header, bodies
}

func TestMailArrives(t *testing.T) {
	for _, box := range []*mailbox{
		{security: implicitTLS, mechanisms: []string{"PLAIN"}}, {security: implicitTLS, mechanisms: []string{"XOAUTH2", "LOGIN"}},
		{security: startTLS, mechanisms: []string{"LOGIN", "PLAIN"}}, {security: startTLS, mechanisms: []string{"LOGIN"}}, {security: noTLS},
	} {
		t.Run(box.security+" "+strings.Join(box.mechanisms, " "), func(t *testing.T) {
			title, line := strings.Repeat("旗舰手机😀降价", 12), strings.Repeat("价格 ¥1,899 → ¥1,599。", 500)
			if out := sendMail(t, box.open(t), message(title, section("", line))); out.Status != Delivered {
				t.Fatalf("got %+v", out)
			}
			got := box.all()[0]
			if got.from != "radar@from.example" || strings.Join(got.to, " ") != "a@to.example b@to.example c@to.example" || got.encrypted == (box.security == noTLS) {
				t.Errorf("from %s to %s, encrypted %v", got.from, got.to, got.encrypted)
			}
			header, bodies := got.read(t)
			subject, _ := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
			from, _ := header.AddressList("From")
			if date, _ := header.Date(); subject != title || !date.Equal(now) || len(from) != 1 || from[0].Name != "变化雷达" {
				t.Errorf("the header is %v", header)
			}
			if !strings.Contains(bodies["text/plain"], line) || !strings.Contains(bodies["text/html"], line) {
				t.Error("the line is not in both alternatives")
			}
		})
	}
}

func TestFetchedTextIsInertInMail(t *testing.T) {
	box := &mailbox{security: noTLS}
	s := section("<script>", awkward...)
	s.Link, s.Lines[0].Link = `https://site.example/?a="b"&c`, "javascript:alert(1)"
	sendMail(t, box.open(t), message("Hi\r\nBcc: x@evil.example =?utf-8?q?=0A?=", s))
	header, bodies := box.all()[0].read(t)
	if subject, _ := new(mime.WordDecoder).DecodeHeader(header.Get("Subject")); header.Get("Bcc") != "" || strings.Contains(subject, "\n") {
		t.Errorf("the header is %v", header)
	}
	styled := regexp.MustCompile(`<a href="([^"<>]*)" style="[^"<>]*">([^<>]*)</a>`)
	page, err := showTagged(bodies["text/html"], styled, 2, 1, `<!DOCTYPE html>|</?(html|body|h2|h3|div)( style="[^"]*")?>`)
	if err != nil || !slices.Equal(page.links, []string{"https://site.example/?a=%22b%22&c"}) || !strings.Contains(page.text, awkward[4]) {
		t.Errorf("%v, links %q in\n%s", err, page.links, page.markup)
	}
}

func TestAMailIsNeverJustALink(t *testing.T) {
	box := &mailbox{security: noTLS}
	open := radar.Line{Actions: []radar.Action{{Label: "Open", Link: "https://shop.example/"}}}
	sendMail(t, box.open(t), message("Kettle: sold out", radar.Section{Lines: []radar.Line{open}}))
	if _, bodies := box.all()[0].read(t); !strings.Contains(bodies["text/html"], "Kettle: sold out") {
		t.Errorf("the body is %s", bodies["text/html"])
	}
}

func TestMessageIDIsStableAcrossTries(t *testing.T) {
	box := &mailbox{security: noTLS}
	c := box.open(t)
	var ids []string
	for i, alert := range []string{"a", "a", "b"} {
		a := attempt(alert, mustRender(t, c, simple), 0)
		a.Now = now.Add(time.Duration(i) * time.Hour)
		c.Send(t.Context(), nil, a)
		header, _ := box.all()[i].read(t)
		ids = append(ids, header.Get("Message-Id"))
	}
	if ids[0] != ids[1] || ids[0] == ids[2] || !strings.HasSuffix(ids[0], "@from.example>") {
		t.Errorf("got %q", ids)
	}
}

func TestMailRefusals(t *testing.T) {
	keep := func(*Settings) {}
	for _, c := range []struct {
		box   *mailbox
		edit  func(*Settings)
		want  Status
		cause string
	}{
		{&mailbox{security: startTLS, mechanisms: []string{"PLAIN"}}, func(s *Settings) { s.Password = "wrong pw" }, Permanent, "password [hidden]; check username"},
		{&mailbox{security: startTLS, mechanisms: []string{"XOAUTH2"}}, keep, Permanent, "neither AUTH PLAIN"},
		{&mailbox{security: noTLS}, func(s *Settings) { s.TLS = "" }, Permanent, "does not offer STARTTLS"},
		{&mailbox{security: noTLS}, func(s *Settings) { s.TLS = implicitTLS }, Temporary, "host, port and tls"},
		{&mailbox{security: noTLS, refuse: map[string]int{"MAIL": 553}}, keep, Permanent, "MAIL refused"},
		{&mailbox{security: noTLS, refuse: map[string]int{"RCPT": 550}}, keep, Permanent, "a@to.example"},
		{&mailbox{security: noTLS, refuse: map[string]int{"RCPT": 450}}, keep, Temporary, "450"},
		{&mailbox{security: noTLS, refuse: map[string]int{"DATA": 451}}, keep, Temporary, "DATA refused"},
		{&mailbox{security: noTLS, refuse: map[string]int{"DATA": 554}}, keep, Permanent, "spam"},
	} {
		if out := sendMail(t, c.box.open(t, c.edit), simple); out.Status != c.want || !strings.Contains(out.Cause.EN, c.cause) {
			t.Errorf("got %+v, want %v and %q", out, c.want, c.cause)
		}
	}
}

func TestOneWrongRecipientCostsTheOthersNothing(t *testing.T) {
	box := &mailbox{security: noTLS, refuse: map[string]int{"b@to.example": 550}}
	out := sendMail(t, box.open(t), simple)
	if out.Status != Permanent || !strings.Contains(out.Cause.EN, "recipient b@to.example; the other") {
		t.Errorf("got %+v", out)
	}
	if mails := box.all(); len(mails) != 1 || strings.Join(mails[0].to, " ") != "a@to.example c@to.example" {
		t.Errorf("received %+v", mails)
	}
}

func TestASpentMailQuotaIsAPause(t *testing.T) {
	refusal := &textproto.Error{Code: 550, Msg: "5.4.5 Daily user sending limit exceeded"}
	if v := smtpVerdict(t.Context(), checkSender, refusal); v.status != RateLimited || v.wait != time.Hour {
		t.Errorf("got %+v", v)
	}
}

func TestUnknownCertificateGetsNoMail(t *testing.T) {
	for _, security := range []string{implicitTLS, startTLS} {
		box := &mailbox{security: security}
		c := box.open(t)
		c.service.(*email).server.roots = x509.NewCertPool()
		if out := sendMail(t, c, simple); out.Status != Temporary || !strings.Contains(out.Cause.EN, "certificate") || len(box.all()) > 0 {
			t.Errorf("%s: got %+v", security, out)
		}
	}
}

func TestUntrustedMailServerMustBePublicOrAllowed(t *testing.T) {
	c := (&mailbox{security: noTLS}).open(t)
	a := attempt("a", mustRender(t, c, simple), 0)
	a.Trusted = false
	if out := c.Send(t.Context(), nil, a); out.Status != Permanent || !strings.Contains(out.Cause.EN, "fetch.allow_private") {
		t.Errorf("got %+v", out)
	}
	a.AllowPrivate = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	if out := c.Send(t.Context(), nil, a); out.Status != Delivered {
		t.Errorf("got %+v", out)
	}
}

func TestMailServerThatMisbehaves(t *testing.T) {
	accepted := []string{"220 hello", "250 hello", "250 ok", "250 ok", "354 go on", "250 queued"}
	for _, c := range []struct {
		name    string
		replies []string
		want    Status
		took    time.Duration
	}{
		{"never greets", nil, Temporary, smtpTimeout},
		{"never confirms", accepted[:5], Temporary, smtpTimeout},
		{"answers QUIT with junk", append(slices.Clone(accepted), "\x00\x00"), Delivered, 0},
		{"ignores QUIT", accepted, Delivered, quitTimeout},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ours, theirs := net.Pipe()
				go func() {
					text := textproto.NewConn(theirs)
					for _, reply := range c.replies {
						_ = text.PrintfLine("%s", reply)
						if strings.HasPrefix(reply, "354") {
							_, _ = text.ReadDotBytes()
						} else {
							_, _ = text.ReadLine()
						}
					}
				}()
				start, address := time.Now(), &mail.Address{Address: "a@b.example"}
				v := smtpServer{security: noTLS}.handIn(t.Context(), ours, start.Add(smtpTimeout), envelope{"b.example", address, []*mail.Address{address}, []byte("mail")})
				if v.status != c.want || time.Since(start) != c.took {
					t.Errorf("got %+v after %v", v, time.Since(start))
				}
			})
		})
	}
}

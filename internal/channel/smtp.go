package channel

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/mail"
	"net/netip"
	"net/textproto"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail/smtp"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// The values of the tls setting.
const (
	implicitTLS = "implicit"
	startTLS    = "starttls"
	noTLS       = "none"
)

const (
	// smtpTimeout covers a whole attempt.
	smtpTimeout = 20 * time.Second
	quitTimeout = time.Second
)

var defaultPorts = map[string]int{"": 465, implicitTLS: 465, startTLS: 587, noTLS: 25}

var (
	errNoStartTLS = errors.New("no STARTTLS")
	errNoAuth     = errors.New("no usable AUTH")

	checkServer  = radar.Say("check the channel's host, port and tls", "请检查渠道的 host、port 和 tls")
	checkAccount = radar.Say(
		"check username and password; QQ, 163 and Gmail want an authorisation code or app password, not the account's own",
		"请检查 username 和 password；QQ、163 和 Gmail 需要授权码或应用专用密码，而不是登录密码")
	checkSender  = radar.Say("check password, and from, which most providers require to be the account's own address", "请检查 password 和 from，多数邮箱要求发件地址与登录账号一致")
	checkContent = radar.Say("the server will not take this mail; check its size limit and spam rules", "服务器不接受这封邮件，请检查其大小限制和反垃圾规则")
)

// sendingLimit is how providers say that the account has sent too much, which they do with a code for "never".
var sendingLimit = lazy.Regexp(`(?i)^5\.4\.5 |sending (?:limit|quota)|frequency limited|SubmissionQuotaExceeded`)

// smtpServer is where mail is handed in.
type smtpServer struct {
	host, security, username string
	port                     int
	password                 radar.Secret
	// roots is nil for the system's certificate authorities.
	roots *x509.CertPool
}

// envelope is one mail, ready to hand in.
type envelope struct {
	// domain is the name to greet the server with; some refuse "localhost".
	domain string
	from   *mail.Address
	to     []*mail.Address
	data   []byte
}

func newSMTPServer(s Settings, problems *radar.Problems) smtpServer {
	server := smtpServer{host: s.Host, security: strings.ToLower(s.TLS), username: s.account(), password: s.Password}
	if _, err := netip.ParseAddr(s.Host); err != nil && (!hostName().MatchString(s.Host) || strings.Contains(s.Host, ":")) {
		problems.Add(radar.At("host"), "email channels need a host: the server's name alone, such as smtp.example.com, with its port in port",
			"请填写邮件服务器（host）的名称，如 smtp.example.com；端口另填在 port 中")
	}
	port, known := defaultPorts[server.security]
	if !known {
		problems.Add(radar.At("tls"), "tls must be implicit, starttls or none", "tls 只能是 implicit、starttls 或 none")
	}
	if s.Port < 0 || s.Port > 65535 {
		problems.Add(radar.At("port"), "the port must be from 1 to 65535; mail is usually handed in on 465 or 587",
			"端口（port）应在 1 到 65535 之间；发邮件通常用 465 或 587")
	}
	server.port = cmp.Or(s.Port, port)
	if server.security == "" {
		server.security = startTLS
		if server.port == defaultPorts[implicitTLS] {
			server.security = implicitTLS
		}
	}
	switch {
	case s.Password == "" && s.Username != "":
		problems.Add(radar.At("password"), "a username needs a password; for a relay that wants none, remove username",
			"填了用户名就要填密码；如果服务器不需要登录，请删去 username")
	case s.Password != "" && server.security == noTLS && !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, s.Host):
		problems.Add(radar.At("tls"), "with tls: none the password would cross the network unencrypted: use starttls or implicit, or remove the password",
			"tls: none 会让密码在网络上明文传输；请改用 starttls 或 implicit，或删去密码")
	}
	return server
}

func (s smtpServer) submit(ctx context.Context, a Attempt, e envelope) verdict {
	dialer := net.Dialer{Deadline: time.Now().Add(smtpTimeout), Control: fetch.Guard(a.Trusted, a.AllowPrivate)}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(s.host, strconv.Itoa(s.port)))
	if err != nil {
		return smtpVerdict(ctx, checkServer, err)
	}
	return s.handIn(ctx, conn, dialer.Deadline, e)
}

// handIn holds the conversation, and closes conn at the deadline if not before.
func (s smtpServer) handIn(ctx context.Context, conn net.Conn, deadline time.Time, e envelope) verdict {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()

	client, err := s.greet(conn, e.domain)
	if err != nil {
		return smtpVerdict(ctx, checkServer, err)
	}
	if err := s.signIn(client); err != nil {
		return smtpVerdict(ctx, checkAccount, err)
	}
	if err := client.Mail(smtpPath(e.from)); err != nil {
		return smtpVerdict(ctx, checkSender, err)
	}
	result := delivered
	var refused []string
	for _, to := range e.to {
		err := client.Rcpt(smtpPath(to))
		if err == nil {
			continue
		}
		refused = append(refused, to.Address)
		result = smtpVerdict(ctx, radar.Say("check the recipient %s", "请检查收件人 %s", strings.Join(refused, ", ")), err)
		if result.status != Permanent {
			return result // the next try is for them all, so nobody gets the mail twice
		}
	}
	if len(refused) == len(e.to) {
		return result
	}
	if err := sendData(client, e.data); err != nil {
		return smtpVerdict(ctx, checkContent, err)
	}
	// The mail is accepted. Some servers answer QUIT with junk, and a retry would send it twice.
	_ = conn.SetDeadline(time.Now().Add(quitTimeout))
	_ = client.Quit()
	if result.status != Delivered {
		result.advice = radar.Join(result.advice, radar.Say("the other recipients got the mail", "其他收件人已收到邮件"))
	}
	return result
}

func smtpPath(a *mail.Address) string { return (&mail.Address{Address: a.Address}).String() }

func (s smtpServer) greet(conn net.Conn, domain string) (*smtp.Client, error) {
	config := &tls.Config{ServerName: s.host, RootCAs: s.roots}
	if s.security == implicitTLS {
		conn = tls.Client(conn, config)
	}
	client, err := smtp.NewClient(conn, s.host)
	if err != nil {
		return nil, err
	}
	if err := client.Hello(domain); err != nil || s.security != startTLS {
		return client, err
	}
	if offered, _ := client.Extension("STARTTLS"); !offered {
		return nil, errNoStartTLS
	}
	return client, client.StartTLS(config)
}

func (s smtpServer) signIn(client *smtp.Client) error {
	if s.password == "" {
		return nil
	}
	_, offer := client.Extension("AUTH")
	switch offered := strings.Fields(strings.ToUpper(offer)); {
	case slices.Contains(offered, "PLAIN"):
		return client.Auth(smtp.PlainAuth("", s.username, s.password.Reveal(), s.host, false))
	case slices.Contains(offered, "LOGIN"):
		return client.Auth(smtp.LoginAuth(s.username, s.password.Reveal(), s.host, false))
	}
	return errNoAuth
}

func sendData(client *smtp.Client, data []byte) error {
	w, err := client.Data()
	if err != nil {
		return err
	}
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Close()
}

// smtpVerdict classifies an error; advice is what to do if the server refused this step for good.
func smtpVerdict(ctx context.Context, advice radar.Phrase, err error) verdict {
	if refusal, ok := errors.AsType[*textproto.Error](err); ok {
		v := verdict{status: Temporary, said: refusal.Msg, advice: tryLater, what: radar.Say("the mail server answered %d", "邮件服务器返回 %d", refusal.Code)}
		switch {
		case refusal.Code >= 500 && sendingLimit().MatchString(refusal.Msg):
			v.status, v.wait, v.advice = RateLimited, time.Hour, quotaSpent
		case refusal.Code >= 500:
			v.status, v.advice = Permanent, advice
		}
		return v
	}
	switch {
	case errors.Is(err, fetch.ErrPrivate):
		return verdict{status: Permanent, what: fetch.PrivateCause(radar.Say("the mail server's host", "邮件服务器"))}
	case errors.Is(err, errNoStartTLS):
		return verdict{status: Permanent, what: radar.Say("the mail server does not offer STARTTLS", "邮件服务器不支持 STARTTLS"),
			advice: radar.Say("use port 465, or tls: none for a local relay", "请改用 465 端口；本地中继可设置 tls: none")}
	case errors.Is(err, errNoAuth):
		return verdict{status: Permanent, what: radar.Say("the mail server offers neither AUTH PLAIN nor AUTH LOGIN", "邮件服务器不支持 AUTH PLAIN 或 AUTH LOGIN"),
			advice: radar.Say("allow password sign-in on the server, or remove username and password", "请在服务器上开启密码登录，或删除 username 和 password")}
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return verdict{status: Temporary, what: radar.Say("the mail server did not answer in time", "邮件服务器响应超时"), advice: checkServer}
	case ctx.Err() != nil:
		return verdict{status: Temporary, what: radar.Say("sending was interrupted", "发送被中断")}
	}
	return verdict{status: Temporary, what: radar.Say("the connection to the mail server failed", "与邮件服务器的连接失败"), said: err.Error(), advice: checkServer}
}

package fetch

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"slices"

	"plfm-radar/internal/radar"
)

// TLS is how a request's own server may differ from the usual. It never covers
// another host that the request is redirected to, nor a proxy.
type TLS struct {
	// CA holds, as PEM, authorities to trust beside the machine's.
	CA string
	// Legacy allows TLS 1.0 and 1.1, weak ciphers and renegotiation.
	Legacy bool
	// SkipVerify accepts any certificate.
	SkipVerify bool
}

// Warning says what protection is given up; it is empty if none is.
func (t TLS) Warning() radar.Phrase {
	var legacy, unverified radar.Phrase
	if t.Legacy {
		legacy = radar.Say("`tls: {legacy: true}` allows outdated encryption, which others on the network may break",
			"`tls: {legacy: true}` 允许过时的加密方式，可能被网络中的第三方破解")
	}
	if t.SkipVerify {
		unverified = radar.Say("`tls: {verify: false}` accepts any certificate, so others on the network can pose as the site and read its login",
			"`tls: {verify: false}` 接受任何证书，网络中的第三方可以冒充该网站并获取登录信息")
	}
	return radar.Join(legacy, unverified)
}

// config also trusts the authorities in common.
func (t TLS) config(common string) *tls.Config {
	config := &tls.Config{InsecureSkipVerify: t.SkipVerify} //nolint:gosec // The user asked for it, and is warned.
	if t.CA != "" || common != "" {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		roots.AppendCertsFromPEM([]byte(common + "\n" + t.CA))
		config.RootCAs = roots
	}
	if t.Legacy {
		config.MinVersion, config.Renegotiation = tls.VersionTLS10, tls.RenegotiateFreelyAsClient
		// Post-quantum key shares make a greeting so long that old servers drop it.
		config.CurvePreferences = []tls.CurveID{tls.X25519, tls.CurveP256, tls.CurveP384, tls.CurveP521}
		for _, suite := range slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites()) {
			config.CipherSuites = append(config.CipherSuites, suite.ID)
		}
	}
	return config
}

// certificateCause is empty unless the certificate was refused, or the server has no TLS at all.
func certificateCause(host radar.Phrase, err error) radar.Phrase {
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	switch {
	case isInvalid && invalid.Reason == x509.Expired:
		return radar.Say("the TLS certificate of %s has expired or is not valid yet; check this machine's clock, or accept it with `tls: {verify: false}` on the target",
			"%s 的 TLS 证书已过期或尚未生效；请检查本机时间，或在目标上设置 `tls: {verify: false}` 以接受它", host)
	case is[x509.HostnameError](err):
		return radar.Say("the TLS certificate of %s is for another name; check the host in the address, or accept it with `tls: {verify: false}` on the target",
			"%s 的 TLS 证书与域名不符；请检查地址中的主机名，或在目标上设置 `tls: {verify: false}` 以接受它", host)
	case is[*tls.CertificateVerificationError](err):
		return radar.Say("the TLS certificate of %s is not trusted; name its issuer's certificate in fetch.ca or the target's `tls: {ca: FILE}`, or accept any with `tls: {verify: false}`",
			"%s 的 TLS 证书不受信任；请在 fetch.ca 或目标的 `tls: {ca: FILE}` 中指定其颁发机构的证书，或用 `tls: {verify: false}` 接受任何证书", host)
	case is[tls.RecordHeaderError](err):
		return radar.Say("%s does not speak TLS; try http:// in place of https://",
			"%s 未启用 TLS，请尝试把 https:// 改为 http://", host)
	}
	return radar.Phrase{}
}

// tlsCause is empty unless TLS with the current hop's server is what failed.
func (ch *chain) tlsCause(host radar.Phrase, err error) radar.Phrase {
	op, isOp := errors.AsType[*net.OpError](err)
	if isOp && op.Op == "proxyconnect" {
		return radar.Phrase{}
	}
	cause := certificateCause(host, err)
	// An alert may come after the handshake, as when a server wants to renegotiate.
	switch alert := isOp && (op.Op == "remote error" || op.Op == "local error"); {
	case !cause.IsZero():
	case !alert && !ch.handshakeFailed.Load():
		return cause
	case ch.tls().Legacy:
		cause = radar.Say("the TLS handshake with %s failed even with `tls: {legacy: true}`; it may need a client certificate, SSL 3 or a cipher such as DHE or SM2, which the radar lacks",
			"即使设置了 `tls: {legacy: true}`，与 %s 的 TLS 握手仍然失败；它可能需要客户端证书、SSL 3 或 DHE、SM2 等不受支持的算法", host)
	default:
		cause = radar.Say("the TLS handshake with %s failed; if it is an old server, set `tls: {legacy: true}` on the target",
			"与 %s 的 TLS 握手失败；如果是老旧的服务器，请在目标上设置 `tls: {legacy: true}`", host)
	}
	if !ch.atOrigin() {
		return radar.Join(cause, radar.Say("`tls` covers only the host in `url`, so put the final address there", "`tls` 只对 `url` 中的主机生效，请改用最终地址"))
	}
	return cause
}

// tls returns the settings for the current hop.
func (ch *chain) tls() TLS {
	if ch.atOrigin() {
		return ch.request.TLS
	}
	return TLS{}
}

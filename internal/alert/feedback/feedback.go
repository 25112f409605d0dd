// Package feedback signs the links by which a reader of an alert says "opened"
// or "not interesting", and the reader of a report sees all of it, without logging in.
package feedback

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Prefix is the path under which the links are served; a token follows it.
const Prefix = "/f/"

// Signer makes and checks tokens.
type Signer struct{ key radar.Secret }

// NewSigner returns the installation's signer.
func NewSigner(ctx context.Context, s *store.Store) (Signer, error) {
	key, err := s.Secret(ctx, "links")
	return Signer{key}, err
}

// Token stands for one kind of feedback on one event, and allows nothing else.
func (s Signer) Token(event int64, kind store.Feedback) string {
	return s.Sign(strconv.FormatInt(event, 10) + "-" + string(kind[:1]))
}

// Sign returns a claim followed by a hyphen and its signature.
func (s Signer) Sign(claim string) string {
	mac := hmac.New(sha256.New, []byte(s.key.Reveal()))
	mac.Write([]byte(claim))
	return claim + "-" + hex.EncodeToString(mac.Sum(nil)[:10])
}

// Verify returns the claim of a token that Sign made.
func (s Signer) Verify(token string) (claim string, genuine bool) {
	claim = token[:max(strings.LastIndex(token, "-"), 0)]
	return claim, hmac.Equal([]byte(token), []byte(s.Sign(claim)))
}

// Check returns what a token stands for, if it is genuine.
func (s Signer) Check(token string) (event int64, kind store.Feedback, ok bool) {
	number, _, _ := strings.Cut(token, "-")
	event, err := strconv.ParseInt(number, 10, 64)
	for _, kind := range []store.Feedback{store.Opened, store.Dismissed} {
		if err == nil && hmac.Equal([]byte(token), []byte(s.Token(event, kind))) {
			return event, kind, true
		}
	}
	return 0, "", false
}

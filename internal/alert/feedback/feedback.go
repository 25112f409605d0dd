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

// Claim is one kind of feedback on one event.
type Claim struct {
	Event int64
	Kind  store.Feedback
	// Group is the one that it is given for. It is empty for all that judged the event.
	Group string
}

// Token stands for a claim, and allows nothing else.
func (s Signer) Token(c Claim) string {
	text := strconv.FormatInt(c.Event, 10) + "-" + string(c.Kind[:1])
	if c.Group != "" {
		text += "-" + hex.EncodeToString([]byte(c.Group))
	}
	return s.Sign(text)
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
func (s Signer) Check(token string) (c Claim, genuine bool) {
	parts := strings.Split(token, "-")
	c.Event, _ = strconv.ParseInt(parts[0], 10, 64) // what does not parse gives another token
	if len(parts) == 4 {
		group, _ := hex.DecodeString(parts[2])
		c.Group = string(group)
	}
	for _, c.Kind = range []store.Feedback{store.Opened, store.Dismissed} {
		if hmac.Equal([]byte(token), []byte(s.Token(c))) {
			return c, true
		}
	}
	return Claim{}, false
}

package access

import (
	"crypto/hmac"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Carry has the browser keep a text for a later request, in a signed cookie. The database never holds it.
func (g *Gate) Carry(w http.ResponseWriter, r *http.Request, kind, text string, life time.Duration) {
	carried := strconv.FormatInt(g.now().Add(life).Unix(), 10) + "." + base64.RawURLEncoding.EncodeToString([]byte(text))
	g.setCookie(w, r, kind, g.sign(kind, carried)+"."+carried, life)
}

// Take returns what the browser carries, once. It is empty if there is nothing, or it is too old.
func (g *Gate) Take(w http.ResponseWriter, r *http.Request, kind string) string {
	signature, carried, found := strings.Cut(g.cookie(r, kind), ".")
	if !found || !hmac.Equal([]byte(signature), []byte(g.sign(kind, carried))) {
		return ""
	}
	g.setCookie(w, r, kind, "", -time.Second)
	until, encoded, _ := strings.Cut(carried, ".")
	if seconds, _ := strconv.ParseInt(until, 10, 64); g.now().Unix() > seconds {
		return ""
	}
	text, _ := base64.RawURLEncoding.DecodeString(encoded) // it is signed, so Carry wrote it
	return string(text)
}

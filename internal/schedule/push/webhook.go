package push

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/channel"
	"plfm-radar/internal/config"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
)

// maxSkew is how far a Standard Webhooks timestamp may be from our clock.
const maxSkew = 5 * time.Minute

// Pattern is the route that a Receiver serves.
const Pattern = "POST /push/{id}"

// ServeHTTP answers only once the document is on the disk, so a sender that hears 2xx may forget it.
func (r Receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	plan := r.Live.Plan()
	t := plan.Target(request.PathValue("id"))
	if t == nil || t.Push == nil || t.Push.Secret == "" {
		http.Error(w, "there is no push target with a secret under this id", http.StatusNotFound)
		return
	}
	var claim fetch.Claim
	defer claim.Release()
	body, ok := readDocument(w, request, &claim)
	if !ok {
		return
	}
	receipt, signed := verify(t.Push.Secret, request.Header, body, time.Now())
	if !signed {
		http.Error(w, "the signature or bearer token is missing or wrong, or the timestamp is over 5 minutes off", http.StatusUnauthorized)
		return
	}
	if request.Header.Get("X-GitHub-Event") == "ping" {
		return // GitHub's greeting has none of the fields, and would break the target
	}
	job := scan.Job{Plan: plan, Target: t, Patience: patience, Claim: &claim}
	result, err := r.take(request.Context(), job, document(t, request.Header.Get("Content-Type"), body), receipt)
	switch {
	case errors.Is(err, scan.ErrRepeat):
	case errors.Is(err, fetch.ErrNoRoom):
		refuseAsBusy(w)
	case errors.Is(err, errStopped):
		w.Header().Set("Retry-After", "60")
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case err != nil:
		if errors.Is(err, context.DeadlineExceeded) {
			err = errors.New("the database is locked or busy")
		}
		r.Scanner.Log.Error("cannot record a pushed document", "target", t.ID, "error", err)
		w.Header().Set("Retry-After", "5")
		http.Error(w, "the document could not be stored; send it again", http.StatusServiceUnavailable)
	case result.Outcome == radar.ScanBroken:
		http.Error(w, result.Error.EN, http.StatusUnprocessableEntity)
	case result.Outcome == radar.ScanFailed:
		http.Error(w, result.Error.EN, http.StatusInternalServerError)
	}
}

// readDocument returns a request's body, or answers why it cannot.
func readDocument(w http.ResponseWriter, request *http.Request, claim *fetch.Claim) (body []byte, ok bool) {
	if request.ContentLength > fetch.MaxBody {
		http.Error(w, tooLarge, http.StatusRequestEntityTooLarge)
		return nil, false
	}
	body, err := claim.ReadAll(request.Context(), request.Body, request.ContentLength, fetch.MaxBody+1)
	switch {
	case errors.Is(err, fetch.ErrNoRoom):
		// Closing on a sender that is still writing resets the connection, and it would never hear when to come back.
		claim.Release()
		_, _ = io.CopyN(io.Discard, request.Body, fetch.MaxBody)
		refuseAsBusy(w)
	case err != nil:
		http.Error(w, "the document was cut off, or took over a minute to arrive; send it again", http.StatusBadRequest)
	case len(body) > fetch.MaxBody:
		http.Error(w, tooLarge, http.StatusRequestEntityTooLarge)
	default:
		return body, true
	}
	return nil, false
}

func refuseAsBusy(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "5")
	http.Error(w, "the radar is busy with other large documents; send this one again", http.StatusServiceUnavailable)
}

// document unwraps the form in which GitHub can send its JSON.
func document(t *config.Target, contentType string, body []byte) radar.Document {
	if strings.HasPrefix(contentType, "application/x-www-form-urlencoded") && strings.HasPrefix(string(body[:min(len(body), 8)]), "payload=") {
		if form, err := url.ParseQuery(string(body)); err == nil {
			contentType, body = "application/json", []byte(form.Get("payload"))
		}
	}
	return radar.Document{URL: t.Link, ContentType: contentType, Body: body}
}

// verify checks a signature of either kind, or the secret as a bearer token, and returns the sender's id for the delivery.
func verify(secret radar.Secret, header http.Header, body []byte, now time.Time) (receipt string, ok bool) {
	scheme, token, _ := strings.Cut(header.Get("Authorization"), " ")
	// Digests are compared, so that the time taken does not tell the secret's length either.
	if strings.EqualFold(scheme, "Bearer") && hmac.Equal(mac(secret, strings.TrimSpace(token), nil), mac(secret, secret.Reveal(), nil)) {
		return cmp.Or(header.Get("Webhook-Id"), header.Get("X-GitHub-Delivery")), true
	}
	if given, found := strings.CutPrefix(header.Get("X-Hub-Signature-256"), "sha256="); found {
		sum, err := hex.DecodeString(given)
		return header.Get("X-GitHub-Delivery"), err == nil && hmac.Equal(sum, mac(secret, "", body))
	}
	id, stamp := header.Get("Webhook-Id"), header.Get("Webhook-Timestamp")
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil || id == "" || now.Sub(time.Unix(seconds, 0)).Abs() > maxSkew {
		return "", false
	}
	if key, encoded := channel.DecodeSecret(secret); encoded {
		secret = key
	}
	want := "v1," + base64.StdEncoding.EncodeToString(mac(secret, id+"."+stamp+".", body))
	for given := range strings.FieldsSeq(header.Get("Webhook-Signature")) {
		ok = ok || hmac.Equal([]byte(given), []byte(want))
	}
	return id, ok
}

func mac(key radar.Secret, prefix string, body []byte) []byte {
	hash := hmac.New(sha256.New, []byte(key.Reveal()))
	hash.Write([]byte(prefix))
	hash.Write(body)
	return hash.Sum(nil)
}

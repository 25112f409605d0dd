package same

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// The members that an API puts around its data, in lower case and without underscores.
// A name that ends in "code", "msg" or "message" is one too.
var (
	codeNames    = strings.Fields("errno errorno ret status state stat ok success")
	messageNames = strings.Fields("error errors errordescription detail reason description info note information")
	traceNames   = strings.Fields("requestid traceid logid timestamp time ts ttl path documentationurl retryafter meta extensions")
)

// troubleWords are in the names of the lists that a status API keeps empty while all is well.
var troubleWords = strings.Fields("incident outage maintenance disruption problem failure degraded affected alarm warning 故障")

// envelope is an API's reply, sorted into what it says of itself and the data.
type envelope struct {
	codes   radar.Fields
	message string
	// failed is true if it says so in a way that no API uses for success.
	failed bool
	// data counts the other values that are not null, zero or empty.
	data int
}

func open(fields radar.Fields) (e envelope) {
	for _, f := range fields {
		name := strings.ToLower(strings.ReplaceAll(f.Name, "_", ""))
		isScalar := f.Value.Kind() < radar.ListValue
		switch {
		case isScalar && (slices.Contains(codeNames, name) || strings.HasSuffix(name, "code")):
			e.codes.Set(name, f.Value)
			e.failed = e.failed || isFailure(f.Value)
		case name == "error" || name == "errors":
			e.failed = e.failed || filled(f.Value) > 0
			e.message = cmp.Or(e.message, messageIn(f.Value))
		case isScalar && namesMessage(name):
			e.message = cmp.Or(e.message, f.Value.String())
		case !slices.Contains(traceNames, name):
			e.data += filled(f.Value)
		}
	}
	return e
}

func namesMessage(name string) bool {
	return slices.Contains(messageNames, name) || strings.HasSuffix(name, "msg") || strings.HasSuffix(name, "message")
}

func isFailure(code radar.Value) bool {
	if n, isNumber := radar.NumberLiteral(code.String()).Float(); isNumber {
		return n < 0 || n >= 400 && n < 600
	}
	return slices.Contains([]string{"false", "error", "err", "fail", "failed", "failure"}, strings.ToLower(code.String()))
}

func messageIn(v radar.Value) string {
	switch {
	case len(v.List()) > 0:
		return messageIn(v.List()[0])
	case v.Kind() == radar.ObjectValue:
		return open(v.Object()).message
	case v.Kind() == radar.TextValue:
		return v.String()
	default:
		return ""
	}
}

func filled(v radar.Value) (count int) {
	if v.Kind() < radar.ListValue {
		if text := v.String(); text == "" || text == "0" || text == "false" {
			return 0
		}
		return 1
	}
	for _, element := range v.List() {
		count += filled(element)
	}
	for _, member := range v.Object() {
		count += filled(member.Value)
	}
	return count
}

// readObject reads the JSON that a body starts with.
func readObject(body []byte, into *radar.Fields) error {
	return json.NewDecoder(bytes.NewReader(body)).Decode(into)
}

// errorObject finds an API's error where its data was. A status API, which has nothing but its status, has only changes.
func (r Reply) errorObject() extract.Defect {
	var fields radar.Fields
	body := bytes.TrimSpace(r.Body)
	if len(body) > extract.MaxErrorBytes || !bytes.HasPrefix(body, []byte("{")) || readObject(body, &fields) != nil {
		return extract.Defect{}
	}
	now := open(fields)
	if now.data > 0 || r.Rules.Edit.IsBaseline() || r.Pushed {
		return extract.Defect{}
	}
	// A field that the user named may be the status itself.
	isRead := slices.ContainsFunc(r.Fresh.Fields, func(f radar.Field) bool { return !f.Value.IsNull() })
	if isRead && !r.Rules.Shape.WholeJSON {
		return extract.Defect{}
	}
	var last radar.Fields
	isList := readObject(r.Last().Body, &last) != nil
	was := open(last)
	otherCode := slices.ContainsFunc(now.codes, func(f radar.Field) bool {
		_, isNumber := radar.NumberLiteral(f.Value.String()).Float()
		return isNumber && !f.Value.Equal(was.codes.Get(f.Name)) && now.message != was.message
	})
	hadData := isList || was.data > 0 || !was.failed && holdsContainer(last, fields)
	if !hadData || !now.failed && !otherCode && !suggest.TellsOfOutage(now.message) {
		return extract.Defect{}
	}
	return now.outage()
}

func (e envelope) outage() extract.Defect {
	return suggest.OutageSaying(describe.Clip(cmp.Or(e.message, radar.Object(e.codes).String()), 120))
}

// holdsContainer is true for a reply with a place for data, though it was empty.
// A list of troubles that is still there is part of a status, which then speaks of the service and not of the request.
func holdsContainer(last, now radar.Fields) bool {
	return slices.ContainsFunc(last, func(f radar.Field) bool {
		name := strings.ToLower(f.Name)
		listsTroubles := slices.ContainsFunc(troubleWords, func(word string) bool { return strings.Contains(name, word) })
		isStatus := listsTroubles && now.Get(f.Name).Kind() == f.Value.Kind()
		return f.Value.Kind() >= radar.ListValue && !namesMessage(name) && !isStatus
	})
}

package api_test

import "testing"

func TestBulkActionsDoAllOrNothing(t *testing.T) {
	c := newClient(t, `
language: en
timezone: UTC
groups: [{id: shops}, {id: news}]
templates: {shop: {kind: product, group: shops}}
targets: [{id: filed, url: "https://shop.example/"}]`)
	c.dayByDay()
	const a, b = `{"id":"a","url":"https://shop.example/a?token=hush","use":"shop"}`, `{"id":"b","url":"https://shop.example/b","use":"shop"}`
	targets := func(pairs ...string) { t.Helper(); c.call("GET /targets", "", 200).has(pairs...) }

	c.call("POST /bulk/create", `{"targets":[`+a+`,{"id":"b"}]}`, 422).says(`target \"b\"`).has("errors.location", `["body.targets[1].url"]`)
	c.call("POST /bulk/create", `{"targets":[`+a+`,{"url":"https://b.example/"}]}`, 422).says("body.targets[1]")
	c.call("POST /bulk/create", `{"targets":[`+a+`,`+a+`]}`, 409)
	c.call("POST /bulk/create", `{"targets":[`+a+`,`+b+`]}`, 201).has("ids", `["a","b"]`)

	c.call("POST /bulk/pause", `{"ids":["b","gone"]}`, 404).says("gone")
	c.call("POST /bulk/pause", `{"ids":["filed","a","a"]}`, 200).has("ids", `["a","filed"]`)
	targets("data.paused", "[true,true,false]")
	c.call("POST /bulk/scan", `{"ids":["a","b"]}`, 202).has("ids", `["b"]`)
	c.call("POST /bulk/resume", `{"ids":["a"]}`, 200)
	c.call("POST /bulk/snooze", `{"ids":["filed","b"],"for":"2h"}`, 200)
	targets("data.paused", "[true,false,false]", "data.snoozed_until", `["2026-03-01T14:00:00Z",null,"2026-03-01T14:00:00Z"]`)

	c.call("POST /bulk/move", `{"ids":["a","filed"],"groups":["news"]}`, 409).says("configuration file")
	c.call("POST /bulk/move", `{"ids":["a"],"groups":["nws"]}`, 422).says("nws")
	targets("data.groups", `[[],["shops"],["shops"]]`)
	c.call("POST /bulk/move", `{"ids":["a"],"groups":["news"]}`, 200)
	c.call("POST /bulk/move", `{"ids":["b"],"groups":[]}`, 200)
	targets("data.groups", `[[],["news"],[]]`)
	if got := c.Plan().Target("a").Request.URL.Reveal(); got != "https://shop.example/a?token=hush" {
		t.Errorf("the move left the address as %s", got)
	}

	c.call("POST /bulk/delete", `{"ids":["a","filed"]}`, 409)
	c.call("POST /bulk/delete", `{"ids":["a","b","a"]}`, 200).has("ids", `["a","b"]`)
	targets("data.id", `["filed"]`)
}

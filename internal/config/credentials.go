package config

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// A login under `defaults` or in a template goes to the file's targets, whose addresses its author
// typed. A target made elsewhere gets it only at a server that the login is meant for.

const loginHostsKey = "login_hosts"

// credential is one setting that proves who is asking.
type credential struct {
	path  []string
	value *yaml.Node
}

// id is the same for equal credentials.
func (c credential) id() string {
	return strings.Join(c.path, ".") + "=" + valueOf(c.value).String()
}

// credentialsIn finds those of a target, a template or the defaults.
func credentialsIn(target *yaml.Node) (found []credential) {
	add := func(value *yaml.Node, path ...string) {
		if !isNull(value) {
			found = append(found, credential{path, value})
		}
	}
	for name, value := range members(member(target, "headers")) {
		if !harmlessHeader().MatchString(name.Value) || holdsCredentials(value.Value) {
			add(value, "headers", name.Value)
		}
	}
	for name, value := range members(member(target, "auth")) {
		add(value, "auth", name.Value)
	}
	add(member(target, "cookie"), "cookie")
	if hasSecretBody(target) {
		add(member(target, "body"), "body")
	}
	if steps := member(target, "steps"); entersText(steps) {
		add(steps, "steps")
	}
	return found
}

func hasSecretBody(target *yaml.Node) bool {
	body := textOf(target, "body")
	return body != "" && (member(target, loginHostsKey) != nil || holdsCredentials(body))
}

func entersText(steps *yaml.Node) bool {
	fills := func(step *yaml.Node) bool { return member(step, "text") != nil }
	return steps != nil && (fills(steps) || slices.ContainsFunc(steps.Content, fills))
}

// markSecrets notes that a shared body, or an address past its host, read the environment,
// which cannot be seen once it is stored.
func (p *parser) markSecrets(settings *yaml.Node) {
	shared := []*yaml.Node{member(settings, "defaults")}
	for _, template := range members(member(settings, "templates")) {
		shared = append(shared, template)
	}
	for _, n := range shared {
		_, secret := p.literal[member(n, "body")]
		if written, expanded := p.literal[member(n, "url")]; expanded && !secret {
			_, secret = linkBehindVariables(written, textOf(n, "url"))
		}
		if secret && member(n, loginHostsKey) == nil {
			n.Content = append(n.Content, scalar(loginHostsKey), sequence())
		}
	}
}

// servers lists addresses without their paths. One under http also stands for its https side.
type servers []string

func (s servers) with(address string) servers {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(strings.ToLower(strings.TrimSpace(address)))
	if err != nil || u.Host == "" || slices.Contains(s, u.Scheme+"://"+u.Host) {
		return s
	}
	return append(slices.Clip(s), u.Scheme+"://"+u.Host)
}

func (s servers) has(address string) bool {
	asked := servers(nil).with(address)
	return len(asked) > 0 && slices.ContainsFunc(s, func(named string) bool { return sameServer(named, asked[0]) })
}

// serversOf returns those that a template or the defaults name themselves.
func serversOf(n *yaml.Node) servers {
	named := servers(nil).with(textOf(n, "url"))
	if hosts := member(n, loginHostsKey); !isNull(hosts) {
		named = named.with(hosts.Value)
		for _, host := range hosts.Content {
			named = named.with(host.Value)
		}
	}
	return named
}

// logins knows where the shared credentials may go.
type logins struct {
	file, web *yaml.Node
	// shared holds each credential of the file's defaults and templates, with the servers of the file's targets that have it.
	shared map[string]map[string]bool
	// everywhere holds the servers of all the file's targets.
	everywhere map[string]bool
}

func newLogins(file, web *yaml.Node) *logins {
	l := &logins{file: file, web: web, shared: map[string]map[string]bool{}, everywhere: map[string]bool{}}
	found := credentialsIn(member(file, "defaults"))
	for _, template := range members(member(file, "templates")) {
		found = append(found, credentialsIn(template)...)
	}
	for _, c := range found {
		l.shared[c.id()] = map[string]bool{}
	}
	return l
}

// note takes in one of the file's targets. They all come before any other.
func (l *logins) note(target *yaml.Node, address string) {
	if len(l.shared) == 0 {
		return
	}
	for _, server := range servers(nil).with(address) {
		l.everywhere[server] = true
		for _, c := range credentialsIn(target) {
			if sentTo := l.shared[c.id()]; sentTo != nil {
				sentTo[server] = true
			}
		}
	}
}

// confine takes from a target that was made outside the file the inherited credentials
// that are not for its server. Own is the target as it was written; check has it with all that it inherits.
// The paths of what it takes are added to taken, under the definition's id.
func (l *logins) confine(check checker, own *yaml.Node, spec targetSpec, taken map[string][][]string) targetSpec {
	webTemplate := member(member(l.web, "templates"), spec.Use)
	fileTemplate := member(member(l.file, "templates"), spec.Use)
	var withheld []string
	for _, layer := range []*yaml.Node{member(l.file, "defaults"), fileTemplate, webTemplate} {
		inFile := layer != webTemplate
		diverted := diverts(own) || inFile && diverts(webTemplate)
		for _, c := range credentialsIn(layer) {
			// Laying one tree over another keeps the nodes, so they tell whose a value is.
			if inForce, _ := locate(check.node, c.path); inForce != c.value {
				continue
			}
			if diverted || !l.allows(layer, c, spec) {
				spec = spec.without(c.path)
				withheld = append(withheld, strings.Join(c.path, "."))
				taken[DefinitionOf(spec.ID)] = append(taken[DefinitionOf(spec.ID)], c.path)
			} else if c.path[0] == "body" || c.path[0] == "steps" {
				spec.LoginHosts = append([]string{}, serversOf(layer)...)
			}
		}
		if inherited := member(layer, "url"); diverted && inherited != nil && inherited == member(check.node, "url") {
			spec.URL = check.withoutURLSecrets(spec.URL)
			// A secret in the path cannot be taken out, so the proxy goes.
			if inFile && member(layer, loginHostsKey) != nil {
				spec.Proxy = check.filesProxy(spec.Proxy, fileTemplate, member(l.file, "defaults"))
			}
		}
	}
	if len(withheld) > 0 {
		check.warn(nil, "%s of its template or the defaults will not be sent: a shared login goes only to the hosts that it is for, "+
			"and not through another proxy; if this site needs it, add the host to `login_hosts` there",
			"不会发送模板或默认设置中的 %s：共用的登录信息只发往它所属的主机，也不经过别的代理；"+
				"如果该网站需要，请把主机加入那里的 `login_hosts`",
			strings.Join(withheld, ", "))
	}
	return spec
}

// allows reports whether a credential of the defaults or a template is meant for a target's server.
func (l *logins) allows(layer *yaml.Node, c credential, spec targetSpec) bool {
	address, named := spec.URL.Reveal(), serversOf(layer)
	sentTo := l.shared[c.id()]
	switch {
	case named.has(address):
		return true
	case layer == member(member(l.web, "templates"), spec.Use):
		return isUnpinned(layer) // this is its first use
	case layer != member(l.file, "defaults") && len(named)+len(sentTo) == 0:
		return isAmong(l.everywhere, address) // the file says no more of this template
	default:
		return isAmong(sentTo, address)
	}
}

func isUnpinned(template *yaml.Node) bool {
	return member(template, "url") == nil && member(template, loginHostsKey) == nil
}

// withoutURLSecrets keeps the secrets of an inherited address from a proxy that came from elsewhere.
func (c checker) withoutURLSecrets(address radar.Secret) radar.Secret {
	u, err := url.Parse(strings.TrimSpace(address.Reveal()))
	if err != nil || !holdsCredentials(u.String()) {
		return address
	}
	c.warn(radar.At("url"), "the secrets in its template's url will not be sent through another proxy", "模板网址中的密钥不会经过别的代理发送")
	return radar.Secret(withoutSecrets(u))
}

// filesProxy returns the proxy that the file gives a target, in place of the one that it asked for.
func (c checker) filesProxy(asked radar.Secret, template, defaults *yaml.Node) radar.Secret {
	given := radar.Secret(cmp.Or(textOf(template, "proxy"), textOf(defaults, "proxy")))
	if asked != given {
		c.warn(radar.At("proxy"), "proxy is not used, since its template's url may hold a secret; set it in the configuration file",
			"模板的网址可能含有密钥，因此不会使用这个 proxy；请在配置文件中设置")
	}
	return given
}

func isAmong(known map[string]bool, address string) bool {
	return slices.ContainsFunc(servers(nil).with(address), func(server string) bool {
		return known[server] || known[strings.Replace(server, "https://", "http://", 1)]
	})
}

// diverts reports whether settings let someone other than the addressed server see a request.
func diverts(n *yaml.Node) bool {
	for name := range members(member(n, "headers")) {
		if strings.EqualFold(name.Value, "host") {
			return true
		}
	}
	proxy := textOf(n, "proxy")
	return proxy != "" && proxy != "direct"
}

func (s targetSpec) without(path []string) targetSpec {
	switch path[0] {
	case "headers":
		s.Headers = maps.Clone(s.Headers) // the terms of a search share them
		delete(s.Headers, path[1])
	case "auth":
		if path[1] == "username" {
			s.Auth.Username = ""
		} else {
			s.Auth.Password = ""
		}
	case "cookie":
		s.Cookie = ""
	case "body":
		s.Body = ""
	case "steps":
		s.Steps = nil
	}
	return s
}

// pinned ties the login of each of the dashboard's templates that names no host to those of its first targets.
// It returns the dashboard's settings with that, or nil if there is nothing to tie.
func (p *Plan) pinned() (*store.Definition, error) {
	web := p.basis.logins.web
	var pins []*yaml.Node
	for name, template := range members(member(web, "templates")) {
		if !isUnpinned(template) || len(credentialsIn(template)) == 0 {
			continue
		}
		var used servers
		for _, t := range p.Using(name.Value) {
			if t.Origin != store.OriginFile {
				used = used.with(t.Request.URL.Reveal())
			}
		}
		if len(used) > 0 {
			pins = append(pins, name, mapping(scalar(loginHostsKey), nodeOf(radar.TextList(used))))
		}
	}
	if len(pins) == 0 {
		return nil, nil
	}
	e := entry{kind: store.KindSettings, origin: store.OriginWeb, node: overlay(web, mapping(scalar("templates"), mapping(pins...)))}
	d, err := e.definition(p.definition(store.KindSettings, store.OriginWeb).Position)
	return &d, err
}

// turnedDown gives a target a null at each of some paths.
func turnedDown(target *yaml.Node, paths [][]string) *yaml.Node {
	for _, path := range paths {
		n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}
		for _, key := range slices.Backward(path) {
			n = mapping(scalar(key), n)
		}
		target = overlay(n, target)
	}
	return target
}

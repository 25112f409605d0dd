package config

import (
	"reflect"
	"slices"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/store"
)

// Whoever edits the settings in the dashboard is not shown the file's secrets, and must not get them by naming a proxy.

// guardSecrets tells the client which of its options came from outside the file.
func (c *compiler) guardSecrets() {
	fromFile, options := member(c.plan.basis.logins.file, "fetch"), &c.plan.Fetch
	options.UntrustedProxy = options.Proxy != "" && options.Proxy != "direct" && member(fromFile, "proxy") == nil
	options.UntrustedCA = options.CA != "" && member(fromFile, "ca") == nil
	c.plan.Heartbeat.Confidential = c.plan.Heartbeat.Trusted
}

// confidential reports whether a target's request holds a secret of the file.
// Target is its tree with all that it inherits, and spec what confine has left of that.
func (l *logins) confidential(origin string, target *yaml.Node, spec targetSpec) bool {
	if origin == store.OriginFile {
		return holdsSecret(target)
	}
	// An inherited address may have been written with a variable, which does not show once it is stored.
	for _, layer := range []*yaml.Node{member(l.file, "defaults"), member(member(l.file, "templates"), spec.Use)} {
		if address := member(layer, "url"); address != nil && address == member(target, "url") {
			return true
		}
	}
	isSent := func(c credential) bool {
		return l.shared[c.id()] != nil && !reflect.DeepEqual(spec.requestSpec, spec.without(c.path).requestSpec)
	}
	return len(l.shared) > 0 && slices.ContainsFunc(credentialsIn(target), isSent)
}

// holdsSecret reports whether the request of one of the file's targets does.
// An address that was written with a variable has been given a link.
func holdsSecret(target *yaml.Node) bool {
	secretAddress := holdsCredentials(textOf(target, "url")) || member(target, "link") != nil
	return secretAddress || textOf(target, "body") != "" || len(credentialsIn(target)) > 0
}

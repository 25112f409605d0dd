package config

import "go.yaml.in/yaml/v4"

// Whoever edits the settings in the dashboard is not shown the file's secrets, and must not get them by naming a proxy.

// guardSecrets tells the client which of its options came from outside the file.
func (c *compiler) guardSecrets() {
	fromFile, options := member(c.logins.file, "fetch"), &c.plan.Fetch
	options.UntrustedProxy = options.Proxy != "" && options.Proxy != "direct" && member(fromFile, "proxy") == nil
	options.UntrustedCA = options.CA != "" && member(fromFile, "ca") == nil
	c.plan.Heartbeat.Confidential = c.plan.Heartbeat.Trusted
}

// holdsSecret reports whether the request of one of the file's targets does.
// An address that was written with a variable has been given a link.
func holdsSecret(target *yaml.Node) bool {
	secretAddress := holdsCredentials(textOf(target, "url")) || member(target, "link") != nil
	return secretAddress || textOf(target, "body") != "" || len(credentialsIn(target)) > 0
}

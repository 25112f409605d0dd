package radar

import "net/url"

// IsWeb reports whether an address is an http or https one with a host.
func IsWeb(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

package extract

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var (
	// signedFolders are a time and a hash, in either order, as CDNs put them before a path.
	signedFolders = lazy.Regexp(`(?i)/(?:(?:\d{10}|\d{12,13})/[\da-f]{32,64}|[\da-f]{32,64}/(?:\d{10}|[\da-f]{8}))/`)
	// editionParameter is a file's own count of its uploads, unlike the time or hash of a cache-buster.
	editionParameter = lazy.Regexp(`(?i)(?:^|&)((?:version|revision|rev)=\d{1,3})(?:&|$)`)
	fileIDName       = lazy.Regexp(`(?i)^(?:|\w*(?:file|attach|attachment|doc|document|download)[_-]?)(?:id|guid|uuid)$`)
)

// fileAt names the file that a link leads to, without what a signature, a session or a cache-buster adds.
// It is "" for a link to anything else. offered says that the page itself calls the link a file.
func fileAt(link string, offered bool, base func() *url.URL) string {
	link, _, _ = strings.Cut(strings.TrimSpace(link), "#")
	path, query, _ := strings.Cut(link, "?")
	path, _, _ = strings.Cut(path, ";")
	isFile := offered && path+query != "" || radar.NamesFile(path)
	mayServeFile := query != "" && (strings.Contains(query, ".") || strings.Contains(path, "%") || servesFiles(path))
	if !isFile && !mayServeFile {
		return ""
	}
	address, err := url.Parse(path)
	if err != nil || address.Opaque != "" {
		return ""
	}
	which := ""
	if !radar.NamesFile(address.Path) {
		which = fileInQuery(query, offered || servesFiles(address.Path))
		if which == "" && !offered {
			return ""
		}
	} else if edition := editionParameter().FindStringSubmatch(query); edition != nil {
		which = "?" + edition[1]
	}
	if page := base(); page != nil {
		address = page.ResolveReference(address)
	}
	path = signedFolders().ReplaceAllString(address.Path, "/")
	return strings.ToValidUTF8(strings.TrimPrefix(path, "/")+which, "\ufffd")
}

func servesFiles(path string) bool {
	script := strings.ToLower(path[strings.LastIndexByte(path, '/')+1:])
	return strings.HasPrefix(script, "down") || strings.Contains(script, "attach") || strings.Contains(script, "getfile")
}

// fileInQuery keeps the parameters that say which file a script serves: its name, or for a known download its id.
func fileInQuery(query string, download bool) string {
	if !download && !strings.Contains(query, ".") {
		return ""
	}
	values, _ := url.ParseQuery(query) // those that are sound are enough
	var kept []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values.Get(name)
		if radar.NamesFile(value) || download && fileIDName().MatchString(name) {
			kept = append(kept, name+"="+value)
		}
	}
	if len(kept) == 0 {
		return ""
	}
	return "?" + strings.Join(kept, "&")
}

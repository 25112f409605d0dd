package extract

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/radar/lazy"
)

var (
	// innerHost ends what trackers put before a file's own address.
	innerHost    = lazy.Regexp(`(?i)^(?:[^?]*/)?(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?/`)
	opaqueFolder = lazy.Regexp(`[A-Za-z\d]{16}|^\d{10,13}$|=`)
)

// files are the addresses of what an entry carries. Pictures only illustrate, and many entries may share one.
func (e entry) files() (links []string) {
	for _, enclosure := range e.Enclosures {
		if enclosure != nil && enclosure.URL != "" && !strings.HasPrefix(enclosure.Type, "image/") {
			links = append(links, enclosure.URL)
		}
	}
	if len(links) > 0 {
		return links
	}
	for _, file := range mediaElements(e.Extensions["media"], "content") {
		kind := cmp.Or(file.Attrs["medium"], file.Attrs["type"])
		if kind != "" && !strings.HasPrefix(kind, "image") && file.Attrs["url"] != "" {
			links = append(links, file.Attrs["url"])
		}
	}
	return links
}

// attachment names the files that an entry carries beside its link.
func (e entry) attachment(link string) string {
	var names []string
	for _, file := range e.files() {
		if name := carriedFile(file); file != link && name != "" && !namesPicture(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// namesPicture is for the many feeds that give a picture no type, or a wrong one.
func namesPicture(name string) bool {
	extension := strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])
	return slices.Contains([]string{"jpg", "jpeg", "png", "gif", "webp", "avif", "svg"}, extension)
}

// carriedFile is a file's path without its host, a tracker's prefix or a signature.
func carriedFile(link string) string {
	file := innerHost().ReplaceAllString(fileAt(link, true, func() *url.URL { return nil }), "")
	path, query, hasQuery := strings.Cut(file, "?")
	folders := strings.Split(strings.TrimSuffix(path, "/"), "/")
	name := folders[len(folders)-1]
	if hasQuery {
		name += "?" + query
	}
	folders = slices.DeleteFunc(folders[:len(folders)-1], opaqueFolder().MatchString)
	return strings.Join(append(folders, name), "/")
}

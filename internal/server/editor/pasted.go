package editor

import (
	"strings"

	"plfm-radar/internal/manage/pasted"
)

// addressesIn finds the addresses in what was pasted into the box for one. If there are several, each has its name beside it.
// Text that starts with its only address is all address, unless a tab marks it as a spreadsheet's row.
func addressesIn(text string) (addresses []string) {
	text = strings.TrimSpace(text)
	found := pasted.Line(text)
	if len(found) != 1 {
		for _, address := range found {
			addresses = append(addresses, lineOf(address))
		}
		return addresses
	}
	if strings.HasPrefix(text, found[0].URL) && !strings.Contains(text, "\t") {
		return []string{text}
	}
	return []string{found[0].URL}
}

func lineOf(address pasted.Address) string {
	return strings.TrimSpace(address.URL + " " + address.Name)
}

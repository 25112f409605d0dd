package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Many government sites keep a list's rows as HTML in the records of a <script type="text/xml">, for a script to show.

func isRecordSet(script *html.Node) bool {
	isXML := script.FirstChild != nil && strings.EqualFold(attribute(script, "type"), "text/xml")
	return isXML && strings.Contains(script.FirstChild.Data, "</recordset>")
}

func (t *tree) hasRecords() bool {
	for script := range t.elements(atom.Script) {
		if isRecordSet(script) {
			return true
		}
	}
	return false
}

// showRecords puts the rows of such scripts where a visitor sees them, in a <div class="records"> after each script.
func (t *tree) showRecords() {
	for _, script := range slices.Collect(t.elements(atom.Script)) {
		if !isRecordSet(script) {
			continue
		}
		rows := recordsOf(script.FirstChild.Data)
		if strings.HasPrefix(strings.ToLower(rows), "<tr") {
			rows = "<table>" + rows + "</table>"
		}
		box := &html.Node{Type: html.ElementNode, DataAtom: atom.Div, Data: "div", Attr: []html.Attribute{{Key: "class", Val: "records"}}}
		nodes, err := html.ParseFragment(budgetedReader{strings.NewReader(rows), t.budget}, box)
		if err != nil || len(nodes) == 0 {
			continue
		}
		for _, n := range nodes {
			box.AppendChild(n)
		}
		script.Parent.InsertBefore(box, script.NextSibling)
	}
}

func recordsOf(source string) string {
	var rows strings.Builder
	for _, record := range strings.Split(source, "<record>")[1:] {
		_, row, _ := strings.Cut(record, "<![CDATA[")
		row, _, _ = strings.Cut(row, "]]>")
		rows.WriteString(strings.TrimSpace(row))
	}
	return rows.String()
}

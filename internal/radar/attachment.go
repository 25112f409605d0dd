package radar

import "time"

// FieldAttached is where `full_text` lists the files behind an item's link.
const FieldAttached = "attached_files"

// Attachment is a file behind an item's link. It has no Text if it cannot be read, or if it is the link itself and so the item's content.
type Attachment struct{ Name, URL, Text string }

// Attachments returns the files behind an item's link.
func (f Fields) Attachments() (files []Attachment) {
	for _, file := range f.Get(FieldAttached).List() {
		get := file.Object().Get
		files = append(files, Attachment{get("name").String(), get(FieldURL).String(), get(FieldText).String()})
	}
	return files
}

// SetAttachments lists the files behind an item's link, if there are any.
func (f *Fields) SetAttachments(files []Attachment) {
	var values []Value
	for _, file := range files {
		values = append(values, Object(Fields{{"name", Text(file.Name)}, {FieldURL, Text(file.URL)}, {FieldText, TextOrNull(file.Text)}}))
	}
	if len(values) > 0 {
		f.Set(FieldAttached, List(values))
	}
}

// Unread is an item of which `full_text` has not read everything.
type Unread struct {
	Item  string `json:"item"`
	Title string `json:"title,omitempty"`
	// Since is when the item arrived, and TriedAt the last of the scans that Tries counts.
	Since   time.Time `json:"since"`
	TriedAt time.Time `json:"tried_at,omitzero"`
	Tries   int       `json:"tries,omitempty"`
	// Waiting says what is to be tried again, and Lost what never will be.
	Waiting Phrase `json:"waiting,omitzero"`
	Lost    Phrase `json:"lost,omitzero"`
	// Told is true once Lost has been reported.
	Told bool `json:"told,omitempty"`
}

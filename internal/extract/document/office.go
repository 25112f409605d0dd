package document

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"
)

const (
	// maxUnzipped is for the parts of an Office file that are read, which its pictures are not.
	maxUnzipped = 64 << 20
	maxDepth    = 512
)

// office is an Office Open XML file: a zip of XML parts that name each other.
type office struct {
	parts    map[string]*zip.File
	unzipped uint64
	// main is the name of the document's or workbook's own part.
	main string
}

// isOffice tells a Word document from a workbook by the folder of its main part.
func isOffice(folder string) func(*file) bool {
	return func(f *file) bool {
		if !bytes.HasPrefix(f.Body, []byte("PK\x03\x04")) {
			return false
		}
		o, err := openOffice(f.Body)
		if err != nil { // a cut zip has lost its index, but each part still follows its name
			return bytes.Contains(f.Body, []byte(folder+"_rels/")) || bytes.Contains(f.Body, []byte(folder+"document.xml")) ||
				bytes.Contains(f.Body, []byte(folder+"workbook.xml"))
		}
		return strings.HasPrefix(o.main, folder) && strings.HasSuffix(o.main, ".xml")
	}
}

// isLockedOffice finds a file with a password, which Office wraps in its older container.
func isLockedOffice(f *file) bool {
	const stream = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00"
	return f.looksLike("application/x-ole-storage") && bytes.Contains(f.Body, []byte(stream))
}

func refuseLocked(*page, *file) error { return errEncrypted }

func openOffice(body []byte) (*office, error) {
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name reaches the file system
		return nil, errDamaged
	}
	o := &office{parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		o.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	related, err := o.related("")
	o.main = related["officeDocument"]
	return o, err
}

// related returns the parts that a part refers to, under the id of each reference and under its type, such as "styles".
func (o *office) related(part string) (map[string]string, error) {
	folder, _ := path.Split(part)
	found := map[string]string{}
	return found, o.eachReference(part, func(e element) {
		target := strings.ToLower(e.attribute("Target"))
		if !path.IsAbs(target) {
			target = path.Join("/", folder, target)
		}
		found[e.attribute("Id")], found[path.Base(e.attribute("Type"))] = target[1:], target[1:]
	})
}

func (o *office) eachReference(part string, visit func(element)) error {
	folder, name := path.Split(part)
	list := folder + "_rels/" + name + ".rels"
	if o.parts[list] == nil {
		return nil
	}
	return o.walk(list, visitor{start: visit})
}

type element xml.StartElement

func (e element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// visitor is told of a part's XML, by names without their prefixes. Any of its functions may be nil.
type visitor struct {
	start func(element)
	text  func(parent, text string)
	end   func(name string) error
	// skip has the elements that are passed over, with all that they hold.
	skip map[string]bool
}

// walk reads a part as a stream. A part that is not named is empty.
func (o *office) walk(name string, v visitor) error {
	if name == "" {
		return nil
	}
	part := o.parts[name]
	if part == nil {
		return errDamaged
	}
	// The zip's reader fails on a part that is longer than it says.
	if o.unzipped += min(part.UncompressedSize64, maxUnzipped+1); o.unzipped > maxUnzipped {
		return errUnpacksPast(maxUnzipped)
	}
	r, err := part.Open()
	if err != nil {
		return errDamaged
	}
	defer func() { _ = r.Close() }() // it was only read
	return v.visit(xml.NewDecoder(r))
}

func (v visitor) visit(decoder *xml.Decoder) error {
	var open []string
	skipped := 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || len(open) > maxDepth {
			return errDamaged
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, token.Name.Local)
			if skipped > 0 || v.skip[token.Name.Local] {
				skipped++
			} else if v.start != nil {
				v.start(element(token))
			}
		case xml.CharData:
			if skipped == 0 && len(open) > 0 && v.text != nil {
				v.text(open[len(open)-1], string(token))
			}
		case xml.EndElement:
			open = open[:len(open)-1]
			if skipped > 0 {
				skipped--
			} else if v.end != nil {
				if err := v.end(token.Name.Local); err != nil {
					return err
				}
			}
		}
	}
}

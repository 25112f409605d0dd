package document

import (
	"crypto/sha256"
	"slices"
	"sync"
	"time"
)

const (
	maxRecent  = 4
	recentLife = time.Minute
	// A conversion longer than this is kept alone.
	largePage = 8 << 20
)

// recent has the latest conversions, since one scan or preview reads the same reply many times.
var recent conversions

type conversions struct {
	mutex sync.Mutex
	kept  []*conversion
}

type conversion struct {
	source source
	page   func() (*page, error)
}

// source is all that a conversion depends on.
type source struct {
	digest                    [sha256.Size]byte
	format, encoding, charset string
}

// page converts a file, unless that was just done or is being done. Callers must not change what it returns.
func (c *conversions) page(f *file, format Format) (*page, error) {
	from := source{digest: sha256.Sum256(f.Body), format: format.Name.EN}
	if format.IsText {
		from.encoding, from.charset = f.Encoding, f.charset
	}
	return c.find(from, func() (*page, error) {
		p, err := render(f, format)
		if err == nil && p.html.Len() > largePage {
			c.drop(func(old source) bool { return old != from })
		}
		time.AfterFunc(recentLife, func() { c.drop(func(old source) bool { return old == from }) })
		return p, err
	}).page()
}

func (c *conversions) find(from source, convert func() (*page, error)) *conversion {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if i := slices.IndexFunc(c.kept, func(old *conversion) bool { return old.source == from }); i >= 0 {
		return c.kept[i]
	}
	if len(c.kept) == maxRecent {
		c.kept = slices.Delete(c.kept, 0, 1)
	}
	added := &conversion{from, sync.OnceValues(convert)}
	c.kept = append(c.kept, added)
	return added
}

func (c *conversions) drop(unwanted func(source) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.kept = slices.DeleteFunc(c.kept, func(old *conversion) bool { return unwanted(old.source) })
}

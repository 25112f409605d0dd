package page

import (
	"slices"
	"strings"

	"plfm-radar/internal/radar/lazy"
)

var (
	tagSign = lazy.Regexp(`[^\pL\d_-]`)
	// moduleClass finds the author's name, which CSS modules keep before their hash.
	moduleClass = lazy.Regexp(`(?:^|\s)([A-Za-z][A-Za-z_-]{2,40}?__)[\w-]{5,}`)
)

// Tag spells the element's name for CSS.
func (b *Block) Tag() string {
	if b.DataAtom != 0 {
		return b.Data
	}
	return tagSign().ReplaceAllString(b.Data, `\$0`)
}

// Labels returns the CSS selectors that name a block by more than its tag, and are likely to last.
func (b *Block) Labels() []string {
	var labels []string
	tag, classes := b.Tag(), b.Classes()
	for _, class := range classes {
		labels = append(labels, tag+"."+class)
	}
	for _, name := range [...]string{"itemprop", "data-testid", "role"} {
		if v := b.Attr(name); v != "" && Lasting(v) {
			labels = append(labels, tag+"["+name+"="+v+"]")
		}
	}
	if len(classes) > 1 {
		labels = append(labels, tag+"."+classes[0]+"."+classes[1])
	}
	if class := b.Attr("class"); labels == nil && strings.Contains(class, "__") {
		if m := moduleClass().FindStringSubmatch(class); m != nil {
			labels = append(labels, tag+"[class*="+m[1]+"]")
		}
	}
	return labels
}

// Anchors returns the labels of a block that is one of its kind, so that its id counts too.
func (b *Block) Anchors() []string {
	if id := b.ID(); id != "" {
		return append([]string{"#" + id}, b.Labels()...)
	}
	return b.Labels()
}

// Marks returns the selectors that are second best to Labels: the name of a data attribute,
// and generated classes that other blocks share, which last until the site's next release.
func (b *Block) Marks() (marks []string) {
	for _, a := range b.Node.Attr {
		if name, isData := strings.CutPrefix(a.Key, "data-"); isData && len(marks) == 0 && len(name) > 1 && Lasting(a.Key) {
			marks = append(marks, b.Tag()+"["+a.Key+"]")
		}
	}
	if class := b.generatedClass(); class != "" {
		marks = append(marks, b.Tag()+"."+class)
	}
	return marks
}

func (b *Block) generatedClass() string {
	p := b.page
	if p.classUses == nil {
		p.classUses = map[string]int{}
		for _, other := range p.Blocks {
			for class := range strings.FieldsSeq(other.Attr("class")) {
				p.classUses[class]++
			}
		}
	}
	rarest := ""
	for class := range strings.FieldsSeq(b.Attr("class")) {
		rarer := p.classUses[class] > 1 && (rarest == "" || p.classUses[class] < p.classUses[rarest])
		if rarer && isIdentifier(class) && !Lasting(class) && !slices.ContainsFunc(SplitName(class), isState) {
			rarest = class
		}
	}
	return rarest
}

// Look is equal for blocks that go by one name in this reply, even a generated one.
func (b *Block) Look() string {
	own := b.ownLooks()
	if own.look == "" {
		own.look = b.Step()
		if own.look == b.Tag() && b.generatedClass() != "" {
			own.look += "." + b.generatedClass()
		}
	}
	return own.look
}

// Step is the block's best label, or else its tag.
func (b *Block) Step() string {
	own := b.ownLooks()
	if own.step == "" {
		own.step = append(b.Labels(), b.Tag())[0]
	}
	return own.step
}

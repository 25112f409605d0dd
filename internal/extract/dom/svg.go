package dom

import (
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func (b *builder) isForSVG(t *token) bool {
	top := b.top()
	if !top.is(foreign) || t.Type == html.ErrorToken {
		return false
	}
	return !top.is(holdsHTML) || t.Type != html.StartTagToken && t.Type != html.TextToken
}

func (b *builder) inSVG(t *token) bool {
	switch t.Type {
	case html.TextToken:
		b.addText(t.Data)
	case html.CommentToken:
		b.top().AppendChild(b.newNode(html.CommentNode, t.Data))
	case html.StartTagToken:
		if t.is(leavesSVG) {
			for b.top().is(foreign) && !b.top().is(holdsHTML) {
				b.pop()
			}
			return b.step(t)
		}
		// html.Parse takes some of these for their namesakes in HTML.
		hasRules := t.is(special|impliedEnd|tablePart|unknown) && !t.starts(atom.Image)
		b.declineIf(hasRules || t.starts(atom.Font))
		if name, mixed := svgTags()[t.Data]; mixed {
			t.Data, t.DataAtom = name, atom.Lookup([]byte(name))
		}
		b.addSVG(t)
	case html.EndTagToken:
		for i := len(b.open) - 1; b.open[i].is(foreign); i-- {
			if strings.EqualFold(b.open[i].Data, t.Data) {
				return b.closeFrom(i)
			}
		}
		return b.step(t)
	default:
	}
	return true
}

func (b *builder) addSVG(t *token) {
	for i := range t.Attr {
		switch a := &t.Attr[i]; a.Key {
		case "xlink:actuate", "xlink:arcrole", "xlink:href", "xlink:role", "xlink:show", "xlink:title", "xlink:type",
			"xml:lang", "xml:space", "xmlns:xlink":
			a.Namespace, a.Key, _ = strings.Cut(a.Key, ":")
		default:
			if name, mixed := svgAttributes()[a.Key]; mixed {
				a.Key = name
			}
		}
	}
	e := b.add(t)
	e.Namespace, e.tag, e.trait = "svg", 0, foreign
	if t.Data == "title" || t.Data == "desc" || t.Data == "foreignObject" {
		e.trait |= holdsHTML | special | itemBound | scopeBound
	}
	if t.selfClosing {
		b.pop()
	}
}

// These are the names that SVG writes in mixed case.
var (
	svgTags = byLowerCase(`altGlyph altGlyphDef altGlyphItem animateColor animateMotion animateTransform clipPath feBlend
		feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap feDistantLight
		feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset fePointLight
		feSpecularLighting feSpotLight feTile feTurbulence foreignObject glyphRef linearGradient radialGradient textPath`)
	svgAttributes = byLowerCase(`attributeName attributeType baseFrequency baseProfile calcMode clipPathUnits diffuseConstant
		edgeMode filterUnits glyphRef gradientTransform gradientUnits kernelMatrix kernelUnitLength keyPoints keySplines
		keyTimes lengthAdjust limitingConeAngle markerHeight markerUnits markerWidth maskContentUnits maskUnits numOctaves
		pathLength patternContentUnits patternTransform patternUnits pointsAtX pointsAtY pointsAtZ preserveAlpha
		preserveAspectRatio primitiveUnits refX refY repeatCount repeatDur requiredExtensions requiredFeatures
		specularConstant specularExponent spreadMethod startOffset stdDeviation stitchTiles surfaceScale systemLanguage
		tableValues targetX targetY textLength viewBox viewTarget xChannelSelector yChannelSelector zoomAndPan`)
)

func byLowerCase(names string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		table := map[string]string{}
		for name := range strings.FieldsSeq(names) {
			table[strings.ToLower(name)] = name
		}
		return table
	})
}

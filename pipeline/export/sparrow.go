package export

import (
	"encoding/xml"
	"fmt"
	"strings"
)

var sparrowFormat = Format{Name: "sparrow", For: "Starling and HaxeFlixel", write: eachBundle(writeSparrow), safeName: xmlName}

// xmlName leaves none of the characters that XML forbids even as references.
func xmlName(name string) string {
	return replacing(name, func(r rune) bool {
		return r < ' ' && !strings.ContainsRune("\t\n\r", r) || r == '\ufffe' || r == '\uffff'
	})
}

// xmlText escapes text for an element or an attribute.
func xmlText(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A builder takes every write.
	return escaped.String()
}

func writeSparrow(o *output, b *Bundle) error {
	for _, p := range b.Pages {
		var w strings.Builder
		fmt.Fprintf(&w, "%s<TextureAtlas imagePath=\"%s\" width=\"%d\" height=\"%d\">\n", xml.Header, xmlText(relative(p.Stem, p.Image)), p.Size.W, p.Size.H)
		for _, f := range p.Frames {
			fmt.Fprintf(&w, "\t"+`<SubTexture name="%s" x="%d" y="%d" width="%d" height="%d"`, xmlText(f.Name), f.X, f.Y, f.W, f.H)
			if f.Trimmed {
				fmt.Fprintf(&w, ` frameX="%d" frameY="%d" frameWidth="%d" frameHeight="%d"`, -f.Offset.X, -f.Offset.Y, f.Source.W, f.Source.H)
			}
			if pivot := f.PivotPixels(); pivot != nil {
				fmt.Fprintf(&w, ` pivotX="%s" pivotY="%s"`, number(pivot.X), number(pivot.Y))
			}
			w.WriteString("/>\n")
		}
		o.add(p.Stem+".xml", w.String()+"</TextureAtlas>\n")
	}
	return nil
}

package export

import (
	"encoding/base64"
	"fmt"
	"image"
	"strings"
	"unicode"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/raster"
)

var cssFormat = Format{Name: "css", For: "Web pages", write: eachBundle(writeCSS), safeName: withoutNul}

// cssBasics is in every rule, since a rule for all would also catch a page's own uses of these attributes.
const cssBasics = "display: inline-block; box-sizing: border-box; background: no-repeat content-box;"

func withoutNul(name string) string { return strings.ReplaceAll(name, "\x00", "_") }

// cssString quotes text, so that it is also safe inside a style element or a comment.
func cssString(text string) string {
	var w strings.Builder
	for _, r := range text {
		if r > unicode.MaxASCII || unicode.IsControl(r) || strings.ContainsRune(`"\<*`, r) {
			fmt.Fprintf(&w, `\%x `, r)
		} else {
			w.WriteRune(r)
		}
	}
	return `"` + w.String() + `"`
}

// styleSheet selects by attribute, since a class cannot hold every name.
type styleSheet struct {
	strings.Builder
	*output
	bundle *Bundle
	// decoded is the image of page, which is the last that had a nine-slice.
	page    *Page
	decoded *image.NRGBA
}

func writeCSS(o *output, b *Bundle) error {
	s := &styleSheet{output: o, bundle: b}
	var sprites []*Frame
	if b.Kind != Unit {
		sprites = b.Frames()
	}
	for _, f := range sprites {
		look, err := s.sprite(f)
		if err != nil {
			return err
		}
		fmt.Fprintf(s, "[data-sprite=%s] { %s %s }\n", cssString(f.Name), cssBasics, look)
	}
	for _, a := range b.Animations {
		s.animation(a)
	}
	o.add(b.Stem+".css", s.String())
	return nil
}

func pixels(f *Frame, lengths ...int) string {
	words := make([]string, len(lengths))
	for i, n := range lengths {
		words[i] = number(float64(n)/f.Scale) + "px"
	}
	return strings.Join(words, " ")
}

func box(f *Frame) string {
	look := fmt.Sprintf("width: %s; height: %s;", pixels(f, f.Source.W), pixels(f, f.Source.H))
	if f.Pivot != nil {
		look += fmt.Sprintf(" transform-origin: %s%% %s%%;", number(100*f.Pivot.X), number(100*f.Pivot.Y))
	}
	if f.Page.PixelArt && f.Scale <= 1 {
		look += " image-rendering: pixelated;"
	}
	return look
}

// background gives back what was trimmed as padding, in which no background is drawn.
func (s *styleSheet) background(f *Frame) string {
	return fmt.Sprintf("%s padding: %s; background-image: url(%s); background-position: %s; background-size: %s;",
		box(f), pixels(f, f.Offset.Y, f.Right(), f.Bottom(), f.Offset.X), cssString(escape(relative(s.bundle.Stem, f.Page.Image))),
		pixels(f, -f.X, -f.Y), pixels(f, f.Page.Size.W, f.Page.Size.H))
}

func (s *styleSheet) sprite(f *Frame) (string, error) {
	b := f.Borders
	if b == nil {
		return s.background(f), nil
	}
	address, err := s.alone(f)
	return fmt.Sprintf("%s border: solid transparent; border-width: %s; border-image: url(%s) %d %d %d %d fill;",
		box(f), pixels(f, b.Top, b.Right, b.Bottom, b.Left), cssString(address), b.Top, b.Right, b.Bottom, b.Left), err
}

// alone returns the URL of a picture of just the frame: border-image cannot take part of a sheet.
func (s *styleSheet) alone(f *Frame) (string, error) {
	if s.bundle.Kind == Image {
		return escape(relative(s.bundle.Stem, f.Page.Image)), nil
	}
	if s.page != f.Page {
		data, err := s.read(f.Page)
		if err == nil {
			s.decoded, err = codec.Decode(data)
		}
		if err != nil {
			return "", err
		}
		s.page = f.Page
	}
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(codec.EncodePNG(raster.Crop(s.decoded, f.Rectangle()))), nil
}

func (s *styleSheet) animation(a *Animation) {
	keyframes := "kiln-" + digest.Of([]byte(a.Name)).Short()
	repeat := "infinite"
	if !a.Loop {
		repeat = "forwards"
	}
	total, elapsed := a.Millis(), 0.0
	fmt.Fprintf(s, "[data-animation=%s] { %s %s animation: %s %sms step-end %s; }\n@keyframes %[4]s {\n",
		cssString(a.Name), cssBasics, s.background(a.Steps[0].Frame), keyframes, number(total), repeat)
	for i, step := range a.Steps {
		when := number(100*elapsed/total) + "%"
		if i == len(a.Steps)-1 {
			when += ", 100%"
		}
		fmt.Fprintf(s, "\t%s { %s }\n", when, s.background(step.Frame))
		elapsed += step.Millis
	}
	s.WriteString("}\n")
}

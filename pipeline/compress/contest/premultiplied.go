package contest

import (
	"image"

	"spritekiln/pipeline/internal/score"
)

// Premultiplied is a picture before and after it was put in a GPU format. Decoded colour
// counts even under alpha 0, since a GPU adds it to the background.
type Premultiplied struct{ Original, Decoded *image.RGBA }

// Score returns the score of the whole picture.
func (p Premultiplied) Score() float64 {
	return recorded(score.Premultiplied(p.Original, p.Decoded).Picture())
}

// Errors returns the whole picture's damage with no score, and the colour in its clear pixels.
func (p Premultiplied) Errors() (Damage, Error) { return p.errorsIn(p.Original.Rect) }

// Sprite returns the damage inside one rectangle.
func (p Premultiplied) Sprite(r image.Rectangle) Damage {
	d, _ := p.errorsIn(r)
	d.Score = recorded(score.Premultiplied(p.Original, p.Decoded).Sprite(r))
	return d
}

func (p Premultiplied) errorsIn(area image.Rectangle) (Damage, Error) {
	var c comparison
	area = area.Intersect(p.Original.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		want := p.Original.Pix[p.Original.PixOffset(area.Min.X, y):][:4*area.Dx()]
		got := p.Decoded.Pix[p.Decoded.PixOffset(area.Min.X, y):][:4*area.Dx()]
		for i := 0; i < len(want); i += 4 {
			c.comparePremultiplied([4]byte(want[i:]), [4]byte(got[i:]))
		}
	}
	// A leak beside nothing that is drawn still has to be divided by something.
	c.colour.count = max(c.colour.count, 1)
	return Damage{Alpha: c.alpha.error(), Colour: c.colour.error(), PSNR: c.colour.psnr()}, c.hidden.error()
}

// comparePremultiplied adds a leak to the error in colour, but not to the number of pixels
// that share it. So clear space never raises the PSNR.
func (c *comparison) comparePremultiplied(want, got [4]byte) {
	c.alpha.count++
	if want[3] == 0 {
		c.hidden.count += 3
	} else {
		c.colour.count += 3
	}
	if want == got {
		return
	}
	lost := 255 * (int(want[3]) - int(got[3]))
	c.alpha.add(lost)
	for i := range 3 {
		overBlack := 255 * (int(want[i]) - int(got[i]))
		overWhite := overBlack - lost
		c.colour.add(max(overBlack, -overBlack, overWhite, -overWhite))
		if want[3] == 0 {
			c.hidden.add(overBlack)
		}
	}
}

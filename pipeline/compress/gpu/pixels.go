package gpu

import "image"

// premultiplied rounds to the nearest level, as a browser does with an ordinary picture.
func premultiplied(img *image.NRGBA) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: img.Rect.Size()})
	for y := range out.Rect.Dy() {
		from, to := img.Pix[y*img.Stride:], out.Pix[y*out.Stride:][:out.Stride]
		for i := 0; i < len(to); i += 4 {
			alpha := uint32(from[i+3])
			for c := i; c < i+3; c++ {
				to[c] = uint8((uint32(from[c])*alpha + 127) / 255)
			}
			to[i+3] = from[i+3]
		}
	}
	return out
}

// Straight returns decoded pixels for code that draws ordinary pictures. Where colour has
// leaked past alpha, alpha is raised to hold it, so the leak shows as it does over black.
func Straight(img *image.RGBA) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: img.Rect.Size()})
	for y := range out.Rect.Dy() {
		from, to := img.Pix[y*img.Stride:], out.Pix[y*out.Stride:][:out.Stride]
		for i := 0; i < len(to); i += 4 {
			to[i+3] = max(from[i], from[i+1], from[i+2], from[i+3])
			alpha := max(uint32(to[i+3]), 1)
			for c := i; c < i+3; c++ {
				to[c] = uint8((uint32(from[c])*255 + alpha/2) / alpha)
			}
		}
	}
	return out
}

// cut returns the rows of a rectangle of img with nothing between them. What lies past the
// right or the bottom of img is a copy of its edge.
func cut(img *image.RGBA, r image.Rectangle) []byte {
	if r == img.Rect && img.Stride == 4*r.Dx() {
		return img.Pix[:img.Stride*r.Dy()]
	}
	pixels := make([]byte, 0, 4*r.Dx()*r.Dy())
	inside := min(r.Max.X, img.Rect.Max.X) - r.Min.X
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := img.Pix[img.PixOffset(r.Min.X, min(y, img.Rect.Max.Y-1)):][:4*inside]
		pixels = append(pixels, row...)
		for range r.Dx() - inside {
			pixels = append(pixels, row[len(row)-4:]...)
		}
	}
	return pixels
}

// aligned returns the smallest rectangle of whole blocks that holds r.
func (b block) aligned(r image.Rectangle) image.Rectangle {
	return image.Rect(r.Min.X/b.W*b.W, r.Min.Y/b.H*b.H, (r.Max.X+b.W-1)/b.W*b.W, (r.Max.Y+b.H-1)/b.H*b.H)
}

package codec

import (
	"fmt"
	"image"

	"spritekiln/budget/size"
)

// These are the bounds of AV1's highest level, 6.3. Its width, 16,384, is over
// MaxSide. Past them libaom 3.6.0 writes a draft level that browsers cannot
// decode, and other versions write a file that no decoder is bound to accept.
const (
	maxAVIFPixels = 8192 * 4352
	maxAVIFHeight = 8704
)

// TooLargeForAVIF returns a sentence that says why a picture of this size must
// not be given to EncodeAVIF, or "" if it may be.
func TooLargeForAVIF(p image.Point) string {
	if p.X*p.Y <= maxAVIFPixels && p.Y <= maxAVIFHeight {
		return ""
	}
	return fmt.Sprintf("At %s × %s px it is too large for AVIF, whose limits are %.1f million pixels and a height of %s px.",
		size.Count(p.X), size.Count(p.Y), float64(maxAVIFPixels/100_000)/10, size.Count(maxAVIFHeight))
}

// AVIFOptions are the settings of one AVIF encode. Files are always 8-bit
// 4:4:4 still pictures.
type AVIFOptions struct {
	// Lossless overrides both qualities. Only the native encoder is then exact.
	Lossless bool
	// Quality and AlphaQuality are from 1 to 100. At 100 alpha is exact.
	Quality, AlphaQuality int
	// Speed is from 1, the slowest, to 10.
	Speed int
	// Threads is how many cores the native encoder may use. It never changes
	// the file.
	Threads int
}

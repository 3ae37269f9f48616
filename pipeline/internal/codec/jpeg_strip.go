package codec

import "slices"

// stripJPEG returns a Plain file with only the segments that decide how it
// looks. Such a file is upright and in sRGB, so it needs no EXIF and no profile.
func stripJPEG(data []byte) []byte {
	// The JFIF and Adobe segments tell a decoder whether the channels are RGB or
	// YCbCr. Each has this many bytes of fixed fields.
	const fixedBytes = 12
	out := append(make([]byte, 0, len(data)), 0xff, jpegStartOfImage)
	for s := range jpegSegments(data) {
		switch s.marker {
		case jpegBaseline, jpegExtended, jpegProgressive, jpegHuffmanTables, jpegQuantisers, jpegRestartInterval, jpegStartOfScan:
			out = s.appendTo(out)
		case jpegJFIF:
			noThumbnail := []byte{0, 0}
			if startsWith(s.body, "JFIF\x00") && len(s.body) >= fixedBytes+len(noThumbnail) {
				s.body = slices.Concat(s.body[:fixedBytes], noThumbnail)
				out = s.appendTo(out)
			}
		case jpegAdobe:
			if startsWith(s.body, "Adobe") && len(s.body) >= fixedBytes {
				s.body = s.body[:fixedBytes]
				out = s.appendTo(out)
			}
		}
	}
	return append(out, 0xff, jpegEndOfImage)
}

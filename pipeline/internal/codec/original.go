package codec

import "bytes"

// Original returns the file to publish for data, which ReadSource read as s,
// and its format, "png" or "jpg". A Plain file keeps its coded pixels and loses
// all that a browser does not need to show them. If that is nothing, the result
// is data itself. Any other file becomes a new PNG.
func Original(data []byte, s Source) (published []byte, format string) {
	if !s.Plain || s.alphaIsData && isIndexedPNG(data) && !s.Image.Opaque() {
		return EncodeOriginal(s.Image, s.alphaIsData), pngReader.format
	}
	r, _ := readerFor(data)
	stripped := r.strip(data)
	if bytes.Equal(stripped, data) {
		return data, r.format
	}
	return stripped, r.format
}

func isIndexedPNG(data []byte) bool {
	const colourTypeAt = 25
	return startsWith(data, pngMagic) && data[colourTypeAt] == pngPalette
}

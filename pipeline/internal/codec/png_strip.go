package codec

// stripPNG returns a Plain file with only the chunks that decide how it looks.
func stripPNG(data []byte) []byte {
	// A Plain file's profile is sRGB, as a file with none is taken to be. The
	// chunks that the profile overrode must go with it, or they would apply.
	hadProfile := !surveyPNG(data).colours.untagged()
	var header pngHeader
	out := append(make([]byte, 0, len(data)), pngMagic...)
	for c := range pngChunks(data) {
		keep := false
		switch c.name() {
		case "IHDR":
			header = readPNGHeader(c.body())
			keep = true
		case "IDAT":
			keep = true
		case "PLTE":
			keep = header.colourType == pngPalette
		case "tRNS":
			keep = header.colourType != pngRGBA && header.colourType != pngGreyAlpha
		case "sRGB", "gAMA", "cHRM":
			keep = !hadProfile && c.saysSRGB() && c.intact()
		}
		if keep {
			out = c.appendTo(out)
		}
	}
	return appendChunk(out, "IEND", nil)
}

package contest

import "spritekiln/pipeline/internal/codec"

// effort is how hard each encoder works. Lossless AVIF always runs at its
// fastest, since more effort does not bring it near lossless WebP.
type effort struct {
	// avifSpeed is the native encoder's.
	avifSpeed, builtInSpeed int
	// avifThrift is taken off the quality. A longer search alone makes a file
	// much cleaner but a little larger, and this makes it cleaner and smaller.
	avifThrift int
	// webpMethod and sharpChroma are lossy WebP's.
	webpMethod  int
	sharpChroma bool
	// exactMethod and exactSearch are lossless WebP's. Above 75 its search
	// reaches back a million pixels, and so finds the frame before.
	exactMethod, exactSearch int
}

func effortOf(name string) effort {
	switch name {
	case "fast":
		return effort{avifSpeed: 9, builtInSpeed: 10, webpMethod: 2, exactMethod: 1, exactSearch: 80}
	case "best":
		return effort{avifSpeed: 5, builtInSpeed: 6, avifThrift: 3, webpMethod: 5, sharpChroma: true, exactMethod: 5, exactSearch: 100}
	}
	return effort{avifSpeed: 7, builtInSpeed: 8, webpMethod: 3, exactMethod: 4, exactSearch: 90}
}

func (e effort) lossyAVIF(quality, threads int) codec.AVIFOptions {
	quality = max(quality-e.avifThrift, 1)
	// Alpha gets a quarter of the way to lossless: an error in it shows in all
	// three channels, as a ragged outline, and it is cheap to store.
	o := codec.AVIFOptions{Quality: quality, AlphaQuality: quality + (100-quality)/4, Speed: e.avifSpeed, Threads: threads}
	if !codec.NativeAVIF {
		o.Speed = e.builtInSpeed
	}
	return o
}

package codec

/*
#include "webp_abi.h"

// encode returns 0 and the file in out, or libwebp's error code.
static int encodeWebP(const WebPConfig *config, const uint8_t *rgba, int w, int h, int stride, WebPMemoryWriter *out) {
	WebPPicture picture;
	if (!WebPPictureInitInternal(&picture, WEBP_ABI)) return -1;
	picture.use_argb = 1;
	picture.width = w;
	picture.height = h;
	picture.writer = WebPMemoryWrite;
	picture.custom_ptr = out;
	int ok = WebPPictureImportRGBA(&picture, rgba, stride) && WebPEncode(config, &picture);
	WebPPictureFree(&picture);
	return ok ? 0 : picture.error_code ? picture.error_code : -1;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"image"
	"unsafe"

	_ "github.com/chai2010/webp" // It holds libwebp.
)

// WebPOptions are the settings of one WebP encode. Alpha is always exact.
type WebPOptions struct {
	// Lossless keeps every byte of every pixel.
	Lossless bool
	// Quality is from 0 to 100. When lossless it is how hard to search.
	Quality int
	// Method is from 0, the fastest, to 6.
	Method int
	// KeepHidden stops a lossy encode from flattening colour under alpha 0.
	KeepHidden bool
	// SharpChroma spends time on keeping coloured edges crisp when lossy.
	SharpChroma bool
}

// WebPVersion names the WebP library.
func WebPVersion() string {
	v := int(C.WebPGetEncoderVersion())
	return fmt.Sprintf("libwebp %d.%d.%d", v>>16, v>>8&0xff, v&0xff)
}

// EncodeWebP returns img as a WebP file.
func EncodeWebP(img *image.NRGBA, o WebPOptions) ([]byte, error) {
	var config C.WebPConfig
	if C.WebPConfigInitInternal(&config, 0, C.float(o.Quality), C.WEBP_ABI) == 0 {
		return nil, fmt.Errorf("encode WebP: quality %d is not from 0 to 100", o.Quality)
	}
	config.method = C.int(o.Method)
	config.lossless = cBool(o.Lossless)
	config.exact = cBool(o.Lossless || o.KeepHidden)
	config.use_sharp_yuv = cBool(o.SharpChroma)

	var out C.WebPMemoryWriter
	defer C.WebPMemoryWriterClear(&out)
	code := C.encodeWebP(&config, (*C.uint8_t)(unsafe.SliceData(img.Pix)),
		C.int(img.Rect.Dx()), C.int(img.Rect.Dy()), C.int(img.Stride), &out)
	const outOfMemory, bitstreamOutOfMemory, firstPartitionFull, partitionFull = 1, 2, 6, 7
	switch code {
	case 0:
		return C.GoBytes(unsafe.Pointer(out.mem), C.int(out.size)), nil
	case outOfMemory, bitstreamOutOfMemory:
		return nil, errors.New("encode WebP: out of memory")
	case firstPartitionFull, partitionFull:
		return nil, errors.New("encode WebP: more detail than one lossy file can hold")
	}
	return nil, fmt.Errorf("encode WebP: libwebp error %d", code)
}

func cBool(b bool) C.int {
	if b {
		return 1
	}
	return 0
}

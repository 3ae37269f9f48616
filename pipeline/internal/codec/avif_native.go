//go:build libavif

package codec

/*
#cgo pkg-config: libavif
#include <stdlib.h>
#include <avif/avif.h>

static avifRGBImage wrap(const avifImage *image, uint8_t *rgba, int stride) {
	avifRGBImage rgb;
	avifRGBImageSetDefaults(&rgb, image);
	rgb.depth = 8;
	rgb.pixels = rgba;
	rgb.rowBytes = stride;
	return rgb;
}

static avifResult fromRGBA(avifImage *image, uint8_t *rgba, int stride, int opaque) {
	avifRGBImage rgb = wrap(image, rgba, stride);
	rgb.ignoreAlpha = opaque;
	return avifImageRGBToYUV(image, &rgb);
}

static avifResult toRGBA(const avifImage *image, uint8_t *rgba, int stride) {
	avifRGBImage rgb = wrap(image, rgba, stride);
	return avifImageYUVToRGB(image, &rgb);
}

// Version 0.11 has quantizers only. This is the mapping that 1.0 brought.
static void setQuality(avifEncoder *e, int colour, int alpha) {
#if AVIF_VERSION_MAJOR >= 1
	e->quality = colour;
	e->qualityAlpha = alpha;
#else
	e->minQuantizer = e->maxQuantizer = ((100 - colour) * 63 + 50) / 100;
	e->minQuantizerAlpha = e->maxQuantizerAlpha = ((100 - alpha) * 63 + 50) / 100;
#endif
}

// The result's type differs between versions. A bad option fails the encode.
#define SET(key, value) (void)avifEncoderSetCodecSpecificOption(e, key, value)

static void tune(avifEncoder *e, int lossless) {
	// Looking for parts that repeat takes several times as long on sheets of
	// frames, which lossless WebP tends to win anyway.
	SET("enable-intrabc", "0");
	if (lossless) return;
	// Each version has other defaults, which would move what a quality means.
	SET("color:tune", "ssim");
	SET("alpha:tune", "psnr");
	SET("enable-cdef", "1");
	// Alpha is flat areas and sharp edges, which ring unless coded as graphics.
	SET("alpha:tune-content", "screen");
}
*/
import "C"

import (
	"errors"
	"fmt"
	"image"
	"unsafe"
)

// NativeAVIF reports whether AVIF goes through the system's libavif.
const NativeAVIF = true

// AVIFVersion names the AVIF library and the codecs inside it.
func AVIFVersion() string {
	var codecs [256]C.char
	C.avifCodecVersions(&codecs[0])
	return fmt.Sprintf("libavif %s (%s)", C.GoString(C.avifVersion()), C.GoString(&codecs[0]))
}

// EncodeAVIF returns img as an AVIF file.
func EncodeAVIF(img *image.NRGBA, o AVIFOptions) ([]byte, error) {
	yuv := C.avifImageCreate(C.uint32_t(img.Rect.Dx()), C.uint32_t(img.Rect.Dy()), 8, C.AVIF_PIXEL_FORMAT_YUV444)
	defer C.avifImageDestroy(yuv)
	yuv.colorPrimaries = C.AVIF_COLOR_PRIMARIES_BT709
	yuv.transferCharacteristics = C.AVIF_TRANSFER_CHARACTERISTICS_SRGB
	yuv.matrixCoefficients = C.AVIF_MATRIX_COEFFICIENTS_BT601
	if o.Lossless {
		yuv.matrixCoefficients = C.AVIF_MATRIX_COEFFICIENTS_IDENTITY
		o.Quality, o.AlphaQuality = 100, 100
	}
	if r := C.fromRGBA(yuv, pixels(img), C.int(img.Stride), cBool(img.Opaque())); r != C.AVIF_RESULT_OK {
		return nil, avifError("encode", r, nil)
	}

	encoder := newAVIFEncoder(o)
	defer C.avifEncoderDestroy(encoder)
	var out C.avifRWData
	defer C.avifRWDataFree(&out)
	if r := C.avifEncoderWrite(encoder, yuv, &out); r != C.AVIF_RESULT_OK {
		return nil, avifError("encode", r, &encoder.diag)
	}
	return C.GoBytes(unsafe.Pointer(out.data), C.int(out.size)), nil
}

func newAVIFEncoder(o AVIFOptions) *C.avifEncoder {
	encoder := C.avifEncoderCreate()
	encoder.codecChoice = C.AVIF_CODEC_CHOICE_AOM
	encoder.speed = C.int(o.Speed)
	// libaom writes one file on one thread, and another on any greater number.
	encoder.maxThreads = C.int(min(max(o.Threads, 2), 64))
	C.setQuality(encoder, C.int(o.Quality), C.int(o.AlphaQuality))
	C.tune(encoder, cBool(o.Lossless))
	return encoder
}

func decodeAVIF(data []byte) (*image.NRGBA, error) {
	file := C.CBytes(data) // The decoder keeps the pointer between calls.
	defer C.free(file)
	decoder := C.avifDecoderCreate()
	defer C.avifDecoderDestroy(decoder)
	decoder.imageSizeLimit = MaxPixels
	// Browsers show files that lack a box which the standard came to require.
	decoder.strictFlags = C.AVIF_STRICT_DISABLED
	r := C.avifDecoderSetIOMemory(decoder, (*C.uint8_t)(file), C.size_t(len(data)))
	if r == C.AVIF_RESULT_OK {
		r = C.avifDecoderParse(decoder)
	}
	if r == C.AVIF_RESULT_OK {
		r = C.avifDecoderNextImage(decoder)
	}
	if r != C.AVIF_RESULT_OK {
		return nil, avifError("decode", r, &decoder.diag)
	}
	img := image.NewNRGBA(image.Rect(0, 0, int(decoder.image.width), int(decoder.image.height)))
	if r := C.toRGBA(decoder.image, pixels(img), C.int(img.Stride)); r != C.AVIF_RESULT_OK {
		return nil, avifError("decode", r, nil)
	}
	return img, nil
}

func pixels(img *image.NRGBA) *C.uint8_t { return (*C.uint8_t)(unsafe.SliceData(img.Pix)) }

func avifError(verb string, r C.avifResult, detail *C.avifDiagnostics) error {
	text := verb + " AVIF: " + C.GoString(C.avifResultToString(r))
	if detail != nil && detail.error[0] != 0 {
		text += ": " + C.GoString(&detail.error[0])
	}
	return errors.New(text)
}

// github.com/chai2010/webp compiles libwebp into the program, but its Go API
// fixes the effort, and ignores "exact" for lossy files. A module's headers are
// out of reach of another's cgo, so this declares the part of libwebp's stable
// encoder ABI that webp_write.go calls. The Init functions refuse another major ABI.
// Fields that are never touched are folded into the "other" arrays.

#include <stddef.h>
#include <stdint.h>

#define WEBP_ABI 0x020f

typedef struct {
	int lossless;
	float quality;
	int method;
	int other1[21];
	int exact;
	int other2;
	int use_sharp_yuv;
	int other3[2];
} WebPConfig;

typedef struct WebPPicture WebPPicture;
struct WebPPicture {
	int use_argb, colorspace, width, height;
	void *other1[3];
	int other2[2];
	void *other3;
	int other4[3];
	uint32_t *argb;
	int other5[4];
	int (*writer)(const uint8_t *, size_t, const WebPPicture *);
	void *custom_ptr;
	int other6;
	void *other7[2];
	int error_code;
	void *other8[2];
	int other9[3];
	void *other10[2];
	int other11[8];
	void *other12[4];
};

typedef struct {
	uint8_t *mem;
	size_t size, max_size;
	uint32_t other;
} WebPMemoryWriter;

int WebPGetEncoderVersion(void);
int WebPConfigInitInternal(WebPConfig *, int preset, float quality, int abi);
int WebPPictureInitInternal(WebPPicture *, int abi);
int WebPPictureImportRGBA(WebPPicture *, const uint8_t *rgba, int stride);
int WebPEncode(const WebPConfig *, WebPPicture *);
void WebPPictureFree(WebPPicture *);
int WebPMemoryWrite(const uint8_t *, size_t, const WebPPicture *);
void WebPMemoryWriterClear(WebPMemoryWriter *);

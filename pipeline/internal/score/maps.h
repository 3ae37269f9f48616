// The per-pixel half of SSIMULACRA 2.1: two pictures go in, and the means of
// their error maps come out. metric.go weighs those means into a score.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The definition has a sixth scale, whose weights are too small to matter.
enum { SCALES = 5 };

// The channels of the XYB colour space, the most heavily weighted first.
enum { CHANNEL_Y, CHANNEL_X, CHANNEL_B, CHANNELS };

// Each of three error maps is averaged as it is, and raised to the fourth power.
enum { SSIM, RINGING, SMOOTHING, SSIM_4, RINGING_4, SMOOTHING_4, MEANS };

typedef struct {
	size_t original_stride, decoded_stride; // in bytes
	int source_width, source_height;
	// The source is repeated to fill this size.
	int width, height;
	// Whether opposite edges meet. If not, the blur sees zeros beyond them.
	bool wrap;
	bool ignore_alpha;
	bool use_avx2;
	// How many channels to measure at each scale.
	int channels[SCALES];
} score_job;

// score_maps compares two straight-alpha RGBA pictures. light[alpha * 256 + value]
// is the linear light of a colour value over the background. It returns false
// if there is no memory for its few rows.
bool score_maps(const score_job *job, const uint8_t *original, const uint8_t *decoded,
	const float *light, double means[SCALES][CHANNELS][MEANS]);

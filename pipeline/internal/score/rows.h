// Arithmetic on one row of pixels. Nearly all of the time is spent here.
//
// Apart from read_light, each loop is written for the compiler to vectorise:
// no branches, no sums along the row, and outputs marked restrict.
// BenchmarkPicture slows severalfold if a change prevents that.

#include <math.h>
#include <string.h>

#include "maps.h"

// Inlining everything lets maps.c compile it once for each instruction set.
#define INLINE static inline __attribute__((always_inline))

// The definition's recursive Gaussian (sigma 1.5) equals a filter of nine taps.
enum { RADIUS = 4, TAPS = 2 * RADIUS + 1 };

// blur sets out to the weighted sum of nine rows.
INLINE void blur(float *restrict out, const float *const in[TAPS], int n) {
	for (int x = 0; x < n; x++) {
		out[x] = 0.264621105f * in[4][x] +
			0.212928592f * (in[3][x] + in[5][x]) +
			0.109335373f * (in[2][x] + in[6][x]) +
			0.036011115f * (in[1][x] + in[7][x]) +
			0.009414368f * (in[0][x] + in[8][x]);
	}
}

// blur_across reads RADIUS values beyond each end of in.
INLINE void blur_across(float *restrict out, const float *in, int n) {
	// If Clang can see that the nine rows overlap, it carries values from one
	// pixel to the next and then cannot vectorise.
	volatile int hidden_one = 1;
	int step = hidden_one;
	const float *shifted[TAPS];
	for (int t = 0; t < TAPS; t++) {
		shifted[t] = in + (t - RADIUS) * step;
	}
	blur(out, shifted, n);
}

INLINE void read_light(float *restrict r, float *restrict g, float *restrict b,
	const uint8_t *pixel, const float *light, int least_alpha, int n) {
	for (int x = 0; x < n; x++, pixel += 4) {
		const float *table = light + 256 * (pixel[3] | least_alpha);
		r[x] = table[pixel[0]];
		g[x] = table[pixel[1]];
		b[x] = table[pixel[2]];
	}
}

// add_halved adds one row's share of the n means of 2 x 2 blocks.
INLINE void add_halved(float *restrict out, const float *in, float share, int n) {
	for (int x = 0; x < n; x++) {
		out[x] += share * (in[2 * x] + in[2 * x + 1]);
	}
}

// cube_root stands in for cbrtf, which does not vectorise. A float's bits are
// roughly its logarithm, so scaling them guesses v^(-1/3) within 4%. Three of
// Newton's steps then reach a float's precision without dividing.
INLINE float cube_root(float v) {
	int32_t bits;
	memcpy(&bits, &v, sizeof bits);
	bits = 0x54a23000 - (int32_t)((float)bits * (1.0f / 3));
	float r;
	memcpy(&r, &bits, sizeof r);
	float third = v * (1.0f / 3);
	r *= 4.0f / 3 - (third * r) * (r * r);
	r *= 4.0f / 3 - (third * r) * (r * r);
	r *= 4.0f / 3 - (third * r) * (r * r);
	return v * r * r;
}

// cone is the response of one kind of the eye's cones to its mix of light.
INLINE float cone(float mix) {
	return cube_root(mix + 0.00379307326f) - 0.155954200f;
}

INLINE void to_yx(float *restrict out_y, float *restrict out_x,
	const float *r, const float *g, const float *b, int n) {
	for (int x = 0; x < n; x++) {
		float l = cone(0.30f * r[x] + 0.622f * g[x] + 0.078f * b[x]);
		float m = cone(0.23f * r[x] + 0.692f * g[x] + 0.078f * b[x]);
		out_y[x] = 0.5f * (l + m) + 0.01f;
		out_x[x] = 7 * (l - m) + 0.42f;
	}
}

INLINE void to_b(float *restrict out, const float *y,
	const float *r, const float *g, const float *b, int n) {
	for (int x = 0; x < n; x++) {
		float s = cone(0.243422689f * r[x] + 0.204767444f * g[x] + 0.551809867f * b[x]);
		out[x] = s - (y[x] - 0.01f) + 0.55f;
	}
}

// The definition blurs a*a, b*b and a*b. These two products give the same
// SSIM with one blur fewer, and keep small differences from rounding away.
INLINE void to_products(float *restrict squares, float *restrict error,
	const float *a, const float *b, int n) {
	for (int x = 0; x < n; x++) {
		squares[x] = a[x] * a[x] + b[x] * b[x];
		error[x] = (a[x] - b[x]) * (a[x] - b[x]);
	}
}

INLINE float positive_part(float v) {
	return 0.5f * (v + fabsf(v));
}

// The small addend keeps results out of the denormal range, where many
// processors are a hundred times slower.
INLINE float fourth_power(float v) {
	float square = v * v + 1e-18f;
	return square * square;
}

// add_ssim adds 1 - SSIM to each column's sums. Its inputs are blurred.
INLINE void add_ssim(float *restrict sum, float *restrict sum4,
	const float *mean_a, const float *mean_b, const float *squares, const float *error, int n) {
	for (int x = 0; x < n; x++) {
		float shift = (mean_a[x] - mean_b[x]) * (mean_a[x] - mean_b[x]);
		float variance = squares[x] - mean_a[x] * mean_a[x] - mean_b[x] * mean_b[x];
		float structure = (error[x] - shift) / (variance + 0.0009f);
		float d = positive_part(shift + structure - shift * structure);
		sum[x] += d;
		sum4[x] += fourth_power(d);
	}
}

// add_edges adds the edges that b gained (ringing) and lost (smoothing) to each column's sums.
INLINE void add_edges(float *restrict ringing, float *restrict ringing4,
	float *restrict smoothing, float *restrict smoothing4,
	const float *a, const float *b, const float *mean_a, const float *mean_b, int n) {
	for (int x = 0; x < n; x++) {
		float edge_a = fabsf(a[x] - mean_a[x]);
		float edge_b = fabsf(b[x] - mean_b[x]);
		float change = (edge_b - edge_a) / (1 + edge_a);
		float gained = positive_part(change);
		float lost = gained - change;
		ringing[x] += gained;
		ringing4[x] += fourth_power(gained);
		smoothing[x] += lost;
		smoothing4[x] += fourth_power(lost);
	}
}

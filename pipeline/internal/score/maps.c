// The pictures are read once, from top to bottom. Each scale keeps only the
// rows that its blur still needs, and passes every two rows on to the next
// scale as one, so memory grows with the width alone.

#include <stdlib.h>

#include "rows.h"

enum { ORIGINAL, DECODED, PICTURES };

// What is kept of one channel of a row: four quantities blurred across, and
// the two pictures' own values.
enum { MEAN_A, MEAN_B, SQUARES, ERROR, BLURRED, VALUE_A = BLURRED, VALUE_B, QUANTITIES };

// A scale keeps its first rows to the end, where wrapping needs them. Later
// rows take turns in TAPS slots. The last slot stays zero.
enum { FIRST_ROWS = 2 * RADIUS, ZERO_SLOT = FIRST_ROWS + TAPS, SLOTS };

// Every row has this many spare floats on each side, for the blur to read.
enum { MARGIN = 8 };

typedef struct {
	int width, height, channels;
	bool wrap;
	int rows_done;
	float *light[PICTURES][3]; // the row that is arriving, in linear RGB
	float *xyb[PICTURES][CHANNELS];
	float *work[BLURRED];
	float *kept[SLOTS][CHANNELS][QUANTITIES];
	float *sums[CHANNELS][MEANS]; // one sum for each column
	float *memory;
} scale;

// take_rows points each of count pointers at the next free row.
INLINE void take_rows(float **rows, int count, float **next, size_t stride) {
	for (int i = 0; i < count; i++) {
		rows[i] = *next + MARGIN;
		*next += stride;
	}
}

INLINE bool allocate(scale *s) {
	size_t stride = (s->width / MARGIN + 3) * MARGIN;
	size_t rows = PICTURES * (3 + CHANNELS) + BLURRED + s->channels * (SLOTS * QUANTITIES + MEANS);
	s->memory = calloc(rows * stride + MARGIN, sizeof(float));
	if (!s->memory) {
		return false;
	}
	// Aligned rows keep a vector from straddling two cache lines.
	float *next = s->memory + MARGIN - (uintptr_t)s->memory / sizeof(float) % MARGIN;
	for (int p = 0; p < PICTURES; p++) {
		take_rows(s->light[p], 3, &next, stride);
		take_rows(s->xyb[p], CHANNELS, &next, stride);
	}
	take_rows(s->work, BLURRED, &next, stride);
	for (int c = 0; c < s->channels; c++) {
		take_rows(s->sums[c], MEANS, &next, stride);
		for (int slot = 0; slot < SLOTS; slot++) {
			take_rows(s->kept[slot][c], QUANTITIES, &next, stride);
		}
	}
	return true;
}

// slot_of says where row y is kept. y may be up to RADIUS beyond an edge.
INLINE int slot_of(const scale *s, int y) {
	if (y < 0 || y >= s->height) {
		if (!s->wrap) {
			return ZERO_SLOT;
		}
		y = (y + s->height) % s->height;
	}
	return y < FIRST_ROWS ? y : FIRST_ROWS + y % TAPS;
}

INLINE void wrap_ends(float *row, int n) {
	memcpy(row - RADIUS, row + n - RADIUS, RADIUS * sizeof(float));
	memcpy(row + n, row, RADIUS * sizeof(float));
}

// keep_row turns the arriving row into XYB, blurs it across and keeps it.
INLINE void keep_row(scale *s, int y) {
	int n = s->width;
	for (int p = 0; p < PICTURES; p++) {
		float **rgb = s->light[p];
		float **xyb = s->xyb[p];
		to_yx(xyb[CHANNEL_Y], xyb[CHANNEL_X], rgb[0], rgb[1], rgb[2], n);
		if (s->channels > CHANNEL_B) {
			to_b(xyb[CHANNEL_B], xyb[CHANNEL_Y], rgb[0], rgb[1], rgb[2], n);
		}
	}
	for (int c = 0; c < s->channels; c++) {
		float *a = s->xyb[ORIGINAL][c];
		float *b = s->xyb[DECODED][c];
		float *inputs[BLURRED] = {a, b, s->work[SQUARES], s->work[ERROR]};
		float **kept = s->kept[slot_of(s, y)][c];
		to_products(inputs[SQUARES], inputs[ERROR], a, b, n);
		for (int q = 0; q < BLURRED; q++) {
			if (s->wrap) {
				wrap_ends(inputs[q], n);
			}
			blur_across(kept[q], inputs[q], n);
		}
		memcpy(kept[VALUE_A], a, n * sizeof(float));
		memcpy(kept[VALUE_B], b, n * sizeof(float));
	}
}

// measure_row adds the errors of row y to the sums. Its neighbours must be kept.
INLINE void measure_row(scale *s, int y) {
	int n = s->width;
	int slots[TAPS];
	for (int t = 0; t < TAPS; t++) {
		slots[t] = slot_of(s, y - RADIUS + t);
	}
	for (int c = 0; c < s->channels; c++) {
		float **blurred = s->work;
		for (int q = 0; q < BLURRED; q++) {
			const float *rows[TAPS];
			for (int t = 0; t < TAPS; t++) {
				rows[t] = s->kept[slots[t]][c][q];
			}
			blur(blurred[q], rows, n);
		}
		float **sums = s->sums[c];
		float **kept = s->kept[slots[RADIUS]][c];
		add_ssim(sums[SSIM], sums[SSIM_4],
			blurred[MEAN_A], blurred[MEAN_B], blurred[SQUARES], blurred[ERROR], n);
		add_edges(sums[RINGING], sums[RINGING_4], sums[SMOOTHING], sums[SMOOTHING_4],
			kept[VALUE_A], kept[VALUE_B], blurred[MEAN_A], blurred[MEAN_B], n);
	}
}

// pass_down adds row y to the next scale's arriving row, and reports whether
// that row is now complete. An odd last row or column counts twice.
INLINE bool pass_down(scale *s, scale *next, int y) {
	bool first = y % 2 == 0;
	bool alone = first && y == s->height - 1;
	for (int p = 0; p < PICTURES; p++) {
		for (int c = 0; c < 3; c++) {
			float *row = s->light[p][c];
			row[s->width] = row[s->width - 1];
			if (first) {
				memset(next->light[p][c], 0, next->width * sizeof(float));
			}
			add_halved(next->light[p][c], row, alone ? 0.5f : 0.25f, next->width);
		}
	}
	return alone || !first;
}

// add_row takes the first scale's arriving row through every scale that it completes a row of.
INLINE void add_row(scale *scales) {
	for (int i = 0; i < SCALES; i++) {
		scale *s = &scales[i];
		int y = s->rows_done++;
		keep_row(s, y);
		if (y >= 2 * RADIUS) {
			measure_row(s, y - RADIUS);
		}
		if (i == SCALES - 1 || !pass_down(s, s + 1, y)) {
			return;
		}
	}
}

// finish measures the rows near the top and bottom, and averages the sums.
INLINE void finish(scale *s, double means[CHANNELS][MEANS]) {
	for (int y = 0; y < s->height; y++) {
		if (y < RADIUS || y >= s->height - RADIUS) {
			measure_row(s, y);
		}
	}
	for (int c = 0; c < s->channels; c++) {
		for (int m = 0; m < MEANS; m++) {
			double total = 0;
			for (int x = 0; x < s->width; x++) {
				total += s->sums[c][m][x];
			}
			means[c][m] = total / s->width / s->height;
		}
	}
}

// read_row fills the job's width with repeats of one row of pixels.
INLINE void read_row(const score_job *job, float **rgb, const uint8_t *pixels, const float *light) {
	int least_alpha = job->ignore_alpha ? 255 : 0;
	for (int x = 0; x < job->width; x += job->source_width) {
		int left = job->width - x;
		int n = left < job->source_width ? left : job->source_width;
		read_light(rgb[0] + x, rgb[1] + x, rgb[2] + x, pixels, light, least_alpha, n);
	}
}

INLINE bool run(const score_job *job, const uint8_t *original, const uint8_t *decoded,
	const float *light, double means[SCALES][CHANNELS][MEANS]) {
	scale scales[SCALES];
	bool ok = true;
	for (int i = 0; i < SCALES; i++) {
		scales[i] = (scale){
			.width = ((job->width - 1) >> i) + 1,
			.height = ((job->height - 1) >> i) + 1,
			.channels = job->channels[i],
			.wrap = job->wrap,
		};
		ok = ok && allocate(&scales[i]);
	}
	for (int y = 0; ok && y < job->height; y++) {
		size_t row = y % job->source_height;
		read_row(job, scales[0].light[ORIGINAL], original + row * job->original_stride, light);
		read_row(job, scales[0].light[DECODED], decoded + row * job->decoded_stride, light);
		add_row(scales);
	}
	for (int i = 0; i < SCALES; i++) {
		if (ok) {
			finish(&scales[i], means[i]);
		}
		free(scales[i].memory);
	}
	return ok;
}

#if !defined(__x86_64__)
#define WITH_AVX2
#elif defined(_WIN32) && !defined(__clang__)
// GCC for Windows does not align the stack for 256-bit vectors (GCC bug 54412).
#define WITH_AVX2 __attribute__((target("avx2,fma,prefer-vector-width=128")))
#else
#define WITH_AVX2 __attribute__((target("avx2,fma")))
#endif

WITH_AVX2 static bool run_avx2(const score_job *job, const uint8_t *original, const uint8_t *decoded,
	const float *light, double means[SCALES][CHANNELS][MEANS]) {
	return run(job, original, decoded, light, means);
}

bool score_maps(const score_job *job, const uint8_t *original, const uint8_t *decoded,
	const float *light, double means[SCALES][CHANNELS][MEANS]) {
	if (job->use_avx2) {
		return run_avx2(job, original, decoded, light, means);
	}
	return run(job, original, decoded, light, means);
}

// Package size keeps the two meanings of "bytes" apart: what a player
// downloads, and what the picture then costs in memory.
package size

import "fmt"

// MB is a decimal megabyte, the unit of every figure that Spritekiln shows.
const MB = 1_000_000

// FileBytes is the size of a file as it is stored and downloaded.
type FileBytes int64

// DecodedBytes is the memory that pixels take once decoded.
type DecodedBytes int64

// Decoded returns the memory that a w × h image takes, whatever its format.
func Decoded(w, h int) DecodedBytes { return DecodedBytes(w) * DecodedBytes(h) * 4 }

// String returns the size in decimal units, such as "140 KB".
func (b FileBytes) String() string { return format(int64(b)) }

// String returns the size in decimal units, such as "16.8 MB".
func (b DecodedBytes) String() string { return format(int64(b)) }

// format switches unit where rounding would otherwise print "1000 KB".
func format(n int64) string {
	v := float64(n)
	switch {
	case n < 0:
		return "-" + format(-n)
	case n < 1000:
		return fmt.Sprintf("%d B", n)
	case n < 9_950:
		return fmt.Sprintf("%.1f KB", v/1e3)
	case n < 999_500:
		return fmt.Sprintf("%.0f KB", v/1e3)
	case n < 99_950_000:
		return fmt.Sprintf("%.1f MB", v/MB)
	case n < 9_999_500_000:
		return fmt.Sprintf("%s MB", Count((n+MB/2)/MB))
	default:
		return fmt.Sprintf("%.1f GB", v/1e9)
	}
}

// Count writes a whole number with thousands separators, such as "2,044".
func Count[N ~int | ~int64](n N) string {
	if n < 0 {
		return "-" + Count(-n)
	}
	if n < 1000 {
		return fmt.Sprint(int64(n))
	}
	return fmt.Sprintf("%s,%03d", Count(n/1000), int64(n%1000))
}

// Plural writes a count with its regular noun, such as "1 sheet" or "1,200 sheets".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

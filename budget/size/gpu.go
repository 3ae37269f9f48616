package size

import (
	"fmt"
	"strings"
)

// GPUFormat is a block format, which stays compressed in memory.
type GPUFormat string

// Phones draw ASTC, and desktops BC7.
const (
	ASTC GPUFormat = "astc"
	BC7  GPUFormat = "bc7"
)

// GPUFormats holds every format, in order.
var GPUFormats = []GPUFormat{ASTC, BC7}

// Name returns the format as people write it, such as "BC7".
func (f GPUFormat) Name() string { return strings.ToUpper(string(f)) }

// Label returns the format with its block, such as "ASTC 6×6". BC7 has only one.
func (f GPUFormat) Label(blockW, blockH int) string {
	if f == BC7 {
		return f.Name()
	}
	return fmt.Sprintf("%s %d×%d", f.Name(), blockW, blockH)
}

// blockBytes is the same for every format and block size.
const blockBytes = 16

// Blocks returns the memory that a w × h picture takes in blocks of blockW × blockH.
func Blocks(w, h, blockW, blockH int) DecodedBytes {
	columns := (w + blockW - 1) / blockW
	rows := (h + blockH - 1) / blockH
	return DecodedBytes(columns) * DecodedBytes(rows) * blockBytes
}

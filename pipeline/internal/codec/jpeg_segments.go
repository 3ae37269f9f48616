package codec

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// JPEG's markers.
const (
	jpegBaseline        = 0xc0
	jpegExtended        = 0xc1
	jpegProgressive     = 0xc2
	jpegHuffmanTables   = 0xc4
	jpegFirstRestart    = 0xd0
	jpegLastRestart     = 0xd7
	jpegStartOfImage    = 0xd8
	jpegEndOfImage      = 0xd9
	jpegStartOfScan     = 0xda
	jpegQuantisers      = 0xdb
	jpegRestartInterval = 0xdd
	jpegJFIF            = 0xe0
	jpegExif            = 0xe1
	jpegProfile         = 0xe2
	jpegAdobe           = 0xee
)

// jpegSegment is a marker and what belongs to it.
type jpegSegment struct {
	marker byte
	body   []byte
	// coded is the pixel data that follows the body of a scan.
	coded []byte
}

// jpegSegments yields each whole segment, up to and including the image's end.
func jpegSegments(data []byte) iter.Seq[jpegSegment] {
	return func(yield func(jpegSegment) bool) {
		rest := data[2:]
		for {
			rest = rest[nextJPEGMarker(rest):]
			if len(rest) >= 2 && rest[1] == jpegEndOfImage {
				yield(jpegSegment{marker: jpegEndOfImage})
				return
			}
			if len(rest) < 4 {
				return
			}
			end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
			if end < 4 || end > len(rest) {
				return
			}
			s := jpegSegment{marker: rest[1], body: rest[4:end]}
			rest = rest[end:]
			if s.marker == jpegStartOfScan {
				s.coded = rest[:nextJPEGMarker(rest)]
				rest = rest[len(s.coded):]
			}
			if !yield(s) {
				return
			}
		}
	}
}

// nextJPEGMarker returns where the next segment starts, or len(data). It passes
// over padding, escaped bytes and the restart markers inside a scan.
func nextJPEGMarker(data []byte) int {
	for at := 0; ; at++ {
		skipped := bytes.IndexByte(data[at:], 0xff)
		at += skipped
		if skipped < 0 || at+1 == len(data) {
			return len(data)
		}
		marker := data[at+1]
		restart := marker >= jpegFirstRestart && marker <= jpegLastRestart
		if marker != 0 && marker != 0xff && !restart {
			return at
		}
	}
}

func (s jpegSegment) appendTo(out []byte) []byte {
	out = append(out, 0xff, s.marker)
	out = binary.BigEndian.AppendUint16(out, uint16(2+len(s.body)))
	out = append(out, s.body...)
	return append(out, s.coded...)
}

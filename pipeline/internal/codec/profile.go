package codec

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/kovidgoyal/imaging/prism/meta"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// maxProfileBytes is several times the largest press profile.
const maxProfileBytes = 16 << 20

var errBadProfile = errors.New("it is damaged or of an unknown kind")

// conversions remembers the last few profiles. A paint program puts the same
// one in thousands of sprites, and it takes longer to read than they do.
var conversions = struct {
	sync.Mutex
	byProfile map[[sha256.Size]byte]conversion
}{byProfile: map[[sha256.Size]byte]conversion{}}

func conversionFor(s colourSpace) (conversion, error) {
	if len(s.codePoints) == 4 {
		return codePointConversion([4]byte(s.codePoints))
	}
	key := sha256.Sum256(s.profile)
	conversions.Lock()
	defer conversions.Unlock()
	if c, ok := conversions.byProfile[key]; ok {
		return c, nil
	}
	profile := s.profile
	if s.deflated {
		profile = inflateProfile(profile)
	}
	c, err := profileConversion(profile)
	if err == nil {
		const remembered = 8
		if len(conversions.byProfile) == remembered {
			clear(conversions.byProfile)
		}
		conversions.byProfile[key] = c
	}
	return c, err
}

func codePointConversion(p [4]byte) (conversion, error) {
	const pq, hlg = 16, 18
	points := meta.CodingIndependentCodePoints{
		ColorPrimaries: p[0], TransferCharacteristics: p[1], MatrixCoefficients: p[2], VideoFullRange: p[3], IsSet: true,
	}
	c := conversion{points.PipelineToSRGB(), 3}
	switch {
	case p[1] == pq || p[1] == hlg:
		return c, errors.New("it is for high dynamic range")
	case c.pipeline == nil && !points.IsSRGB():
		return c, errBadProfile
	}
	return c, nil
}

// inflateProfile returns the profile in an iCCP chunk, or as much as can be read.
func inflateProfile(chunk []byte) []byte {
	_, stream, _ := bytes.Cut(chunk, []byte{0, 0}) // the name's end, and the method
	r, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		return nil
	}
	profile, _ := io.ReadAll(io.LimitReader(r, maxProfileBytes))
	return profile
}

func profileConversion(data []byte) (c conversion, err error) {
	defer func() {
		if recover() != nil {
			err = errBadProfile
		}
	}()
	if !countsFit(data) {
		return c, errBadProfile
	}
	profile, err := icc.DecodeProfile(bytes.NewReader(data))
	if err != nil {
		return c, errBadProfile
	}
	c.channels = map[icc.ColorSpace]int{icc.ColorSpaceGray: 1, icc.ColorSpaceRGB: 3, icc.ColorSpaceCMYK: 4}[profile.Header.DataColorSpace]
	// Colours outside sRGB are clipped, as a browser on an sRGB screen does.
	const clip, mapGamut, optimise = true, false, true
	// Inks are converted as Photoshop shows them to the artist.
	intent := icc.PerceptualRenderingIntent
	compensateBlack := c.channels == 4
	if compensateBlack {
		intent = icc.RelativeColorimetricRenderingIntent
	}
	c.pipeline, err = profile.CreateTransformerToSRGB(intent, compensateBlack, c.channels, clip, mapGamut, optimise)
	if err != nil {
		return c, errBadProfile
	}
	if !c.changesColours() {
		c.pipeline = nil
	}
	return c, nil
}

// countsFit checks the counts by which the library allocates memory before it
// looks whether the profile holds that much.
func countsFit(profile []byte) bool {
	const tagTable = 132
	if len(profile) < tagTable {
		return false
	}
	length := int64(len(profile))
	number := func(at int64) int64 { return int64(binary.BigEndian.Uint32(profile[at:])) }
	tags := number(tagTable - 4)
	if tagTable+12*tags > length {
		return false
	}
	for i := range tags {
		entry := tagTable + 12*i
		if number(entry+4)+number(entry+8) > length {
			return false
		}
	}
	for at := int64(tagTable); at+12 <= length; at++ {
		if string(profile[at:at+4]) == "curv" && number(at+4) == 0 && 2*number(at+8) > length {
			return false
		}
	}
	return true
}

package sample

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// timed adds a unit that has no unit.json: each animated PNG holds its own frames and timing.
func (all files) timed(folder string, unit figure) {
	add := func(name string, at func(float64) pose, plays uint32, durations ...uint16) {
		all[folder+name+".apng"] = func() ([]byte, error) {
			frames := make([]canvas, len(durations))
			for i := range frames {
				frames[i] = unit.frame(80, at(float64(i)/float64(len(frames))), southEast.yaw, southEast.pitch)
			}
			return encodeAnimation(frames, durations, plays)
		}
	}
	const forever, once = 0, 1
	add("idle", idle, forever, 400, 150, 400, 150)
	add("walk", walk, forever, 90, 240, 90, 90, 120, 90) // A limp.
	add("attack", attack, once, 120, 400, 50, 260, 140)
}

// encodeAnimation writes an APNG of frames that have one size and some clear pixels. Durations are in milliseconds.
func encodeAnimation(frames []canvas, durations []uint16, plays uint32) ([]byte, error) {
	const signatureAndHeader, chunkOverhead = 33, 12
	var out []byte
	var sequence uint32
	for i, frame := range frames {
		still, err := encode(frame.RGBA)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			out = slices.Concat(still[:signatureAndHeader], chunk("acTL", words(uint32(len(frames)), plays)))
		}
		delay := uint32(durations[i])<<16 | 1000
		control := words(sequence, uint32(frame.Rect.Dx()), uint32(frame.Rect.Dy()), 0, 0, delay)
		// The two zeros make the frame replace the one before.
		out = append(out, chunk("fcTL", append(control, 0, 0))...)
		sequence++
		for rest := still[signatureAndHeader:]; string(rest[4:8]) == "IDAT"; {
			length := binary.BigEndian.Uint32(rest)
			pixels := rest[8:][:length]
			rest = rest[length+chunkOverhead:]
			if i == 0 {
				out = append(out, chunk("IDAT", pixels)...)
				continue
			}
			out = append(out, chunk("fdAT", append(words(sequence), pixels...))...)
			sequence++
		}
	}
	return append(out, chunk("IEND", nil)...), nil
}

func chunk(kind string, data []byte) []byte {
	body := append([]byte(kind), data...)
	return slices.Concat(words(uint32(len(data))), body, words(crc32.ChecksumIEEE(body)))
}

func words(values ...uint32) (out []byte) {
	for _, v := range values {
		out = binary.BigEndian.AppendUint32(out, v)
	}
	return out
}

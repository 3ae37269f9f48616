package gpu

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"

	"github.com/klauspost/compress/gzip"
)

// OpenGL's numbers for plain pixels.
const (
	glUnsignedByte = 0x1401
	glRGBA         = 0x1908
	glRGBA8        = 0x8058
)

// maxKTXBytes holds the largest picture that can be published, at a byte for each pixel.
const maxKTXBytes = 1 << 30

var errKTX = errors.New("it is not a KTX 1 file of one level")

// texture is what a KTX 1 file of one level holds, top row first.
type texture struct {
	glFormat uint32
	size     image.Point
	data     []byte
}

type ktxHeader struct {
	Magic                                        [12]byte
	ByteOrder                                    uint32
	Type, TypeSize, Format, Internal, BaseFormat uint32
	W, H, Depth, Layers, Faces, Levels           uint32
	KeyValueBytes                                uint32
}

var ktxMagic = [12]byte([]byte("\xabKTX 11\xbb\r\n\x1a\n"))

const ktxByteOrder = 0x04030201

func (t texture) writeKTX(w io.Writer) error {
	h := ktxHeader{
		Magic: ktxMagic, ByteOrder: ktxByteOrder, TypeSize: 1, Internal: t.glFormat, BaseFormat: glRGBA,
		W: uint32(t.size.X), H: uint32(t.size.Y), Faces: 1, Levels: 1,
	}
	if t.glFormat == glRGBA8 {
		h.Type, h.Format = glUnsignedByte, glRGBA
	}
	start, err := binary.Append(nil, binary.LittleEndian, h)
	if err != nil {
		return err
	}
	_, err = w.Write(binary.LittleEndian.AppendUint32(start, uint32(len(t.data))))
	if err != nil {
		return err
	}
	_, err = w.Write(t.data)
	return err
}

func readKTX(file []byte) (texture, error) {
	var h ktxHeader
	read, err := binary.Decode(file, binary.LittleEndian, &h)
	start := int64(read) + int64(h.KeyValueBytes) + 4
	if err != nil || h.Magic != ktxMagic || h.ByteOrder != ktxByteOrder || h.W == 0 || h.H == 0 || start > int64(len(file)) {
		return texture{}, errKTX
	}
	length := int64(binary.LittleEndian.Uint32(file[start-4:]))
	if start+length > int64(len(file)) {
		return texture{}, errKTX
	}
	return texture{h.Internal, image.Pt(int(h.W), int(h.H)), file[start : start+length]}, nil
}

// gzipped returns the file that is published. It holds no name and no time.
func (t texture) gzipped() ([]byte, error) {
	const level = 8
	var file bytes.Buffer
	w, err := gzip.NewWriterLevel(&file, level)
	if err != nil {
		return nil, err
	}
	err = errors.Join(t.writeKTX(w), w.Close())
	return file.Bytes(), err
}

func readGzipped(file []byte) (texture, error) {
	r, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		return texture{}, err
	}
	inflated, err := io.ReadAll(io.LimitReader(r, maxKTXBytes))
	if err != nil {
		return texture{}, err
	}
	return readKTX(inflated)
}

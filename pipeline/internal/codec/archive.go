package codec

import (
	"archive/zip"
	"bytes"
	"errors"
	"image"
	"io"
	"io/fs"
	"strings"

	"spritekiln/budget/size"
)

// Krita and OpenRaster documents are zip archives that hold their merged picture as a PNG.
var (
	kritaReader      = archiveReader("kra", "Krita", "application/x-krita", "Save it from Krita as a .kra document. A .krz archive leaves the merged picture out.")
	openRasterReader = archiveReader("ora", "OpenRaster", "image/openraster", "Save it again from a newer paint program, or export it as a PNG.")
)

const (
	zipMagic   = "PK\x03\x04"
	mergedName = "mergedimage.png"
)

func archiveReader(format, name, mediaType, noPictureFix string) reader {
	return reader{
		format: format,
		name:   name,
		// The first entry tells the kind, even of an archive that is cut short.
		magic:      []string{zipMagic + strings.Repeat("?", 26) + "mimetype" + mediaType},
		recognises: func(data []byte) bool { return hasMediaType(data, mediaType) },
		config:     archiveConfig,
		survey: func(data []byte) traits {
			merged, err := mergedPNG(data)
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return traits{refused: refusal("Cannot be read: the "+name+" document holds no merged picture.", noPictureFix)}
			case err != nil:
				// The header or the pixels then fail, and say why.
				return traits{}
			}
			t := pngReader.survey(merged)
			return traits{refused: t.refused, cutShort: t.cutShort, deep: t.deep, colours: t.colours}
		},
		decode: func(data []byte) (image.Image, error) {
			merged, err := mergedPNG(data)
			if err != nil {
				return nil, err
			}
			return pngReader.decode(merged)
		},
	}
}

// openEntry opens one file in an archive, and returns its expanded size.
// Reading past that size fails.
func openEntry(data []byte, name string) (io.ReadCloser, uint64, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		// An archive's list of files is at its very end.
		return nil, 0, io.ErrUnexpectedEOF
	}
	for _, entry := range archive.File {
		if entry.Name == name {
			r, err := entry.Open()
			return r, entry.UncompressedSize64, err
		}
	}
	return nil, 0, fs.ErrNotExist
}

func hasMediaType(data []byte, mediaType string) bool {
	if !startsWith(data, zipMagic) {
		return false
	}
	r, _, err := openEntry(data, "mimetype")
	if err != nil {
		return false
	}
	defer r.Close()
	found, _ := io.ReadAll(io.LimitReader(r, int64(len(mediaType))))
	return string(found) == mediaType
}

func archiveConfig(r io.Reader) (image.Config, error) {
	var data bytes.Buffer
	if _, err := io.Copy(&data, r); err != nil {
		return image.Config{}, err
	}
	return mergedConfig(data.Bytes())
}

func mergedConfig(data []byte) (image.Config, error) {
	r, _, err := openEntry(data, mergedName)
	if err != nil {
		return image.Config{}, err
	}
	defer r.Close()
	return pngReader.config(io.LimitReader(r, 2*maxProfileBytes))
}

// mergedPNG expands the merged picture, if it is within the limits and no
// larger than a PNG of its width and height could be.
func mergedPNG(data []byte) ([]byte, error) {
	c, err := mergedConfig(data)
	if err != nil {
		return nil, err
	}
	if err := (Header{W: c.Width, H: c.Height}).withinLimits(size.FileBytes(len(data))); err != nil {
		return nil, err
	}
	r, length, err := openEntry(data, mergedName)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	const mostBytesPerPixel = 9
	if length > min(uint64(MaxFileBytes), uint64(mostBytesPerPixel*c.Width*c.Height+maxProfileBytes)) {
		return nil, errors.New("its merged picture expands past the limit for its size")
	}
	return io.ReadAll(r)
}

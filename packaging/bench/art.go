//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
)

// copyArt copies a project's settings and art, and picks a sprite of the copy to
// change. Links become files, so that no change can reach the original.
func copyArt(ctx context.Context, from, to string) (*sprite, error) {
	p, err := project.Open(from)
	if err != nil {
		return nil, err
	}
	sources, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	if len(sources.Files) == 0 {
		return nil, errors.New(from + " holds no art")
	}
	if err := copyFile(p.Path(project.SettingsFile), filepath.Join(to, project.SettingsFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var chosen *sprite
	// Starting half-way gives a typical sprite rather than the first icon.
	middle := len(sources.Files) / 2
	for _, f := range slices.Concat(sources.Files[middle:], sources.Files[:middle]) {
		path := filepath.Join(to, filepath.FromSlash(f.Path))
		if err := errors.Join(ctx.Err(), copyFile(f.Disk, path)); err != nil {
			return nil, err
		}
		if chosen == nil && f.Kind == asset.KindSprite {
			chosen = openSprite(path)
		}
	}
	return chosen, nil
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}

// removeOutput takes away all that an earlier run could lend to the next.
func removeOutput(dir string) (err error) {
	for _, name := range []string{project.CacheDir, project.DistDir, project.BaseDir, lock.File} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	return err
}

type sprite struct {
	path     string
	original []byte
	pixels   *image.NRGBA
	visible  int // The offset of a pixel that shows.
}

// openSprite returns nil unless the file is a PNG with something drawn in it.
func openSprite(path string) *sprite {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	pixels := image.NewNRGBA(img.Bounds())
	draw.Draw(pixels, pixels.Rect, img, img.Bounds().Min, draw.Src)
	for i := 0; i < len(pixels.Pix); i += 4 {
		if pixels.Pix[i+3] > 127 {
			return &sprite{path, data, pixels, i}
		}
	}
	return nil
}

// change saves the sprite with one pixel a little different from last time.
func (s *sprite) change() error {
	s.pixels.Pix[s.visible]++
	var out bytes.Buffer
	if err := png.Encode(&out, s.pixels); err != nil {
		return err
	}
	return os.WriteFile(s.path, out.Bytes(), 0o666)
}

func (s *sprite) restore() error { return os.WriteFile(s.path, s.original, 0o666) }

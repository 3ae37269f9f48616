package preview

import (
	"cmp"
	"context"
	"image"
	"os"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// Store holds a build's files. A *pipeline.Result is one.
type Store interface {
	// Read fails with fs.ErrNotExist for a file that lives only on the CDN.
	Read(digest.File) ([]byte, error)
}

// Pictures decodes published files, and keeps the ones used last.
type Pictures struct {
	// decoding is held for one file at a time, so that racing down a list
	// cannot pile up sheets in memory.
	decoding sync.Mutex
	cache    *recent[digest.Content, *image.NRGBA]
}

// NewPictures returns a decoder that keeps at most limit bytes of pixels, or
// else the last picture alone.
func NewPictures(limit size.DecodedBytes) *Pictures {
	return &Pictures{cache: newRecent[digest.Content, *image.NRGBA](limit)}
}

// Load returns the pixels of a published file. They are shared and must not be
// changed.
func (p *Pictures) Load(ctx context.Context, store Store, f digest.File) (*image.NRGBA, error) {
	p.decoding.Lock()
	defer p.decoding.Unlock()
	if picture, ok := p.cache.get(f.Hash); ok {
		return picture, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	picture, err := published(store, f)
	if err != nil {
		return nil, err
	}
	p.cache.put(f.Hash, picture, min(size.Decoded(picture.Rect.Dx(), picture.Rect.Dy()), p.cache.limit))
	return picture, nil
}

func published(store Store, f digest.File) (*image.NRGBA, error) {
	data, err := store.Read(f)
	if err != nil {
		return nil, err
	}
	return source.DecodePublished(data)
}

// drawings reads artists' files as a build would. It keeps the last, since a file's
// sprites are asked for one after another.
type drawings struct {
	path    string
	version digest.Content
	sprites map[string]*image.NRGBA
}

// of returns a sprite as it is in its file, and the identity of the file's bytes. The
// picture is empty if the file no longer gives that sprite.
func (d *drawings) of(file project.File, sprite Sprite) (*image.NRGBA, digest.Content, error) {
	if d.path != file.Path {
		data, err := os.ReadFile(file.Disk)
		if err != nil {
			return nil, "", err
		}
		file.Data = sprite.Data
		sprites, err := source.DecodeScaled(file, data, sprite.Scale)
		if err != nil {
			return nil, "", err
		}
		*d = drawings{file.Path, digest.Of(data), sprites}
	}
	return cmp.Or(d.sprites[sprite.Name], &image.NRGBA{}), d.version, nil
}

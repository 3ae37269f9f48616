package preview

import (
	"context"
	"image"
	"os"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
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

// readSource returns an artist's file as a build would see it, and the identity
// of its bytes.
func readSource(disk string, alphaIsData bool) (*image.NRGBA, digest.Content, error) {
	data, err := os.ReadFile(disk)
	if err != nil {
		return nil, "", err
	}
	picture, err := source.Decode(data, alphaIsData)
	return picture, digest.Of(data), err
}

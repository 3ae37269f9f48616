package preview

import (
	"context"
	"fmt"
	"image"
	"math"
	"os"
	"runtime"
	"slices"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/source"
)

// Subject is what a thumbnail shows.
type Subject struct {
	// Disk is the picture's file.
	Disk string
	// Read gives the picture's bytes when Disk is empty.
	Read func() ([]byte, error)
	// Version changes whenever the picture does, like a content hash. With Disk
	// it is optional, and lets Cached answer.
	Version string
	// Columns and Rows make the thumbnail the first frame of a grid.
	Columns, Rows int
	// Crop, unless it is empty, is the part to show.
	Crop image.Rectangle
}

// SubjectOf describes an artist's file. The source is the zero value while no
// build has seen the file.
func SubjectOf(disk string, src asset.Source) Subject {
	s := Subject{Disk: disk, Version: string(src.Version)}
	if baked := src.First().Baked; baked != nil && !src.Derived {
		s.Columns, s.Rows = baked.Columns, baked.Rows
	}
	// The first of many sprites is a grid's first cell, or all of an animation's first frame.
	if sprite := src.First().Sprite; sprite != nil && len(src.Assets) > 1 {
		s.Crop.Max = sprite.Size.Point()
	}
	return s
}

// SubjectIn describes the art at a key: the artist's file if it is
// here, or else its published original.
func SubjectIn(r *pipeline.Result, path string) Subject {
	if file, here := r.Sources.Find(path); here {
		src, _ := r.Catalog.Source(path)
		return SubjectOf(file.Disk, src)
	}
	return PublishedSubject(r.Catalog, path, func(_ string, f digest.File) ([]byte, error) { return r.Read(f) })
}

// PublishedSubject describes the copy that a release holds of the picture at a path.
// read gets one of the release's files.
func PublishedSubject(c asset.Catalog, path string, read func(path string, f digest.File) ([]byte, error)) Subject {
	art := ArtAt(c, path)
	tier := art.Picture.Full()
	s := Subject{Version: string(art.Version) + path + string(tier.Original.Hash)}
	switch {
	case art.Asset.Baked != nil:
		s.Crop = tier.Frames(art.Asset.Baked.Grid)[0]
	case art.Asset.Sprite != nil && art.Path != path:
		// One of a file's many sprites is cut from its sheet.
		s.Crop = art.Crop
		path = art.Key
	}
	s.Read = func() ([]byte, error) {
		fetch := func(_ context.Context, path string, f digest.File) ([]byte, error) { return read(path, f) }
		data, _, err := source.Published(context.Background(), c, path, fetch)
		return data, err
	}
	return s
}

type thumbnailKey struct {
	disk, version       string
	columns, rows, side int
	crop                image.Rectangle
}

func (s Subject) key(side int) thumbnailKey {
	return thumbnailKey{s.Disk, s.Version, s.Columns, s.Rows, side, s.Crop}
}

// Thumbnails makes small pictures in the background. It needs no closing: its
// workers run only while there are requests.
type Thumbnails struct {
	cache *recent[thumbnailKey, *image.RGBA]

	mu      sync.Mutex
	waiting []*thumbnailRequest
	idle    int // workers that may still start
}

type thumbnailRequest struct {
	cancelled func() error
	run       func()
}

// NewThumbnails returns a service that keeps at most limit bytes of thumbnails.
func NewThumbnails(limit size.DecodedBytes) *Thumbnails {
	// Each worker holds one decoded original, so more cores must not mean more memory.
	return &Thumbnails{cache: newRecent[thumbnailKey, *image.RGBA](limit), idle: min(3, runtime.GOMAXPROCS(0))}
}

// Cached returns the thumbnail if it is at hand, or nil. It touches no disk, so
// a recycled cell can call it to fill without a flicker.
func (t *Thumbnails) Cached(s Subject, side int) *image.RGBA {
	picture, _ := t.cache.get(s.key(side))
	return picture
}

// Load calls done on a worker with a side × side picture, the subject centred
// on a clear ground, unless ctx ends first. The newest request is served first,
// because that is what has just scrolled into sight. The picture is shared and
// must not be changed.
func (t *Thumbnails) Load(ctx context.Context, s Subject, side int, done func(*image.RGBA, error)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.waiting) == cap(t.waiting) {
		t.waiting = slices.DeleteFunc(t.waiting, func(r *thumbnailRequest) bool { return r.cancelled() != nil })
	}
	t.waiting = append(t.waiting, &thumbnailRequest{ctx.Err, func() {
		if picture, err := t.render(s, side); ctx.Err() == nil {
			done(picture, err)
		}
	}})
	if t.idle > 0 {
		t.idle--
		go t.work()
	}
}

func (t *Thumbnails) work() {
	for r := t.next(); r != nil; r = t.next() {
		if r.cancelled() == nil {
			r.run()
		}
	}
}

// next returns the newest request, or retires the worker.
func (t *Thumbnails) next() *thumbnailRequest {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := len(t.waiting)
	if n == 0 {
		t.idle++
		return nil
	}
	r := t.waiting[n-1]
	t.waiting = slices.Delete(t.waiting, n-1, n)
	return r
}

func (t *Thumbnails) render(s Subject, side int) (*image.RGBA, error) {
	if s.Disk != "" {
		s.Read = func() ([]byte, error) { return os.ReadFile(s.Disk) }
	}
	if s.Version == "" {
		info, err := os.Stat(s.Disk)
		if err != nil {
			return nil, err
		}
		s.Version = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	if picture := t.Cached(s, side); picture != nil {
		return picture, nil
	}
	data, err := s.Read()
	if err != nil {
		return nil, err
	}
	src, err := source.Decode(data, false)
	if err != nil {
		return nil, err
	}
	if !s.Crop.Empty() {
		src = Part(src, s.Crop)
	}
	picture := Thumbnail(Part(src, image.Rect(0, 0, src.Rect.Dx()/max(1, s.Columns), src.Rect.Dy()/max(1, s.Rows))), side)
	t.cache.put(s.key(side), picture, size.Decoded(side, side))
	return picture, nil
}

// Thumbnail centres src in a clear square. Small art grows by a whole factor so
// that it stays crisp; large art loses its clear border before it is reduced.
func Thumbnail(src *image.NRGBA, side int) *image.RGBA {
	if max(src.Rect.Dx(), src.Rect.Dy()) <= side {
		return centred(src, side, float64(side))
	}
	return centred(Part(src, drawnBox(src)), side, 1)
}

func centred(src *image.NRGBA, side int, maxZoom float64) *image.RGBA {
	zoom := min(maxZoom, float64(side)/float64(max(1, src.Rect.Dx(), src.Rect.Dy())))
	if zoom > 1 {
		zoom = math.Floor(zoom)
	}
	corner := func(length int) float64 { return float64((side - int(float64(length)*zoom+0.5)) / 2) }
	dst := image.NewRGBA(image.Rect(0, 0, side, side))
	sample(dst, src.Rect.Size(), rowsOf(src), corner(src.Rect.Dx()), corner(src.Rect.Dy()), zoom)
	return dst
}

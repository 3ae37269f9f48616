package compare

import (
	"context"
	"image"

	"spritekiln/pipeline"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/preview"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// show opens one tier of the sheet or image at path, or closes in on the sprite there.
func (b *compareGrid) show(r *pipeline.Result, path string, tier int) {
	art := preview.ArtAt(r.Catalog, path)
	var sprite image.Rectangle
	if !art.Crop.Empty() {
		sprite = art.Picture.RectAt(tier, format.RectOf(art.Crop))
	}
	if art.Key != b.key || tier != b.tier {
		b.rest()
	}
	if path != b.path || sprite != b.sprite || tier != b.tier {
		b.camera.ZoomToFit()
		b.camera.Focus(sprite)
	}
	b.result = r
	b.path = path
	b.key = art.Key
	b.tier = tier
	b.sprite = sprite
	b.picture = art.Picture
	b.flipped = false
	contest := digest.RecipeOf(b.key, b.picture.Tiers[tier].Original, b.picture.Encoding, r.Project.Settings.Rules)
	if contest != b.contest {
		b.contest = contest
		b.load()
	}
	b.paint()
}

// load shows the original and any known winner at once, and then goes on to what has to be encoded.
func (b *compareGrid) load() {
	r, key, tier := b.result, b.key, b.tier
	b.textures.rest()
	b.await(func(ctx context.Context) (preview.Encodes, error) { return preview.Known(ctx, r, key, tier) })
}

// loadMore encodes what is in sight, and nothing else.
func (b *compareGrid) loadMore() {
	r, e := b.result, b.tuner.encodes
	switch {
	case e.Source == nil:
	case b.onGPU():
		b.textures.load(r, e)
	case e.Partial && !b.loading.Running():
		b.await(func(ctx context.Context) (preview.Encodes, error) { return e.Complete(ctx, r) })
	}
}

func (b *compareGrid) await(work func(context.Context) (preview.Encodes, error)) {
	view.Run(b.host, &b.loading, work, func(e preview.Encodes, err error) {
		b.unread = ""
		if err != nil {
			b.unread = viewer.ExplainUnread(b.host, b.key, err)
		}
		if e.Source != b.encodes.Source {
			b.textures.rest()
		}
		b.tuner.start(e)
		b.loadMore()
	})
}

func (b *compareGrid) rest() {
	b.loading.Stop()
	b.textures.rest()
	b.contest = ""
	b.unread = ""
	b.wiped = -1
	b.tuner.start(preview.Encodes{})
}

// showTrial shows the tuner's encodes, with its trial in place if it has one.
func (b *compareGrid) showTrial() {
	b.encodes = b.tuner.encodes
	b.tried = -1
	if trial := b.tuner.trial; trial != nil {
		b.encodes = b.encodes.With(*trial)
		b.tried = b.encodes.Place(*trial)
		b.wiped = b.tried
		b.flipped = false
	}
	b.paint()
}

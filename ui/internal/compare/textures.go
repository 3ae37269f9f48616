package compare

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// textures holds a picture in each GPU format, and the line that says who gets those.
type textures struct {
	host    view.Host
	changed func()
	loading view.Task
	// found grows in the order of size.GPUFormats.
	found []preview.Texture

	note    *kit.Paragraph
	content fyne.CanvasObject
}

func newTextures(host view.Host, changed func()) *textures {
	t := &textures{host: host, changed: changed, note: kit.NewParagraph("", look.Muted).Small()}
	settings := kit.Button("Settings", nil, func() { host.Show(view.Settings, "") })
	t.content = viewer.Frame(kit.Inset(look.Gap+2, look.Tight, kit.Row(look.Gap, kit.Grow(t.note), settings)))
	return t
}

// load finds the formats that are still to come, one after another.
func (t *textures) load(r *pipeline.Result, e preview.Encodes) {
	if t.loading.Running() || len(t.found) == len(size.GPUFormats) {
		return
	}
	f := size.GPUFormats[len(t.found)]
	view.Run(t.host, &t.loading, func(ctx context.Context) (preview.Texture, error) {
		return e.Texture(ctx, r, f)
	}, func(texture preview.Texture, err error) {
		if err != nil {
			texture = preview.Texture{Format: f, Reason: viewer.ExplainUnread(t.host, e.Key, err)}
		}
		t.found = append(t.found, texture)
		t.load(r, e)
		t.changed()
	})
}

func (t *textures) rest() {
	t.loading.Stop()
	t.found = nil
}

// describe sets the line for a tier, and returns an entry for each format. on holds those that are published.
func (t *textures) describe(e preview.Encodes, tier asset.Tier, path string, on []size.GPUFormat) (entries []entry) {
	var download size.FileBytes
	others := fmt.Sprintf("%s of memory", tier.Memory())
	if tier.Winner != nil {
		download = tier.Winner.Bytes
		others = fmt.Sprintf("%s to download and %s, as %s", download, others, viewer.Winner(tier))
	}
	if len(on) == 0 {
		t.note.SetText("A preview: GPU textures are off, and need WebGL. Today this picture takes " + others + ".")
	} else {
		t.note.SetText("Devices that draw one of these get it in place of the winner. On others it takes " + others + ".")
	}
	for i, f := range size.GPUFormats {
		if i < len(t.found) {
			entries = append(entries, textureEntry(e, t.found[i], path, slices.Contains(on, f), download))
		} else {
			entries = append(entries, entry{name: f.Name(), pending: true})
		}
	}
	return entries
}

package compare

import (
	"bytes"
	"fmt"
	"image"
	"strings"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/gpu"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer/viewertest"
)

func openTextures(t *testing.T, h *viewtest.Host, v *View) {
	t.Helper()
	viewtest.Tap(t, v.Content(), texturesTab)
	h.Until(t, "the textures", func() bool { return len(v.grid.textures.found) == len(size.GPUFormats) })
}

func TestAPreviewOfATextureIsWhatABuildThenPublishes(t *testing.T) {
	p := viewertest.Empty(t)
	// Its edges cross blocks, so that alpha is damaged.
	p.Draw(valley, viewertest.Blob(96, 64, image.Rect(9, 7, 86, 57), 5))
	p.Edit(project.SetRule(valley, "min_score", 40))
	h, v := open(t, p.Build(progress.Compress), valley)
	if v.grid.textures.loading.Running() || len(v.grid.textures.found) > 0 {
		t.Error("textures were encoded before anyone asked")
	}
	openTextures(t, h, v)
	bc7 := v.grid.panesInUse()[1]
	words, scene := viewtest.Words(bc7.content), bc7.viewer.Scene()
	if all := viewtest.Words(v.Content()); strings.Contains(all, "Winner") || !strings.Contains(all, "GPU textures are off") {
		t.Errorf("the page says:\n%s", all)
	}

	p.Edit(project.Set("gpu.formats", []string{"bc7"}))
	r := p.Build(progress.Compress)
	tier := preview.ArtAt(r.Catalog, valley).Picture.Full()
	published := tier.GPU[size.BC7].Variant
	for _, phrase := range []string{
		"BC7\nOff", published.Bytes.String(), tier.Held(size.BC7).String() + " memory", "25% of the memory", "Blocks of 4 × 4",
		fmt.Sprintf("Score %d", int(published.Damage.Score)), fmt.Sprintf("Alpha max %.0f", published.Damage.AlphaMax),
	} {
		if !strings.Contains(words, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, words)
		}
	}
	file, err := r.Read(published.File)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := gpu.Decode(t.Context(), file)
	if err != nil || !scene.Premultiplied || !bytes.Equal(scene.Picture.Pix, decoded.Pix) {
		t.Errorf("the picture is not the published file's: %v", err)
	}
	v.Update(r)
	await(t, h, v, "BC7\nOn")
}

func TestAPictureThatStaysAsItIsSaysWhy(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	const logo, hills = "artwork/logo.png", "blend/hills.png"
	p := viewertest.Empty(t)
	for i, path := range []string{valley, logo, hills} {
		p.Draw(path, viewertest.Blob(96, 64, image.Rect(8, 8, 88, 56), 5+i))
	}
	p.Edit(project.SetRule(logo, "lossless", true), project.SetRule(valley, "min_score", 99))
	h, v := open(t, p.Build(progress.Pack), valley)
	openTextures(t, h, v)
	await(t, h, v, "ASTC needs Arm's astcenc", "apt install astcenc", "BC7\nNot used", "No block size keeps its quality floor. The best is BC7.")
	if v.grid.panesInUse()[1].viewer.Scene().Picture == nil {
		t.Error("the best that was tried is not shown")
	}
	v.Reveal(logo)
	await(t, h, v, "lossless by a rule. Every GPU format is lossy.")
	v.Reveal(hills)
	await(t, h, v, "A shader reads its channels as numbers")
}

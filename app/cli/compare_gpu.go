package cli

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/gpu"
	"spritekiln/pipeline/format"
	"spritekiln/preview"
)

// comparedTexture is one GPU format in the JSON of kiln compare.
type comparedTexture struct {
	Format size.GPUFormat `json:"format"`
	// Texture is what a build would publish.
	Texture *textureFigures `json:"texture,omitempty"`
	// Failed is the smallest block that misses the floor.
	Failed *textureFigures `json:"failed,omitempty"`
	// Unserved and Reason say why there is no Texture.
	Unserved asset.Unserved `json:"unserved,omitempty"`
	Reason   string         `json:"reason,omitempty"`
}

type textureFigures struct {
	*gpu.Candidate
	Label string `json:"label"`
	Word  string `json:"word"`
}

func figuresOfTexture(c *gpu.Candidate) *textureFigures {
	if c == nil {
		return nil
	}
	return &textureFigures{c, c.Label(), c.Word()}
}

func gpuFormatsNamed(names []string) (formats []size.GPUFormat, err error) {
	for _, name := range names {
		f := size.GPUFormat(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(size.GPUFormats, f) {
			return nil, usagef("--gpu has %q, and takes astc, bc7 or both", name)
		}
		formats = append(formats, f)
	}
	slices.Sort(formats)
	return slices.Compact(formats), nil
}

func compareTextures(ctx context.Context, c compress.Comparison, formats []size.GPUFormat) (all []comparedTexture, err error) {
	for _, f := range formats {
		t, err := preview.TextureOfFile(ctx, c, f)
		if err != nil {
			return nil, err
		}
		compared := comparedTexture{Format: f, Unserved: t.Unserved, Reason: t.Reason, Failed: figuresOfTexture(t.Shown)}
		if t.Unserved == "" {
			compared.Texture = figuresOfTexture(t.Shown)
			compared.Failed = figuresOfTexture(t.Larger)
		}
		all = append(all, compared)
	}
	return all, nil
}

func (t comparedTexture) encodes() []*textureFigures {
	return slices.DeleteFunc([]*textureFigures{t.Texture, t.Failed}, func(f *textureFigures) bool { return f == nil })
}

func (t comparedTexture) addFiles(files map[string][]byte) error {
	for _, e := range t.encodes() {
		var drawn bytes.Buffer
		if err := png.Encode(&drawn, gpu.Straight(e.Pixels)); err != nil {
			return err
		}
		files[e.Name+".png"] = drawn.Bytes()
		files[e.Name+"."+format.TextureExtension] = e.Data
	}
	return nil
}

// writeComparedTextures gives them a table of their own, since they are in no contest.
func writeComparedTextures(w io.Writer, textures []comparedTexture) {
	if len(textures) == 0 {
		return
	}
	fmt.Fprintln(w, "\nGPU textures are published beside the winner, for devices that draw them with WebGL.")
	if slices.ContainsFunc(textures, func(t comparedTexture) bool { return len(t.encodes()) > 0 }) {
		fmt.Fprintln(w, "\nTexture\tBytes\tScore\tColour\tAlpha max\tmean\tLeak max\tMemory\t")
	}
	for _, t := range textures {
		for _, e := range t.encodes() {
			verdict := "under the floor"
			if e == t.Texture {
				verdict = "used"
			}
			fmt.Fprintf(w, "%s\t%s\t%s\t%.1f dB\t%.0f\t%.2f\t%.0f\t%s\t%s\n", e.Label, size.Count(e.Bytes), scoreText(e.Score),
				e.PSNR, e.Alpha.Max, e.Alpha.Mean, math.Ceil(e.Hidden.Max), e.Memory, verdict)
		}
	}
	for _, t := range textures {
		if t.Reason != "" {
			fmt.Fprintf(w, "\n%s is not used. %s\n", t.Format.Name(), t.Reason)
		}
	}
}

package advice_test

import (
	"testing"

	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

func TestALimitWaitsForTexturesOnlyIfTheyCouldChangeIt(t *testing.T) {
	// The sheet takes 4 MB as it is, and 1 MB as a texture.
	served := map[size.GPUFormat]asset.Texture{size.ASTC: {Variant: &asset.Variant{}, Block: format.Size{W: 4, H: 4}}}
	for name, c := range map[string]struct {
		device     string
		memoryMB   float64
		textures   map[size.GPUFormat]asset.Texture
		ok, unsure bool
	}{
		"fits as it is":       {device: "2 GB phone", memoryMB: 4, ok: true},
		"might fit":           {device: "2 GB phone", memoryMB: 2, unsure: true},
		"fits as a texture":   {device: "2 GB phone", memoryMB: 2, textures: served, ok: true},
		"too large even so":   {device: "2 GB phone", memoryMB: 0.9, textures: served},
		"draws no GPU format": {device: "Canvas", memoryMB: 2, textures: served},
	} {
		tier := asset.Tier{Scale: 1, Size: format.Size{W: 1000, H: 1000}, GPU: c.textures}
		sheet := asset.Picture{Kind: asset.KindSheet, Group: "icons/ui", Tiers: []asset.Tier{tier}}
		catalog := asset.Catalog{"icons/ui": {Pictures: map[string]asset.Picture{format.SheetPath("icons/ui", 0): sheet}}}
		s := project.Defaults()
		s.GPU.Formats = []size.GPUFormat{size.ASTC}
		s.Devices = []project.Device{{Name: "Canvas", CeilingMB: 100}}
		s.Limits = []project.Limit{{Name: name, Devices: []string{c.device}, MemoryMB: &c.memoryMB}}
		standings, broken := advice.Limits(catalog, s)
		failed := append(broken, advice.Unjudged(standings)...).Failed()
		if got := standings[0]; got.OK != c.ok || got.Unsure != c.unsure || failed == c.ok {
			t.Errorf("got %+v and %v", got, broken)
		}
	}
}

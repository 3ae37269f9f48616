package project

import (
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// dataEndings end the names of pictures whose colour channels are numbers.
var dataEndings = []string{"normal", "mask", "splat"}

// Exactness says why each of a group's images is kept exact, by the asset's name. It
// leaves out those that may be lossy. An animation is kept exact if any part of it is,
// so that it does not flicker, and no new frame can make the others lossy.
func (s Settings) Exactness(g asset.Group) map[string]asset.Exactness {
	rules := s.ruleSet()
	exact := map[string]asset.Exactness{}
	animations := map[string]asset.Exactness{}
	var undecided []asset.Asset
	for path, a := range g.Assets() {
		if a.Sprite == nil && !a.Kind.HasPicture() {
			continue
		}
		t := rules.treatment(path)
		own := t.Exactness(path, a)
		if t.Variants && own.Kept() {
			exact[a.Name] = own
		}
		if t.Variants {
			continue
		}
		if !own.Kept() {
			if !t.Lossy {
				undecided = append(undecided, a)
			}
			continue
		}
		exact[a.Name] = own
		if first := animations[a.Animation()]; !first.Kept() || path < first.Path {
			animations[a.Animation()] = own
		}
	}
	delete(animations, "")
	for _, a := range undecided {
		if shared := animations[a.Animation()]; shared.Kept() {
			exact[a.Name] = shared.Through(asset.SameAnimation)
		}
	}
	return exact
}

// Exactness says why the image at a path is kept exact for its own sake, if it is.
func (t Treatment) Exactness(path string, a asset.Asset) asset.Exactness {
	name := format.Lower(format.Stem(path))
	switch {
	case t.Lossy:
	case t.Lossless:
		return asset.Exactness{Cause: asset.ByRule, Path: path}
	case a.Normals || slices.ContainsFunc(dataEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }):
		return asset.Exactness{Cause: asset.NamedAsData, Path: path}
	case a.PixelArt():
		return asset.Exactness{Cause: asset.PixelArt, Path: path}
	}
	return asset.Exactness{}
}

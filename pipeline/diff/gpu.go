package diff

import (
	"cmp"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
)

// OnGPU weighs the change of a file for a device that draws a GPU format. The weights are
// those of its Whole or, if it stands alone, its own.
func OnGPU(f size.GPUFormat, before, after asset.Catalog, from, to string) (old, latest Weight) {
	if cmp.Or(from, to) == project.SettingsFile {
		return releaseWeight(before, f), releaseWeight(after, f)
	}
	was, is := fileIn(before, from), fileIn(after, to)
	was.gpu = f
	is.gpu = f
	if whole := wholeOf(was, is); whole != nil {
		return whole.Before, whole.After
	}
	old, _ = was.weight(0)
	latest, _ = is.weight(0)
	return old, latest
}

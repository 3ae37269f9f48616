package advice

import (
	"fmt"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
)

// Unencoded is why a picture stays as it is when its texture could not be made here.
const Unencoded = "unencoded"

// WhyItStays returns a few words for a sheet's Stays, such as "kept exact".
func WhyItStays(stays string) string {
	if stays == Unencoded {
		return "not encoded here"
	}
	return asset.Unserved(stays).Phrase()
}

// Staying says how many of a match's pictures have no texture, and why. It is empty if none.
func Staying(r budget.Report) string {
	counts, held := map[string]int{}, map[string]size.DecodedBytes{}
	for _, s := range r.Sheets {
		counts[s.Stays]++
		held[s.Stays] += s.Held
	}
	var parts []string
	for _, why := range append(slices.Clone(asset.Reasons), Unencoded) {
		if stays := string(why); counts[stays] > 0 {
			parts = append(parts, fmt.Sprintf("%s %s (%s)", size.Plural(counts[stays], "picture"), WhyItStays(stays), held[stays]))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "Still at w × h × 4: " + strings.Join(parts, ", ") + "."
}

// FormatText says which GPU format a verdict counts, and what that takes. It is empty if
// none of the formats that are counted could matter.
func FormatText(v budget.Verdict, counted []size.GPUFormat) string {
	const needs = "%s needs WebGL and the loader's PixiJS or Phaser adapter."
	missing := slices.DeleteFunc(v.Device.Formats(), func(f size.GPUFormat) bool { return slices.Contains(counted, f) })
	switch {
	case v.GPU != "" && v.Device.GPU == budget.EitherGPU:
		return fmt.Sprintf(needs+" This may be a phone or a desktop, so it is the worse of the two.", v.GPU.Name())
	case v.GPU != "":
		return fmt.Sprintf(needs+" A 2D canvas holds w × h × 4.", v.GPU.Name())
	case len(counted) == 0:
		return ""
	case v.Device.GPU == "":
		return "No GPU format is set for this device, so it holds w × h × 4, as a 2D canvas does."
	case len(missing) > 0:
		return fmt.Sprintf("This device may draw only %s, which is not published, so it holds w × h × 4.", missing[0].Name())
	}
	return ""
}

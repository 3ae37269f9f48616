package advice

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
)

const (
	// advised is how many of the largest units, and of other art, get advice of their own.
	advised    = 3
	gpuKey     = "gpu.formats"
	paddingKey = "pack.padding"
)

// singles tries each setting by itself. One that does nothing has no Changes, or saves nothing.
func (a *adviser) singles() []Advice {
	list := []Advice{a.try(a.tight()), a.try(a.cutSheets()), a.try(a.gpu())}
	if a.before.Outcome == budget.Fits {
		return list
	}
	list = append(list,
		a.mildest(a.animationTier(0.75), a.animationTier(0.5)),
		a.mildest(a.packTier(0.75), a.packTier(0.5)),
		a.try(a.shrink()),
		a.mildest(a.padding(a.settings.Pack.Padding/2), a.padding(usualPadding)),
	)
	for _, art := range a.scalable() {
		list = append(list, a.mildest(art.scale(0.75), art.scale(0.5)))
	}
	return append(list, a.byUnit()...)
}

func (a *adviser) tight() Advice {
	if a.settings.Animations.Tight {
		return Advice{}
	}
	return Advice{
		Title:   "Trim the empty space round each frame",
		Detail:  "No visible pixel changes.",
		Price:   Free,
		Changes: []project.Change{project.Set("animations.tight", true)},
	}
}

func (a *adviser) cutSheets() Advice {
	if !a.settings.Pack.PowerOfTwo {
		return Advice{}
	}
	return Advice{
		Title:   "Cut each atlas to what it holds",
		Detail:  "No pixel changes. Its sides are then not powers of two, which WebGL 1 needs for mipmaps.",
		Price:   Free,
		Changes: []project.Change{project.Set("pack.power_of_two", false)},
	}
}

func setsGPU(c project.Change) bool { return c.Key == gpuKey }

// gpu adds the formats that the device may draw.
func (a *adviser) gpu() Advice {
	formats := slices.Clone(a.settings.GPU.Formats)
	var names []string
	detail := []string{"They stay compressed in memory, but need WebGL and the loader's PixiJS or Phaser adapter. Exact art stays as it is."}
	for _, f := range a.before.Device.Formats() {
		if slices.Contains(formats, f) {
			continue
		}
		formats = append(formats, f)
		names = append(names, f.Name())
		if lack := lacking(f); lack != "" {
			detail = append(detail, lack)
		}
	}
	if len(names) == 0 {
		return Advice{}
	}
	slices.Sort(formats)
	return Advice{
		Title:   fmt.Sprintf("Also publish %s textures", strings.Join(names, " and ")),
		Detail:  strings.Join(detail, " "),
		Price:   LargerDownload,
		Changes: []project.Change{project.Set(gpuKey, formats)},
	}
}

func (a *adviser) animationTier(fraction float64) Advice {
	return tier("animations.tiers", "animations", a.settings.Animations.Tiers, fraction)
}

func (a *adviser) packTier(fraction float64) Advice {
	return tier("pack.tiers", "atlases and loose images", a.settings.Pack.Tiers, fraction)
}

// tier adds a tier at a fraction of the smallest there is.
func tier(key, art string, tiers []float64, fraction float64) Advice {
	percent := math.Round(tiers[len(tiers)-1] * fraction * 100)
	if percent < smallestPercent {
		return Advice{}
	}
	// There can be four tiers, so a fifth takes the place of the fourth.
	tiers = append(slices.Clone(tiers[:min(len(tiers), 3)]), percent/100)
	return Advice{
		Title:   fmt.Sprintf("Also publish the %s at %g%% size", art, percent),
		Detail:  "Only a device that is short of memory uses the smaller copies.",
		Price:   SofterWhenShort,
		Changes: []project.Change{project.Set(key, tiers)},
	}
}

func (a *adviser) shrink() Advice {
	if a.settings.Animations.Shrink {
		return Advice{}
	}
	return Advice{
		Title:   "Shrink each unit to the frame size for its footprint",
		Detail:  "Units are drawn at the same size from fewer pixels, on every device.",
		Price:   SofterEverywhere,
		Changes: []project.Change{project.Set("animations.shrink", true)},
	}
}

var usualPadding = project.Defaults().Pack.Padding

func (a *adviser) padding(to int) Advice {
	from := a.settings.Pack.Padding
	if to < usualPadding || to >= from {
		return Advice{}
	}
	return Advice{
		Title:   fmt.Sprintf("Narrow the gutter round each sprite from %d to %d px", from, to),
		Detail:  fmt.Sprintf("With mipmaps, neighbours then bleed into a sprite that is drawn below %s. Now that starts below %s.", cleanDownTo(to), cleanDownTo(from)),
		Price:   SofterEverywhere,
		Changes: []project.Change{project.Set(paddingKey, to)},
	}
}

// cleanDownTo is the least size at which a gutter keeps a sprite's neighbours out of it.
func cleanDownTo(padding int) string {
	if padding == usualPadding {
		return "full size"
	}
	return fmt.Sprintf("1/%d size", padding)
}

// byUnit shrinks each of the largest baked units, by a quarter or by half.
func (a *adviser) byUnit() (list []Advice) {
	for _, u := range a.report.Units {
		folder, longest := a.framesOf(u)
		if folder == "" {
			continue
		}
		shrink := func(side int) Advice {
			return Advice{
				Title:   fmt.Sprintf("Shrink %s from %d to %d px a frame", u.Name, longest, side),
				Detail:  "That unit is drawn at the same size from fewer pixels, on every device.",
				Price:   SofterEverywhere,
				Changes: []project.Change{project.SetRule(folder, "shrink_to", side)},
			}
		}
		if one := a.mildest(shrink(longest*3/4), shrink(longest/2)); one.Changes != nil {
			list = append(list, one)
		}
		if len(list) == advised {
			break
		}
	}
	return list
}

// framesOf returns the path of a rule for a unit whose art is here, and its longest frame side.
func (a *adviser) framesOf(u budget.Unit) (folder string, longest int) {
	var owners map[string]asset.Owner
	for _, animation := range u.Animations {
		for _, s := range animation.Sheets {
			if owners == nil {
				owners = a.groups[s.Group].Owners()
			}
			source := owners[s.Path].Paths[0]
			if _, here := a.result.Sources.Find(source); here {
				frame := a.groups[s.Group].Pictures[s.Path].Full().Frame
				folder = ruleFor(source)
				longest = max(longest, frame.W, frame.H)
			}
		}
	}
	return folder, longest
}

// ruleFor returns the path of a rule for the whole unit that a source is of.
func ruleFor(source string) string {
	if folder := asset.UnitFolder(source); strings.HasPrefix(source, folder+"/") {
		return folder
	}
	return source
}

package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
)

const (
	maxCategories = 200
	smallestSheet = 64
	smallestTier  = 0.05
)

// values checks the ranges of settings whose types are right, and puts them in
// their one spelling.
func (c *settingsChecker) values(s *Settings) {
	c.expect(s.Version == settingsVersion, "version", s.Version, fmt.Sprint(settingsVersion))
	s.Effort = strings.ToLower(strings.TrimSpace(s.Effort))
	c.expect(slices.Contains([]string{"fast", "normal", "best"}, s.Effort), "effort", s.Effort, `"fast", "normal" or "best"`)
	side := s.Pack.SheetSize
	c.expect(side >= smallestSheet && side <= 8192 && side&(side-1) == 0, "pack.sheet_size", side, "a power of two from 64 to 8192, such as 2048")
	c.between("compress.avif_quality", float64(s.Compress.AVIFQuality), 1, 99)
	c.between("compress.webp_quality", float64(s.Compress.WebPQuality), 1, 100)
	c.between("animations.alpha_threshold", float64(s.Animations.AlphaThreshold), 0, 255)
	c.between("export.fps", s.Export.FPS, 0.01, 1000)
	c.between("cache.limit_mb", float64(s.Cache.LimitMB), 0, 1e9)
	c.categories(s.Pack.Categories)
	s.Animations.Tiers = c.tiers("animations.tiers", s.Animations.Tiers)
	s.Pack.Tiers = c.tiers("pack.tiers", s.Pack.Tiers)
	c.spacing(s.Pack)
	s.GPU.Formats = c.gpuFormats(s.GPU.Formats)
	c.targets(s)
	c.limits(s.Limits)
	for i := range s.Rules {
		c.rule(fmt.Sprintf("rules.%d.", i), &s.Rules[i])
	}
	for i, d := range s.Devices {
		key := fmt.Sprintf("devices.%d.", i)
		c.expect(strings.TrimSpace(d.Name) != "", key+"name", d.Name, `a name, such as "Old iPad"`)
		c.between(key+"ceiling_mb", d.CeilingMB, 0, 1e6)
		c.between(key+"memory_gb", d.MemoryGB, 0, 1e3)
		if d.GPU != "" {
			s.Devices[i].GPU = c.gpuFormat(key+"gpu", d.GPU)
		}
		if (d.CeilingMB == 0) == (d.MemoryGB == 0) {
			c.report(key+"name", "A device needs one figure.", "Give it either ceiling_mb or memory_gb.")
		}
	}
}

func (c *settingsChecker) between(key string, value, low, high float64) {
	c.expect(value >= low && value <= high, key, value, fmt.Sprintf("a number from %.10g to %.10g", low, high))
}

func (c *settingsChecker) categories(names []string) {
	if len(names) > maxCategories {
		c.report("pack.categories", fmt.Sprintf("There are %d categories.", len(names)), fmt.Sprintf("Expected at most %d.", maxCategories))
		return
	}
	for i, name := range names {
		names[i] = format.Lower(norm.NFC.String(strings.Trim(name, `/\ `)))
		plain := format.SafePath(names[i]) && !strings.Contains(names[i], "/")
		fixed := names[i] == Animations || names[i] == Blend || Reserved(names[i])
		c.expect(plain && !fixed, "pack.categories", name, "names of top folders, other than animations, blend, dist and published")
	}
	// Sheets are named category-group-n, so such a pair could share a name.
	for _, a := range names {
		for _, b := range names {
			c.expect(!strings.HasPrefix(b, a+"-"), "pack.categories", b, fmt.Sprintf("a name that does not start with %q", a+"-"))
		}
	}
}

// tiers returns the scales with 1 among them, largest first.
func (c *settingsChecker) tiers(key string, tiers []float64) []float64 {
	for _, tier := range tiers {
		c.expect(tier >= smallestTier && tier <= 1, key, tier, "scales from 0.05 to 1, such as [1, 0.5]")
	}
	tiers = append(tiers, 1)
	slices.Sort(tiers)
	tiers = slices.Compact(tiers)
	slices.Reverse(tiers)
	if len(tiers) > 4 {
		c.report(key, fmt.Sprintf("There are %d tiers, counting full size.", len(tiers)), "Expected at most four.")
	}
	return tiers
}

func (c *settingsChecker) gpuFormats(formats []size.GPUFormat) []size.GPUFormat {
	for i, name := range formats {
		formats[i] = c.gpuFormat("gpu.formats", name)
	}
	slices.Sort(formats)
	return slices.Compact(formats)
}

func (c *settingsChecker) gpuFormat(key string, written size.GPUFormat) size.GPUFormat {
	name := size.GPUFormat(strings.ToLower(strings.TrimSpace(string(written))))
	c.expect(slices.Contains(size.GPUFormats, name), key, string(written), `"astc" or "bc7"`)
	return name
}

func (c *settingsChecker) rule(key string, r *Rule) {
	written := r.Path
	r.Path = cleanRulePath(written)
	if r.Pack != nil && slices.Contains([]string{".", "./", "/"}, written) {
		r.Path = wholeProject
	} else if r.Path == "" || r.Path == "." {
		c.report(key+"path", "A rule needs a path.", `Expected a file, a folder or a pattern, such as path = "icons/pixel", or "**" for everything.`)
	}
	c.placing(key, r)
	if r.Publish != nil && !*r.Publish {
		c.report(key+"publish", "publish cannot be false.", "Write ignore = true to leave files out.")
	}
	if r.Frames != nil {
		c.report(key+"frames", "A rule cannot have frames.", "Put them in the sidecar of the file that has those frames.")
	}
	// Each brace doubles the patterns that a match must try.
	c.expect(strings.Count(r.Path, "{") <= 4 || !doublestar.ValidatePattern(r.Path), key+"path", written, "at most four {alternatives}")
	c.treatment(key, r)
}

// treatment checks the keys that a rule and a sidecar share.
func (c *settingsChecker) treatment(key string, r *Rule) {
	c.marks(key, Marks{r.Anchor, r.Points, r.Boxes})
	if r.Dismiss != nil {
		c.dismissed(key+dismissKey, *r.Dismiss)
	}
	if r.Scale != nil {
		c.between(key+"scale", *r.Scale, 0.05, 1)
	}
	if r.Tiles != nil {
		c.between(key+"tiles", *r.Tiles, 0.01, 1000)
	}
	if r.Quality != nil {
		c.between(key+"quality", float64(*r.Quality), 1, 99)
	}
	if r.MinScore != nil {
		c.between(key+"min_score", *r.MinScore, 0, 100)
	}
	if r.MinPSNR != nil {
		c.between(key+"min_psnr", *r.MinPSNR, 0, 99)
	}
	if r.ShrinkTo != nil {
		c.expect(*r.ShrinkTo == 0 || *r.ShrinkTo >= minShrink && *r.ShrinkTo <= maxShrink, key+"shrink_to", *r.ShrinkTo,
			fmt.Sprintf("%d to %d pixels, or 0 for full size", minShrink, maxShrink))
	}
	if r.Grid != nil {
		c.grid(key+"grid.", r.Grid)
	}
	if r.FPS != nil {
		c.between(key+"fps", *r.FPS, 0.01, 1000)
	}
	if r.Borders != nil {
		b := r.Borders[:]
		c.expect(slices.Min(b) >= 0 && slices.Max(b) <= maxShrink, key+"borders", []any{b[0], b[1], b[2], b[3]},
			"pixels from the left, top, right and bottom, such as [8, 8, 8, 12]")
	}
}

// grid fills in what a rule leaves out.
func (c *settingsChecker) grid(key string, g *Grid) {
	g.Columns = cmp.Or(g.Columns, 1)
	g.Rows = cmp.Or(g.Rows, 1)
	c.between(key+"columns", float64(g.Columns), 1, maxCells)
	c.between(key+"rows", float64(g.Rows), 1, maxCells)
	if min(g.Columns, g.Rows) >= 1 && max(g.Columns, g.Rows) <= maxCells {
		g.Frames = cmp.Or(g.Frames, g.Columns*g.Rows)
		c.between(key+"frames", float64(g.Frames), 1, float64(min(g.Columns*g.Rows, maxFrames)))
	}
}

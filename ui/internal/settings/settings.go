// Package settings is the Settings view. Each control changes one line of the
// settings file, and leaves the rest of it as the team wrote it.
package settings

import (
	"reflect"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/reveal"
	"spritekiln/ui/internal/view"
)

type values = project.Settings

// View is the project's settings.
type View struct {
	view.Defaults
	host   view.ProjectHost
	shown  *values
	faults problem.List
	// fills set each control from the settings.
	fills   []func(values)
	formats map[size.GPUFormat]*kit.Check
	astcenc *kit.Paragraph
	// looking is the search for astcenc, and looked means that this visit to the page has had one.
	looking view.Task
	looked  bool
	notice  *fyne.Container
	content fyne.CanvasObject
}

// New returns the view.
func New(host view.ProjectHost) *View {
	v := &View{host: host, formats: map[size.GPUFormat]*kit.Check{}, notice: kit.Column(look.Gap)}
	v.astcenc = kit.NewParagraph("", look.Muted)
	file := kit.Button(reveal.Label(), theme.FolderOpenIcon(), func() { host.ShowOnDisk(host.Workspace().Path(project.SettingsFile)) })
	header := kit.Header("Settings", kit.Body("Saved in "+project.SettingsFile+" as you change them, for the whole team"), file)
	columns := kit.Panes(look.Wide,
		kit.Grow(kit.Column(look.Wide, v.compression(), v.gpuTextures(), v.rules(), v.devices(), v.limits())),
		kit.Grow(kit.Column(look.Wide, v.sheets(), v.animations(), v.engines())))
	v.notice.Hide()
	v.content = kit.Column(0, kit.Inset(look.Margin, look.Wide, header), kit.Grow(kit.Page(kit.Column(look.Wide, v.notice, columns))))
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.content }

// Observe implements view.Observer.
func (v *View) Observe(s workspace.State) {
	if !v.looked {
		v.looked = true
		v.lookForAstcenc()
	}
	faults := slices.DeleteFunc(slices.Clone(s.Problems), func(p problem.Problem) bool {
		return p.Path != project.SettingsFile || slices.Contains(s.Reported, p)
	})
	// While the file is being read again, the state is behind the controls.
	stale := s.Activity == workspace.Packing && v.shown != nil
	if stale || reflect.DeepEqual(v.shown, &s.Project.Settings) && slices.Equal(faults, v.faults) {
		return
	}
	v.shown = &s.Project.Settings
	v.faults = faults
	v.notice.Objects = nil
	for _, p := range faults {
		v.notice.Add(kit.Notice(kit.SeverityTone(p.Severity), kit.ProblemRow(p, view.ActionButton(v.host, p))))
	}
	v.notice.Hidden = len(faults) == 0
	v.fill()
}

// Leave implements view.View.
func (v *View) Leave() {
	v.looking.Stop()
	v.looked = false
}

func (v *View) fill() {
	for _, fill := range v.fills {
		fill(*v.shown)
	}
	v.content.Refresh()
}

func (v *View) compression() fyne.CanvasObject {
	encoder := kit.NewParagraph("AVIF is encoded by "+contest.CurrentEncoder().Name+".", look.Muted)
	if !contest.CurrentEncoder().Native {
		encoder.Set("AVIF is encoded by the built-in encoder, which is several times slower and cannot be lossless. "+
			"A Spritekiln that was built with libavif has neither limit.", look.Warn)
	}
	return kit.Card(kit.Heading("Compression"),
		v.choice("Effort", "More effort takes longer, for smaller files", "effort",
			[]string{"Fast", "Normal", "Best"}, []any{"fast", "normal", "best"}, func(s values) any { return s.Effort }),
		v.slider("AVIF quality", "Raised where the score is too low", "compress.avif_quality", 99, func(s values) int { return s.Compress.AVIFQuality }),
		v.slider("WebP quality", "Raised where the score is too low", "compress.webp_quality", 100, func(s values) int { return s.Compress.WebPQuality }),
		v.number("Cache limit, MB", "Finished work that is kept for next time", "cache.limit_mb", func(s values) float64 { return float64(s.Cache.LimitMB) }),
		encoder)
}

func (v *View) sheets() fyne.CanvasObject {
	var labels []string
	var sides []any
	for side := 512; side <= 8192; side *= 2 {
		labels = append(labels, strconv.Itoa(side)+" px")
		sides = append(sides, side)
	}
	return kit.Card(kit.Heading("Sheets"),
		v.menu("Largest sheet", "Every phone can show 2048 px", "pack.sheet_size", labels, sides, func(s values) any { return s.Pack.SheetSize }),
		v.toggle("Sides are powers of two", "Off cuts each sheet to what it holds, which saves memory", "pack.power_of_two",
			func(s values) bool { return s.Pack.PowerOfTwo }),
		v.menu("Space between sprites", "More keeps neighbours from bleeding in when the game zooms far out", "pack.padding",
			[]string{"2 px", "4 px", "8 px", "16 px", "32 px"}, []any{2, 4, 8, 16, 32}, func(s values) any { return s.Pack.Padding }),
		v.tiers("Of sheets and loose images, for devices with little memory", "pack.tiers", func(s values) []float64 { return s.Pack.Tiers }),
		v.list("Folders that are packed", "pack.categories", func(s values) []string { return s.Pack.Categories }),
		v.toggle("Also publish each sprite alone", "The game's safety net if a sheet fails", "pack.single_sprites",
			func(s values) bool { return s.Pack.SingleSprites }))
}

func (v *View) animations() fyne.CanvasObject {
	return kit.Card(kit.Heading("Baked animations"),
		v.toggle("Shrink to footprint", "Scale frames down to the size they are drawn at", "animations.shrink", func(s values) bool { return s.Animations.Shrink }),
		v.toggle("Trim each frame", "Drop the empty space round it", "animations.tight", func(s values) bool { return s.Animations.Tight }),
		v.tiers("For devices with little memory", "animations.tiers", func(s values) []float64 { return s.Animations.Tiers }),
		v.number("Faintest alpha that counts", "Fainter pixels are left out of the box that the game gets round a unit. From 0 to 255", "animations.alpha_threshold",
			func(s values) float64 { return float64(s.Animations.AlphaThreshold) }))
}

func (v *View) tiers(hint, key string, get func(values) []float64) fyne.CanvasObject {
	return v.menu("Smaller copies", hint, key, []string{"None", "Half", "Half and quarter"},
		[]any{[]float64{1}, []float64{1, 0.5}, []float64{1, 0.5, 0.25}}, func(s values) any { return get(s) })
}

func (v *View) engines() fyne.CanvasObject {
	return kit.Card(kit.Heading("Game engines"),
		v.toggle("Export for PixiJS", "Atlases that PixiJS 8 loads as they are", "export.pixi", func(s values) bool { return s.Export.Pixi }),
		v.toggle("Export for Phaser", "Multi-atlases and their animations", "export.phaser", func(s values) bool { return s.Export.Phaser }),
		v.number("Frames a second", "Of animations made of numbered sprites", "export.fps", func(s values) float64 { return s.Export.FPS }))
}

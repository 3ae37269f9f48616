package ui

import (
	"spritekiln/assets"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

func (w *window) showAbout() {
	words := kit.Column(look.Tight, kit.Strong("Version "+assets.Version),
		kit.NewParagraph("Packs, compresses and publishes game art.", look.Ink),
		kit.NewParagraph("AVIF encoder: "+contest.CurrentEncoder().String(), look.Muted))
	ask.Dialog(w, appName, kit.Row(look.Wide, logo(64), kit.Grow(words)), kit.Primary("OK", nil, nil))
}

func (w *window) showFolders() {
	rows := kit.Column(look.Gap + look.Tight)
	for _, row := range [][2]string{
		{"units, buildings", "Sprites, in a folder for each faction. Each folder is packed into its own sheets."},
		{"terrain, portraits, icons", "Sprites, in a folder for each group. Numbered ones, such as walk_1 to walk_12, play as an animation."},
		{"animations", "A unit's animations in faction/unit: an animated file, a sheet such as walk_ne.png, or numbered frames."},
		{"blend", "Pictures whose alpha is data, such as height. Never trimmed or resized."},
		{"artwork, any other", "Pictures, sounds, models and fonts that are published one by one."},
	} {
		rows.Add(kit.Column(0, kit.Strong(row[0]), kit.NewParagraph(row[1], look.Muted)))
	}
	ask.Dialog(w, "The folder decides what happens to a file", rows, kit.Primary("OK", nil, nil))
}

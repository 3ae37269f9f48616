package view

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// versionSide is the side of a version's picture, of which two fill a dialog.
const versionSide = 232

// VersionPane shows one version of the file at path above a label, or says why there is
// no picture. absent is what to say if there is no such file.
func VersionPane(h Host, label, path string, v workspace.Version, absent string) fyne.CanvasObject {
	var content fyne.CanvasObject
	words := func(icon fyne.Resource, text string) fyne.CanvasObject {
		return kit.Column(look.Gap, kit.Spring(), kit.Icon(icon, look.Muted, 40), kit.NewParagraph(text, look.Muted).Centered(), kit.Spring())
	}
	switch {
	case v.ID == "":
		content = words(theme.VisibilityOffIcon(), absent)
	case v.Picture != nil:
		thumb := kit.NewThumb(h, versionSide)
		thumb.Load(*v.Picture)
		content = container.NewCenter(thumb)
	case path == project.SettingsFile:
		content = words(theme.SettingsIcon(), "The settings for packing and compressing. They have no picture.")
	case v.Kind == asset.KindUnit:
		content = words(theme.FileTextIcon(), "A unit's size and animations. It has no picture.")
	default:
		content = words(theme.FileIcon(), "A sound or other file. It has no picture to show.")
	}
	well := kit.NewPanel(look.Well, 7, kit.Pad(look.Gap, kit.Sized(versionSide, versionSide, content)))
	return kit.Grow(kit.Column(look.Tight, well, kit.Strong(label).Aligned(fyne.TextAlignCenter).Elastic()))
}

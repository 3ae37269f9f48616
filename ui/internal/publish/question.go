package publish

import (
	"fmt"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/merge"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// atIssue shows what a question is about: two pictures, or the settings that two sidecars differ in.
func (v *View) atIssue(p *pipeline.Published, q merge.Question) []fyne.CanvasObject {
	heading := func(name string) fyne.CanvasObject {
		return kit.Column(2, kit.Strong(name).Elastic(), kit.NewParagraph(q.Text(), look.Ink))
	}
	theirLabel := fmt.Sprintf("Theirs, live in release %d", p.Was.Record.Number)
	if file, isSidecar := asset.SidecarOf(q.Path); isSidecar {
		live, _ := p.Was.Catalog.Source(file)
		differing := diff.Settings(live.SidecarText(), p.Sources.Sidecars[file].Text)
		return []fyne.CanvasObject{
			heading("The settings of " + file),
			kit.Column(look.Tight, kit.Strong(theirLabel+"  →  mine"), settingLines(differing)),
		}
	}
	gone := "You removed it."
	if q.To != "" {
		gone = "You renamed it."
	}
	mine := workspace.VersionHere(p.Result, q.Path, q.Here)
	theirs := v.host.Workspace().VersionIn(p.Was.Target, p.Was.Release, q.Path)
	return []fyne.CanvasObject{heading(q.Path), kit.Row(look.Wide,
		view.VersionPane(v.host, "Mine, on this computer", q.Path, mine, gone),
		view.VersionPane(v.host, theirLabel, q.Path, theirs, "It is not in the release."))}
}

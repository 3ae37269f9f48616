package export

import (
	"slices"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

var pixiExporter = exporter{
	wanted: func(s project.ExportSettings) bool { return s.Pixi },
	write:  writePixi,
}

func writePixi(a Atlas, listed *format.Exports) (files []File, problems problem.List) {
	files = Pixi(a)
	last := len(files) - 1
	files[last].NamesOthers = true
	listed.Pixi = []string{files[last].Path}
	for _, page := range files[:last] {
		listed.Pixi = append(listed.Pixi, page.Path)
	}
	for _, sequence := range Split(a.Sheets, a.Sequences) {
		problems = append(problems, problem.Problem{
			Kind: problem.SplitAnimation, Action: problem.LargerSheets,
			Severity: problem.Warning, Path: sequence,
			Text: "Its frames need more than one sheet, and a PixiJS animation cannot span sheets.",
			Fix:  "Play it with AnimatedSprite.fromFrames(sheet.data.meta.sequences[name]), or use larger sheets.",
		})
	}
	if slices.ContainsFunc(a.Sheets, mixesScales) {
		problems = append(problems, problem.Problem{
			Severity: problem.Warning, Path: a.Group,
			Text: "Its sprites differ in scale, and PixiJS has one scale for a sheet, so it draws some at their full pixels.",
			Fix:  "Publish from a folder that has this group's art, which packs each scale apart.",
		})
	}
	return files, problems
}

func mixesScales(sheet Sheet) bool {
	_, shared := scaleOf(sheet)
	return !shared
}

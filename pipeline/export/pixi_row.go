package export

import (
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

var pixiExporter = exporter{
	wanted: func(s project.ExportSettings) bool { return s.Pixi },
	write:  writePixi,
}

func writePixi(a Atlas, listed *format.Exports) (files []File, problems problem.List) {
	files = Pixi(a.Sheets, a.Sequences)
	last := len(files) - 1
	files[last].NamesOthers = true
	listed.Pixi = []string{files[last].Path}
	for _, page := range files[:last] {
		listed.Pixi = append(listed.Pixi, page.Path)
	}
	for _, sequence := range Split(a.Sheets, a.Sequences) {
		problems = append(problems, problem.Problem{
			Severity: problem.Warning, Path: sequence,
			Text: "Its frames need more than one sheet, and a PixiJS animation cannot span sheets.",
			Fix:  "Play it with AnimatedSprite.fromFrames(sheet.data.meta.sequences[name]), or raise pack.sheet_size.",
		})
	}
	return files, problems
}

package check

import (
	"context"

	"spritekiln/pipeline"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
)

// Crops counts the sprites that were compared with their sources, and those that could not be
// because the source or the sheet is not on this machine.
type Crops struct {
	Checked int `json:"checked"`
	Absent  int `json:"absent"`
}

// checkCrops passes over a sheet whose very files have matched the same sources before.
func checkCrops(ctx context.Context, r *pipeline.Result, show progress.Func) (crops Crops, faults problem.List, err error) {
	sheets := sheetsAtHand(r)
	meter := show.Start(progress.Crops, len(sheets), int64(len(sheets)))
	// A file that the build skipped has its own problem, and keeps the crop of an older version.
	current := project.Sources{}
	for _, f := range r.ForBuild(ctx, false).Files {
		if f.Version != "" && r.Catalog[f.Group].Sources[f.Path].Version == f.Version {
			current.Files = append(current.Files, f.File)
		}
	}
	for _, sheet := range sheets {
		key, of := digest.RecipeOf("crops", sheet.Key), cropsRecipe(sheet, current)
		var last struct {
			Of    digest.Recipe
			Crops Crops
		}
		if !r.Store.Load(key, &last) || last.Of != of {
			outcome, err := preview.CheckCrops(ctx, r, []preview.Sheet{sheet}, current, nil, func(int) {})
			if err != nil {
				return Crops{}, nil, err
			}
			last.Of = of
			last.Crops = Crops{outcome.Checked(), outcome.Absent}
			faults = append(faults, outcome.Faults...)
			if len(outcome.Faults) == 0 && outcome.Checked() > 0 {
				err = r.Store.Save(key, last)
			}
			if err != nil {
				return Crops{}, nil, err
			}
		}
		crops.Checked += last.Crops.Checked
		crops.Absent += last.Crops.Absent
		meter.Step(sheet.Key, 1)
	}
	return crops, faults, nil
}

// sheetsAtHand returns the sheets. A new clone lacks the files that its lock names, and has
// in their place those that packing has just drawn to the same coordinates.
func sheetsAtHand(r *pipeline.Result) []preview.Sheet {
	sheets := preview.Sheets(r.Catalog)
	for i, sheet := range sheets {
		if !r.Store.Has(sheet.Original.File) || !r.Store.Has(sheet.Best().File) {
			sheets[i].Tier = r.Sheets.Catalog[sheet.Group].Pictures[sheet.Key].Full()
		}
	}
	return sheets
}

// cropsRecipe identifies all that a sheet's check depends on.
func cropsRecipe(sheet preview.Sheet, sources project.Sources) digest.Recipe {
	here := make([]bool, len(sheet.Sprites))
	for i, sprite := range sheet.Sprites {
		_, here[i] = sources.Find(sprite.Path)
	}
	return digest.RecipeOf(sheet.Original.File, sheet.Best().File, sheet.Sprites, here)
}

package pipeline

import (
	"context"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// Sketch returns some groups as other settings would pack them. The sizes are those of
// a build, but nothing is drawn or encoded, so a picture may have no files. It decodes
// only art that has never been measured under those settings.
func (r *Result) Sketch(ctx context.Context, groups []string, settings project.Settings) (asset.Catalog, error) {
	chosen := r.ForBuild(ctx, false)
	files := slices.DeleteFunc(chosen.Files, func(f source.File) bool { return !slices.Contains(groups, f.Group) })
	for i, f := range files {
		files[i].Treatment = settings.Treatment(f.Path)
	}
	carried := asset.Catalog{}
	for _, name := range groups {
		if g, ok := chosen.Carried[name]; ok {
			carried[name] = g
		}
	}
	sheets, err := pack.Run(ctx, r.Store, files, pack.Options{Settings: settings, Carried: carried, MayDrop: chosen.MayDrop, Sketch: true})
	if err != nil {
		return nil, err
	}
	return sheets.Catalog, nil
}

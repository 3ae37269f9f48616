package target

import (
	"context"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// CheckFirstSettings refuses settings that would take anchors or exports away from a
// release of version 1. That recorded no settings to merge with, so a deliberate change
// and a folder that lacks the team's file look alike.
func (l *Live) CheckFirstSettings(ctx context.Context, toml []byte, next asset.Catalog) error {
	if l.Record.Version != 1 {
		return nil
	}
	var had lock.Metadata1
	for _, path := range l.Record.GroupPaths() {
		data, err := l.Target.read(ctx, path)
		if err != nil {
			return err
		}
		if err := had.Add(path, data); err != nil {
			return err
		}
	}
	settings, err := project.ParseSettings(toml)
	if err != nil {
		return err
	}
	losesAnchor := slices.ContainsFunc(had.Anchored, func(path string) bool {
		_, stays := next.Source(path)
		return stays && settings.Treatment(path).Anchor == nil
	})
	losesExport := had.Pixi && !settings.Export.Pixi || had.Phaser && !settings.Export.Phaser
	if !losesAnchor && !losesExport {
		return nil
	}
	return problem.Refusal(project.SettingsFile, "The live release has anchors or exports that these settings would take away.",
		"Take the team's settings file, or publish these settings on purpose.").Offering(problem.Overwrite)
}

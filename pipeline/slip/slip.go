// Package slip finds the mistakes in art that a build takes without a word: stray pixels,
// wrong grids, forgotten backgrounds and blank sprites. Each is a guess from the pixels,
// so each is a warning that can be dismissed for a file.
package slip

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// Finding is one slip in one file.
type Finding struct {
	Problem problem.Problem `json:"-"`
	Path    string          `json:"path"`
	Kind    problem.Kind    `json:"kind"`
	// Places are where to look, in the file's pixels. Frame counts from 1, and says which
	// picture of an animated file they are on.
	Places []format.Rect `json:"places,omitempty"`
	Frame  int           `json:"frame,omitempty"`
	// Costs is this file's share of the memory that stray pixels add to the sheets.
	Costs size.DecodedBytes `json:"decodedBytes,omitempty"`

	// grid is the one that cuts the file now, if any.
	grid format.Grid
}

// Findings is what came of looking at a build's files.
type Findings struct {
	// Files counts the pictures that were looked at, and Dismissed the slips that are meant.
	Files     int `json:"files"`
	Dismissed int `json:"dismissed"`
	// Slips is sorted by path.
	Slips []Finding `json:"slips"`
	// Decoded counts the files whose measurements were not in the cache.
	Decoded int `json:"-"`
}

// picture is an artist's file, and what is known of it.
type picture struct {
	source.File
	measurement
	// grid is zero unless something cuts it into frames.
	grid format.Grid
	// assets is empty for a file that the build skipped.
	assets []asset.Asset
}

// group is the pictures of one of a build's groups.
type group struct {
	*pipeline.Result
	name     string
	pictures []*picture
}

// Find looks at the sprites and baked sheets of a build that are on this machine. It decodes
// only those that it has not seen before, and writes only the cache.
func Find(ctx context.Context, r *pipeline.Result, show progress.Func) (Findings, error) {
	found := Findings{Slips: []Finding{}}
	groups := groupsOf(ctx, r)
	for _, g := range groups {
		found.Files += len(g.pictures)
	}
	meter := show.Start(progress.Check, found.Files, int64(found.Files))
	for _, g := range groups {
		decoded, err := g.measure(ctx, meter)
		if err != nil {
			return Findings{}, err
		}
		found.Decoded += decoded
		strays, err := g.strays()
		if err != nil {
			return Findings{}, err
		}
		for _, f := range slices.Concat(strays, g.wrongGrids(), g.backgrounds(), g.blanks()) {
			if file, _ := r.Sources.Find(f.Path); slices.Contains(file.Dismissed, f.Kind) {
				found.Dismissed++
			} else {
				found.Slips = append(found.Slips, f)
			}
		}
	}
	slices.SortFunc(found.Slips, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind)) })
	return found, nil
}

func groupsOf(ctx context.Context, r *pipeline.Result) (groups []*group) {
	files := r.ForBuild(ctx, false).Files
	units := map[string]*asset.Unit{}
	for path, a := range r.Catalog.Assets() {
		if a.Unit != nil {
			units[asset.UnitName(path)] = a.Unit
		}
	}
	byGroup := map[string][]*picture{}
	for _, f := range files {
		p := &picture{File: f, grid: f.Grid, assets: r.Catalog[f.Group].Sources[f.Path].Assets}
		if r.Catalog[f.Group].Sources[f.Path].Version != f.Version {
			p.assets = nil
		}
		if f.Kind == asset.KindBaked {
			listed, _ := project.BakedSheet(cmp.Or(units[asset.UnitName(f.Path)], &asset.Unit{}), f.Path)
			p.grid = cmp.Or(p.grid, listed.Grid)
		}
		if p.matters() {
			byGroup[f.Group] = append(byGroup[f.Group], p)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byGroup)) {
		groups = append(groups, &group{r, name, byGroup[name]})
	}
	return groups
}

// matters is false for loose images, which are published whole, and for numbers meant for a shader.
func (p *picture) matters() bool {
	if p.Version == "" || p.Data || p.first().Normals {
		return false
	}
	return p.Kind == asset.KindSprite || p.Kind == asset.KindBaked || p.first().Sprite != nil
}

func (p *picture) first() asset.Asset { return asset.Source{Assets: p.assets}.First() }

func (p *picture) finding(kind problem.Kind, text, fix string) Finding {
	return Finding{
		Path: p.Path, Kind: kind, grid: p.grid,
		Problem: problem.Problem{Severity: problem.Warning, Kind: kind, Path: p.Path, Text: text, Fix: fix},
	}
}

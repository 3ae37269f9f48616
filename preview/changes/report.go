// Package changes tells what a publish would change: as data, as text, as Markdown for
// a pull request, and as a page with the pictures side by side.
package changes

import (
	"cmp"
	"maps"
	"slices"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
)

// Report is a difference in detail. Its lists are never nil, so that they encode as JSON arrays.
type Report struct {
	// Target and Release say what is live, and are empty against a Lock.
	Target  string `json:"target,omitempty"`
	Release int    `json:"release,omitempty"`
	Lock    string `json:"lock,omitempty"`

	Changes merge.Changes `json:"changes"`
	// Files holds the removed, the renamed, the changed and the added, in that order.
	Files         []File         `json:"files"`
	Settings      []diff.Setting `json:"settings"`
	SettingsKnown bool           `json:"settingsKnown"`

	Behind    []string         `json:"behind"`
	Conflicts []merge.Question `json:"conflicts"`
	Removals  []string         `json:"removals"`

	Total   Weights `json:"total"`
	Groups  []Group `json:"groups"`
	Matches []Match `json:"matches"`

	found *pipeline.Difference
}

// Change is what happens to a file.
type Change string

// The changes, with those that must not be missed first.
const (
	Removed Change = "removed"
	Renamed Change = "renamed"
	Changed Change = "changed"
	Added   Change = "added"
)

var inOrder = []Change{Removed, Renamed, Changed, Added}

// File is one source that differs.
type File struct {
	Change Change `json:"change"`
	Path   string `json:"path"`
	// From is its old path, if it is renamed.
	From string `json:"from,omitempty"`
	// Pictures counts its sprites or sheets, and Differing those whose pixels are not the same.
	Pictures  int `json:"pictures"`
	Differing int `json:"differing"`
	// SizeBefore and SizeAfter are of the first picture that differs.
	SizeBefore format.Size    `json:"sizeBefore,omitzero"`
	SizeAfter  format.Size    `json:"sizeAfter,omitzero"`
	Settings   []diff.Setting `json:"settings,omitempty"`
	// Unweighed means that it could not be packed here, so that no figure counts it.
	Unweighed bool `json:"unweighed,omitzero"`
}

// paths returns where the file is before and after, or "" where it is not.
func (f File) paths() (from, to string) {
	switch f.Change {
	case Removed:
		return f.Path, ""
	case Added:
		return "", f.Path
	}
	return cmp.Or(f.From, f.Path), f.Path
}

// Weights are those of something on both sides, at full size and without GPU formats.
type Weights struct {
	Before diff.Weight `json:"before"`
	After  diff.Weight `json:"after"`
}

// Group is one whose files or weight differ.
type Group struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
	Weights
}

// New describes a difference. lock names the other side, unless that is a target.
func New(d *pipeline.Difference, lock string, judge Judge) (*Report, error) {
	r := &Report{
		Lock: lock, Changes: d.Changes, Files: []File{}, Settings: filled(d.Settings), SettingsKnown: d.SettingsKnown,
		Behind: filled(d.Behind), Conflicts: filled(d.Questions), Removals: filled(d.Losses),
		Total: Weights{diff.WeightOf(d.Before.Catalog), diff.WeightOf(d.After.Catalog)}, found: d,
	}
	if d.Live != nil {
		r.Target = d.Live.Target.Address.String()
		r.Release = d.Live.Record.Number
	}
	lists := d.Changes.Apart()
	r.addFiles(Removed, lists.Removed)
	for _, renamed := range lists.Renamed {
		r.addFile(File{Change: Renamed, Path: renamed.To, From: renamed.From})
	}
	r.addFiles(Changed, lists.Changed)
	r.addFiles(Added, lists.Added)
	r.Groups = groupsOf(d.Before.Catalog, d.After.Catalog, r.Files)
	var err error
	r.Matches, err = matchesOf(d.Before.Catalog, d.After.Catalog, judge)
	return r, err
}

func filled[T any](list []T) []T { return append([]T{}, list...) }

func (r *Report) addFiles(change Change, paths []string) {
	for _, path := range paths {
		if path != project.SettingsFile {
			r.addFile(File{Change: change, Path: path})
		}
	}
}

func (r *Report) addFile(f File) {
	from, to := f.paths()
	f.Unweighed = r.found.Unbuilt[to] != "" && r.found.Live == nil
	if !f.Unweighed {
		c := diff.Unweighed(r.found.Before.Catalog, r.found.After.Catalog, from, to)
		f.Pictures, f.Differing = c.Pictures, c.Differing
		f.SizeBefore, f.SizeAfter = c.Before.Size, c.After.Size
		if to != "" {
			f.Settings = c.Settings
		}
	}
	r.Files = append(r.Files, f)
}

// groupsOf puts first the groups whose memory, and then whose download, changes most.
func groupsOf(before, after asset.Catalog, files []File) []Group {
	counts := map[string]int{}
	for _, f := range files {
		if f.Change == Removed {
			counts[before.GroupOf(f.Path)]++
		} else {
			counts[after.GroupOf(f.Path)]++
		}
	}
	groups := []Group{}
	for _, name := range asset.Union(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		weigh := func(c asset.Catalog) diff.Weight { return diff.WeightOf(asset.Catalog{name: c[name]}) }
		if g := (Group{name, counts[name], Weights{weigh(before), weigh(after)}}); g.Files > 0 || g.Before != g.After {
			groups = append(groups, g)
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(
			cmp.Compare(apart(b.Before.Memory, b.After.Memory), apart(a.Before.Memory, a.After.Memory)),
			cmp.Compare(apart(b.Before.Download, b.After.Download), apart(a.Before.Download, a.After.Download)))
	})
	return groups
}

func apart[N ~int | ~int64](a, b N) N { return max(a-b, b-a) }

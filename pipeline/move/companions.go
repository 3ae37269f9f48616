package move

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// addCompanions has the files that belong to a moved one go with it: its working file, its
// normal map, and the sidecar of each.
func (a *Art) addCompanions(m mapping) {
	// Capitals do not count in any of those ties.
	byStem, normalMaps, byName := map[string][]string{}, map[string][]string{}, map[string]string{}
	for _, p := range a.paths {
		stem := format.Fold(format.Stem(p))
		byName[format.Fold(p)] = p
		if !a.entries[p].folder && (project.IsImage(p) || project.NeedsExport(p)) {
			byStem[stem] = append(byStem[stem], p)
			normalMaps[format.LitBy(stem)] = append(normalMaps[format.LitBy(stem)], p)
		}
	}
	var follow func(from, to string)
	bring := func(companion, leader, to string) {
		if _, moves := m.of(companion); moves || !a.has(companion) {
			return
		}
		if m[leader] == "" {
			to = ""
		}
		m[companion] = to
		follow(companion, to)
	}
	follow = func(from, to string) {
		bring(byName[format.Fold(project.SidecarPath(from))], from, project.SidecarPath(to))
		stem := format.Fold(format.Stem(from))
		if !a.has(from) || a.entries[from].folder || !project.IsImage(from) {
			return
		}
		// Left behind, a working file would be published under the old name.
		for _, other := range byStem[stem] {
			if !a.entries[other].source && a.entries[from].source {
				bring(other, from, format.Stem(to)+path.Ext(other))
			}
		}
		for _, twin := range normalMaps[stem] {
			if a.holdsNormals(twin) {
				bring(twin, from, twinOf(to, twin))
			}
		}
	}
	for _, from := range slices.Sorted(maps.Keys(m)) {
		follow(from, m[from])
		a.addUnitFiles(m, from, byStem)
	}
}

// addUnitFiles has a unit's folder take along the file of its name beside it, which is
// of the same unit.
func (a *Art) addUnitFiles(m mapping, folder string, byStem map[string][]string) {
	if !a.entries[folder].folder || !isUnitFolder(folder) {
		return
	}
	for _, file := range byStem[format.Fold(folder)] {
		for _, p := range []string{file, project.SidecarPath(file)} {
			if _, moves := m.of(p); a.has(p) && !moves {
				m[p] = m[folder]
				if m[p] != "" {
					m[p] += strings.TrimPrefix(p, format.Stem(file))
				}
			}
		}
	}
}

// holdsNormals tells a normal map from a sprite that faces north.
func (a *Art) holdsNormals(file string) bool {
	data, err := os.ReadFile(a.project.Path(a.entries[file].disk))
	if err != nil {
		return false
	}
	img, err := source.Decode(data, true)
	return err == nil && raster.HoldsNormals(img)
}

// twinOf returns the path of a sprite's normal map, marked as an earlier one was.
func twinOf(sprite, earlier string) string {
	name := format.Stem(earlier)
	name = strings.TrimSuffix(name, scaleOf(name))
	mark := name[strings.LastIndexAny(name, "_-"):]
	stem := format.Stem(sprite)
	return strings.TrimSuffix(stem, scaleOf(stem)) + mark + scaleOf(stem) + path.Ext(earlier)
}

// scaleOf returns the "@2x" that a name ends with, if any.
func scaleOf(name string) string {
	if format.ScaleOf(name) == 0 {
		return ""
	}
	return name[strings.LastIndex(name, "@"):]
}

func isUnitFolder(p string) bool { return project.InAnimations(p) && strings.Count(p, "/") == 2 }

func inUnit(p string) bool { return project.InAnimations(p) && strings.Count(p, "/") > 2 }

// retitle gives a unit's new name to the files and folders in it that start with its old one.
// Otherwise knight_walk.png, among the paladin's, would be an animation called knight_walk.
func (a *Art) retitle(m mapping) {
	listed := map[string]*asset.Unit{}
	for _, from := range a.paths {
		to, moves := m.of(from)
		if !moves || !inUnit(from) || !inUnit(to) {
			continue
		}
		folder := asset.UnitFolder(from)
		if listed[folder] == nil {
			listed[folder] = a.unitIn(folder)
		}
		old := path.Base(folder)
		// An animation that unit.json calls knight_walk keeps its name.
		if sheet, ok := project.BakedSheet(listed[folder], from); ok && retitled(sheet.Animation, old, "") != sheet.Animation {
			continue
		}
		if next := retitledPath(to, old); next != to {
			m[from] = next
		}
	}
}

// retitledPath replaces an old unit's name in a path inside another unit's folder.
func retitledPath(p, old string) string {
	names := strings.Split(p, "/")
	for i := 3; i < len(names) && !strings.EqualFold(old, names[2]); i++ {
		// The new name may itself start with the old one.
		if len(names[2]) < len(old) || retitled(names[i], names[2], "") == names[i] {
			names[i] = retitled(names[i], old, names[2])
		}
	}
	return path.Join(names...)
}

func retitled(name, old, unit string) string {
	if len(name) < len(old) || !strings.EqualFold(name[:len(old)], old) || strings.EqualFold(name, project.UnitFile) {
		return name
	}
	if rest := name[len(old):]; rest == "" || strings.ContainsAny(rest[:1], "_- .") {
		return unit + rest
	}
	return name
}

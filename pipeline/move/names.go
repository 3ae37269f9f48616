package move

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// Ending returns what a new name leaves as it is: a file's extension, and the mark of a nine-patch.
func Ending(file string) string {
	if stem := format.Stem(file); strings.HasSuffix(stem, ".9") {
		return file[len(stem)-len(".9"):]
	}
	return path.Ext(file)
}

// Name returns a file's path without its Ending.
func Name(file string) string { return strings.TrimSuffix(file, Ending(file)) }

// AnimationOf returns the start of a file's path that all of its animation's frames and
// views share. It is empty for a picture that is not named as one of those.
func AnimationOf(file string) string {
	stem := format.Stem(file)
	name, _ := format.SequenceOf(stem)
	// What follows a frame's number is no part of the start.
	for !strings.HasPrefix(stem, name) {
		name = name[:max(0, strings.LastIndexAny(name, "_@"))]
	}
	if !project.IsImage(file) || !isUnitFolder(path.Dir(file)) {
		return name
	}
	if name == "" {
		name = stem
	}
	animation := project.ViewOf(name, asset.UnitFolder(file)).Animation
	if at := strings.LastIndex(name, animation); at > len(path.Dir(file)) {
		return name[:at+len(animation)]
	}
	return ""
}

// match is a file or folder that a name stands for. rest follows the name in its path.
type match struct{ path, rest string }

// under returns the path that it has under another name.
func (m match) under(name string) string {
	ending := Ending(m.rest)
	if ending != "" && project.Publishable(name) && !strings.EqualFold(path.Ext(name), path.Ext(ending)) {
		return name // It is refused as a change of type.
	}
	if ending != "" && strings.EqualFold(path.Ext(name), path.Ext(ending)) {
		name = Name(name)
	}
	return name + m.rest
}

// Named plans a move that is given as people type it. from is a file, a sprite, a folder, an
// animation, a unit as faction/unit, or a faction. to is a path, a folder to move into, or a
// new name in the same place. If from has been moved there by hand, the rest follows.
func (a *Art) Named(from, to string) (*Plan, error) {
	into := strings.HasSuffix(filepath.ToSlash(to), "/")
	from, to = a.clean(from), a.clean(to)
	if err := checkPath(to); err != nil {
		return nil, err
	}
	found := a.find(from)
	if found == nil && strings.Count(from, "/") == 1 {
		found = a.find(path.Join(project.Animations, from))
		if found != nil && strings.Count(to, "/") == 1 && !project.InAnimations(to) {
			to = path.Join(project.Animations, to)
		}
	}
	if found == nil && len(a.places(from)) > 0 {
		return a.RenameFaction(from, to)
	}
	if found == nil {
		found = a.forgotten(from, to)
	}
	if found == nil {
		return nil, a.lacking(from)
	}
	folder := a.speller().folder(to)
	var moves []Move
	for _, m := range found {
		moves = append(moves, a.moveOf(m, to, folder, into))
	}
	return a.Move(moves...)
}

// clean turns a path from the shell into one from the project's folder.
func (a *Art) clean(typed string) string {
	if rel, err := filepath.Rel(a.project.Dir, typed); err == nil {
		typed = rel
	}
	return path.Clean(norm.NFC.String(strings.ReplaceAll(typed, `\`, "/")))
}

// find returns what a name stands for, here or in the lock. Capitals count only where they
// tell two things apart.
func (a *Art) find(name string) []match {
	var files, sources, folders []string
	for _, p := range slices.Concat(a.paths, a.absent()) {
		if a.entries[p].folder {
			folders = append(folders, p)
			continue
		}
		files = append(files, p)
		if a.isSource(p) {
			sources = append(sources, p)
		}
		for folder := path.Dir(p); folder != "." && !a.has(folder); folder = path.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	whole := func(p string) string { return p }
	ways := []struct {
		among       []string
		named, stem func(string) string
	}{{folders, whole, whole}, {files, whole, Name}, {sources, Name, Name}, {sources, AnimationOf, AnimationOf}}
	for _, fold := range []func(string) string{whole, format.Fold} {
		for _, way := range ways {
			var found []match
			for _, p := range way.among {
				if fold(way.named(p)) == fold(name) {
					found = append(found, match{p, strings.TrimPrefix(p, way.stem(p))})
				}
			}
			if found != nil {
				return slices.Compact(found)
			}
		}
	}
	return nil
}

// forgotten returns the old paths of art that was moved by hand before any lock had it.
// Only a rule or a sidecar can show that there was such a name.
func (a *Art) forgotten(from, to string) (found []match) {
	arrived := a.find(to)
	if arrived == nil {
		arrived = a.find(path.Join(path.Dir(from), to))
	}
	word := format.Fold(path.Base(Name(from)))
	ruled := slices.ContainsFunc(a.project.Settings.Rules, func(r project.Rule) bool { return strings.Contains(format.Fold(r.Path), word) })
	for _, m := range arrived {
		if old := m.under(from); ruled || a.has(project.SidecarPath(old)) {
			found = append(found, match{old, m.rest})
		}
	}
	return found
}

// moveOf returns the move of one match to a typed path, which the project spells as folder.
func (a *Art) moveOf(m match, to, folder string, into bool) Move {
	named, inside := m.under(to), path.Join(folder, path.Base(m.path))
	beside := named
	if !strings.Contains(to, "/") {
		beside = m.under(path.Join(path.Dir(m.path), to))
	}
	for _, made := range []string{beside, inside, named} {
		if a.movedByHand(m.path, made) {
			return Move{From: m.path, To: made, Made: true}
		}
	}
	if into || a.entries[folder].folder && folder != m.path {
		return Move{From: m.path, To: inside}
	}
	return Move{From: m.path, To: beside}
}

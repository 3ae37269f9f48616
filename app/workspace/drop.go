package workspace

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// maxDropped bounds the files and folders of one drop, so that a whole disk
// dropped by mistake is refused in a moment.
const maxDropped = 100_000

// Drop is what the artist dragged in, read but not yet copied.
type Drop struct {
	// Skipped says why each file that is not junk will be left out.
	Skipped problem.List
	// Projects holds the folders in it that are projects of their own.
	Projects []string

	// laidOut files know their place in the project. Loose ones know only
	// their place under a zone.
	laidOut, loose []incoming

	settings project.Settings
	// units is as unitsOf returns it, and described holds the dropped folders that have a unit.json.
	units     map[string][]string
	described map[string]bool
}

// incoming is one file of a drop. from is empty for a sprite that was cut from an atlas.
type incoming struct {
	from, to string
	atlas    *atlas
	cut      *cut
	// loose means that its place depends on the zone.
	loose bool
}

func (f incoming) read() ([]byte, error) {
	if f.cut != nil {
		return f.cut.png, nil
	}
	return os.ReadFile(f.from)
}

func (f incoming) open() (io.ReadCloser, error) {
	if f.cut != nil {
		return io.NopCloser(bytes.NewReader(f.cut.png)), nil
	}
	return os.Open(f.from)
}

// Files counts the files that can be copied.
func (d *Drop) Files() int { return len(d.laidOut) + len(d.loose) }

// Loose returns the names of the files that have no place until they are given a zone.
func (d *Drop) Loose() []string {
	names := make([]string, len(d.loose))
	for i, f := range d.loose {
		names[i] = f.to
	}
	return names
}

// Fits reports whether the loose files can go in a folder with no more said.
// Baked sheets cannot until it is known which unit they are of.
func (d *Drop) Fits(folder string) bool {
	return !slices.ContainsFunc(d.placed(folder), func(f incoming) bool {
		parts := strings.Split(f.to, "/")
		return f.loose && (folder == "" || project.InAnimations(folder+"/") && (len(parts) < 4 || parts[2] == unknownUnit))
	})
}

// Destination is a folder of the project that a drop adds files to.
type Destination struct {
	Folder string
	Files  int
}

// Destinations returns where all the files would go, given a folder for the loose ones.
func (d *Drop) Destinations(folder string) (all []Destination) {
	counts := map[string]int{}
	for _, f := range d.placed(folder) {
		counts[path.Dir(f.to)]++
	}
	for _, dir := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, Destination{dir, counts[dir]})
	}
	return all
}

// Examine reads the names of dropped files and folders.
func (w *Workspace) Examine(ctx context.Context, paths []string) (*Drop, error) {
	paths = wholeProjects(paths)
	state := w.State()
	settings := state.Project.Settings
	e := &examiner{own: project.Resolve(w.dir), categories: usualCategories(settings), entered: map[string]bool{}}
	e.settings = settings
	e.units = unitsOf(state.Library)
	e.described = map[string]bool{}
	e.anyType = slices.ContainsFunc(settings.Rules, func(r project.Rule) bool { return r.Publish != nil })
	for _, from := range paths {
		e.dropped = append(e.dropped, project.Resolve(from))
	}
	for _, c := range state.Library.Categories {
		e.categories = append(e.categories, c.Name)
	}
	for _, from := range paths {
		name := filepath.Base(from)
		into := &e.loose
		switch {
		case e.isCategory(from):
			into = &e.laidOut
		case e.holdsCategory(from):
			name = ""
			into = &e.laidOut
		}
		if err := e.visit(ctx, from, name, into); err != nil {
			return nil, err
		}
	}
	for _, f := range e.loose {
		if strings.EqualFold(path.Base(f.to), project.UnitFile) {
			e.described[path.Dir(f.to)] = true
		}
	}
	for _, files := range []*[]incoming{&e.laidOut, &e.loose} {
		kept, err := cutAtlases(ctx, e.withoutExported(*files))
		if err != nil {
			return nil, err
		}
		*files = kept
	}
	return &e.Drop, nil
}

// withoutExported leaves out a working file that was dropped with its exported picture,
// which a build would take in its place.
func (e *examiner) withoutExported(files []incoming) []incoming {
	exported := map[string]bool{}
	for _, f := range files {
		if !project.IsWorkingFile(f.to) {
			exported[identity(f.to)] = true
		}
	}
	return slices.DeleteFunc(files, func(f incoming) bool {
		passedOver := project.IsWorkingFile(f.to) && exported[identity(f.to)]
		if passedOver {
			e.skip(f.to, problem.Note, "its exported picture was dropped with it", "To publish the working file instead, drop it alone.")
		}
		return passedOver
	})
}

type examiner struct {
	Drop
	// own is the resolved folder of the project that is open.
	own        string
	categories []string
	// anyType means that a rule may publish any file, depending on where it lands.
	anyType bool
	// dropped and entered hold resolved paths.
	dropped []string
	entered map[string]bool
	visited int
}

func (e *examiner) isCategory(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir() && slices.Contains(e.categories, format.Fold(filepath.Base(dir)))
}

func (e *examiner) holdsCategory(dir string) bool {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return false
	}
	entries, _ := os.ReadDir(dir) // A folder that cannot be read is reported when it is visited.
	return slices.ContainsFunc(entries, func(child os.DirEntry) bool {
		return slices.Contains(e.categories, format.Fold(child.Name())) && e.isCategory(filepath.Join(dir, child.Name()))
	})
}

func (e *examiner) visit(ctx context.Context, from, to string, into *[]incoming) error {
	e.visited++
	if e.visited > maxDropped {
		return problem.Problem{
			Text: fmt.Sprintf("Nothing was copied: the drop holds more than %s files.", size.Count(maxDropped)),
			Fix:  "Drop the folders of art one at a time.",
		}
	}
	if to != "" && project.Junk(filepath.Base(from)) {
		return nil
	}
	info, err := os.Stat(from)
	switch {
	case err != nil:
		e.skip(to, problem.Warning, "it cannot be found, or is a link that leads nowhere", "Drop it from a folder on this computer.")
	case to != "" && project.ConflictCopy(filepath.Base(from)):
		e.skip(to, problem.Note, "it is a sync client's conflict copy", "Rename it if it is the one to keep.")
	case info.IsDir():
		return e.folder(ctx, from, to, into)
	case project.IsSidecar(to):
		e.checkSidecar(from, to)
	case project.Secret(to):
		e.skip(to, problem.Note, "it is named like a key or a password", "Keep secrets out of the project.")
	case !project.IsFile(info.Mode()) || !usualType(to) && !mayBeAtlas(to) && !e.anyType:
		e.Skipped = append(e.Skipped, unwantedType(to))
	case project.NameFault(nfc(to)) != "":
		e.skip(to, problem.Warning, project.NameFault(nfc(to)), "Rename it.")
	default:
		*into = append(*into, incoming{from: from, to: nfc(to)})
	}
	return nil
}

// usualType reports whether a file is copied even if no rule publishes it.
func usualType(name string) bool { return project.Publishable(name) || project.Companion(name) }

func unwantedType(name string) problem.Problem {
	if project.NeedsExport(name) {
		return notCopied(name, problem.Note, "a "+strings.ToLower(path.Ext(name))+" file is not published", "Export it as a PNG, and drop that.").Of(problem.NeedsExport)
	}
	p := notCopied(name, problem.Note, "it is not a picture, a sound, a video, a model, a font or their data",
		"If the game loads it, have its type published, and add it again.").Of(problem.UnknownType)
	if path.Ext(name) != "" {
		p.Action = problem.PublishType
	}
	return p
}

// inDrop reports whether a link leads to something that was itself dropped, and is not hidden.
func (e *examiner) inDrop(link string) bool {
	resolved := project.Resolve(link)
	return slices.ContainsFunc(e.dropped, func(top string) bool {
		rest, ok := project.Within(resolved, top)
		return ok && !slices.ContainsFunc(strings.Split(rest, "/"), project.Junk)
	})
}

func (e *examiner) folder(ctx context.Context, from, to string, into *[]incoming) error {
	resolved := project.Resolve(from)
	if e.entered[resolved] {
		e.skip(to, problem.Warning, "it is a link to a folder that is already in the drop", "Delete the link.")
		return nil
	}
	e.entered[resolved] = true
	if resolved == e.own {
		e.skip(filepath.Base(from), problem.Note, "it is the project that is open", "Drop art from another folder.")
		return nil
	}
	isProject := IsProject(from)
	if isProject {
		e.Projects = append(e.Projects, from)
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		e.skip(to, problem.Warning, "the folder cannot be read", problem.From(err)[0].Fix)
	}
	// Links come last, so that a folder is copied under its own name.
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return linksLast(a) - linksLast(b) })
	for _, child := range entries {
		name := child.Name()
		if (to == "" || isProject) && (project.Reserved(name) || strings.HasPrefix(name, "spritekiln.")) {
			continue
		}
		if project.MayBeLink(child.Type()) && !project.Junk(name) && !e.inDrop(filepath.Join(from, name)) {
			e.skip(path.Join(to, name), problem.Warning, "it is a link to something that was not dropped", "Drop what it leads to, if that is meant for players.")
			continue
		}
		if err := e.visit(ctx, filepath.Join(from, name), path.Join(to, name), into); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func linksLast(entry os.DirEntry) int {
	if project.MayBeLink(entry.Type()) {
		return 1
	}
	return 0
}

func (e *examiner) skip(name string, severity problem.Severity, why, fix string) {
	e.Skipped = append(e.Skipped, notCopied(name, severity, why, fix))
}

func notCopied(name string, severity problem.Severity, why, fix string) problem.Problem {
	return problem.Problem{Severity: severity, Path: name, Text: "Not copied: " + why + ".", Fix: fix, Kind: problem.NotCopied}
}

package workspace

import (
	"bytes"
	"maps"
	"os"
	"path"
	"slices"

	"spritekiln/budget"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
)

// Choice settles a clash.
type Choice int

// The choices.
const (
	Skip Choice = iota
	Replace
	KeepBoth
)

// Clash is a dropped file whose name is taken.
type Clash struct {
	// Path is the taken name, in the project.
	Path string
	// Old and New are the two files.
	Old, New preview.Subject
	Choice   Choice
}

// Import is a drop with a place for every file.
type Import struct {
	// Clashes wait for the artist's choices.
	Clashes []*Clash

	// FPS is the rate of all the drop's animations, or 0 to leave each its own.
	FPS float64

	// identical holds the files that are there already, or are twice in the drop.
	copies, identical []*planned
	skipped           problem.List
}

type planned struct {
	incoming
	clash *Clash
	sheet *Sheet
}

func (p *planned) skipped() bool { return p.clash != nil && p.clash.Choice == Skip }

// at returns the file once it is at a project path.
func (p *planned) at(to string) *planned {
	landed := *p
	landed.to = to
	if p.sheet != nil {
		p.sheet.Path = to
	}
	return &landed
}

func (f incoming) subject() preview.Subject {
	if f.cut != nil {
		return preview.Subject{Read: f.read, Version: string(digest.Of(f.cut.png))}
	}
	return preview.Subject{Disk: f.from}
}

// Receipt says what an import did.
type Receipt struct {
	// Copied holds the project paths of the new files.
	Copied []string
	// Identical counts the files that were there already.
	Identical int
	Skipped   problem.List
	// Rules are the changes that were made to the settings and to sidecars.
	Rules []project.Change
	// Sheets holds the pictures that need a grid or were given one, and Likely those
	// that only look as if they could have one.
	Sheets, Likely []*Sheet
	// Step undoes it, rules and all. It is nil when nothing was changed.
	Step *Step

	placer project.Placer
	// newNames holds those of Copied that were not in the folder before.
	newNames []string
	// sidecars holds those that came with their files, by the files' paths.
	sidecars map[string]project.Sidecar
}

// Groups returns the groups that files were copied to.
func (r Receipt) Groups() []string {
	groups := map[string]bool{}
	for _, p := range r.Copied {
		groups[r.placer.Of(p).Group] = true
	}
	return slices.Sorted(maps.Keys(groups))
}

// Plan gives the drop's loose files a folder, and finds the clashes.
func (w *Workspace) Plan(d *Drop, folder string) (*Import, error) {
	if len(d.Projects) > 0 {
		return nil, d.unmerged()
	}
	if len(d.loose) > 0 && (!format.SafePath(folder) || !d.Fits(folder)) {
		return nil, problem.Problem{Path: folder, Text: "That is not a folder in the project.", Fix: "Choose another."}
	}
	t, err := openTree(w.dir)
	if err != nil {
		return nil, err
	}
	defer t.close()
	state := w.State()
	settings := state.Project.Settings
	plan := &Import{skipped: slices.Clone(d.Skipped)}
	claimed := map[string]incoming{}
	for _, f := range d.placed(folder) {
		if f.atlas != nil && !settings.Treatment(f.to).Publish {
			plan.skipped = append(plan.skipped, f.atlas.faults...)
			continue
		}
		if !usualType(f.to) && !settings.Treatment(f.to).Publish {
			plan.skipped = append(plan.skipped, unwantedType(f.to))
			continue
		}
		f.to, err = t.spell(f.to)
		if err != nil {
			return nil, err
		}
		id := identity(f.to)
		other, taken := claimed[id]
		if old := t.namesake(f.to); !taken && old != "" {
			other = incoming{from: t.disk(old), to: old}
			taken = true
		}
		switch {
		case !taken:
			claimed[id] = f
			plan.copies = append(plan.copies, &planned{incoming: f})
		case sameContent(other, f):
			f.to = other.to
			plan.identical = append(plan.identical, &planned{incoming: f})
		default:
			clash := &Clash{Path: other.to, Old: other.subject(), New: f.subject()}
			plan.copies = append(plan.copies, &planned{incoming: f, clash: clash})
			plan.Clashes = append(plan.Clashes, clash)
		}
	}
	plan.findSheets(t, state)
	return plan, nil
}

func sameContent(a, b incoming) bool {
	infoA, errA := os.Stat(a.from)
	infoB, errB := os.Stat(b.from)
	if errA == nil && errB == nil && infoA.Size() != infoB.Size() {
		return false
	}
	x, errA := a.read()
	y, errB := b.read()
	return errA == nil && errB == nil && bytes.Equal(x, y)
}

// AddGroup makes a folder in a category. A faction gets one in each category
// that has factions.
func (w *Workspace) AddGroup(category Category, name string) (*Step, error) {
	if err := project.CheckName(name); err != nil {
		return nil, err
	}
	parents := []string{category.Name}
	if category.HasFactions() {
		usual := usualCategories(w.State().Project.Settings)
		parents = slices.DeleteFunc(budget.FactionCategories(), func(c string) bool {
			return c != category.Name && !slices.Contains(usual, c)
		})
	}
	return w.change(func(t *tree) (string, error) {
		for _, parent := range parents {
			file, err := t.spell(path.Join(parent, nfc(name), project.UnitFile))
			if err == nil {
				err = t.makeFolder(path.Dir(file))
			}
			if err != nil {
				return "", err
			}
		}
		return "adding " + name, nil
	})
}

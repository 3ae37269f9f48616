package workspace

import (
	"path"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/move"
	"spritekiln/pipeline/project"
)

// Part is a file or a whole folder that has been picked in the library.
type Part struct {
	Path   string
	Folder bool
	// Zone is the one that it is in, or is.
	Zone *Zone
}

// Parts returns some items with each folder that they fill in place of its files, so that
// a unit moves with the files in it that are not published.
func (l *Library) Parts(items []Item) (parts []Part) {
	picked, held := map[string]int{}, map[string]int{}
	counted := map[*Zone]bool{}
	zones := make([]*Zone, len(items))
	for i, item := range items {
		z := l.Zone(l.placer.Of(item.Path).Group)
		zones[i] = z
		for _, folder := range z.foldersOf(item.Path) {
			picked[folder]++
		}
		if z == nil || counted[z] {
			continue
		}
		counted[z] = true
		for _, other := range z.Items {
			for _, folder := range z.foldersOf(other.Path) {
				held[folder]++
			}
		}
	}
	seen := map[string]bool{}
	for i, item := range items {
		part := Part{Path: item.Path, Zone: zones[i]}
		for _, folder := range zones[i].foldersOf(item.Path) {
			if picked[folder] > 1 && picked[folder] == held[folder] {
				part.Path, part.Folder = folder, true
			}
		}
		if !seen[part.Path] && part.Zone != nil {
			seen[part.Path] = true
			parts = append(parts, part)
		}
	}
	return parts
}

// foldersOf returns the folders inside the zone's own that hold a file, the deepest first.
func (z *Zone) foldersOf(file string) (folders []string) {
	for folder := path.Dir(file); z != nil && folder != "." && inside(folder, z.Folder); folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

func inside(p, folder string) bool { return folder == "" || strings.HasPrefix(p, folder+"/") }

// Zones returns every zone, in the order that they are shown.
func (l *Library) Zones() (zones []*Zone) {
	for _, c := range l.Categories {
		zones = append(zones, c.Zones...)
	}
	return zones
}

// PartsOf returns a zone's folder or, if it shares that with other zones or is spread over
// several, its files.
func (l *Library) PartsOf(z *Zone) []Part {
	shared := slices.ContainsFunc(l.Zones(), func(other *Zone) bool {
		return other != z && (other.Folder == z.Folder || inside(other.Folder, z.Folder))
	})
	spread := slices.ContainsFunc(z.Items, func(item Item) bool { return !inside(item.Path, z.Folder) })
	if shared || spread || !strings.Contains(z.Folder, "/") && slices.Contains(usualCategories(l.settings), format.Fold(z.Folder)) || z.Folder == "" {
		return l.Parts(z.Items)
	}
	return []Part{{Path: z.Folder, Folder: true, Zone: z}}
}

// Faction returns the zones of the faction that owns a zone, or nothing if none does.
func (l *Library) Faction(z *Zone) []*Zone {
	name := budget.FactionName(z.Group)
	zones := slices.DeleteFunc(l.Zones(), func(other *Zone) bool { return budget.FactionName(other.Group) != name })
	if name == format.Common || !slices.ContainsFunc(zones, func(z *Zone) bool { return budget.HoldsFactions(z.Group) }) {
		return nil
	}
	return zones
}

// Into returns the moves that put some parts in a folder. Each keeps the folders that it has
// inside its zone. Art of several categories that goes to a faction's zone goes to that
// faction, and stays in its categories.
func (l *Library) Into(parts []Part, folder string) (moves []move.Move) {
	target := l.Zone(l.placer.Of(path.Join(folder, project.AnyPicture)).Group)
	mixed := slices.ContainsFunc(parts, func(p Part) bool { return p.Zone.category() != parts[0].Zone.category() })
	toFaction := mixed && target != nil && l.Faction(target) != nil
	for _, p := range parts {
		to, rest := folder, path.Base(p.Path)
		if toFaction {
			to = l.factionFolder(p.Zone.category(), target)
		}
		switch intoUnit := project.InAnimations(to) && strings.Count(to, "/") > 1; {
		case p.Path == p.Zone.Folder:
			rest = ""
		case intoUnit && project.InAnimations(p.Path) && strings.Count(p.Path, "/") > 1:
			rest = strings.Join(strings.Split(p.Path, "/")[3:], "/")
			if rest == "" && !p.Folder {
				rest = path.Base(p.Path)
			}
		case inside(p.Path, p.Zone.Folder) && !inside(to, p.Zone.Folder):
			rest = strings.TrimPrefix(p.Path, p.Zone.Folder+"/")
		}
		if to = path.Join(to, rest); to != p.Path {
			moves = append(moves, move.Move{From: p.Path, To: to, Merge: true})
		}
	}
	return moves
}

func (l *Library) factionFolder(category string, of *Zone) string {
	if z := l.Zone(category + "/" + budget.FactionName(of.Group)); z != nil {
		return z.Folder
	}
	return path.Join(category, of.Name)
}

// Taken reports whether a file or a zone has a path already, apart from the one at except.
func (l *Library) Taken(p, except string) bool {
	id := identity(p)
	for _, z := range l.Zones() {
		if z.Folder != except && format.Fold(z.Folder) == id {
			return true
		}
		if format.Fold(z.Folder) != "" && !inside(format.Fold(p), format.Fold(z.Folder)) {
			continue
		}
		for _, item := range z.Items {
			if item.Path != except && !inside(item.Path, except) && (identity(item.Path) == id || inside(format.Fold(item.Path), id)) {
				return true
			}
		}
	}
	return false
}

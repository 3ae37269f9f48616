package workspace

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// zones collects a library's zones.
type zones struct {
	placer  project.Placer
	byGroup map[string]*Zone
	// holding has every folder with art somewhere below it, folded.
	holding map[string]bool
}

// of returns the zone that the file at a project path belongs to.
func (zs zones) of(file string) *Zone {
	at := zs.placer.Of(file)
	if zs.byGroup[at.Group] == nil {
		zs.byGroup[at.Group] = &Zone{Group: at.Group, Folder: at.Folder, Name: zoneName(at)}
	}
	z := zs.byGroup[at.Group]
	z.Packed = z.Packed || at.Packed
	return z
}

// zoneName returns a group's name within its category, spelled as its folder is.
func zoneName(at project.Place) string {
	_, name, _ := strings.Cut(at.Group, "/")
	if _, spelled, _ := strings.Cut(at.Folder, "/"); format.Lower(at.Folder) == at.Group {
		return cmp.Or(spelled, format.Common)
	}
	for folder := range strings.SplitSeq(at.Folder, "/") {
		if name != "" && format.Lower(folder) == name {
			return folder
		}
	}
	return cmp.Or(name, format.Common)
}

func (zs zones) add(item Item) {
	z := zs.of(item.Path)
	z.Items = append(z.Items, item)
	if item.Disk == "" {
		z.Absent++
	}
	for folder := path.Dir(format.Fold(item.Path)); !zs.holding[folder]; folder = path.Dir(folder) {
		zs.holding[folder] = true
	}
}

// newLibrary needs only a scan. The catalog, which may be nil, adds sizes and
// the files that are elsewhere.
func newLibrary(settings project.Settings, sources project.Sources, catalog asset.Catalog) *Library {
	zs := zones{settings.Placer(), map[string]*Zone{}, map[string]bool{}}
	l := &Library{Files: len(sources.Files), settings: settings, placer: zs.placer, sizes: project.Sizes{}}
	for _, f := range sources.Files {
		zs.add(Item{f.Path, f.Disk, catalog[f.Group].Sources[f.Path]})
	}
	for _, group := range catalog {
		for p, source := range group.Sources {
			_, here := sources.Find(p)
			if !here {
				zs.add(Item{Path: p, Source: source})
			}
			// A file of several frames is packed wherever it is, so there is nothing to choose.
			if sprite := source.First().Sprite; sprite != nil && len(source.Assets) == 1 {
				l.sizes[p] = sprite.Size
			} else if picture := group.Pictures[p]; picture.Kind == asset.KindImage {
				l.sizes[p] = picture.Full().Size
			}
		}
	}
	for _, folder := range sources.Folders {
		folder = norm.NFC.String(folder)
		inside := path.Join(folder, project.AnyPicture)
		if strings.Contains(folder, "/") && !zs.holding[format.Fold(folder)] && zs.placer.Of(inside).Folder == folder {
			zs.of(inside)
		}
	}
	for _, z := range zs.byGroup {
		for _, picture := range catalog[z.Group].Pictures {
			z.Memory += picture.Full().Memory()
		}
		slices.SortFunc(z.Items, func(a, b Item) int { return numerically(a.Path, b.Path) })
	}
	l.Categories = zs.byCategory(settings, sources.Folders)
	l.Proposal = settings.Propose(l.sizes)
	return l
}

func (zs zones) byCategory(settings project.Settings, folders []string) []Category {
	names := usualCategories(settings)
	usual := slices.Clone(names)
	for _, folder := range folders {
		name := format.Fold(folder)
		if !strings.Contains(name, "/") && !zs.holding[name] && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	// Loose images seldom have groups, so their own folder is always a zone.
	for _, name := range names {
		if !settings.Packed(name) && name != project.Animations {
			zs.of(path.Join(name, project.AnyPicture))
		}
	}
	members := map[string][]*Zone{}
	for _, z := range slices.SortedFunc(maps.Values(zs.byGroup), byFolder) {
		name := z.category()
		members[name] = append(members[name], z)
		if !slices.Contains(names, name) && name != "" {
			names = append(names, name)
		}
		if format.Fold(z.Folder) == name && name != "" && !settings.Packed(name) && name != project.Animations {
			z.Name = name
		}
	}
	if members[""] != nil {
		names = append(names, "")
	}
	categories := make([]Category, len(names))
	for i, name := range names {
		categories[i] = Category{Name: name, Packed: settings.Packed(name), Zones: members[name]}
	}
	// Art that is laid out some other way must not hide below a page of empty zones.
	if zs.mostlyOutside(usual) {
		slices.SortStableFunc(categories, func(a, b Category) int { return min(b.files(), 1) - min(a.files(), 1) })
	}
	return categories
}

// mostlyOutside reports whether most of the art is in other top folders than some.
func (zs zones) mostlyOutside(tops []string) bool {
	balance := 0
	for _, z := range zs.byGroup {
		if top, _, _ := strings.Cut(format.Fold(z.Folder), "/"); slices.Contains(tops, top) {
			balance -= len(z.Items)
		} else {
			balance += len(z.Items)
		}
	}
	return balance > 0
}

func (z *Zone) category() string {
	if category, _, nested := strings.Cut(z.Group, "/"); nested {
		return format.Fold(category)
	}
	return ""
}

func (c Category) files() (count int) {
	for _, z := range c.Zones {
		count += len(z.Items)
	}
	return count
}

func byFolder(a, b *Zone) int {
	return cmp.Or(strings.Compare(format.Lower(a.Folder), format.Lower(b.Folder)), strings.Compare(a.Group, b.Group))
}

// CanPack reports whether the zone has a choice between packed and loose.
func (z *Zone) CanPack() bool {
	isPicture := func(item Item) bool { return project.IsImage(item.Path) }
	return z.category() != project.Animations && (len(z.Items) == 0 || slices.ContainsFunc(z.Items, isPicture))
}

// SetPacking returns the changes of settings that pack a zone, or make it loose.
func (l *Library) SetPacking(zone *Zone, packed bool) []project.Change {
	pictures := project.Sizes{}
	var others []string
	for _, c := range l.Categories {
		for _, z := range c.Zones {
			for _, item := range z.Items {
				if z.Group != zone.Group {
					others = append(others, item.Path)
				} else if project.IsImage(item.Path) {
					pictures[item.Path] = l.sizes[item.Path]
				}
			}
		}
	}
	return l.settings.SetPacking(zone.Folder, pictures, others, packed)
}

// GroupOf returns the group of the zone that a path names, or that the file there is in.
func (l *Library) GroupOf(p string) string {
	if l.Zone(p) != nil {
		return p
	}
	return l.placer.Of(p).Group
}

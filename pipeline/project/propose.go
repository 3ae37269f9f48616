package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/pipeline/format"
)

const (
	// leastToPack is how many small pictures make a sheet worth having.
	leastToPack = 4
	// mostSheets is how many sheets a folder may fill before the folders in it are packed apart.
	mostSheets = 2
)

// wrapperNames are folders that say nothing of what is in them, so their contents are packed apart.
var wrapperNames = []string{
	"assets", "art", "content", "data", "gfx", "graphics", "images", "img", "media", "png", "public",
	"res", "resources", "sprites", "src", "static", "textures",
}

// Proposal is a set of rules for art that is laid out in its own way.
type Proposal struct {
	// Changes is empty when there is nothing to propose.
	Changes []Change
	// Folders lists what would be packed, in order. The project's own is "".
	Folders []string
	// Factions lists those that the folders' names show.
	Factions []string
	// Packed counts the pictures that would go on sheets, and Large those beside them that would not.
	Packed, Large int
}

// Propose says which of a project's pictures to pack. It passes over those that the
// conventions or a rule have placed.
func (s Settings) Propose(pictures Sizes) Proposal {
	p := proposer{settings: s, decided: map[string]bool{}}
	rules := s.Placer().rules
	open := Sizes{}
	for file, size := range pictures {
		top, _, nested := strings.Cut(format.Lower(file), "/")
		folded := format.Fold(file)
		decides := func(r parsedRule) bool { return strings.Contains(folded, r.required) && r.covers(folded) }
		switch {
		case nested && (s.Packed(top) || top == Artwork || top == Blend || top == Animations):
		case slices.ContainsFunc(rules, decides):
			p.decide(file)
		case size != format.Size{}:
			open[file] = size
		}
	}
	p.mapFactions(open)
	p.folder("", open)
	p.Changes = append(p.Changes, leaveLoose(p.large)...)
	p.Large = len(p.large)
	slices.Sort(p.Folders)
	return p.Proposal
}

type proposer struct {
	Proposal
	settings Settings
	large    []string
	// decided holds the folders above every file that a rule places.
	decided map[string]bool
}

// take proposes a rule for some pictures.
func (p *proposer) take(folder string, pictures Sizes, rule Change) {
	large := p.settings.large(pictures)
	p.Changes = append(p.Changes, rule)
	p.Folders = append(p.Folders, folder)
	p.Packed += len(pictures) - len(large)
	p.large = append(p.large, large...)
}

func (p *proposer) worthPacking(pictures Sizes) bool {
	large := len(p.settings.large(pictures))
	return len(pictures)-large >= leastToPack && 2*large < len(pictures)
}

// folder proposes a folder as one group, or else looks at its parts.
func (p *proposer) folder(folder string, pictures Sizes) {
	direct, below := Sizes{}, map[string]Sizes{}
	area := 0
	for file, size := range pictures {
		area += size.W * size.H
		name, _, nested := strings.Cut(strings.TrimPrefix(file[len(folder):], "/"), "/")
		if nested {
			addTo(below, path.Join(folder, name), file, size)
		} else {
			direct[file] = size
		}
	}
	mostlyLarge := func(part Sizes) bool { return 2*len(p.settings.large(part)) > len(part) }
	side := p.settings.Pack.SheetSize
	apart := !strings.Contains(folder, "/") || slices.Contains(wrapperNames, format.Lower(path.Base(folder))) ||
		area > mostSheets*side*side || slices.ContainsFunc(slices.Collect(maps.Values(below)), mostlyLarge)
	// A rule for the whole folder would undo an earlier one for something in it.
	whole := folder != "" && (!apart || len(below) == 0) && !p.decided[folder]
	switch {
	case whole && p.worthPacking(pictures):
		p.take(folder, pictures, packRule(folderRule(folder), true))
		return
	case p.worthPacking(direct):
		p.take(folder, direct, packRule(filesRule(folder), true))
	}
	for _, name := range slices.Sorted(maps.Keys(below)) {
		p.folder(name, below[name])
	}
}

// decide notes that a rule, old or proposed, places a file.
func (p *proposer) decide(file string) {
	for folder := path.Dir(file); !p.decided[folder]; folder = path.Dir(folder) {
		p.decided[folder] = true
	}
}

func addTo(sets map[string]Sizes, key, file string, size format.Size) {
	if sets[key] == nil {
		sets[key] = Sizes{}
	}
	sets[key][file] = size
}

// factionLayout is one way that factions may lie in a folder: as faction/category, or
// as category/faction.
type factionLayout struct {
	// byCategory holds the pictures of each category, and factions the names in those that have factions.
	byCategory map[string]Sizes
	factions   map[string][]string
}

// mapFactions proposes a mapping wherever the folders' names plainly show factions,
// and takes those pictures out of open.
func (p *proposer) mapFactions(open Sizes) {
	layouts := p.layouts(open)
	for _, pattern := range slices.Sorted(maps.Keys(layouts)) {
		l := layouts[pattern]
		factions := l.plainFactions(strings.HasSuffix(pattern, FactionSlot))
		if len(factions) < 2 {
			continue
		}
		p.Factions = append(p.Factions, factions...)
		for _, category := range slices.Sorted(maps.Keys(l.byCategory)) {
			pictures := l.byCategory[category]
			maps.DeleteFunc(pictures, func(file string, _ format.Size) bool { return open[file] == format.Size{} })
			if len(pictures) == 0 {
				continue
			}
			folder := path.Join(pattern, category)
			p.take(folder, pictures, Change{List: ruleList, Entry: escapeGlob.Replace(folder), Key: "category", Value: category})
			for file := range pictures {
				delete(open, file)
				p.decide(file)
			}
		}
	}
	slices.Sort(p.Factions)
	p.Factions = slices.Compact(p.Factions)
}

// layouts returns every way to read the pictures' folders, by the path above the category.
func (p *proposer) layouts(pictures Sizes) map[string]*factionLayout {
	layouts := map[string]*factionLayout{}
	for file, size := range pictures {
		folders := strings.Split(format.Lower(path.Dir(file)), "/")
		at := slices.IndexFunc(folders, p.settings.Packed)
		if at < 1 {
			continue
		}
		add := func(pattern, faction string) {
			if layouts[pattern] == nil {
				layouts[pattern] = &factionLayout{map[string]Sizes{}, map[string][]string{}}
			}
			l, category := layouts[pattern], folders[at]
			addTo(l.byCategory, category, file, size)
			if budget.HoldsFactions(category) && faction != format.Common && !slices.Contains(l.factions[faction], category) {
				l.factions[faction] = append(l.factions[faction], category)
			}
		}
		if !slices.Contains(wrapperNames, folders[at-1]) {
			add(path.Join(path.Join(folders[:at-1]...), FactionSlot), folders[at-1])
		}
		add(path.Join(folders[:at]...), append(folders, format.Common)[at+1])
	}
	return layouts
}

// plainFactions returns the names that can only be factions. A folder that holds "units"
// is one. A folder in "units" may be a single unit, unless "buildings" has its name too.
func (l *factionLayout) plainFactions(aboveCategory bool) (names []string) {
	for name, categories := range l.factions {
		if aboveCategory || len(categories) > 1 {
			names = append(names, name)
		}
	}
	return names
}

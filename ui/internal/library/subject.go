package library

import (
	"path"
	"slices"
	"strings"

	"spritekiln/app/workspace"
	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/move"
	"spritekiln/pipeline/project"
)

// subject is what a command acts on: some files, a unit, some zones or a faction.
type subject struct {
	// name is as a sentence has it, such as "archer.png" or "the unit knight".
	name  string
	parts []workspace.Part
	items []workspace.Item
	// zones is set if whole zones were picked, and faction if they are all of one.
	zones   []*workspace.Zone
	faction string
}

func (s subject) empty() bool { return len(s.items)+len(s.zones) == 0 }

func (s subject) paths() (paths []string) {
	for _, part := range s.parts {
		paths = append(paths, part.Path)
	}
	return paths
}

// selected returns what is selected on the page that is in sight.
func (v *View) selected() subject {
	if v.browsing() {
		return v.ofItems(v.browser.selected())
	}
	return v.ofZones(v.zones.selected())
}

func (v *View) ofItems(items []workspace.Item) subject {
	s := subject{name: size.Plural(len(items), "file"), items: items, parts: v.library.Parts(items)}
	if len(s.parts) == 1 {
		s.name = nameOf(s.parts[0])
	}
	return s
}

func nameOf(part workspace.Part) string {
	switch name := path.Base(part.Path); {
	case !part.Folder:
		return name
	case project.InAnimations(part.Path) && strings.Count(part.Path, "/") == 2:
		return "the unit " + name
	default:
		return "the folder " + name
	}
}

func (v *View) ofZones(zones []*workspace.Zone) subject {
	s := subject{name: size.Plural(len(zones), "zone"), zones: zones}
	for _, z := range zones {
		s.items = append(s.items, z.Items...)
		s.parts = append(s.parts, v.library.PartsOf(z)...)
	}
	switch {
	case len(zones) == 1:
		s.name = zones[0].Group
	case len(zones) > 1 && slices.Equal(zones, v.library.Faction(zones[0])):
		s.faction = factionName(zones[0])
		s.name = "the faction " + s.faction
	}
	return s
}

// factionName is spelled as the zone's folder is, where that gives it.
func factionName(z *workspace.Zone) string {
	if name := budget.FactionName(z.Group); !strings.EqualFold(name, z.Name) {
		return name
	}
	return z.Name
}

// factionOf returns the faction that owns the one zone of a subject. It is empty if none does.
func (v *View) factionOf(s subject) subject {
	if len(s.zones) != 1 {
		return subject{}
	}
	whole := v.ofZones(v.library.Faction(s.zones[0]))
	whole.faction = factionName(s.zones[0])
	whole.name = "the faction " + whole.faction
	return whole
}

// wholesOf returns the animation and the folder or unit that some files are a part of.
func (v *View) wholesOf(s subject) (wholes []subject) {
	if len(s.parts) == 0 || s.zones != nil {
		return nil
	}
	file, zone := s.items[0].Path, s.parts[0].Zone
	those := func(fit func(string) bool) []workspace.Item {
		return slices.DeleteFunc(slices.Clone(zone.Items), func(item workspace.Item) bool { return !fit(item.Path) })
	}
	animation := move.AnimationOf(file)
	if frames := those(func(p string) bool { return animation != "" && move.AnimationOf(p) == animation }); len(frames) > 1 && animation != path.Dir(file) {
		whole := subject{name: "the animation " + path.Base(animation), items: frames}
		for _, frame := range frames {
			whole.parts = append(whole.parts, workspace.Part{Path: frame.Path, Zone: zone})
		}
		wholes = append(wholes, whole)
	}
	for folder := path.Dir(file); strings.HasPrefix(folder, zone.Folder+"/"); folder = path.Dir(folder) {
		part := workspace.Part{Path: folder, Folder: true, Zone: zone}
		wholes = append(wholes, subject{name: nameOf(part), parts: []workspace.Part{part}, items: those(func(p string) bool { return strings.HasPrefix(p, folder+"/") })})
	}
	return slices.DeleteFunc(wholes, func(whole subject) bool {
		inside := pathsOf(whole.items)
		return whole.name == s.name || slices.ContainsFunc(s.items, func(item workspace.Item) bool { return !slices.Contains(inside, item.Path) })
	})
}

package format

import (
	"maps"
	"slices"
	"strings"
)

// GroupOf returns the group that holds the asset of some name, as the loader finds it.
func (m Manifest) GroupOf(name string) string {
	for place := Lower(name); len(m.Places) > 0; {
		if group, ok := m.Places[place]; ok {
			return group
		}
		if place == "" {
			break
		}
		place = place[:strings.LastIndex(strings.TrimSuffix(place, "/"), "/")+1]
	}
	return GroupOf(name)
}

// PlacesOf returns a manifest's Places, given the group of every asset by its name in
// lower case. It names a folder wherever that can stand for the assets in it.
func PlacesOf(groups map[string]string) map[string]string {
	p := placer{Manifest{Places: map[string]string{}}, groups}
	p.folder("", slices.Collect(maps.Keys(groups)))
	return p.Places
}

type placer struct {
	Manifest
	groups map[string]string
}

func (p placer) misplaced(name string) bool { return p.GroupOf(name) != p.groups[name] }

// folder adds what is needed to find the names at and below a folder.
func (p placer) folder(folder string, names []string) {
	if !slices.ContainsFunc(names, p.misplaced) {
		return
	}
	if group, all := p.commonest(names); all {
		p.Places[folder] = group
		return
	}
	var direct []string
	below := map[string][]string{}
	for _, name := range names {
		if next, _, nested := strings.Cut(name[len(folder):], "/"); nested {
			below[next] = append(below[next], name)
		} else {
			direct = append(direct, name)
		}
	}
	group, _ := p.commonest(direct)
	if slices.ContainsFunc(direct, func(name string) bool { return p.groups[name] == group && p.misplaced(name) }) {
		p.Places[folder] = group
	}
	for _, name := range direct {
		if p.misplaced(name) {
			p.Places[name] = p.groups[name]
		}
	}
	for next, names := range below {
		p.folder(folder+next+"/", names)
	}
}

// commonest returns the group that has most of some names, and whether it has them all.
func (p placer) commonest(names []string) (commonest string, all bool) {
	counts := map[string]int{}
	for _, name := range names {
		counts[p.groups[name]]++
	}
	for _, group := range slices.Sorted(maps.Keys(counts)) {
		if counts[group] > counts[commonest] {
			commonest = group
		}
	}
	return commonest, len(counts) == 1
}

package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
)

// Sizes holds the size of each of some pictures, by path. It is zero where it is not known.
type Sizes map[string]format.Size

func (s Settings) fitsSheet(size format.Size) bool {
	return max(size.W, size.H) <= s.Pack.Room()
}

// small reports whether a picture gains from sharing a sheet: it takes a sixteenth at most.
func (s Settings) small(size format.Size) bool {
	return s.fitsSheet(size) && 16*size.W*size.H <= s.Pack.SheetSize*s.Pack.SheetSize
}

// large returns the pictures that are not small, in order.
func (s Settings) large(pictures Sizes) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(pictures)), func(file string) bool { return s.small(pictures[file]) })
}

// SetPacking returns the changes that pack one group, or make it loose, and leave the
// others as they are. folder is the group's, and others holds the other groups' files.
// Large pictures among small ones stay loose, as do those that no sheet has room for.
func (s Settings) SetPacking(folder string, pictures Sizes, others []string, packed bool) []Change {
	files := slices.Sorted(maps.Keys(pictures))
	if len(files) == 0 {
		files = []string{path.Join(folder, AnyPicture)}
	}
	placer := s.Placer()
	rules := rulesFor(placer.Of(files[0]), files, others)
	var changes []Change
	for _, rule := range rules {
		changes = append(changes, packRule(rule, nil))
	}
	// Taking a rule out is enough when that is all that made the difference.
	without, err := s.With(changes...)
	plain := without.Placer()
	differs := func(file string) bool {
		return plain.Of(file).Packed != packed || plain.Of(file).Group != placer.Of(file).Group
	}
	if err != nil || slices.ContainsFunc(files, differs) {
		for _, rule := range rules {
			changes = append(changes, packRule(rule, packed))
		}
	}
	if !packed || s.Packed(strings.Split(placer.Of(files[0]).Group, "/")[0]) {
		return changes
	}
	loose := s.large(pictures)
	if 2*len(loose) >= len(pictures) {
		loose = slices.DeleteFunc(loose, func(file string) bool { return s.fitsSheet(pictures[file]) })
	}
	return append(changes, leaveLoose(loose)...)
}

// AnyPicture is a file's name to ask where a folder's pictures would go.
const AnyPicture = "-.png"

// rulesFor returns rule paths that cover some files of one place, and none of the others.
func rulesFor(at Place, files, others []string) (rules []string) {
	inside := func(file string) bool { return at.Folder == "" || strings.HasPrefix(file, at.Folder+"/") }
	outside := func(file string) bool { return !inside(file) }
	if !at.Shallow && !slices.ContainsFunc(others, inside) && !slices.ContainsFunc(files, outside) {
		return []string{cmp.Or(folderRule(at.Folder), wholeProject)}
	}
	mixed := map[string]bool{}
	for _, file := range others {
		mixed[path.Dir(file)] = true
	}
	for _, file := range files {
		if mixed[path.Dir(file)] {
			rules = append(rules, SetRule(file, "pack", nil).Entry)
		} else {
			rules = append(rules, filesRule(path.Dir(file)))
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

func folderRule(folder string) string { return SetRule(folder, "pack", nil).Entry }

// filesRule returns the rule path for the files directly in a folder.
func filesRule(folder string) string {
	if folder == "" || folder == "." {
		return "/*.*"
	}
	return escapeGlob.Replace(folder) + "/*.*"
}

func packRule(rulePath string, value any) Change {
	return Change{List: ruleList, Entry: rulePath, Key: "pack", Value: value}
}

// leaveLoose writes each file's rule anew, so that it comes after its folder's.
func leaveLoose(files []string) (changes []Change) {
	for _, file := range files {
		changes = append(changes, SetRule(file, "pack", nil), SetRule(file, "pack", false))
	}
	return changes
}

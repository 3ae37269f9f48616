package merge

import (
	"slices"

	"spritekiln/pipeline/asset"
)

// addSidecar follows the decision on its file, which has been made. It is merged by
// itself only while that file is live and stays so.
func (p *Plan) addSidecar(path, file string) {
	_, leaves := slices.BinarySearch(p.Removed, file)
	switch {
	case leaves:
	case p.in.Live[file].Version == "":
		p.Current[path] = p.Current[file]
	default:
		p.addFile(path)
	}
}

// foldSidecars takes sidecars off the lists, and lists as changed each file that has
// only a new sidecar.
func (c *Changes) foldSidecars() {
	listed := map[string]bool{}
	var files []string
	for _, list := range []*[]string{&c.Added, &c.Changed, &c.Removed} {
		*list = slices.DeleteFunc(*list, func(path string) bool {
			file, ok := asset.SidecarOf(path)
			if ok {
				files = append(files, file)
			}
			listed[path] = true
			return ok
		})
	}
	c.SettingsOnly = append([]string{}, slices.DeleteFunc(files, func(file string) bool { return listed[file] })...)
	slices.Sort(c.SettingsOnly)
	c.Changed = append(c.Changed, c.SettingsOnly...)
	slices.Sort(c.Changed)
}

func isSidecar(path string) bool {
	_, ok := asset.SidecarOf(path)
	return ok
}

// OnlySettings reports whether a file is changed by nothing but its sidecar.
func (c Changes) OnlySettings(path string) bool {
	_, found := slices.BinarySearch(c.SettingsOnly, path)
	return found
}

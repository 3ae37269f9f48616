package project

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// SetRuleForEach is SetRule for some files and no others. Those in one folder share a
// rule, so that the settings stay short.
func SetRuleForEach(files []string, key string, value any) (changes []Change) {
	byFolder := map[string][]string{}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		// A comma would end its alternative.
		if strings.Contains(path.Base(file), ",") {
			changes = append(changes, SetRule(file, key, value))
			continue
		}
		folder, name := path.Split(file)
		byFolder[folder] = append(byFolder[folder], name)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		names := byFolder[folder]
		change := SetRule(folder+names[0], key, value)
		if len(names) > 1 {
			change.Entry = cleanRulePath("/" + escapeGlob.Replace(folder) + "{" + escapeGlob.Replace(strings.Join(names, ",")) + "}")
		}
		changes = append(changes, change)
	}
	return changes
}

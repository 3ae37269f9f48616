package project

import (
	"os"
	"path/filepath"
	"slices"

	"spritekiln/pipeline/problem"
)

const dismissKey = "dismiss"

// Dismissal returns the change that ends a kind of slip's warning for one file. It goes in
// the file's sidecar, which travels with the file, or in a rule if that cannot be written.
func (p *Project) Dismissal(f File, kind problem.Kind) Change {
	kinds := append(slices.Clone(f.Dismissed), kind)
	slices.Sort(kinds)
	kinds = slices.Compact(kinds)
	change := SetSidecar(f.Path, dismissKey, kinds)
	if p.takesEdit(f.Path) {
		return change
	}
	return SetRule(f.Path, dismissKey, kinds)
}

// takesEdit reports whether a file's sidecar is ours to read, and could be written.
func (p *Project) takesEdit(file string) bool {
	name := SidecarPath(file)
	r := rewrite{name: name, disk: p.Path(NewSpelling(p.Dir).Of(name))}
	if r.readSidecar(p.Dir, p.Settings.Treatment(name)) != nil {
		return false
	}
	_, err := ParseSidecar(file, r.before)
	return err == nil && !readOnly(r.disk) && !readOnly(filepath.Dir(r.disk))
}

func readOnly(disk string) bool {
	info, err := os.Stat(disk)
	return err == nil && info.Mode().Perm()&0o222 == 0
}

func (c *settingsChecker) dismissed(key string, kinds []problem.Kind) {
	names := make([]any, len(problem.Slips))
	for i, kind := range problem.Slips {
		names[i] = string(kind)
	}
	for _, kind := range kinds {
		c.expect(kind.IsSlip(), key, string(kind), "some of "+formatValue(names))
	}
}

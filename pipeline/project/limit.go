package project

import (
	"fmt"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
)

// Limit is one [[limits]] table: what a check holds some matches to, on some devices.
// It shapes no release, and so is no part of Shared.
type Limit struct {
	Name string `toml:"name"`
	// Devices is empty for all of them. Match, Shared, Angles and Units are as in a
	// budget's match, and without Match or Units every pairing is judged.
	Devices []string `toml:"devices,omitempty"`
	Match   []string `toml:"match,omitempty"`
	Shared  []string `toml:"shared,omitempty"`
	Angles  []string `toml:"angles,omitempty"`
	Units   []string `toml:"units,omitempty"`

	// Each figure is nil where there is none to keep to.
	DownloadMB *float64 `toml:"download_mb"`
	MemoryMB   *float64 `toml:"memory_mb"`
	MinTier    *float64 `toml:"min_tier"`
}

// SetLimit changes a key of the limit of some name, adding the limit if need be. A nil
// value takes the key out, and the limit with it if that was its last.
func SetLimit(name, key string, value any) Change {
	return Change{List: limitList, Entry: name, Key: key, Value: value}
}

// RemoveLimit removes the limit of that name.
func RemoveLimit(name string) Change { return Change{List: limitList, Entry: name} }

// limits checks the figures. Only a build can say whether the names are the project's.
func (c *settingsChecker) limits(limits []Limit) {
	taken := map[string]bool{}
	for i, l := range limits {
		key := fmt.Sprintf("limits.%d.", i)
		name := format.Lower(strings.TrimSpace(l.Name))
		c.expect(name != "" && !taken[name], key+"name", l.Name, `a name that no other limit has, such as "Phones"`)
		taken[name] = true
		for list, names := range map[string][]string{"devices": l.Devices, "match": l.Match, "shared": l.Shared, "angles": l.Angles, "units": l.Units} {
			if slices.ContainsFunc(names, func(name string) bool { return strings.Trim(name, ` /\`) == "" }) {
				c.report(key+list, list+" has an empty name.", "Fill it in, or take it out.")
			}
		}
		if l.DownloadMB != nil {
			c.between(key+"download_mb", *l.DownloadMB, 0.001, 1e6)
		}
		if l.MemoryMB != nil {
			c.between(key+"memory_mb", *l.MemoryMB, 0.001, 1e6)
		}
		if l.MinTier != nil {
			c.between(key+"min_tier", *l.MinTier, 0.05, 1)
		}
	}
}

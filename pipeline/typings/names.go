// Package typings writes TypeScript for a release's names, so that a game which
// misspells one fails to compile.
package typings

import (
	"strings"

	"spritekiln/budget"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

type set map[string]bool

// Names is all that a game can ask a release for.
type Names struct {
	sprites, images, sequences, media set
	factions, groups                  set
	// shared holds the groups of no faction, and the folders above them.
	shared set
	units  map[string]poses
}

// poses is what a unit's sheets offer. An empty direction or angle is that of a sheet
// which has none.
type poses struct{ animations, directions, angles set }

// Of returns the names in the release that a catalog makes. It need not be encoded.
func Of(catalog asset.Catalog, settings project.Settings) Names {
	n := Names{set{}, set{}, set{}, set{}, set{}, set{}, set{}, map[string]poses{}}
	for name, g := range catalog {
		for path, a := range g.Assets() {
			if n.add(path, a) {
				n.groups[name] = true
			}
		}
		for sequence := range settings.Sequences(g) {
			n.sequences[sequence] = true
		}
	}
	for group := range n.groups {
		faction := budget.FactionName(group)
		if budget.HoldsFactions(group) && faction != format.Common {
			n.factions[faction] = true
		}
	}
	for group := range n.groups {
		if !n.factions[budget.FactionName(group)] {
			n.addShared(group)
		}
	}
	return n
}

// add reports whether an asset gives a player anything. A unit.json alone does not.
func (n Names) add(path string, a asset.Asset) bool {
	switch a.Kind {
	case asset.KindSprite:
		n.sprites[a.Name] = true
	case asset.KindImage:
		n.images[a.Name] = true
	case asset.KindMedia:
		n.media[a.Name] = true
	case asset.KindStill:
		n.unit(path)
	case asset.KindBaked:
		unit := n.unit(path)
		unit.animations[a.Baked.Animation] = true
		unit.directions[a.Baked.Direction] = true
		unit.angles[a.Baked.Angle] = true
	default:
		return false
	}
	return true
}

func (n Names) unit(path string) poses {
	name := asset.UnitName(path)
	if _, known := n.units[name]; !known {
		n.units[name] = poses{set{}, set{}, set{}}
	}
	return n.units[name]
}

func (n Names) addShared(group string) {
	folders := strings.Split(group, "/")
	for depth := range folders {
		n.shared[strings.Join(folders[:depth+1], "/")] = true
	}
}

// Count returns how many sprites, images, sequences, media files and units there are.
func (n Names) Count() int {
	return len(n.sprites) + len(n.images) + len(n.sequences) + len(n.media) + len(n.units)
}

package project

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

var (
	icon     = format.Size{W: 64, H: 64}
	backdrop = format.Size{W: 1920, H: 1080}
)

// layoutOf gives each folder four icons. A name with an extension is one large picture.
func layoutOf(names ...string) Sizes {
	sizes := Sizes{}
	for _, name := range names {
		if IsImage(name) {
			sizes[name] = backdrop
			continue
		}
		for i := range leastToPack {
			sizes[path.Join(name, fmt.Sprintf("p%d.png", i))] = icon
		}
	}
	return sizes
}

// packedGroups returns the groups that have sprites, and the pictures that are loose.
func packedGroups(s Settings, sizes Sizes) (groups []string, loose Sizes) {
	loose = Sizes{}
	for file, size := range sizes {
		if f := s.Classify(file, ""); f.Kind == asset.KindSprite {
			groups = append(groups, f.Group)
		} else {
			loose[file] = size
		}
	}
	return asset.Union(groups, nil), loose
}

func TestProposals(t *testing.T) {
	for name, c := range map[string]struct {
		art              Sizes
		groups, factions string
	}{
		"flat":         {layoutOf("", "sky [1].png"), "common", ""},
		"conventional": {layoutOf("units/elves", "artwork", "blend", "logo.png"), "units/elves", ""},
		"only large":   {layoutOf("bg/a.png", "bg/b.png", "bg/c.png", "bg/d.png"), "", ""},
		"too few":      {Sizes{"a/b.png": icon, "a/c.png": icon}, "", ""},
		"deep": {
			layoutOf("Assets/gfx/UI", "Assets/gfx/chars/imp", "Assets/gfx/chars/orc", "Assets/gfx/chars/imp/huge.png", "Assets/gfx/bg/a.png"),
			"assets/gfx/chars assets/gfx/ui", "",
		},
		"files beside folders": {layoutOf("gfx", "gfx/fx"), "gfx/common gfx/fx", ""},
		"faction above": {
			layoutOf("sprites/Elves/units/archer", "sprites/orcs/units", "sprites/orcs/buildings", "sprites/orcs/units/map.png", "sprites/orcs/fx", "hud"),
			"buildings/orcs hud/common sprites/orcs/fx units/elves units/orcs", "elves orcs",
		},
		"factions at the top": {layoutOf("elves/units", "orcs/units"), "units/elves units/orcs", "elves orcs"},
		"faction below": {
			layoutOf("art/units/elves", "art/units/orcs", "art/buildings/elves", "art/buildings/orcs", "art/icons"),
			"buildings/elves buildings/orcs icons/common units/elves units/orcs", "elves orcs",
		},
		"units that are no factions": {layoutOf("art/units/knight", "art/units/imp"), "art/units", ""},
	} {
		t.Run(name, func(t *testing.T) {
			_, loose := packedGroups(Defaults(), c.art)
			p := Defaults().Propose(c.art)
			s, err := Defaults().With(p.Changes...)
			if err != nil {
				t.Fatal(err)
			}
			groups, left := packedGroups(s, c.art)
			if strings.Join(groups, " ") != c.groups || strings.Join(p.Factions, " ") != c.factions || p.Packed != len(loose)-len(left) {
				t.Errorf("%+v packs %v and leaves %v", p, groups, left)
			}
			for file, size := range c.art {
				if size == backdrop && left[file] != size {
					t.Errorf("%s is packed", file)
				}
			}
			if again := s.Propose(c.art); len(again.Changes) > 0 {
				t.Errorf("it then proposes %v", again.Changes)
			}
		})
	}
}

func TestSwitchingOneGroupLeavesTheOthers(t *testing.T) {
	art := layoutOf("", "gfx", "gfx/fx", "a/gfx", "a/gfx/ui", "a/gfx/chars/imp", "a/gfx/ui/sky.png", "s/elves/units", "s/elves/fx", "s/orcs/units",
		"units/elves", "units", "artwork", "odd [1]/x")
	art["elf_1.png"] = icon
	s, err := withRules(`path="a/gfx/*/";pack=true|path="s/<faction>/units"|path="elf_*";faction="elves"`)
	if err != nil {
		t.Fatal(err)
	}
	files := slices.Sorted(maps.Keys(art))
	random := rand.New(rand.NewPCG(3, 4))
	for range 150 {
		before := s.Placer()
		chosen := before.Of(files[random.IntN(len(files))])
		own := maps.Clone(art)
		maps.DeleteFunc(own, func(file string, _ format.Size) bool { return before.Of(file).Group != chosen.Group })
		others := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return own[file].W > 0 })
		changes := s.SetPacking(chosen.Folder, own, others, !chosen.Packed)
		s, err = s.With(changes...)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			want := before.Of(file)
			if want.Group == chosen.Group {
				want.Packed = !chosen.Packed && art[file] != backdrop
			}
			if got := s.Placer().Of(file); got.Group != want.Group || got.Packed != want.Packed {
				t.Fatalf("after %v, %s is at %+v, want %+v", changes, file, got, want)
			}
		}
	}
	if len(s.Rules) > len(files)/2 {
		t.Errorf("the rules have grown to %d", len(s.Rules))
	}
}

func TestSwitchingBackLeavesNoRule(t *testing.T) {
	art := layoutOf("units/elves")
	loose, _ := Defaults().With(Defaults().SetPacking("units/elves", art, nil, false)...)
	packed, _ := loose.With(loose.SetPacking("units/elves", art, nil, true)...)
	if len(loose.Rules) != 1 || len(packed.Rules) != 0 {
		t.Errorf("the rules are %v, and then %v", loose.Rules, packed.Rules)
	}
}

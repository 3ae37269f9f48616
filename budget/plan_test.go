package budget_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget"
	"spritekiln/budget/size"
)

// vectors is testdata/plans.json, which the browser loader's tests also read.
type vectors struct {
	Ceilings []struct {
		GB    float64
		Bytes size.DecodedBytes
	}
	Plans []struct {
		Name, Why        string
		Indexes          []index
		Factions, Shared []string
		Angles, Units    []string
		GPU              size.GPUFormat
		Ceiling          size.DecodedBytes
		Want             struct {
			Scale       float64
			Bytes, Over size.DecodedBytes
			Sheets      []string
			Verdict     budget.Outcome
		}
	}
}

type picture struct {
	Coordinates string
	Scale       float64
	Size        struct{ W, H int }
	GPU         map[size.GPUFormat]struct{ Block struct{ W, H int } }
	// Tiers holds the smaller copies of an atlas or a loose image.
	Tiers []picture
}

func (p picture) tier(scale float64) budget.Tier {
	t := budget.Tier{Scale: scale, W: p.Size.W, H: p.Size.H, GPU: map[size.GPUFormat]budget.Texture{}}
	for f, texture := range p.GPU {
		t.GPU[f] = budget.Texture{BlockW: texture.Block.W, BlockH: texture.Block.H}
	}
	return t
}

func (p picture) tiers() []budget.Tier {
	tiers := []budget.Tier{p.tier(1)}
	for _, smaller := range p.Tiers {
		tiers = append(tiers, smaller.tier(smaller.Scale))
	}
	return tiers
}

type index struct {
	Group   string
	Atlases []picture
	Images  map[string]picture
	Units   map[string]struct {
		Still      *picture
		Animations map[string]struct {
			Sheets []struct {
				Path, Direction, Angle string
				Tiers                  []picture
			}
		}
	}
}

func (x index) sheets() (sheets []budget.Sheet) {
	for _, a := range x.Atlases {
		sheets = append(sheets, budget.Sheet{Path: a.Coordinates, Group: x.Group, Kind: budget.Atlas, Tiers: a.tiers()})
	}
	for _, name := range slices.Sorted(maps.Keys(x.Images)) {
		sheets = append(sheets, budget.Sheet{Path: name, Group: x.Group, Kind: budget.Loose, Tiers: x.Images[name].tiers()})
	}
	for _, name := range slices.Sorted(maps.Keys(x.Units)) {
		u := x.Units[name]
		if u.Still != nil {
			sheets = append(sheets, budget.Sheet{Path: "still:" + name, Group: x.Group, Kind: budget.Still, Unit: name, Tiers: u.Still.tiers()})
		}
		for _, animation := range slices.Sorted(maps.Keys(u.Animations)) {
			for _, s := range u.Animations[animation].Sheets {
				sheet := budget.Sheet{Path: s.Path, Group: x.Group, Kind: budget.Baked, Unit: name, Animation: animation, Direction: s.Direction, Angle: s.Angle}
				for _, t := range s.Tiers {
					sheet.Tiers = append(sheet.Tiers, t.tier(t.Scale))
				}
				sheets = append(sheets, sheet)
			}
		}
	}
	return sheets
}

func lowered(names []string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		names[i] = strings.ToLower(name)
	}
	return names
}

func TestSharedVectors(t *testing.T) {
	data, err := os.ReadFile("testdata/plans.json")
	if err != nil {
		t.Fatal(err)
	}
	var v vectors
	if err := json.Unmarshal(data, &v); err != nil || len(v.Plans) == 0 || len(v.Ceilings) == 0 {
		t.Fatalf("no vectors: %v", err)
	}
	for _, c := range v.Ceilings {
		if got := budget.Ceiling(c.GB); got != c.Bytes {
			t.Errorf("Ceiling(%v) = %d, want %d", c.GB, got, c.Bytes)
		}
	}
	for _, c := range v.Plans {
		t.Run(c.Name, func(t *testing.T) {
			var sheets []budget.Sheet
			for _, x := range c.Indexes {
				sheets = append(sheets, x.sheets()...)
			}
			match := budget.Match{Factions: lowered(c.Factions), Shared: lowered(c.Shared), Angles: c.Angles, Units: c.Units}
			r := budget.NewLibrary(sheets).Report(match, budget.Device{Ceiling: c.Ceiling, GPU: c.GPU})
			if r.Scale != c.Want.Scale || r.Preload.Bytes != c.Want.Bytes || !slices.Equal(r.Preload.Sheets, c.Want.Sheets) ||
				r.Outcome != c.Want.Verdict || r.Over != c.Want.Over {
				t.Errorf("%s\n got scale %v, %d bytes, %s by %d: %q\nwant %+v", c.Why, r.Scale, r.Preload.Bytes, r.Outcome, r.Over, r.Preload.Sheets, c.Want)
			}
		})
	}
}

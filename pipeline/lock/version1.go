package lock

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
)

// entry1 is a line of version 1, which was a source, an asset and a picture at once.
type entry1 struct {
	Kind    asset.Kind `json:"kind"`
	Removed bool       `json:"removed"`
	tier1
	Tiers []tier1 `json:"tiers"`
	Data  bool    `json:"data"`

	Sheet  string         `json:"sheet"`
	Frame  format.Frame   `json:"frame"`
	Pixels digest.Content `json:"pixels"`
	Atlas  struct {
		Group   string         `json:"group"`
		Members digest.Content `json:"members"`
		Pixi    bool           `json:"pixi"`
		Phaser  bool           `json:"phaser"`
	} `json:"atlas"`
	Animation *asset.Baked `json:"animation"`
	Unit      *asset.Unit  `json:"unit"`

	Source digest.Content `json:"source"`
	From   digest.Recipe  `json:"from"`
	Rev    string         `json:"rev"`
	After  []string       `json:"after"`
	Live   string         `json:"live"`
}

type tier1 struct {
	Size      format.Size            `json:"size"`
	Format    string                 `json:"format"`
	Winner    string                 `json:"winner"`
	Files     map[string]digest.File `json:"files"`
	Quality   *asset.Damage          `json:"quality"`
	Scale     float64                `json:"scale"`
	FrameSize format.Size            `json:"frameSize"`
	Cells     []format.Cell          `json:"cells"`
}

// migrate reads a document of version 1. Anchors and exports are left behind,
// since they now come from the settings.
func (d *document) migrate() (Contents, error) {
	entries, err := decode(d, func(string) *entry1 { return new(entry1) })
	c := Empty()
	onSheet := map[string][]string{}
	for key, e := range entries {
		c.add(key, e.pathLine(key))
		if e.hasPicture() {
			c.add(key, e.pictureLine(key))
		}
		if e.Kind == asset.KindSprite && !e.Removed {
			onSheet[e.Sheet] = append(onSheet[e.Sheet], key)
		}
	}
	for key, e := range entries {
		if e.Kind == asset.KindSheet && !e.Removed {
			place(c.Catalog[e.Atlas.Group], key, onSheet[key], entries)
		}
	}
	return c, err
}

// place tells a sheet its sprites. It drops one whose sprites' lines came from
// another build, which would cut them from the wrong place.
func place(g asset.Group, key string, paths []string, entries map[string]*entry1) {
	sheet := g.Pictures[key]
	sheet.Sprites = map[string]asset.Placement{}
	var members []byte
	for _, path := range slices.Sorted(slices.Values(paths)) {
		e := entries[path]
		sheet.Sprites[format.Stem(path)] = asset.Placement{Rect: e.Frame.Rect, Pixels: e.Pixels}
		members = fmt.Appendf(members, "%s\x00%s %d %d %d %d\n", path, e.Pixels, e.Frame.X, e.Frame.Y, e.Frame.W, e.Frame.H)
	}
	if digest.Of(members) != entries[key].Atlas.Members {
		delete(g.Pictures, key)
		return
	}
	sheet.Pixels = sheet.SheetRecipe()
	g.Pictures[key] = sheet
}

func (e *entry1) check(key string) error {
	switch {
	case e.Rev == "" || !e.Removed && !e.hasPicture() && e.Source == "":
		return errIncomplete
	case !isRect(e.Frame.Rect):
		return errSize
	case e.hasPicture():
		return cmp.Or(e.pathLine(key).check(key), e.pictureLine(key).check(key))
	}
	return e.pathLine(key).check(key)
}

func (e *entry1) hasPicture() bool {
	return !e.Removed && (e.Kind == asset.KindSheet || e.Kind.HasPicture())
}

// Revision1 returns the revision of the source in a "rev" of version 1, which is
// a count, a dot, ten digits, and then eight of the source's if there was one.
func Revision1(rev string) asset.Revision {
	const recipeDigits = 10
	_, digits, _ := strings.Cut(rev, ".")
	return asset.Revision(digits[min(recipeDigits, len(digits)):])
}

func (e *entry1) pathLine(key string) *pathLine {
	line := &pathLine{}
	if e.Source != "" {
		line.Source = asset.Source{Version: e.Source, Assets: []asset.Asset{e.asset(key)}}
	}
	if shared := Revision1(e.Live); shared != "" {
		line.Shared = line.Shared.With("", shared, 0)
	}
	var removals []string
	for _, rev := range append(slices.Clip(e.After), e.Rev) {
		earlier := Revision1(rev)
		if earlier == "" {
			removals = append(removals, rev)
		} else if !earlier.Is(e.Source) {
			line.Past.Replaced = earlier
		}
	}
	// A sheet or a cut still never had a source, and so has no past.
	if line.Past.Replaced != "" || e.Source != "" {
		line.Past.Removals = removals
	}
	if line.Past.Replaced != "" && e.Removed {
		line.Removal = asset.Removal{ID: e.Rev, Of: line.Past.Replaced}
	}
	return line
}

func (e *entry1) asset(key string) asset.Asset {
	a := asset.Asset{Name: format.Stem(key), Kind: e.Kind, Baked: e.Animation, Unit: e.Unit}
	var file *asset.Variant
	if len(e.Files) > 0 {
		file = new(e.variant(e.Format))
	}
	switch e.Kind {
	case asset.KindMedia:
		a.Name = key
		a.Media = file
	case asset.KindUnit:
		a.Name = asset.UnitName(key)
	case asset.KindSprite:
		offset := cmp.Or(e.Frame.Offset, &format.Point{})
		box := format.Rect{X: offset.X, Y: offset.Y, W: e.Frame.W, H: e.Frame.H}
		a.Sprite = &asset.Sprite{Size: e.Size, Box: box, Pixels: e.Pixels, Data: e.Data, Single: file}
	}
	return a
}

func (e *entry1) pictureLine(key string) *pictureLine {
	p := &pictureLine{
		Kind: e.Kind, Group: cmp.Or(e.Atlas.Group, format.GroupOf(key)), Data: e.Data,
		Pixels: e.From, Published: e.Live == e.Rev,
	}
	for _, t := range append([]tier1{e.tier1}, e.Tiers...) {
		p.Tiers = append(p.Tiers, t.tier())
	}
	return p
}

func (t tier1) variant(ext string) asset.Variant {
	return asset.Variant{Format: ext, File: t.Files[ext]}
}

func (t tier1) tier() asset.Tier {
	tier := asset.Tier{Scale: cmp.Or(t.Scale, 1), Size: t.Size, Frame: t.FrameSize, Cells: t.Cells, Original: t.variant("png")}
	if tier.Original.Hash == "" {
		tier.Original = t.variant("jpg")
	}
	if t.Winner != "" {
		tier.Winner = &asset.Variant{Format: t.Format, File: t.Files[t.Format], Encode: t.Winner, Damage: t.Quality}
	}
	return tier
}

// Metadata1 is what version 1 kept in its lines, and the settings now give.
type Metadata1 struct {
	Pixi, Phaser bool
	// Anchored holds the path of each sprite that has an anchor.
	Anchored []string
}

// Add takes in a record of version 1.
func (m *Metadata1) Add(name string, data []byte) error {
	d := &document{name: name, data: data}
	if err := d.split(); err != nil {
		return d.damaged(err)
	}
	entries, err := decode(d, func(string) *entry1 { return new(entry1) })
	for key, e := range entries {
		m.Pixi = m.Pixi || e.Atlas.Pixi
		m.Phaser = m.Phaser || e.Atlas.Phaser
		if e.Frame.Anchor != nil {
			m.Anchored = append(m.Anchored, key)
		}
	}
	return err
}

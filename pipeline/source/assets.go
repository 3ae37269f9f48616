package source

import (
	"fmt"
	"path"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

func (f File) giving(a asset.Asset) asset.Source {
	a.Kind = f.Kind
	return asset.Source{Version: f.Version, Assets: []asset.Asset{a}}
}

func (f File) givingImage(m Measurement, a asset.Asset) asset.Source {
	a.Name = format.Stem(f.Path)
	a.Colours = m.Colours
	s := f.giving(a)
	s.Bytes = f.Content.Bytes
	return s
}

// AsImage returns what a loose image or a still gives.
func (f File) AsImage(m Measurement) asset.Source { return f.givingImage(m, asset.Asset{}) }

// AsUnit returns what a unit.json gives.
func (f File) AsUnit() asset.Source {
	return f.giving(asset.Asset{Name: asset.UnitName(f.Path), Unit: f.Unit})
}

// AsSprite returns what a packed image gives. With single it is also published alone.
func (f File) AsSprite(m Measurement, single bool) asset.Source {
	sprite := &asset.Sprite{Size: m.Size, Box: format.RectOf(m.Box), Pixels: m.Pixels, Data: f.Data, LossySaves: m.LossySaves}
	if single {
		sprite.Single = new(m.Original)
	}
	return f.givingImage(m, asset.Asset{Sprite: sprite})
}

// AsBaked returns what a baked sheet gives, given what its name and its unit say of it.
func (f File) AsBaked(m Measurement, sheet asset.Baked, unitFile string) (asset.Source, error) {
	if !sheet.Divides(m.Size) {
		return asset.Source{}, problem.Problem{
			Severity: problem.Warning, Path: f.Path,
			Text: fmt.Sprintf("Skipped: it is %s × %s px, which a grid of %s and %s does not divide.",
				size.Count(m.Size.W), size.Count(m.Size.H), size.Plural(sheet.Columns, "column"), size.Plural(sheet.Rows, "row")),
			Fix: fmt.Sprintf("Correct the grid of %q in %s, or export the sheet again.", sheet.Animation, unitFile),
		}
	}
	sheet.Frame = format.Size{W: m.Size.W / sheet.Columns, H: m.Size.H / sheet.Rows}
	sheet.Extents = format.RectOf(m.Box)
	sheet.Block = m.Block
	return f.givingImage(m, asset.Asset{Baked: &sheet}), nil
}

// AsMedia returns what a file that is published unchanged gives.
func (f File) AsMedia() (asset.Source, error) {
	const longestPointer = 1024
	if f.Content.Bytes < longestPointer {
		data, err := f.Bytes()
		if err != nil {
			return asset.Source{}, err
		}
		if fault, isPointer := text.LFSPointer(f.Path, data); isPointer {
			return asset.Source{}, fault
		}
	}
	file := &asset.Variant{Format: strings.ToLower(path.Ext(f.Path))[1:], File: f.Content}
	return f.giving(asset.Asset{Name: f.Path, Media: file}), nil
}

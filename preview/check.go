package preview

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// unlike is the RMS error, in levels, past which a lossy crop is not taken for
// its source.
const unlike = 40

// CropCheck is what came of cutting every sprite and comparing it with its source.
type CropCheck struct {
	// Matched counts the crops that are right.
	Matched int
	// Absent counts those that could not be checked, because the source or the
	// sheet is not on this machine.
	Absent int
	// Faults has one problem for each of the others.
	Faults problem.List
}

// CheckCrops cuts each sprite from its sheet and compares it with the artist's
// file. Cut from the sheet's PNG, or from a lossless winner, every visible pixel
// must be the same; cut from a lossy winner, it must be the same picture.
// progress is told how many sprites are done.
func CheckCrops(ctx context.Context, store Store, sheets []Sheet, sources project.Sources, progress func(done int)) (CropCheck, error) {
	var check CropCheck
	for _, sheet := range sheets {
		if err := check.sheet(ctx, store, sheet, sources); err != nil {
			return CropCheck{}, err
		}
		progress(check.Matched + check.Absent + len(check.Faults))
	}
	return check, nil
}

func (c *CropCheck) sheet(ctx context.Context, store Store, sheet Sheet, sources project.Sources) error {
	copies, err := copiesOf(store, sheet)
	if errors.Is(err, fs.ErrNotExist) {
		c.Absent += len(sheet.Sprites)
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", sheet.Key, err)
	}
	for _, sprite := range sheet.Sprites {
		if err := ctx.Err(); err != nil {
			return err
		}
		file, here := sources.Find(sprite.Path)
		if !here {
			c.Absent++
		} else if fault, fix := copies.fault(sprite, file.Disk); fault != "" {
			c.Faults = append(c.Faults, problem.Problem{Severity: problem.Error, Path: sprite.Path, Text: fault, Fix: fix})
		} else {
			c.Matched++
		}
	}
	return nil
}

// sheetCopies is a sheet in both the formats that a player may be given.
type sheetCopies struct {
	original, winner *image.NRGBA
	lossy            bool
}

func copiesOf(store Store, sheet Sheet) (c sheetCopies, err error) {
	best := sheet.Best()
	c.lossy = best.Damage != nil
	c.original, err = published(store, sheet.Original.File)
	c.winner = c.original
	if err == nil && best.File != sheet.Original.File {
		c.winner, err = published(store, best.File)
	}
	return c, err
}

func (c sheetCopies) fault(sprite Sprite, disk string) (fault, fix string) {
	const rebuild = "Delete the .spritekiln and dist folders, so that the sheet is made again."
	source, hash, err := readSource(disk, sprite.Data)
	if err != nil {
		p := problem.From(err)[0]
		return p.Text, p.Fix
	}
	fault = c.misfit(sprite, source)
	switch {
	case fault != "" && hash != sprite.Source:
		return "The file has changed since its sheet was packed.", "Wait for the build, or see Problems for what is holding it up."
	case fault != "":
		return fault, rebuild
	}
	wrong, rms := distance(sprite.Draw(c.winner), source, sprite.Data)
	switch {
	case c.lossy && rms > unlike:
		return fmt.Sprintf("The compressed crop is hardly like its source: it is %.0f levels off.", rms), "Keep it lossless, in Compare."
	case !c.lossy && wrong > 0:
		return fmt.Sprintf("The sheet's winner should be lossless, but its crop has %s wrong.", size.Plural(wrong, "pixel")), rebuild
	}
	return "", ""
}

// misfit says why a cut of the sheet's PNG is not the source.
func (c sheetCopies) misfit(sprite Sprite, source *image.NRGBA) string {
	if got := source.Rect.Size(); got != sprite.Size {
		return fmt.Sprintf("The crop is for a %d × %d picture, but the source is %d × %d.", sprite.Size.X, sprite.Size.Y, got.X, got.Y)
	}
	if !sprite.From.In(c.original.Rect) {
		return "The crop runs off the edge of its sheet."
	}
	if wrong, _ := distance(sprite.Draw(c.original), source, sprite.Data); wrong > 0 {
		return fmt.Sprintf("The crop differs from its source in %s.", size.Plural(wrong, "pixel"))
	}
	return ""
}

// Crop is one sprite as a player gets it, and as the artist drew it.
type Crop struct {
	// Source is nil if the artist's file is not on this machine.
	Published, Source *image.NRGBA
	// Stale means that the file has changed since it was packed.
	Stale bool
	// Wrong counts the visible pixels that differ. Alike means that they are near
	// enough for a lossy copy of the same picture.
	Wrong int
	Alike bool
}

// Crop cuts a sprite from its sheet's winner, and measures it against the
// artist's file.
func (p *Pictures) Crop(ctx context.Context, store Store, sprite Sprite, sources project.Sources) (Crop, error) {
	pixels, err := p.Load(ctx, store, sprite.File)
	if err != nil {
		return Crop{}, err
	}
	c := Crop{Published: sprite.Draw(pixels)}
	file, here := sources.Find(sprite.Path)
	if !here {
		return c, nil
	}
	source, hash, err := readSource(file.Disk, sprite.Data)
	if err != nil {
		return c, err
	}
	c.Source = source
	c.Stale = hash != sprite.Source || source.Rect != c.Published.Rect
	if !c.Stale {
		wrong, rms := distance(c.Published, source, sprite.Data)
		c.Wrong = wrong
		c.Alike = rms <= unlike
	}
	return c, nil
}

// distance counts the pixels that differ, and gives the RMS error, over those
// that can be seen in either picture.
func distance(a, b *image.NRGBA, data bool) (wrong int, rms float64) {
	seen, squares := 0, 0
	for y := range a.Rect.Dy() {
		p, q := rowsOf(a)(y, 0, a.Rect.Dx()), rowsOf(b)(y, 0, a.Rect.Dx())
		for ; len(p) > 0; p, q = p[4:], q[4:] {
			if !data && p[3] == 0 && q[3] == 0 {
				continue
			}
			seen++
			if [4]uint8(p) != [4]uint8(q) {
				levels := gap(p, q, data)
				wrong++
				squares += levels * levels
			}
		}
	}
	return wrong, math.Sqrt(float64(squares) / float64(max(1, seen)))
}

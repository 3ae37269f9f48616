package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// CropCheck is what came of cutting every sprite and comparing it with its source.
type CropCheck struct {
	// Matched counts the crops that are right, and are exact or look the same.
	Matched int
	// Damaged are those that are cut right but score less than that, worst first.
	Damaged []Damaged
	// Unscored counts those that may be damaged, on a lossy sheet that was encoded elsewhere.
	Unscored int
	// LowestScore is the lowest of any that has a score.
	LowestScore float64
	// Absent counts those that could not be checked, because the source or the
	// sheet is not on this machine.
	Absent int
	// Faults has one problem for each of the others, at its sprite's key.
	Faults problem.List
}

// Checked counts the crops that were compared with their sources.
func (c CropCheck) Checked() int { return c.Matched + len(c.Damaged) + c.Unscored + len(c.Faults) }

// Scores is the damage that a build measured, as its Winners.Damage gives it.
type Scores map[string]contest.Damage

// Of returns a sprite's score, or 0 if that is not known. The sprites of one file share
// their lowest. Of a sheet that was encoded elsewhere
// only the lowest is known, which stands for all if even that looks the same.
func (s Scores) Of(sheet Sheet, sprite Sprite) float64 {
	lossy := sheet.Best().Damage
	own, measured := s[sprite.Path]
	switch {
	case lossy == nil:
		return contest.MaxScore
	case measured:
		return own.Score
	case lossy.Score >= asset.LooksTheSame:
		return lossy.Score
	}
	return 0
}

// CheckCrops cuts each sprite from its sheet and compares it with the artist's
// file. Cut from the sheet's PNG, or from a lossless winner, every visible pixel
// must be the same; on a lossy winner, its score decides. progress is told how many
// sprites are done.
func CheckCrops(ctx context.Context, store Store, sheets []Sheet, sources project.Sources, scores Scores, progress func(done int)) (CropCheck, error) {
	check := CropCheck{LowestScore: contest.MaxScore}
	for _, sheet := range sheets {
		if err := check.sheet(ctx, store, sheet, sources, scores); err != nil {
			return CropCheck{}, err
		}
		progress(check.Checked() + check.Absent)
	}
	slices.SortStableFunc(check.Damaged, func(a, b Damaged) int { return cmp.Compare(a.Score, b.Score) })
	return check, nil
}

func (c *CropCheck) sheet(ctx context.Context, store Store, sheet Sheet, sources project.Sources, scores Scores) error {
	copies, err := copiesOf(store, sheet)
	if errors.Is(err, fs.ErrNotExist) {
		c.Absent += len(sheet.Sprites)
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", sheet.Key, err)
	}
	var drawn drawings
	for _, sprite := range sheet.Sprites {
		if err := ctx.Err(); err != nil {
			return err
		}
		file, here := sources.Find(sprite.Path)
		if !here {
			c.Absent++
		} else if fault, fix := copies.fault(sprite, file, &drawn); fault != "" {
			c.Faults = append(c.Faults, problem.Problem{Severity: problem.Error, Kind: problem.FaultyCrop, Path: sprite.Key, Text: fault, Fix: fix})
		} else {
			c.addScore(sprite.Key, scores.Of(sheet, sprite))
		}
	}
	return nil
}

func (c *CropCheck) addScore(path string, score float64) {
	switch {
	case score == 0:
		c.Unscored++
		return
	case score < asset.LooksTheSame:
		c.Damaged = append(c.Damaged, Damaged{path, contest.Damage{Score: score}})
	default:
		c.Matched++
	}
	c.LowestScore = min(c.LowestScore, score)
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

func (c sheetCopies) fault(sprite Sprite, file project.File, drawn *drawings) (fault, fix string) {
	const rebuild = "Delete the .spritekiln and dist folders, so that the sheet is made again."
	source, hash, err := drawn.of(file, sprite)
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
	if wrong := wrongPixels(sprite.Draw(c.winner), source, sprite.Data); wrong > 0 && !c.lossy {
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
	if wrong := wrongPixels(sprite.Draw(c.original), source, sprite.Data); wrong > 0 {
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
	// Wrong counts the visible pixels that differ.
	Wrong int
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
	source, hash, err := new(drawings).of(file, sprite)
	if err != nil {
		return c, err
	}
	c.Source = source
	c.Stale = hash != sprite.Source || source.Rect != c.Published.Rect
	if !c.Stale {
		c.Wrong = wrongPixels(c.Published, source, sprite.Data)
	}
	return c, nil
}

// wrongPixels counts the pixels that differ, of those that can be seen in either picture.
func wrongPixels(a, b *image.NRGBA, data bool) (wrong int) {
	for y := range a.Rect.Dy() {
		p, q := rowsOf(a)(y, 0, a.Rect.Dx()), rowsOf(b)(y, 0, a.Rect.Dx())
		for ; len(p) > 0; p, q = p[4:], q[4:] {
			seen := data || p[3] != 0 || q[3] != 0
			if seen && [4]uint8(p) != [4]uint8(q) {
				wrong++
			}
		}
	}
	return wrong
}

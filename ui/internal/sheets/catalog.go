package sheets

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/preview"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/viewer"
)

// catalog is all that the view lists. It is made on a worker.
type catalog struct {
	result  *pipeline.Result
	summary string
	sheets  []preview.Sheet
	// scores reads a record for every picture, so it waits until a worker needs it.
	scores func() preview.Scores
	// packing changes whenever any sheet's pixels or winner do.
	packing    digest.Recipe
	animations map[string]preview.Animation
	// animated gives the animation of each baked sheet and numbered sprite, and the first of each file.
	animated map[string]string

	sheetItems, spriteItems, animationItems []viewer.Item
}

func catalogOf(r *pipeline.Result) *catalog {
	c := &catalog{result: r, sheets: preview.Sheets(r.Catalog), animations: map[string]preview.Animation{}, animated: map[string]string{}}
	c.scores = sync.OnceValue(func() preview.Scores { return r.Winners.Damage() })
	var files []digest.File
	var download size.FileBytes
	for _, s := range c.sheets {
		files = append(files, s.Original.File, s.Best().File)
		download += s.Best().Bytes
		c.sheetItems = append(c.sheetItems, viewer.Item{
			Key: s.Key, Picture: s.Key, Title: sheetName(s), Note: s.Memory().String(), Tone: look.Muted,
			Caption: viewer.Dimensions(s.Size.W, s.Size.H) + " · " + size.Plural(len(s.Sprites), "sprite"),
		})
		for _, sprite := range s.Sprites {
			c.spriteItems = append(c.spriteItems, spriteItem(sprite.Key))
		}
	}
	for _, a := range preview.Animations(r.Catalog, r.Project.Settings) {
		c.add(a)
	}
	c.packing = digest.RecipeOf(files)
	if len(c.sheets) > 0 {
		c.summary = fmt.Sprintf("%s on %s · %s download · %s memory",
			size.Plural(r.Summary.Sprites, "sprite"), size.Plural(len(c.sheets), "sheet"), download, r.Summary.SheetDecodedBytes)
	}
	return c
}

func (c *catalog) add(a preview.Animation) {
	key := a.Name
	if _, taken := c.animations[key]; taken {
		key = a.Takes[0].Path
	}
	c.animations[key] = a
	for _, part := range slices.Concat(a.Keys, a.Files) {
		c.animated[part] = cmp.Or(c.animated[part], key)
	}
	first := a.Takes[0]
	_, place := nameAndPlace(a.Name)
	if a.Baked {
		_, place = nameAndPlace(path.Dir(a.Name))
	}
	c.animationItems = append(c.animationItems, viewer.Item{
		Key: key, Picture: first.Path, Title: animationName(a), Caption: place, Note: size.Plural(first.Count, "frame"), Tone: look.Muted,
	})
}

func spriteItem(key string) viewer.Item {
	name, place := nameAndPlace(preview.NameOf(key))
	return viewer.Item{Key: key, Picture: key, Title: name, Caption: place}
}

// sheetName is the sheet's published name, less its folder and hash.
func sheetName(s preview.Sheet) string { return path.Base(format.Stem(s.Key)) }

// animationName names a baked animation with its unit, since every unit has a walk.
func animationName(a preview.Animation) string {
	if a.Baked {
		return path.Base(path.Dir(a.Name)) + " · " + path.Base(a.Name)
	}
	return path.Base(a.Name)
}

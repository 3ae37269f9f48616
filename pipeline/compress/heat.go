package compress

import (
	"errors"
	"image"
	"io/fs"
	"maps"
	"math"
	"slices"

	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/problem"
)

// revision changes with the types of the records below.
const revision = 1

// heat is one picture's turn in the contest.
type heat struct {
	key      string
	tier     int
	picture  lock.Picture
	original digest.File
	task     pack.Task
	regions  []image.Rectangle
	// recipe names its results. It leaves out the rules, so that changing one
	// encodes nothing.
	recipe digest.Recipe
	won    *winner
}

// results is the record of a contest. The candidates' bytes are kept apart.
type results struct {
	contest.Result
	Files []digest.File
}

// winner is the record of a verdict. It is small, since every build reads it.
type winner struct {
	Name, Format string
	File         digest.File
	Lossy        bool
	Quality      lock.Quality
}

func (w *Winners) heat(key string, tier int) *heat {
	e := w.sheets.Entries[key]
	h := &heat{key: key, tier: tier, picture: e.Pictures()[tier], task: w.sheets.Tasks[key]}
	h.original, _ = h.picture.Original()
	for _, sprite := range h.task.Sprites {
		f := w.sheets.Entries[sprite].Frame
		h.regions = append(h.regions, image.Rect(f.X, f.Y, f.X+f.W, f.Y+f.H))
	}
	var members digest.Recipe
	if e.Atlas != nil {
		members = e.Atlas.Members
	}
	h.recipe = digest.RecipeOf("contest", revision, contest.CurrentEncoder(), h.original.Hash, h.task.Options, members)
	return h
}

func (h *heat) verdictRecipe() digest.Recipe { return digest.RecipeOf(h.recipe, h.task.Rules) }

// recall finds the winner in the cache, if it is there.
func (h *heat) recall(store *cache.Store) error {
	if won := new(winner); store.Load(h.verdictRecipe(), won) && store.Has(won.File) {
		h.won = won
		return nil
	}
	if r := (results{}); store.Load(h.recipe, &r) {
		return h.judge(store, r)
	}
	return nil
}

// judge picks the winner. It leaves the heat open if the cache has lost that file.
func (h *heat) judge(store *cache.Store, r results) error {
	won := &winner{Name: "original", Format: h.picture.Format, File: h.original}
	if i := contest.Judge(r.Result, h.original.Bytes, h.task.Rules).Winner; i >= 0 {
		c := r.Candidates[i]
		won = &winner{
			Name: c.Name, Format: c.Format, File: r.Files[i], Lossy: !c.Exact,
			Quality: lock.Quality{PSNR: math.Round(c.PSNR*100) / 100, AlphaMax: c.Alpha.Max},
		}
	}
	if !store.Has(won.File) {
		return nil
	}
	h.won = won
	return store.Save(h.verdictRecipe(), won)
}

func (h *heat) crowned() lock.Picture {
	p := h.picture
	p.Winner, p.Format, p.Files = h.won.Name, h.won.Format, maps.Clone(p.Files)
	if p.Files[p.Format] = h.won.File; h.won.Lossy {
		p.Quality = &h.won.Quality
	}
	return p
}

func (h *heat) job(store *cache.Store) contest.Job {
	load := func() (*image.NRGBA, error) {
		data, err := store.Get(h.original)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, problem.Problem{Text: "It changed while it was being read.", Fix: "Build again once it has been saved."}
		}
		// An original may be the artist's own file, so it is read as one.
		read, err := codec.ReadSource(data, h.task.Options.Data)
		return read.Image, err
	}
	return contest.Job{W: h.picture.Size.W, H: h.picture.Size.H, Load: load, Options: h.task.Options, Regions: h.regions}
}

// keep stores all four candidates, so that they can be compared, and judged
// under other rules, without encoding.
func keep(store *cache.Store, recipe digest.Recipe, result contest.Result) (results, error) {
	r := results{Result: result}
	r.Candidates = slices.Clone(r.Candidates)
	for i := range r.Candidates {
		file, err := store.Put(r.Candidates[i].Data)
		if err != nil {
			return r, err
		}
		r.Files, r.Candidates[i].Data = append(r.Files, file), nil
	}
	return r, store.Save(recipe, r)
}

package compress

import (
	"cmp"
	"errors"
	"image"
	"io/fs"
	"math"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/source"
)

// revision changes with the types of the records that are cached.
const revision = 2

// encodeJob is one tier's turn in the contest.
type encodeJob struct {
	treatment
	key     string
	picture asset.Picture
	tier    int
	// recipe names its results. It leaves out the rules, so that changing one
	// encodes nothing.
	recipe digest.Recipe
	winner *asset.Variant
}

// results is the record of a contest. The candidates' bytes are kept apart.
type results struct {
	contest.Result
	Files []digest.File
}

func (w *Winners) job(key string, p asset.Picture, tier int) *encodeJob {
	j := &encodeJob{treatment: w.treatments[key], key: key, picture: p, tier: tier}
	var regions digest.Recipe
	if p.Kind == asset.KindSheet {
		regions = asset.SheetRecipe(p.Full().Size, p.Sprites)
	}
	j.recipe = digest.RecipeOf("contest", revision, contest.CurrentEncoder(), j.original().Hash, j.options, regions)
	return j
}

func byKey(a, b *encodeJob) int { return cmp.Or(strings.Compare(a.key, b.key), a.tier-b.tier) }

func (j *encodeJob) original() asset.Variant { return j.picture.Tiers[j.tier].Original }

func (j *encodeJob) cost() int64 { return int64(j.picture.Tiers[j.tier].Memory()) }

// verdictRecipe names the winner alone. That record is small, since every build reads it.
func (j *encodeJob) verdictRecipe() digest.Recipe { return digest.RecipeOf(j.recipe, j.rules) }

// recall finds the winner in the cache, if it is there.
func (j *encodeJob) recall(store *cache.Store) error {
	winner := new(asset.Variant)
	if store.Load(j.verdictRecipe(), winner) && store.Has(winner.File) {
		j.winner = winner
		return nil
	}
	var r results
	if store.Load(j.recipe, &r) {
		return j.judge(store, r)
	}
	return nil
}

// judge picks the winner. It leaves the job open if the cache has lost that file.
func (j *encodeJob) judge(store *cache.Store, r results) error {
	winner := j.original()
	winner.Encode = "original"
	if i := contest.Judge(r.Result, winner.Bytes, j.rules).Winner; i >= 0 {
		c := r.Candidates[i]
		winner = asset.Variant{Format: c.Format, File: r.Files[i], Encode: c.Name}
		if !c.Exact {
			winner.Damage = &asset.Damage{PSNR: math.Round(c.PSNR*100) / 100, AlphaMax: c.Alpha.Max}
		}
	}
	if !store.Has(winner.File) {
		return nil
	}
	j.winner = &winner
	return store.Save(j.verdictRecipe(), winner)
}

func (j *encodeJob) contest(store *cache.Store) contest.Job {
	tier := j.picture.Tiers[j.tier]
	job := contest.Job{W: tier.Size.W, H: tier.Size.H, Options: j.options}
	for _, name := range j.picture.SpriteNames() {
		job.Regions = append(job.Regions, j.picture.Sprites[name].Rectangle())
	}
	job.Load = func() (*image.NRGBA, error) {
		data, err := store.Get(tier.Original.File)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, source.ChangedWhileRead(j.key)
		}
		// An original may be the artist's own file, so it is read as one.
		return source.Decode(data, j.picture.Data)
	}
	return job
}

// keepAndJudge stores all four candidates, so that they can be compared, and judged
// under other rules, without encoding. The jobs share one recipe.
func keepAndJudge(store *cache.Store, jobs []*encodeJob, result contest.Result) error {
	r := results{Result: result}
	r.Candidates = slices.Clone(r.Candidates)
	for i, c := range r.Candidates {
		file, err := store.Put(c.Data)
		if err != nil {
			return err
		}
		r.Files = append(r.Files, file)
		r.Candidates[i].Data = nil
	}
	err := store.Save(jobs[0].recipe, r)
	for _, j := range jobs {
		if err == nil {
			err = j.judge(store, r)
		}
	}
	return err
}

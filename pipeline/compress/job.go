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
const revision = 3

// encodeJob is one tier's turn in the contest.
type encodeJob struct {
	treatment
	key     string
	picture asset.Picture
	tier    int
	regions []image.Rectangle
	// recipe names its candidates. It leaves out the rules and the qualities, so that
	// a change to those encodes only what has not been encoded before.
	recipe digest.Recipe
	// resume is the contest's Resume.
	resume string
	winner *asset.Variant
}

// candidateRecord is one encode in the cache. Its bytes are kept apart.
type candidateRecord struct {
	contest.Candidate
	File digest.File
}

func (w *Winners) job(key string, p asset.Picture, tier int) *encodeJob {
	j := &encodeJob{treatment: w.treatments[key], key: key, picture: p, tier: tier}
	j.regions = j.regionsOf(p, tier)
	if p.Kind == asset.KindBaked {
		j.rules.RegionMinScore = slices.Repeat([]float64{j.rules.MinScore}, len(j.regions))
	}
	j.recipe = digest.RecipeOf("contest", revision, contest.CurrentEncoder(), j.original().Hash, j.options.Effort, p.Data, j.regions)
	return j
}

func byKey(a, b *encodeJob) int { return cmp.Or(strings.Compare(a.key, b.key), a.tier-b.tier) }

// groupByRecipe gathers the jobs that would give the same result, and keeps their order.
func groupByRecipe[Job any](jobs []Job, recipeOf func(Job) digest.Recipe) (groups [][]Job) {
	index := map[digest.Recipe]int{}
	for _, j := range jobs {
		recipe := recipeOf(j)
		if _, seen := index[recipe]; !seen {
			index[recipe] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[recipe]] = append(groups[index[recipe]], j)
	}
	return groups
}

func (j *encodeJob) original() asset.Variant { return j.picture.Tiers[j.tier].Original }

func (j *encodeJob) cost() int64 { return int64(j.picture.Tiers[j.tier].Memory()) }

// verdictRecipe names the winner alone. That record is small, since every build reads it.
func (j *encodeJob) verdictRecipe() digest.Recipe {
	return digest.RecipeOf(j.recipe, j.options, j.rules)
}

// resumeFrom lets a large sheet whose sprites have only been edited start at the quality that
// it needed before. A small one is cheap to search afresh.
func (j *encodeJob) resumeFrom(earlier asset.Picture) {
	const large = 1024 * 1024 * 4
	edited := earlier.Encoding == j.picture.Encoding && slices.Equal(earlier.SpriteNames(), j.picture.SpriteNames())
	if j.picture.Kind == asset.KindSheet && j.cost() >= large && edited {
		before, _ := earlier.TierAt(j.picture.Tiers[j.tier].Scale)
		j.resume = before.Best().Encode
	}
}

// recall finds the winner in the cache, if it is there.
func (j *encodeJob) recall(store *cache.Store) {
	winner := new(asset.Variant)
	if store.Load(j.verdictRecipe(), winner) && store.Has(winner.File) {
		j.winner = winner
	}
}

// record returns what the cache knows of the candidate with some name.
func (j *encodeJob) record(store *cache.Store, name string) (r candidateRecord, ok bool) {
	ok = store.Load(digest.RecipeOf(j.recipe, name), &r)
	return r, ok
}

// contest returns the job for the contest, which with recall reuses cached candidates.
func (j *encodeJob) contest(store *cache.Store, recall bool) contest.Job {
	tier := j.picture.Tiers[j.tier]
	job := contest.Job{
		W: tier.Size.W, H: tier.Size.H, Options: j.options, Regions: j.regions,
		Rules: j.rules, Original: tier.Original.Bytes, Resume: j.resume,
	}
	job.Load = func() (*image.NRGBA, error) {
		data, err := store.Get(tier.Original.File)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, source.ChangedWhileRead(j.key)
		}
		// An original may be the artist's own file, so it is read as one.
		return source.Decode(data, j.picture.Data)
	}
	if !recall {
		return job
	}
	job.Recall = func(name string) (contest.Candidate, bool) {
		r, ok := j.record(store, name)
		if !ok {
			return contest.Candidate{}, false
		}
		data, err := store.Get(r.File)
		r.Data = data
		return r.Candidate, err == nil
	}
	return job
}

// keep stores the candidates that a contest made. A failure is not kept, since it may pass.
func (j *encodeJob) keep(store *cache.Store, result contest.Result) error {
	for name, c := range result.Fresh {
		if c.Failure != "" {
			continue
		}
		file, err := store.Put(c.Data)
		if err != nil {
			return err
		}
		c.Data = nil
		if err := store.Save(digest.RecipeOf(j.recipe, name), candidateRecord{c, file}); err != nil {
			return err
		}
	}
	return nil
}

// keepWinner stores the outcome of a contest, and gives its winner to the jobs that share it.
func keepWinner(store *cache.Store, jobs []*encodeJob, result contest.Result) error {
	winner := jobs[0].original()
	winner.Encode = "original"
	if result.Winner >= 0 {
		c := result.Candidates[result.Winner]
		winner = asset.Variant{Format: c.Format, File: digest.FileOf(c.Data), Encode: c.Name}
		if !c.Exact {
			winner.Damage = &asset.Damage{Score: c.LowestScore, PSNR: math.Round(c.PSNR*100) / 100, AlphaMax: c.Alpha.Max}
		}
	}
	for _, j := range jobs {
		j.winner = &winner
	}
	if err := jobs[0].keep(store, result); err != nil {
		return err
	}
	return store.Save(jobs[0].verdictRecipe(), winner)
}

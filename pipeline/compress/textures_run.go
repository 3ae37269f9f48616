package compress

import (
	"context"
	"maps"
	"math"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/compress/gpu"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

// textureRun adds textures to a catalog.
type textureRun struct {
	Options
	winners  *Winners
	catalog  asset.Catalog
	problems problem.List
	encoded  int
	// absent holds the keys of pictures whose originals are not to be had.
	absent []string
	// awaitEncoder is as in Winners.
	awaitEncoder []string
}

// textureJob is one tier's search in one format.
type textureJob struct {
	*encodeJob
	format size.GPUFormat
	// texture is nil until it is known.
	texture *asset.Texture
}

// recipe leaves out astcenc's version, so that a machine with another or none keeps what it has.
func (j *textureJob) recipe() digest.Recipe {
	return digest.RecipeOf("texture", revision, gpu.Revision, j.format, j.original().Hash, j.options.Effort, j.regions, j.rules)
}

// add replaces the catalog with one whose wanted tiers have an entry for each of some formats.
func (r *textureRun) add(ctx context.Context, formats []size.GPUFormat, wants func(string, asset.Tier) bool) error {
	if len(formats) == 0 {
		return nil
	}
	var jobs []*textureJob
	for key, p := range r.catalog.Pictures() {
		for i, tier := range p.Tiers {
			for _, f := range formats {
				if _, tried := tier.GPU[f]; !tried && (wants == nil || wants(key, tier)) {
					jobs = append(jobs, &textureJob{encodeJob: &encodeJob{key: key, picture: p, tier: i}, format: f})
				}
			}
		}
	}
	slices.SortStableFunc(jobs, func(a, b *textureJob) int { return byKey(a.encodeJob, b.encodeJob) })
	err := parallel.Each(ctx, len(jobs), func(i int) error {
		r.recall(jobs[i])
		return nil
	})
	if err == nil && !r.RecallOnly {
		done := func(j *textureJob) bool { return j.texture != nil || !r.Shard.Has(j.key) }
		err = r.encode(ctx, slices.DeleteFunc(slices.Clone(jobs), done))
	}
	r.catalog = withTextures(r.catalog, jobs)
	return err
}

// recall completes a job, and gives it its texture if that takes no encoding.
func (r *textureRun) recall(j *textureJob) {
	j.encodeJob = r.winners.job(j.key, j.picture, j.tier)
	t := asset.Texture{Unserved: r.winners.Unserved(j.key, j.picture.Tiers[j.tier])}
	if t.Unserved != "" {
		j.texture = &t
		return
	}
	store := r.winners.store
	cached := !r.Reencode && store.Load(j.recipe(), &t)
	if cached && (t.Variant == nil || store.Has(t.Variant.File)) {
		j.texture = &t
	}
}

// encode runs the jobs. Pictures that are alike are encoded once.
func (r *textureRun) encode(ctx context.Context, jobs []*textureJob) error {
	jobs, err := r.withOriginals(ctx, jobs)
	if err != nil {
		return err
	}
	jobs = r.withEncoders(jobs)
	if len(jobs) == 0 {
		return nil
	}
	alike := groupByRecipe(jobs, (*textureJob).recipe)
	var searches []contest.Job
	var cost int64
	for _, same := range alike {
		searches = append(searches, same[0].contest(r.winners.store, false))
		cost += same[0].cost()
	}
	meter := r.Progress.Start(progress.Compress, len(searches), cost)
	failures := make([]error, len(searches))
	err = contest.Each(ctx, searches, r.Background, func(ctx context.Context, i, threads int) error {
		first := alike[i][0]
		defer meter.Step(first.key+" as "+first.format.Name(), first.cost())
		best, found, failure := gpu.Search(ctx, searches[i], first.format, threads)
		failures[i] = failure
		if failure != nil {
			return ctx.Err()
		}
		return r.keep(alike[i], best, found)
	})
	for i, failure := range failures {
		if alike[i][0].texture != nil {
			r.encoded++
		}
		for _, j := range alike[i] {
			r.problems = append(r.problems, failedTexture(j.format, failure).At(j.key)...)
		}
	}
	return err
}

// withEncoders returns the jobs whose formats this machine can encode, and reports the others.
func (r *textureRun) withEncoders(jobs []*textureJob) []*textureJob {
	for _, f := range size.GPUFormats {
		var keys []string
		for _, j := range jobs {
			if j.format == f {
				keys = append(keys, j.key)
			}
		}
		missing := gpu.Available(f)
		if missing == nil || len(keys) == 0 {
			continue
		}
		keys = slices.Compact(keys)
		r.awaitEncoder = append(r.awaitEncoder, keys...)
		r.problems = append(r.problems, withoutEncoder(keys, missing, r.Draft))
		jobs = slices.DeleteFunc(jobs, func(j *textureJob) bool { return j.format == f })
	}
	return jobs
}

// withOriginals returns the jobs whose originals are here or can be fetched.
func (r *textureRun) withOriginals(ctx context.Context, jobs []*textureJob) (ready []*textureJob, err error) {
	found := make([]bool, len(jobs))
	err = parallel.Each(ctx, len(jobs), func(i int) (err error) {
		j := jobs[i]
		found[i], err = r.winners.store.Obtain(ctx, r.Fetch, j.picture.Tiers[j.tier].Path(j.key, j.original()), j.original().File)
		return err
	})
	for i, j := range jobs {
		if found[i] {
			ready = append(ready, j)
		} else {
			r.absent = append(r.absent, j.key)
		}
	}
	return ready, err
}

// keep stores the outcome of a search, and gives it to the jobs that share it.
func (r *textureRun) keep(jobs []*textureJob, best gpu.Candidate, found bool) error {
	t := textureOf(best, found, jobs[0].picture.Tiers[jobs[0].tier].Size)
	if t.Variant != nil {
		_, err := r.winners.store.Put(best.Data)
		if err != nil {
			return err
		}
	}
	for _, j := range jobs {
		j.texture = &t
	}
	return r.winners.store.Save(jobs[0].recipe(), t)
}

// textureOf returns what is published of a search on a picture of some size.
func textureOf(best gpu.Candidate, found bool, s format.Size) asset.Texture {
	switch {
	case !found:
		return asset.Texture{Unserved: asset.UnservedFloor}
	case best.Memory >= size.Decoded(s.W, s.H):
		return asset.Texture{Unserved: asset.UnservedSmall}
	}
	return asset.Texture{Block: best.Block, Variant: &asset.Variant{
		Format: format.TextureExtension, File: digest.FileOf(best.Data), Encode: best.Name,
		Damage: &asset.Damage{Score: best.LowestScore, PSNR: math.Round(best.PSNR*100) / 100, AlphaMax: best.Alpha.Max},
	}}
}

// withTextures returns a copy of a catalog that has what some jobs found.
func withTextures(c asset.Catalog, jobs []*textureJob) asset.Catalog {
	next := make(asset.Catalog, len(c))
	for name, g := range c {
		next[name] = asset.Group{Sources: g.Sources, Pictures: maps.Clone(g.Pictures)}
	}
	for _, j := range jobs {
		if j.texture == nil {
			continue
		}
		p := next[j.group].Pictures[j.key]
		next[j.group].Pictures[j.key] = p.WithTextures(func(tier int, f size.GPUFormat) (asset.Texture, bool) {
			if tier == j.tier && f == j.format {
				return *j.texture, true
			}
			t, tried := p.Tiers[tier].GPU[f]
			return t, tried
		})
	}
	return next
}

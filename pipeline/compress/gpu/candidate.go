package gpu

import (
	"context"
	"fmt"
	"image"
	"slices"

	"golang.org/x/sync/errgroup"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/format"
)

// Candidate is a picture in blocks of one size, with what decoding it showed.
type Candidate struct {
	// Candidate's Format is the GPU format, its Data the gzipped KTX file, and its Hidden the
	// colour that leaks into clear pixels. With regions, its Score is their lowest.
	contest.Candidate
	Block  format.Size       `json:"block"`
	Memory size.DecodedBytes `json:"memoryBytes"`
	// Out says which floor it misses, or is "".
	Out string `json:"out,omitempty"`
	// Pixels is what a GPU draws.
	Pixels *image.RGBA `json:"-"`
}

// Label names the candidate for people, such as "ASTC 6×6" or "BC7".
func (c Candidate) Label() string { return size.GPUFormat(c.Format).Label(c.Block.W, c.Block.H) }

// Try encodes a job's picture in blocks of one size, whatever its floors.
func Try(ctx context.Context, job contest.Job, f size.GPUFormat, blockSize format.Size, threads int) (Candidate, error) {
	return one(job, f, blockSize, threads, func(p *picture, b block) (Candidate, error) {
		a, err := p.attempt(ctx, b)
		if err != nil {
			return Candidate{}, err
		}
		return a.finish()
	})
}

// Measure returns the figures of a file that was made from a job's picture.
func Measure(ctx context.Context, job contest.Job, f size.GPUFormat, blockSize format.Size, file []byte) (Candidate, error) {
	return one(job, f, blockSize, 1, func(p *picture, b block) (Candidate, error) {
		t, err := readGzipped(file)
		if err != nil {
			return Candidate{}, err
		}
		a, err := p.judge(ctx, b, t)
		if err != nil {
			return Candidate{}, err
		}
		a.Data, a.Bytes = file, size.FileBytes(len(file))
		return a.Candidate, nil
	})
}

func one(job contest.Job, f size.GPUFormat, blockSize format.Size, threads int, do func(*picture, block) (Candidate, error)) (Candidate, error) {
	p, err := load(job, f, threads)
	if err != nil {
		return Candidate{}, err
	}
	i := slices.IndexFunc(p.blocks, func(b block) bool { return b.Size == blockSize })
	if i < 0 {
		return Candidate{}, fmt.Errorf("%s has no block of %d × %d", f.Name(), blockSize.W, blockSize.H)
	}
	return do(p, p.blocks[i])
}

// picture is a job with its pixels, on its way into one format.
type picture struct {
	contest.Job
	codec
	format  size.GPUFormat
	img     *image.RGBA
	threads int
}

// attempt is a candidate whose file has not been written yet.
type attempt struct {
	Candidate
	texture texture
	// worst is kept only if every floor is. Its score is that of worstRegion, if there are regions.
	worst       standing
	worstRegion int
}

func load(job contest.Job, f size.GPUFormat, threads int) (*picture, error) {
	img, err := job.Load()
	if err != nil {
		return nil, err
	}
	return &picture{Job: job, codec: codecs[f], format: f, img: premultiplied(img), threads: threads}, nil
}

func (p *picture) attempt(ctx context.Context, b block) (*attempt, error) {
	t, err := p.textureOf(ctx, p.img, b)
	if err != nil {
		return nil, err
	}
	return p.judge(ctx, b, t)
}

// probe encodes only the blocks of one region. They come out as they would in the whole picture.
func (p *picture) probe(ctx context.Context, b block, region int) (standing, error) {
	if p.Regions[region].Empty() {
		return p.standingOf(contest.Damage{Score: contest.MaxScore, PSNR: contest.MaxPSNR}, region), nil
	}
	part := p.img.SubImage(b.aligned(p.Regions[region])).(*image.RGBA)
	t, err := p.textureOf(ctx, part, b)
	if err != nil {
		return standing{}, err
	}
	decoded, err := p.pixelsOf(ctx, t, part.Rect)
	if err != nil {
		return standing{}, err
	}
	return p.standingOf(contest.Premultiplied{Original: part, Decoded: decoded}.Sprite(p.Regions[region]), region), nil
}

func (p *picture) textureOf(ctx context.Context, img *image.RGBA, b block) (texture, error) {
	data, err := p.encode(ctx, img, b, p.Options.Effort, p.threads)
	t := texture{b.glFormat, img.Rect.Size(), data}
	if p.whole {
		t.size = b.aligned(img.Rect).Size()
	}
	return t, err
}

// pixelsOf decodes a texture to the place that it was cut from, without its padding.
func (p *picture) pixelsOf(ctx context.Context, t texture, place image.Rectangle) (*image.RGBA, error) {
	if t.size.X < place.Dx() || t.size.Y < place.Dy() {
		return nil, fmt.Errorf("a texture of %v pixels cannot hold %v", t.size, place.Size())
	}
	img, err := p.decode(ctx, t)
	if err != nil {
		return nil, err
	}
	img.Rect = place
	return img, nil
}

// judge decodes a texture, and holds it to the floors that the contest has.
func (p *picture) judge(ctx context.Context, b block, t texture) (*attempt, error) {
	decoded, err := p.pixelsOf(ctx, t, p.img.Rect)
	if err != nil {
		return nil, err
	}
	a := &attempt{texture: t}
	a.Block, a.Pixels = b.Size, decoded
	a.Memory = size.Blocks(p.W, p.H, b.W, b.H)
	a.Format, a.Name = string(p.format), fmt.Sprintf("%s-%dx%d", p.format, b.W, b.H)
	a.Measured = true
	pair := contest.Premultiplied{Original: p.img, Decoded: decoded}
	a.Damage, a.Hidden = pair.Errors()
	a.Regions, err = p.measureRegions(ctx, pair)
	if err != nil {
		return nil, err
	}
	a.Score = contest.MaxScore
	a.worst = standing{kept: true, score: contest.MaxScore}
	for i, damage := range a.Regions {
		a.Score = min(a.Score, damage.Score)
		if s := p.standingOf(damage, i); s.worseThan(a.worst) {
			a.worst, a.worstRegion = s, i
		}
	}
	if len(p.Regions) == 0 {
		a.Score = pair.Score()
		a.worst = standing{score: a.Score, floor: p.Rules.MinScore}
	}
	a.LowestScore = a.Score
	a.Out = p.Rules.Shortfall(a.Candidate.Candidate)
	a.worst.kept = a.Out == ""
	return a, nil
}

func (p *picture) measureRegions(ctx context.Context, pair contest.Premultiplied) ([]contest.Damage, error) {
	damage := make([]contest.Damage, len(p.Regions))
	var workers errgroup.Group
	workers.SetLimit(p.threads)
	for i, r := range p.Regions {
		workers.Go(func() error {
			if ctx.Err() == nil {
				damage[i] = pair.Sprite(r)
			}
			return ctx.Err()
		})
	}
	return damage, workers.Wait()
}

func (p *picture) standingOf(d contest.Damage, region int) standing {
	floor := floorOf(p.Rules.RegionMinScore, region)
	return standing{d.Score >= floor && d.PSNR >= floorOf(p.Rules.RegionMinPSNR, region), d.Score, floor}
}

func (s standing) worseThan(other standing) bool {
	if s.kept != other.kept {
		return other.kept
	}
	return s.score-s.floor < other.score-other.floor
}

func floorOf(floors []float64, region int) float64 {
	if region >= len(floors) {
		return 0
	}
	return floors[region]
}

func (a *attempt) finish() (Candidate, error) {
	file, err := a.texture.gzipped()
	a.Data, a.Bytes = file, size.FileBytes(len(file))
	return a.Candidate, err
}

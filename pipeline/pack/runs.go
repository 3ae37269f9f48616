package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// maxFrameStep is the most by which a run's numbers rise. Larger steps are camera angles.
const maxFrameStep = 10

// frameRun is the numbered files that make one view of an animation.
type frameRun struct {
	key  string
	view asset.Baked
	// frames holds each one's file by its path. That is nil for a frame that is carried.
	frames map[string]*source.File
	// dropped holds the carried frames that were let go.
	dropped []string
}

func (r *frameRun) paths() []string {
	return slices.SortedFunc(maps.Keys(r.frames), func(a, b string) int { return format.ByNumber(format.Stem(a), format.Stem(b)) })
}

// lostFrames reports whether some of the files that a sheet was joined from have been removed.
func lostFrames(owner asset.Owner) bool {
	return owner.Frame > 0 && len(owner.Paths) != owner.Baked.Frames
}

// frameRuns parts a unit's images into files that stand alone, and runs of frames.
func (g *group) frameRuns(u *unit) (alone []*source.File, runs []*frameRun) {
	byKey := map[string]*frameRun{}
	add := func(key string, view asset.Baked, path string, f *source.File) {
		if byKey[format.Fold(key)] == nil {
			byKey[format.Fold(key)] = &frameRun{key: key, view: view, frames: map[string]*source.File{}}
		}
		byKey[format.Fold(key)].frames[path] = f
	}
	local := map[string]bool{}
	for _, f := range ofKind(u.files, asset.KindBaked) {
		local[format.Stem(f.Path)] = true
	}
	known := maps.Clone(local)
	own := g.sourcesOf(u)
	for path := range own.Sources {
		known[format.Stem(path)] = true
	}
	for _, f := range ofKind(u.files, asset.KindBaked) {
		if _, listed := project.BakedSheet(u.Unit, f.Path); listed || !f.IsFrame() {
			alone = append(alone, f)
			continue
		}
		view := frameView(f.Path, known)
		add(project.SheetKey(u.folder, view), view, f.Path, f)
	}
	for key, owner := range own.Owners() {
		if owner.Frame == 0 || byKey[format.Fold(key)] == nil && !lostFrames(owner) {
			continue
		}
		for _, path := range owner.Paths {
			if !local[format.Stem(path)] {
				add(key, *owner.Baked, path, nil)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		switch run := byKey[key]; {
		case !g.isAnimation(run):
			for _, path := range run.paths() {
				alone = append(alone, run.frames[path])
			}
		case g.claimNumbers(run):
			runs = append(runs, run)
		default:
			for path, f := range run.frames {
				if f != nil {
					g.meter.Step(path, 1)
				}
			}
		}
	}
	return alone, runs
}

// claimNumbers reports whether each frame of a run can have its number to itself. A
// carried frame that has been saved again under another name must be let go first.
func (g *group) claimNumbers(run *frameRun) bool {
	paths := run.paths()
	local := map[int]string{}
	for _, path := range paths {
		if run.frames[path] == nil {
			continue
		}
		if other, taken := local[frameNumber(path)]; taken {
			fault := fmt.Sprintf("It and %s are both frame %d of %q.", other, frameNumber(path), run.view.Animation)
			g.report(problem.Refusal(path, fault, "Rename or delete one of them.").Of(problem.SameName))
			return false
		}
		local[frameNumber(path)] = path
	}
	rivals := slices.DeleteFunc(paths, func(path string) bool { return run.frames[path] != nil || local[frameNumber(path)] == "" })
	if len(rivals) > 0 && !g.takeName(local[frameNumber(rivals[0])], rivals...) {
		return false
	}
	for _, path := range rivals {
		delete(run.frames, path)
	}
	return true
}

func frameNumber(path string) int {
	_, digits := format.SequenceOf(format.Stem(path))
	number, _ := strconv.Atoi(digits) // Too many digits give the largest number.
	return number
}

// frameView reads a frame's name. Beside walk_1, walk_1_n is its normal map and does not face north.
func frameView(path string, stems map[string]bool) asset.Baked {
	stem := format.Stem(path)
	mark := ""
	if plain := format.LitBy(stem); stems[plain] {
		stem = plain
		mark = "_normal"
	}
	name, digits := format.SequenceOf(stem)
	// A file that is named by its number alone has taken its folder's name.
	if strings.HasSuffix(stem, "/"+digits) {
		name += "/"
	}
	view := project.ViewOf(name, asset.UnitFolder(path))
	view.Animation += mark
	return view
}

// isAnimation tells frames from sheets that are numbered by their camera angle.
func (g *group) isAnimation(run *frameRun) bool {
	paths := run.paths()
	if slices.ContainsFunc(paths, func(path string) bool { return g.made.Sources[path].First().Frame > 0 }) {
		return true
	}
	if len(paths) == 1 {
		return frameNumber(paths[0]) <= 1 && strings.Count(paths[0], "/") > 3
	}
	return frameNumber(paths[1])-frameNumber(paths[0]) <= maxFrameStep
}

// joinRun returns the run's sheet, or nothing if it stays as it was carried.
func (g *group) joinRun(ctx context.Context, run *frameRun) ([]*baked, error) {
	paths := run.paths()
	var sources []bakedSource
	var versions []digest.Content
	var lacking []string
	was := g.made.Sources[paths[0]].First().Baked
	changed := was == nil || was.Frames != len(paths)
	for _, path := range paths {
		s := g.made.Sources[path]
		if f := run.frames[path]; f != nil {
			changed = changed || f.Version != s.Version
			s = f.Giving(source.Reading{Derived: true})
			g.meter.Step(path, 1)
		} else {
			lacking = append(lacking, path)
		}
		sources = append(sources, bakedSource{path, s})
		versions = append(versions, s.Version)
	}
	if len(lacking) > 0 && !changed {
		return nil, nil
	}
	key := g.measureKey(g.Settings.Classify(paths[0], ""), digest.Content(digest.RecipeOf(versions)))
	key.Grid = format.Grid{}
	r, err := g.cache.reading(key, func() (source.Reading, error) { return g.join(ctx, run, key) })
	if errors.Is(err, errLacking) {
		return g.joinWithout(ctx, run, lacking)
	}
	if err != nil {
		return nil, err
	}
	g.report(r.Problems.At(paths[0])...)
	b := g.newBaked(run.key, run.view, key, r.Parts[0], sources...)
	b.numbered = true
	return []*baked{b}, nil
}

func (g *group) join(ctx context.Context, run *frameRun, key source.MeasureKey) (source.Reading, error) {
	// A run's size is not known until it is read, so it is worked on beside one other at most.
	release, err := g.reserve(ctx, maxInFlight/2)
	if err != nil {
		return source.Reading{}, err
	}
	defer release()
	carrier := &carrier{group: g}
	var loads []func() (*image.NRGBA, error)
	for _, path := range run.paths() {
		if f := run.frames[path]; f != nil {
			loads = append(loads, f.Frame)
		} else {
			loads = append(loads, func() (*image.NRGBA, error) { return carrier.frame(ctx, g.carried.Sources[path].First()) })
		}
	}
	return source.Join(g.store, run.key, key, loads)
}

// frame cuts a frame back out of its carried sheet, unless that was published smaller.
func (c *carrier) frame(ctx context.Context, a asset.Asset) (_ *image.NRGBA, err error) {
	tier := c.carried.Pictures[a.Picture].Full()
	if tier.Frame != a.Baked.Frame || a.Frame > a.Baked.Frames {
		return nil, errLacking
	}
	if c.key != a.Picture {
		c.key = a.Picture
		c.pixels, err = c.load(ctx, tier.Path(a.Picture, tier.Original), tier.Original)
	}
	from := tier.Frames(a.Baked.Grid)[a.Frame-1]
	if c.pixels == nil || !from.In(c.pixels.Rect) {
		return nil, cmp.Or(err, errLacking)
	}
	var at image.Point
	if a.Frame <= len(tier.Cells) {
		at = image.Pt(tier.Cells[a.Frame-1][4], tier.Cells[a.Frame-1][5])
	}
	return raster.Gather(c.pixels, []image.Rectangle{from}, []image.Point{at}, tier.Frame.Point()), nil
}

// joinWithout drops the frames that cannot be had if that is allowed, and else holds the sheet.
func (g *group) joinWithout(ctx context.Context, run *frameRun, lacking []string) ([]*baked, error) {
	g.mu.Lock()
	held := slices.DeleteFunc(slices.Clone(lacking), g.MayDrop)
	g.held = append(g.held, held...)
	g.mu.Unlock()
	if len(held) > 0 {
		return nil, problem.Problem{
			Severity: problem.Warning, Path: run.key,
			Text: fmt.Sprintf("It was left as it is. Joining it again would drop %s that this machine lacks: %s.",
				size.Plural(len(held), "published frame"), problem.FirstFew(held)),
			Fix: "Put the rest of its frames in this folder, or let them go.", Action: problem.AllowRemovals,
		}
	}
	for _, path := range lacking {
		delete(run.frames, path)
	}
	run.dropped = lacking
	if len(run.frames) == 0 {
		return nil, nil
	}
	return g.joinRun(ctx, run)
}

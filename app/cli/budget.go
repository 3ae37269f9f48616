package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

// budgetResult is the JSON of kiln budget: one verdict in detail, and all in brief.
type budgetResult struct {
	budget.Report
	Ceiling      size.DecodedBytes `json:"ceiling"`
	PreloadLimit size.DecodedBytes `json:"preloadLimit"`
	Text         string            `json:"text"`
	Advice       []advice.Advice   `json:"advice"`
	// OneAngle is advice for the game, and so has no number to apply.
	OneAngle *advice.Advice `json:"oneAngle,omitempty"`
	// AsSet is the verdict under the settings, if --gpu counts a format that they lack. The advice starts from it.
	AsSet *budget.Verdict `json:"asSet,omitempty"`
	// Absent counts the baked sheets that are published but not on this machine.
	Absent int `json:"absent"`
	// Applied is the advice that --apply took. The rest is what came of it.
	Applied *advice.Advice `json:"applied,omitempty"`
	Worst   budget.Verdict `json:"worst"`
	// Verdicts has a row for each match, worst first.
	Verdicts budget.Grid `json:"verdicts"`

	formats []size.GPUFormat
	asked   budgetQuery
}

func (a *app) budgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "budget [DIR]",
		Short: "Say whether a match fits in a device's memory",
		Long: `Add up the memory of what would be published, plan what loads before a match,
and list the settings that would make it fit.

Without --match every pairing of factions is judged, and the worst is shown in
detail; with --units alone, the match is that of their factions. Without a
device, the presets and the devices in the settings are all judged.

A picture takes width × height × 4 bytes, or less as a GPU texture on a device
that draws its format. Textures are encoded to be counted if there are few, or
with --gpu, --check or --exact. Any other figure for them is marked as an
estimate. Without --apply only the cache is written.`,
		Example: `  kiln budget art
  kiln budget art --match dwarves,elves --device-gb 3
  kiln budget art --match dwarves,elves --device-gb 3 --apply 1
  kiln budget art --match dwarves,elves --angles 40 --units dwarves/guard,elves
  kiln budget art --match dwarves,elves --device-gb 2 --gpu astc
  kiln budget art --device "Old iPad" --shared terrain/sand,icons --check`,
	}
	var q budgetQuery
	flags := cmd.Flags()
	readMatch := q.addFlags(cmd)
	gpu := flags.String("gpu", "", "judge every device as drawing `FORMAT`: astc, bc7, either or none")
	flags.BoolVar(&q.exact, "exact", false, "encode all the GPU textures that any figure needs, the advice's too")
	flags.BoolVar(&q.check, "check", false, "fail if even the idles of a match do not fit a device, or a limit in the settings is broken")
	flags.BoolVar(&q.all, "all", false, "list every match, unit, animation and sheet")
	flags.IntVar(&q.apply, "apply", 0, "write the advice numbered `N` to the settings, and judge again")
	return onProject(cmd, func(ctx context.Context, dir string) error {
		err := cmp.Or(readMatch(), q.readGPU(*gpu, flags.Changed("gpu")))
		if err != nil {
			return err
		}
		if flags.Changed("apply") && q.apply < 1 {
			return usagef("--apply is %d, and advice is numbered from 1", q.apply)
		}
		return a.runBudget(ctx, dir, q)
	})
}

// addFlags adds those that name a match and its devices. Call read once they are parsed.
func (q *budgetQuery) addFlags(cmd *cobra.Command) (read func() error) {
	flags := cmd.Flags()
	flags.StringSliceVar(&q.match.Factions, "match", nil, "the factions that play, as `A,B`")
	flags.StringSliceVar(&q.match.Shared, "shared", nil, "the other `GROUPS` in use, such as terrain/sand,icons (default: all that are packed)")
	flags.StringSliceVar(&q.match.Angles, "angles", nil, "the camera angles in use, as `A,B` (default: all)")
	flags.StringSliceVar(&q.match.Units, "units", nil, "the `UNITS` that play, such as dwarves/guard,elves (default: all)")
	flags.StringArrayVar(&q.deviceNames, "device", nil, "a preset or a device in the settings, by `NAME`; may be repeated")
	gb := flags.Float64("device-gb", 0, "a device that reports `N` GB of memory; 0 for one that reports nothing")
	mb := flags.Float64("ceiling-mb", 0, "a device with a ceiling of `N` MB")
	return func() error {
		if flags.Changed("device-gb") {
			if !within(*gb, 0, 1024) {
				return usagef("--device-gb is %g, and must be from 0 to 1024", *gb)
			}
			q.devices = append(q.devices, budget.Reporting(*gb))
		}
		if flags.Changed("ceiling-mb") {
			if !within(*mb, 0.001, 1e6) {
				return usagef("--ceiling-mb is %g, and must be from 0.001 to 1000000", *mb)
			}
			q.devices = append(q.devices, budget.Limited(fmt.Sprintf("%g MB ceiling", *mb), *mb))
		}
		for _, list := range []struct {
			flag, noun string
			names      *[]string
		}{{"match", "faction", &q.match.Factions}, {"angles", "angle", &q.match.Angles}, {"units", "unit", &q.match.Units}} {
			*list.names = advice.Names(*list.names)
			if flags.Changed(list.flag) && len(*list.names) == 0 {
				return usagef("--%s names no %s", list.flag, list.noun)
			}
		}
		q.match.Shared = advice.Names(q.match.Shared)
		return nil
	}
}

// within is false for NaN.
func within(n, low, high float64) bool { return n >= low && n <= high }

func (a *app) runBudget(ctx context.Context, dir string, q budgetQuery) error {
	result, problems, err := a.measureBudget(ctx, dir, q)
	// Figures that lack an unreadable image are no ground for a change.
	if err == nil && q.apply > 0 && !problems.Failed() {
		if q.apply > len(result.Advice) {
			return usagef("--apply is %d, but the advice has %s", q.apply, size.Plural(len(result.Advice), "change"))
		}
		chosen := result.Advice[q.apply-1]
		err = chosen.Apply(dir)
		if err == nil {
			q.apply = 0
			result, problems, err = a.measureBudget(ctx, dir, q)
			result.Applied = &chosen
		}
	}
	if err != nil {
		return err
	}
	if q.check {
		broken, err := a.brokenLimits(ctx, dir)
		if err != nil {
			return err
		}
		problems = append(problems, broken...)
	}
	if q.fails(result.Worst) {
		problems = append(problems, overBudget(result.Verdicts))
	}
	return a.report(result, problems, func(w io.Writer) { result.write(w) })
}

func (q budgetQuery) fails(v budget.Verdict) bool { return q.check && v.Outcome == budget.Over }

func (a *app) measureBudget(ctx context.Context, dir string, q budgetQuery) (budgetResult, problem.List, error) {
	r, err := pipeline.Build(ctx, dir, pipeline.Options{Through: progress.Pack, Preview: true, Progress: a.meter.show})
	if err != nil {
		return budgetResult{}, nil, err
	}
	sizes := advice.SizesOf(r, q.gpu.formats()...)
	devices := advice.Devices(r.Project.Settings)
	if _, err := q.judge(sizes.Library, devices); err != nil {
		// A faction may be missing because its art was refused.
		a.meter.clear()
		a.printProblems(r.Problems)
		return budgetResult{}, nil, err
	}
	judge := func(l *budget.Library) budget.Grid {
		grid, _ := q.judge(l, devices) // The names have been checked.
		return grid
	}
	sizes, failures, err := sizes.Measure(ctx, judge, advice.Effort{Pixels: q.verdictPixels(), Progress: a.meter.show})
	if err != nil {
		return budgetResult{}, nil, err
	}
	library := sizes.Library
	if q.verdictPixels() == advice.Unlimited {
		library = sizes.Certain()
	}
	result := q.detail(library, judge(library))
	result.formats = sizes.Formats
	result.Absent = advice.Absent(r, result.Report)
	if len(sizes.Formats) > len(r.Project.Settings.GPU.Formats) {
		result.AsSet = new(advice.SizesOf(r).Library.Judge(result.Match, result.Device))
	}
	result.Advice, err = sizes.Advise(ctx, result.Match, result.Device)
	if err == nil {
		result.Advice, err = sizes.Settle(ctx, result.Advice, advice.Effort{Pixels: q.advicePixels(), Progress: a.meter.show})
	}
	// A texture that could not be made is a failure only for one who asked for it.
	if !q.exact && !q.gpu.given {
		failures = nil
	}
	return result, slices.Concat(r.Problems, failures), err
}

// detail picks the verdict that is shown in full.
func (q budgetQuery) detail(library *budget.Library, grid budget.Grid) budgetResult {
	result := budgetResult{asked: q, Worst: grid.Worst(), Verdicts: grid.WorstFirst()}
	shown := result.Worst
	if q.namesAMatch() && len(q.devices)+len(q.deviceNames) == 0 && !q.fails(shown) {
		// A device that is not named has reported nothing.
		shown = grid[0][slices.Index(budget.Devices(), budget.Reporting(0))]
	}
	result.Report = library.Report(shown.Match, shown.Device)
	result.OneAngle = advice.OneAngle(library, shown)
	result.Ceiling = shown.Device.Ceiling
	result.PreloadLimit = shown.Device.PreloadLimit()
	result.Text = shown.Text()
	return result
}

// overBudget is the failure of --check.
func overBudget(grid budget.Grid) problem.Problem {
	worst := grid.Worst()
	text := fmt.Sprintf("%s on %s: %s %s", worst.Match, worst.Device.Name, worst.Text(), worst.Device.PreloadText())
	if over := slices.DeleteFunc(slices.Concat(grid...), func(v budget.Verdict) bool { return v.Outcome != budget.Over }); len(over) > 1 {
		text += fmt.Sprintf(" That is the worst of %s verdicts that fail.", size.Count(len(over)))
	}
	return problem.Problem{
		Severity: problem.Error, Text: text,
		Fix: "Follow the advice, or name the devices that the game supports with --device.",
	}
}

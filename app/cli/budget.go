package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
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
	// Absent counts the baked sheets that are published but not on this machine.
	Absent int `json:"absent"`
	// Applied is the advice that --apply took. The rest is what came of it.
	Applied *advice.Advice `json:"applied,omitempty"`
	Worst   budget.Verdict `json:"worst"`
	// Verdicts has a row for each match, worst first.
	Verdicts budget.Grid `json:"verdicts"`
}

// budgetQuery is what the flags ask.
type budgetQuery struct {
	factions, shared, deviceNames []string
	// devices are those given by a figure.
	devices    []budget.Device
	check, all bool
	// apply is the number of a piece of advice, or 0.
	apply int
}

func (a *app) budgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "budget [DIR]",
		Short: "Say whether a match fits in a device's memory",
		Long: `Add up the memory (width × height × 4) of what would be published, plan what
loads before a match, and list the settings that would make it fit.

Without --match every pairing of factions is judged, and the worst is shown in
detail. Without a device, the presets and the devices in the settings are all
judged. Nothing is encoded, and without --apply only the cache is written.`,
		Example: `  kiln budget art
  kiln budget art --match dwarves,elves --device-gb 3
  kiln budget art --match dwarves,elves --device-gb 3 --apply 1
  kiln budget art --device "Old iPad" --shared terrain/sand,icons --check`,
	}
	var q budgetQuery
	flags := cmd.Flags()
	flags.StringSliceVar(&q.factions, "match", nil, "the factions that play, as `A,B`")
	flags.StringSliceVar(&q.shared, "shared", nil, "the other `GROUPS` in use, such as terrain/sand,icons (default: all that are packed)")
	flags.StringArrayVar(&q.deviceNames, "device", nil, "a preset or a device in the settings, by `NAME`; may be repeated")
	gb := flags.Float64("device-gb", 0, "a device that reports `N` GB of memory; 0 for one that reports nothing")
	mb := flags.Float64("ceiling-mb", 0, "a device with a ceiling of `N` MB")
	flags.BoolVar(&q.check, "check", false, "fail if even the idles of a match do not fit a device")
	flags.BoolVar(&q.all, "all", false, "list every match, unit, animation and sheet")
	flags.IntVar(&q.apply, "apply", 0, "write the advice numbered `N` to the settings, and judge again")
	return onProject(cmd, func(ctx context.Context, dir string) error {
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
		q.factions = groupNames(q.factions)
		if flags.Changed("match") && len(q.factions) == 0 {
			return usagef("--match names no faction")
		}
		if flags.Changed("apply") && q.apply < 1 {
			return usagef("--apply is %d, and advice is numbered from 1", q.apply)
		}
		q.shared = groupNames(q.shared)
		return a.runBudget(ctx, dir, q)
	})
}

// within is false for NaN.
func within(n, low, high float64) bool { return n >= low && n <= high }

// groupNames spells names as a library does, each once. Nil stays nil.
func groupNames(typed []string) []string {
	names := typed[:0:0]
	for _, name := range typed {
		name = format.Lower(strings.Trim(strings.ReplaceAll(name, `\`, "/"), " /"))
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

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
			result, problems, err = a.measureBudget(ctx, dir, q)
			result.Applied = &chosen
		}
	}
	if err != nil {
		return err
	}
	if q.fails(result.Worst) {
		problems = append(problems, overBudget(result.Verdicts))
	}
	return a.report(result, problems, func(w io.Writer) { result.write(w, q.all) })
}

func (q budgetQuery) fails(v budget.Verdict) bool { return q.check && v.Outcome == budget.Over }

func (a *app) measureBudget(ctx context.Context, dir string, q budgetQuery) (budgetResult, problem.List, error) {
	r, err := pipeline.Build(ctx, dir, pipeline.Options{Through: progress.Pack, Preview: true, Progress: a.meter.show})
	if err != nil {
		return budgetResult{}, nil, err
	}
	library := advice.Library(r.Catalog)
	grid, err := q.judge(library, advice.Devices(r.Project.Settings))
	if err != nil {
		// A faction may be missing because its art was refused.
		a.meter.clear()
		a.printProblems(r.Problems)
		return budgetResult{}, nil, err
	}
	result := budgetResult{Worst: grid.Worst(), Verdicts: grid.WorstFirst()}
	shown := result.Worst
	if len(q.factions) > 0 && len(q.devices)+len(q.deviceNames) == 0 && !q.fails(shown) {
		// A device that is not named has reported nothing.
		shown = grid[0][slices.Index(budget.Devices(), budget.Reporting(0))]
	}
	result.Report = library.Report(shown.Match, shown.Device)
	result.Advice = advice.For(r, shown.Match, shown.Device)
	result.Ceiling = shown.Device.Ceiling
	result.PreloadLimit = shown.Device.PreloadLimit()
	result.Text = shown.Text()
	result.Absent = advice.Absent(r, result.Report)
	return result, r.Problems, nil
}

// judge refuses a name that the project lacks, which would cost nothing and so pass.
func (q budgetQuery) judge(library *budget.Library, known []budget.Device) (budget.Grid, error) {
	devices, err := q.chooseDevices(known)
	if err != nil {
		return nil, err
	}
	factions, shared := library.Factions(), library.Shared()
	for _, name := range q.factions {
		if !slices.Contains(factions, name) {
			return nil, notAmong("faction", name, factions)
		}
	}
	for _, name := range q.shared {
		if !slices.ContainsFunc(shared, func(group string) bool { return strings.HasPrefix(group+"/", name+"/") }) {
			return nil, notAmong("shared group", name, shared)
		}
	}
	if len(q.factions) == 0 {
		return library.Pairings(budget.Match{Shared: q.shared}, devices), nil
	}
	return library.Grid(budget.Match{Factions: q.factions, Shared: q.shared}, devices), nil
}

func (q budgetQuery) chooseDevices(known []budget.Device) ([]budget.Device, error) {
	var names []string
	for _, d := range known {
		names = append(names, d.Name)
	}
	devices := slices.Clone(q.devices)
	for _, name := range q.deviceNames {
		i := slices.IndexFunc(names, func(n string) bool { return format.Lower(n) == format.Lower(strings.TrimSpace(name)) })
		if i < 0 {
			return nil, notAmong("device", name, names)
		}
		devices = append(devices, known[i])
	}
	if len(devices) == 0 {
		return known, nil
	}
	return devices, nil
}

func notAmong(what, name string, names []string) error {
	if len(names) == 0 {
		return usagef("the project has no %s %q, nor any other", what, name)
	}
	return usagef("the project has no %s %q; it has %s", what, name, strings.Join(names, ", "))
}

// overBudget is the failure of --check.
func overBudget(grid budget.Grid) problem.Problem {
	worst := grid.Worst()
	text := fmt.Sprintf("%s on %s: %s", worst.Match, worst.Device.Name, worst.Text())
	if over := slices.DeleteFunc(slices.Concat(grid...), func(v budget.Verdict) bool { return v.Outcome != budget.Over }); len(over) > 1 {
		text += fmt.Sprintf(" That is the worst of %s verdicts that fail.", size.Count(len(over)))
	}
	return problem.Problem{
		Severity: problem.Error, Text: text,
		Fix: "Follow the advice, or name the devices that the game supports with --device.",
	}
}

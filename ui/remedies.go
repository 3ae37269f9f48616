package ui

import (
	"context"
	"fmt"
	"path"
	"slices"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
)

// largestSheet is the most that the settings allow.
const largestSheet = 8192

// remedy is an action that only changes the settings.
type remedy struct {
	// done confirms it. A %s stands for the file, or for how many there are.
	done    string
	changes func(project.Settings, problem.Problem) []project.Change
	// warning is given first, with the list of files, where a mistake would show players
	// what is private. always gives it for one file too.
	warning string
	always  bool
}

func byPath(change func(path string) project.Change) func(project.Settings, problem.Problem) []project.Change {
	return func(_ project.Settings, p problem.Problem) []project.Change { return []project.Change{change(p.Path)} }
}

func byRule(key string, value any) func(project.Settings, problem.Problem) []project.Change {
	return byPath(func(path string) project.Change { return project.SetRule(path, key, value) })
}

var remedies = map[problem.Action]remedy{
	problem.FollowLink: {
		done: "The link is followed for %s.", changes: byPath(project.FollowLink),
		warning: "Players get all that these links lead to.",
	},
	problem.PublishType: {
		done: "Every file of the same type as %s is published as it is.", changes: byPath(project.PublishType),
		warning: "Players get every file that has the extension of one of these.",
	},
	problem.PublishFile: {
		done: "Players will get %s.", changes: byRule("publish", true),
		warning: "Anyone who plays the game can download what is published. Never publish a key or a password.", always: true,
	},
	problem.UseWorkingFiles: {
		done:    "Working files such as %s are published as they are saved.",
		changes: byPath(func(string) project.Change { return project.UseWorkingFiles() }),
	},
	problem.Ignore:     {done: "Ignored %s.", changes: byRule("ignore", true)},
	problem.LeaveLoose: {done: "Left %s loose.", changes: byRule("pack", false)},
	problem.AllowLossy: {done: "Allowed %s to be scaled and lossy.", changes: byRule("lossless", false)},
	problem.ShrinkUnits: {
		done:    "All baked frames are shrunk to their footprints, for the sake of %s.",
		changes: byPath(func(string) project.Change { return project.Set("animations.shrink", true) }),
	},
	problem.LargerSheets: {done: "Sheets may be twice as wide, for the sake of %s.", changes: doubleSheets},
	problem.DeleteRule:   {done: "Deleted the rule for %s.", changes: deleteRules},
	problem.UseGrid: {
		done: "Corrected the grid of %s.",
		changes: func(_ project.Settings, p problem.Problem) []project.Change {
			return []project.Change{project.SetSidecar(p.Path, "grid", project.Grid(p.Grid))}
		},
	},
	problem.DeleteKey: {
		done: "Deleted the idle settings of %s.",
		changes: func(_ project.Settings, p problem.Problem) []project.Change {
			return []project.Change{project.SetSidecar(p.Path, p.Entry, nil)}
		},
	},
}

func doubleSheets(s project.Settings, _ problem.Problem) []project.Change {
	return []project.Change{project.Set("pack.sheet_size", min(largestSheet, 2*s.Pack.SheetSize))}
}

// deleteRules goes backwards, since a rule is found by counting those like it before it.
func deleteRules(s project.Settings, p problem.Problem) (changes []project.Change) {
	for i, rule := range slices.Backward(s.Rules) {
		if rule.Path == p.Entry {
			changes = append(changes, s.DeleteRule(i))
		}
	}
	return changes
}

// mend applies a remedy to all the problems in one step, which one Undo takes back.
func (h *projectHost) mend(r remedy, problems problem.List) {
	apply := func() {
		var changes []project.Change
		for _, p := range problems {
			changes = append(changes, r.changes(h.state.Project.Settings, p)...)
		}
		h.ws.Dismiss(problems...) // A publish may have left copies of them.
		h.Edit(fmt.Sprintf(r.done, subjectOf(problems)), changes...)
	}
	if r.always || r.warning != "" && len(problems) > 1 {
		ask.Confirm(h.Window(), "Publish these?", r.warning, problems.Paths(), ask.Danger("Allow", apply))
	} else {
		apply()
	}
}

func subjectOf(problems problem.List) string {
	name := path.Base(problems[0].Path)
	if problems[0].Action == problem.DeleteRule {
		name = problems[0].Entry
	}
	if len(problems) > 1 {
		return name + " and " + size.Count(len(problems)-1) + " more"
	}
	return name
}

// discard moves files that are not art to the trash.
func (h *projectHost) discard(problems problem.List) {
	var items []workspace.Item
	for _, file := range problems.Paths() {
		items = append(items, workspace.Item{Path: file, Disk: h.ws.Path(file)})
	}
	h.Go(func(ctx context.Context) (func(), error) {
		step, err := h.ws.Remove(ctx, items)
		if err != nil {
			return nil, err
		}
		return func() { h.Done("Moved "+subjectOf(problems)+" to the trash.", step) }, nil
	})
}

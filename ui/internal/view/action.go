package view

import (
	"cmp"

	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
)

// actionLabels words each action. One that asks before it acts ends in an ellipsis.
var actionLabels = map[problem.Action]string{
	problem.ChooseSide:      "Choose and publish…",
	problem.Overwrite:       "Publish mine…",
	problem.AllowRemovals:   "Review and publish…",
	problem.Fetch:           "Fetch",
	problem.Remove:          "Take out of the release…",
	problem.Move:            "Make it a rename",
	problem.Reencode:        "Compress again…",
	problem.RollBack:        "Choose a release",
	problem.ShowHistory:     "Show releases",
	problem.Verify:          "Check what is live",
	problem.Repair:          "Repair headers",
	problem.SetKeys:         "Enter keys…",
	problem.FollowLink:      "Follow this link",
	problem.PublishType:     "Publish this type",
	problem.UseWorkingFiles: "Publish working files",
	problem.SetGrid:         "Set its frames…",
	problem.UseGrid:         "Correct the grid",
	problem.SingleWriter:    "Only this computer publishes…",
	problem.EditTarget:      "Change the target…",
	problem.PublishFile:     "Publish it anyway…",
	problem.Ignore:          "Ignore it",
	problem.LeaveLoose:      "Leave it loose",
	problem.AllowLossy:      "Scale it anyway",
	problem.ShrinkUnits:     "Shrink to footprint",
	problem.LargerSheets:    "Use larger sheets",
	problem.DeleteRule:      "Delete the rule",
	problem.DeleteKey:       "Delete those settings",
	problem.ReplaceFiles:    "Replace…",
	problem.Discard:         "Move to the trash",
}

// pluralLabels words the actions that read otherwise for many files.
var pluralLabels = map[problem.Action]string{
	problem.Fetch:       "Fetch all",
	problem.Move:        "Make them renames",
	problem.FollowLink:  "Follow these links…",
	problem.PublishType: "Publish these types…",
	problem.SetGrid:     "Set their frames…",
	problem.UseGrid:     "Correct the grids",
	problem.PublishFile: "Publish them anyway…",
	problem.Ignore:      "Ignore them",
	problem.LeaveLoose:  "Leave them loose",
	problem.AllowLossy:  "Scale them anyway",
	problem.DeleteRule:  "Delete the rules",
}

// ActionButton returns the button that carries out the action that some problems share.
// It is hidden if they have none.
func ActionButton(h ProjectHost, problems ...problem.Problem) *kit.PushButton {
	label := actionLabels[problems[0].Action]
	if len(problems) > 1 {
		label = cmp.Or(pluralLabels[problems[0].Action], label)
	}
	b := kit.Button(label, nil, func() { h.Act(problems...) })
	b.Hidden = label == ""
	return b
}

// Tell shows problems in a dialog, with the buttons for their actions.
func Tell(h ProjectHost, title string, problems problem.List) {
	ask.TellOffering(h.Window(), title, problems, func(some problem.List) *kit.PushButton { return ActionButton(h, some...) })
}

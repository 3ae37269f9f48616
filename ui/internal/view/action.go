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
	problem.SingleWriter:    "Only this computer publishes…",
}

// actionFixes replaces the fixes that spell out a setting, which the button writes.
var actionFixes = map[problem.Action]string{
	problem.FollowLink:  "Follow it only if all that it leads to is meant for players.",
	problem.PublishType: "If the game loads files of this type, publish them as they are.",
}

// BesideButton returns a problem as it is worded beside the button for its action.
func BesideButton(p problem.Problem) problem.Problem {
	p.Fix = cmp.Or(actionFixes[p.Action], p.Fix)
	return p
}

// ActionButton returns the button that carries out a problem's action. It is hidden if
// the problem has none.
func ActionButton(h ProjectHost, p problem.Problem) *kit.PushButton {
	b := kit.Button(actionLabels[p.Action], nil, func() { h.Act(p) })
	b.Hidden = b.Text == ""
	return b
}

// Tell shows problems in a dialog, each with the button for its action.
func Tell(h ProjectHost, title string, problems problem.List) {
	ask.TellOffering(h.Window(), title, problems, func(p problem.Problem) *kit.PushButton { return ActionButton(h, p) })
}

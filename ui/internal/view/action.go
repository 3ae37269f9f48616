package view

import (
	"fyne.io/fyne/v2/widget"

	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
)

// actionLabels words each action. One that asks before it acts ends in an ellipsis.
var actionLabels = map[problem.Action]string{
	problem.ChooseSide:    "Choose and publish…",
	problem.Overwrite:     "Publish mine…",
	problem.AllowRemovals: "Review and publish…",
	problem.Fetch:         "Fetch",
	problem.Remove:        "Take out of the release…",
	problem.Reencode:      "Compress again…",
	problem.RollBack:      "Choose a release",
	problem.ShowHistory:   "Show releases",
	problem.Verify:        "Check what is live",
	problem.Repair:        "Repair headers",
	problem.SetKeys:       "Enter keys…",
	problem.FollowLink:    "Follow this link",
	problem.PublishType:   "Publish this type",
	problem.SingleWriter:  "Only this computer publishes…",
}

// ActionButton returns the button that carries out a problem's action. It is hidden if
// the problem has none.
func ActionButton(h ProjectHost, p problem.Problem) *widget.Button {
	b := kit.Button(actionLabels[p.Action], nil, func() { h.Act(p) })
	b.Hidden = b.Text == ""
	return b
}

// Tell shows problems in a dialog, each with the button for its action.
func Tell(h ProjectHost, title string, problems problem.List) {
	ask.TellOffering(h.Window(), title, problems, func(p problem.Problem) *widget.Button { return ActionButton(h, p) })
}

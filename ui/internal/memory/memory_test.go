package memory

import (
	"image"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer/viewertest"
)

var await = viewertest.Await

func open(t *testing.T, p viewertest.Project) (*viewtest.Host, *View) {
	h, v := viewertest.Open[*View](t, New, p.Build(progress.Pack))
	await(t, h, v, "Whole match")
	return h, v
}

func settle(t *testing.T, h *viewtest.Host, v *View) budget.Report {
	h.Until(t, "the verdict", func() bool { return !v.judging.Running() && !v.advice.finding.Running() })
	return v.shown.report
}

func names(rows []node) (list []string) {
	for _, n := range rows {
		list = append(list, n.Name)
	}
	return list
}

func TestNothingToWeigh(t *testing.T) {
	h, v := viewertest.Open[*View](t, New, viewertest.Empty(t).Build(progress.Pack))
	await(t, h, v, "Nothing to weigh yet")
}

func TestPickingFactionsADeviceAndSharedArt(t *testing.T) {
	h, v := open(t, viewertest.New(t))
	await(t, h, v, "It all fits", "Ceiling · 400 MB", "80% preload line · 320 MB", "Nothing needs to change")
	if got := v.shown.report.Match.String(); got != "elves v orcs" {
		t.Fatalf("it opens on %s, which is not the hardest match", got)
	}
	menus := func() []*kit.Select { return viewtest.All[*kit.Select](v.picker.sentence) }
	menus()[1].SetSelected("trolls")
	settle(t, h, v)
	v.picker.device.SetSelectedIndex(1)
	settle(t, h, v)
	viewtest.Tap(t, v.Content(), "Faction")
	settle(t, h, v)
	menus()[0].SetSelected(leaveOut)
	r := settle(t, h, v)
	if r.Match.String() != "trolls v orcs" || r.Device.Ceiling != 600*size.MB || r.Shared.Decoded == 0 {
		t.Fatalf("it judges %s on %v", r.Match, r.Device)
	}

	viewtest.Tap(t, v.Content(), "1 of 3 shared groups…")
	dialog := h.Window().Canvas().Overlays().Top()
	viewtest.Tap(t, dialog, "None")
	viewtest.Tap(t, dialog, "Use these")
	if r := settle(t, h, v); r.Shared.Decoded != 0 {
		t.Errorf("shared art still takes %s", r.Shared.Decoded)
	}
}

// pick opens a checklist by its button, and taps some things in it.
func pick(t *testing.T, h *viewtest.Host, v *View, button string, taps ...string) budget.Report {
	t.Helper()
	viewtest.Tap(t, v.Content(), button)
	dialog := h.Window().Canvas().Overlays().Top()
	for _, label := range taps {
		checks := viewtest.All[*kit.Check](dialog)
		if i := slices.IndexFunc(checks, func(c *kit.Check) bool { return c.Text == label }); i >= 0 {
			checks[i].SetChecked(!checks[i].Checked)
		} else {
			viewtest.Tap(t, dialog, label)
		}
	}
	viewtest.Tap(t, dialog, "Use these")
	return settle(t, h, v)
}

func TestPickingAnglesAndUnits(t *testing.T) {
	const sheet = 4 * viewertest.Frame * viewertest.Frame * 4
	p := viewertest.New(t)
	p.Write("animations/orcs/boar/unit.json", []byte(`{"animations": {"idle": {"columns": 1, "rows": 1}}}`))
	p.Draw("animations/orcs/boar/idle.png", viewertest.Blob(10, 10, image.Rect(0, 0, 10, 10), 1))
	h, v := open(t, p)
	all := settle(t, h, v).Decoded
	if r := pick(t, h, v, "2 angles…", "Angle 20"); all-r.Decoded != 2*sheet {
		t.Errorf("one angle saves %s", all-r.Decoded)
	}
	if r := pick(t, h, v, "2 units…", "orcs / boar"); all-r.Decoded != 2*sheet+2*400 || slices.Contains(names(v.units.rows), "orcs/boar") {
		t.Errorf("without the boar and its still it saves %s, and lists %v", all-r.Decoded, names(v.units.rows))
	}
	await(t, h, v, "Angle 40…", "1 of 2 units…", "These figures hold if")

	// The choice outlasts a build, and the grid follows it.
	v.Update(p.Build(progress.Pack))
	if r := settle(t, h, v); all-r.Decoded != 2*sheet+2*400 || v.shown.grid.Worst().Decoded != r.Decoded {
		t.Errorf("after a build the match takes %s, and the hardest pairing %s", r.Decoded, v.shown.grid.Worst().Decoded)
	}
	pick(t, h, v, "Angle 40…", "All")
	if r := pick(t, h, v, "1 of 2 units…", "All"); r.Decoded != all || r.Match.Angles != nil || r.Match.Units != nil {
		t.Errorf("with everything ticked again, got %+v", r.Verdict)
	}
}

func TestAdviceToLoadOneAngleChangesTheQuestionAndNoSetting(t *testing.T) {
	p := viewertest.New(t)
	p.Edit(project.SetDevice(project.Device{Name: "Watch", CeilingMB: 0.2}))
	h, v := open(t, p)
	await(t, h, v, "Load one camera angle of the 2", "Only 80% of the 0.2 MB ceiling")
	promised := v.shown.oneAngle.After
	viewtest.Tap(t, v.Content(), "Try it")
	if r := settle(t, h, v); r.Decoded != promised.Decoded || len(r.Match.Angles) != 1 || len(h.Changes) > 0 {
		t.Errorf("got %+v and the changes %v", r.Verdict, h.Changes)
	}
}

func TestTheKeysWorkTheMenusAndBothTables(t *testing.T) {
	h, v := open(t, viewertest.New(t))
	canvas := h.Window().Canvas()
	press := func(control fyne.Focusable, keys ...fyne.KeyName) budget.Report {
		canvas.Focus(control)
		for _, key := range keys {
			canvas.Focused().TypedKey(&fyne.KeyEvent{Name: key})
			settle(t, h, v)
		}
		return v.shown.report
	}
	if r := press(v.picker.device, fyne.KeyDown, fyne.KeyDown); r.Device.Name != "Safari or Firefox" {
		t.Errorf("two arrows lead to %s", r.Device.Name)
	}
	press(v.units.list, fyne.KeyDown, fyne.KeyRight, fyne.KeyDown, fyne.KeyDown, fyne.KeySpace)
	if h.Shown != view.Sheets || h.Path != "animations/elves/scout/idle.png" {
		t.Errorf("the scout's second row leads to %s %s", h.Shown, h.Path)
	}
	press(v.units.list, fyne.KeyHome, fyne.KeyReturn)
	if !slices.Equal(h.Edited, []string{"animations/elves/scout"}) {
		t.Errorf("Enter on the scout edits %v", h.Edited)
	}
	v.switchTo(pairingsTab)
	if r := press(v.pairings.list, fyne.KeyEnd, fyne.KeyRight); r.Match.String() != "orcs v trolls" || r.Device.Ceiling != 1100*size.MB {
		t.Errorf("it judges %s on %v", r.Match, r.Device)
	}
}

func TestTheTableAddsUpSortsAndOpens(t *testing.T) {
	h, v := open(t, viewertest.New(t))
	var sum size.DecodedBytes
	for _, n := range v.units.rows {
		sum += n.Decoded
	}
	if sum != v.shown.report.Decoded || v.units.rows[0].Name != "elves/scout" {
		t.Errorf("%v add up to %d of %d", names(v.units.rows), sum, v.shown.report.Decoded)
	}

	viewtest.Tap(t, v.Content(), "Unit")
	byName := names(v.units.rows)
	viewtest.Tap(t, v.Content(), "Unit ↑")
	reversed := names(v.units.rows)
	slices.Reverse(reversed)
	if !slices.IsSorted(byName) || !slices.Equal(byName, reversed) {
		t.Errorf("by name it is %v, and then %v", byName, names(v.units.rows))
	}

	test.Type(v.search, "Scout")
	viewtest.Tap(t, v.Content(), "elves / scout")
	await(t, h, v, "4 sheets", size.Decoded(4*160, 40).String())
	rows := viewtest.All[*unitRow](v.Content())
	test.Tap(rows[slices.IndexFunc(rows, func(r *unitRow) bool { return r.node.Name == "idle" })].goTo)
	if h.Shown != view.Sheets || h.Path != "animations/elves/scout/idle.png" {
		t.Errorf("the idle leads to %s %s", h.Shown, h.Path)
	}
}

func TestACellOfTheGridBecomesTheMatch(t *testing.T) {
	h, v := open(t, viewertest.New(t))
	viewtest.Tap(t, v.Content(), "All pairings")
	await(t, h, v, "elves v orcs", "elves v trolls", "orcs v trolls", "Safari or\nFirefox")
	rows := viewtest.All[*pairingRow](v.Content())
	i := slices.IndexFunc(rows, func(r *pairingRow) bool { return r.name.Text == "orcs v trolls" })
	test.Tap(rows[i].cells[3].press)
	if r := settle(t, h, v); r.Match.String() != "orcs v trolls" || r.Device.Ceiling != 1100*size.MB {
		t.Errorf("it judges %s on %v", r.Match, r.Device)
	}

	v.Reveal("animations/elves/scout/idle.png")
	await(t, h, v, "4 sheets")
}

func TestAdviceAppliesInOneClickAndKeepsItsPromise(t *testing.T) {
	p := viewertest.New(t)
	p.Edit(project.SetDevice(project.Device{Name: "Watch", CeilingMB: 0.2}))
	h, v := open(t, p)
	before := settle(t, h, v)
	if before.Device.Name != "Watch" || before.Outcome == budget.Fits || len(v.advice.list) == 0 {
		t.Fatalf("there is no advice for: %s", before.Text())
	}
	if b := v.gauge.bars; b.x(before.Device.Ceiling) >= b.x(before.Decoded) || b.x(before.Decoded) > b.Size().Width {
		t.Error("the bar does not pass the ceiling and stay in sight")
	}
	promised := v.advice.list[len(v.advice.list)-1]
	await(t, h, v, promised.Title, "Saves "+promised.Saves.String(), promised.After.Decoded.String())
	viewtest.Tap(t, v.Content(), "Apply")
	p.Edit(h.Changes...)
	v.Update(p.Build(progress.Pack))
	await(t, h, v, "Applied: "+promised.Title, promised.After.Text())
}

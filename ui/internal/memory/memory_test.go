package memory

import (
	"slices"
	"testing"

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
	menus := func() []*kit.Select { return viewtest.All[*kit.Select](v.picker) }
	menus()[1].SetSelected("trolls")
	settle(t, h, v)
	menus()[2].SetSelectedIndex(1)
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
	await(t, h, v, "4 sheets of 160 × 40 × 4", size.Decoded(4*160, 40).String())
	viewtest.Tap(t, v.Content(), "idle")
	if h.Shown != view.Sheets || h.Path != "animations/elves/scout/idle.png" {
		t.Errorf("the idle leads to %s %s", h.Shown, h.Path)
	}
}

func TestACellOfTheGridBecomesTheMatch(t *testing.T) {
	h, v := open(t, viewertest.New(t))
	viewtest.Tap(t, v.Content(), "All pairings")
	await(t, h, v, "elves v orcs", "elves v trolls", "orcs v trolls", "Safari or Firefox")
	rows := viewtest.All[*pairingRow](v.Content())
	i := slices.IndexFunc(rows, func(r *pairingRow) bool { return r.name.Text == "orcs v trolls" })
	test.Tap(rows[i].cells[3].press)
	if r := settle(t, h, v); r.Match.String() != "orcs v trolls" || r.Device.Ceiling != 1100*size.MB {
		t.Errorf("it judges %s on %v", r.Match, r.Device)
	}

	v.Reveal("animations/elves/scout/idle.png")
	await(t, h, v, "4 sheets of")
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

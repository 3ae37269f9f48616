package memory

import (
	"slices"
	"testing"

	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer/viewertest"
)

func TestEstimatesAreMeasuredWhenAskedAndThenHeldToThePromise(t *testing.T) {
	p := viewertest.New(t)
	h, v := open(t, p)
	// As if Stop had been pressed, so that the estimates stay to be seen.
	v.advice.stopped = true
	p.Edit(project.SetDevice(project.Device{Name: "Watch", CeilingMB: 0.2}), project.Change{List: "devices", Entry: "Watch", Key: "gpu", Value: "astc"})
	v.asked = question{}
	v.Update(p.Build(progress.Pack))
	await(t, h, v, "Also publish ASTC textures", "Has estimates")
	at := slices.IndexFunc(v.advice.list, advice.Advice.OnlyGPU)
	if !v.advice.list[at].Estimated || v.advice.measuring.Running() {
		t.Fatalf("got %+v", v.advice.list[at])
	}

	viewtest.Tap(t, v.Content(), "Measure")
	viewtest.Tap(t, v.Content(), "Stop")
	if v.advice.measuring.Running() {
		t.Error("it did not stop")
	}
	viewtest.Tap(t, v.Content(), "Measure")
	h.Until(t, "the figures", func() bool { return !v.advice.measuring.Running() })
	promised := v.advice.list[at]
	if !promised.OnlyGPU() || advice.Estimated(v.advice.list) || v.advice.strip.Visible() {
		t.Fatalf("got %+v", v.advice.list)
	}

	p.Edit(promised.Changes...)
	v.advice.stopped = true
	v.Update(p.Build(progress.Pack))
	await(t, h, v, promised.After.Text(), "ASTC needs WebGL")
	var decoded, held size.DecodedBytes
	for _, n := range v.units.rows {
		decoded += n.Decoded
		held += n.Held
	}
	if held != promised.After.Held || decoded != promised.Before.Decoded || held >= decoded {
		t.Errorf("the rows hold %d of %d, and the promise was %+v", held, decoded, promised.After)
	}
	await(t, h, v, "of "+v.units.rows[0].Decoded.String())
}

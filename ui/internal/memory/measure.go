package memory

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline/progress"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// unaskedPixels is how much is encoded in the background before the button is pressed.
const unaskedPixels = 100_000_000

// measurer is the strip beside the advice's heading that replaces its estimates with figures.
type measurer struct {
	sizes     *advice.Sizes
	measuring view.Task
	// stopped means that the user has stopped it, so it does not start again unasked.
	stopped bool

	status *kit.Text
	toggle *kit.PushButton
	strip  *fyne.Container
}

func (a *adviceList) newMeasurer() fyne.CanvasObject {
	a.status = kit.Caption("").Elastic().Aligned(fyne.TextAlignTrailing)
	a.toggle = kit.Button("", nil, func() {
		a.stopped = a.measuring.Running()
		if a.stopped {
			a.measuring.Stop()
			a.showMeasuring()
		} else {
			a.measure(advice.Unlimited)
		}
	})
	a.strip = kit.Row(look.Gap, kit.Grow(a.status), a.toggle)
	a.strip.Hide()
	return a.strip
}

// canMeasure is false while the verdict itself is an estimate, which the build is replacing.
func (a *adviceList) canMeasure() bool {
	return !a.verdict.Estimated && advice.Estimated(a.list)
}

func (a *adviceList) measure(pixels int64) {
	if !a.canMeasure() {
		return
	}
	sizes, list := a.sizes, slices.Clone(a.list)
	view.Run(a.host, &a.measuring, func(ctx context.Context) ([]advice.Advice, error) {
		return sizes.Settle(ctx, list, advice.Effort{Pixels: pixels, Background: true, Progress: func(e progress.Event) {
			a.host.Do(func() {
				if ctx.Err() == nil && a.measuring.Running() {
					a.status.SetText(fmt.Sprintf("Measuring %s of %s", size.Count(e.Done), size.Count(e.Total)))
				}
			})
		}})
	}, a.replace)
	a.showMeasuring()
}

func (a *adviceList) showMeasuring() {
	status, button := "Has estimates", "Measure"
	if a.measuring.Running() {
		status, button = "Measuring…", "Stop"
	}
	a.status.SetText(status)
	a.toggle.SetText(button)
	if !a.canMeasure() && a.host.Window().Canvas().Focused() == a.toggle {
		kit.Focus(a.stop)
	}
	kit.ShowIf(a.canMeasure(), a.strip)
	a.content.Refresh()
}

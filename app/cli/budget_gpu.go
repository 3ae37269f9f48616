package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/budget/size"
)

// gpuChoice is what --gpu says that every device draws.
type gpuChoice struct {
	given bool
	// format is empty for none.
	format size.GPUFormat
}

func (q *budgetQuery) readGPU(typed string, given bool) error {
	f := size.GPUFormat(strings.ToLower(strings.TrimSpace(typed)))
	switch {
	case !given:
	case f == "none":
		q.gpu = gpuChoice{given: true}
	case f == budget.EitherGPU || slices.Contains(size.GPUFormats, f):
		q.gpu = gpuChoice{true, f}
	default:
		return usagef("--gpu is %q, and must be astc, bc7, either or none", typed)
	}
	return nil
}

func (c gpuChoice) formats() []size.GPUFormat { return budget.Device{GPU: c.format}.Formats() }

func (c gpuChoice) on(devices []budget.Device) []budget.Device {
	devices = slices.Clone(devices)
	for i := 0; c.given && i < len(devices); i++ {
		devices[i].GPU = c.format
	}
	return devices
}

// verdictPixels is how much may be encoded for the verdicts. A check never rests on an estimate.
func (q budgetQuery) verdictPixels() int64 {
	if q.gpu.given || q.check || q.exact {
		return advice.Unlimited
	}
	return advice.Little
}

// advicePixels is how much may be encoded for the advice. Its numbers do not depend on that.
func (q budgetQuery) advicePixels() int64 {
	switch {
	case q.exact:
		return advice.Unlimited
	case q.apply > 0:
		return 0
	}
	return advice.Little
}

// writeStaying lists the pictures that have no texture, largest first.
func (r budgetResult) writeStaying(w io.Writer, all bool) {
	sheets := slices.DeleteFunc(slices.Clone(r.Sheets), func(s budget.SheetCost) bool { return s.Stays == "" })
	if len(sheets) == 0 {
		return
	}
	slices.SortStableFunc(sheets, func(a, b budget.SheetCost) int { return cmp.Compare(b.Held, a.Held) })
	fmt.Fprintf(w, "Without %s\tMemory\tWhy\n", r.GPU.Name())
	writeRows(w, sheets, all, "smaller picture", func(s budget.SheetCost) {
		fmt.Fprintf(w, "%s\t%s\t%s\n", s.Path, s.Held, advice.WhyItStays(s.Stays))
	})
}

// writeHowToMeasure says how to replace the estimates, if there are any.
func (r budgetResult) writeHowToMeasure(w io.Writer) {
	const why = "\nAn estimate is for GPU textures that have not been encoded."
	formatsAlone := func(a advice.Advice) bool { return a.Estimated && a.OnlyGPU() }
	estimated := func(v budget.Verdict) bool { return v.Estimated }
	switch {
	case !advice.Estimated(r.Advice) && !slices.ContainsFunc(slices.Concat(r.Verdicts...), estimated):
	case r.asked.exact:
		fmt.Fprintln(w, why, "This machine lacks their art or their encoder.")
	case !r.asked.gpu.given && (r.Estimated || slices.ContainsFunc(r.Advice, formatsAlone)):
		fmt.Fprintf(w, "%s --gpu %s encodes the match's into the cache, and --exact those of all the advice.\n", why, r.Device.GPU)
	default:
		fmt.Fprintln(w, why, "--exact encodes them into the cache.")
	}
}

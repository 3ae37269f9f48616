package publish

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/diff"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// figures is a table of the file's memory and download, and then those of what it is a part of.
func figures(c workspace.Comparison) fyne.CanvasObject {
	table := kit.Column(2)
	line := func(label, before, after, change string, tone look.Tone) {
		cell := func(width float32, t *kit.Text) fyne.CanvasObject {
			return kit.Sized(width, 0, t.Aligned(fyne.TextAlignTrailing))
		}
		table.Add(kit.Row(look.Gap, kit.Grow(kit.Body(label).In(look.Muted).Elastic()),
			cell(92, kit.Body(before)), kit.Body("→").In(look.Muted), cell(92, kit.Body(after)), cell(104, kit.Strong(change).In(tone))))
	}
	weigh := func(memory, download string, before, after diff.Weight) {
		if before.Memory+after.Memory > 0 {
			change, tone := difference(after.Memory - before.Memory)
			line(memory, before.Memory.String(), after.Memory.String(), change, tone)
		}
		if after.Unencoded {
			line(download, before.Download.String(), "…", "not known yet", look.Muted)
		} else if before.Download+after.Download > 0 {
			change, tone := difference(after.Download - before.Download)
			line(download, before.Download.String(), after.Download.String(), change, tone)
		}
	}
	if c.Before.Size != c.After.Size {
		line("Size", dimensions(c.Before), dimensions(c.After), "", look.Ink)
	}
	if c.Before.Shared || c.After.Shared {
		weigh("Its share of memory", "Its share of the download", c.Before.Weight, c.After.Weight)
	} else {
		weigh("Memory", "Download", c.Before.Weight, c.After.Weight)
	}
	if whole := c.Whole; whole != nil {
		owner := map[diff.Scope]string{diff.Sheets: "The sheets'", diff.Unit: "The unit's", diff.Release: "The release's"}[whole.Scope]
		weigh(owner+" memory", owner+" download", whole.Before, whole.After)
	}
	for _, gpu := range c.GPU {
		on := " on " + gpu.Format.Name() + " devices"
		if gpu.Pending {
			line("Memory"+on, gpu.Before.Memory.String(), "…", "not known yet", look.Muted)
		} else {
			weigh("Memory"+on, "Download"+on, gpu.Before, gpu.After)
		}
	}
	return table
}

func dimensions(s diff.Side) string {
	if s.Size.W == 0 {
		return "none"
	}
	return fmt.Sprintf("%d × %d", s.Size.W, s.Size.H)
}

func difference[N interface {
	~int64
	fmt.Stringer
}](n N) (string, look.Tone) {
	switch {
	case n > 0:
		return "+" + n.String(), look.Warn
	case n < 0:
		return "–" + (-n).String(), look.Good
	}
	return "no change", look.Muted
}

// explain says which picture is shown, and what the figures are of.
func explain(c workspace.Comparison) string {
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	shown := path.Base(preview.NameOf(cmp.Or(c.After.Shown, c.Before.Shown)))
	onBothSides := c.Before.Kind != "" && c.After.Kind != ""
	switch {
	case c.Pictures > 0 && c.Differing == 0:
		say("The pixels are the same.")
	case c.Pictures > 1 && onBothSides:
		say("%d of its %d pictures changed, and this is %s.", c.Differing, c.Pictures, shown)
	case c.Pictures > 1:
		say("It gives %d pictures, and this is %s.", c.Pictures, shown)
	}
	switch {
	case c.Whole == nil && c.Pictures == 0:
		say("It is not a picture, so the loader holds none of it in memory.")
	case c.Whole == nil:
	case c.Whole.Scope == diff.Sheets:
		say("It is packed, so it has a share of a sheet, by area. Players load the sheets of %s whole, and those figures include other changes to them.", c.Whole.Name)
	case c.Whole.Scope == diff.Release:
		say("The settings are not a picture. They shape the whole release, so these figures include every other change on this computer.")
	case c.Before.Shared || c.After.Shared:
		say("It is one frame, with an equal share of its sheet. The unit's figures include other changes to %s.", c.Whole.Name)
	default:
		say("The unit's figures include other changes to %s.", c.Whole.Name)
	}
	if len(c.GPU) > 0 && c.Whole != nil && c.Whole.Scope != diff.Release {
		say("The figures for GPU devices are those of the whole %s.", map[diff.Scope]string{diff.Sheets: "group", diff.Unit: "unit"}[c.Whole.Scope])
	}
	return strings.Join(sentences, " ")
}

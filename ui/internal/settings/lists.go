package settings

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// treatment is one thing that a rule can say. With no value, it takes a number.
type treatment struct {
	label, key string
	value      any
}

var treatments = []treatment{
	{"Keep lossless", "lossless", true},
	{"Allow lossy, even for pixel art", "lossless", false},
	{"Quality, from 1 to 99", "quality", nil},
	{"Lowest score allowed, from 0 to 100", "min_score", nil},
	{"Keep the transparent border", "trim", false},
	{"Alpha is data, such as height", "data", true},
	{"Do not publish", "ignore", true},
	{"Publish unchanged, whatever the type", "publish", true},
	{"Follow links out of the project", "follow_links", true},
	{"Lowest PSNR allowed, in dB", "min_psnr", nil},
	{"Shrink baked frames to, in px", "shrink_to", nil},
}

// table is a card of lines that can be added to and deleted.
func (v *View) table(title, none string, add func(), lines func(values) []fyne.CanvasObject) fyne.CanvasObject {
	rows := kit.Column(look.Gap)
	v.fills = append(v.fills, func(s values) {
		defer kit.HoldFocus(v.host.Window().Canvas(), rows)()
		rows.Objects = lines(s)
		if len(rows.Objects) == 0 {
			rows.Add(kit.NewParagraph(none, look.Muted))
		}
	})
	return kit.Card(kit.Row(0, kit.Grow(kit.Heading(title+"s")), kit.Button("Add "+strings.ToLower(title), theme.ContentAddIcon(), add)), rows)
}

func (v *View) deletable(name, what string, change project.Change, controls ...fyne.CanvasObject) fyne.CanvasObject {
	remove := kit.Quiet("Delete", nil, func() { v.save("Deleted "+name+" from the settings.", change) })
	return row(name, what, kit.Row(look.Gap, append(controls, remove)...))
}

func (v *View) rules() fyne.CanvasObject {
	const none = "A rule treats one file or folder differently, such as keeping a logo lossless."
	return v.table("Rule", none, v.askRule, func(s values) (lines []fyne.CanvasObject) {
		for i, r := range s.Rules {
			lines = append(lines, v.deletable(r.Path, describe(r), s.DeleteRule(i)))
		}
		return lines
	})
}

func describe(r project.Rule) string {
	var words []string
	say := func(flag *bool, yes, no string) {
		if flag != nil {
			words = append(words, map[bool]string{true: yes, false: no}[*flag])
		}
	}
	if r.Category != nil {
		words = append(words, "counts as "+*r.Category)
	}
	if r.Faction != nil {
		words = append(words, "belongs to "+*r.Faction)
	} else if strings.Contains(r.Path, project.FactionSlot) {
		words = append(words, "a faction for each folder")
	}
	say(r.Pack, "packed", "loose")
	say(r.Lossless, "lossless", "may be lossy, even if pixel art")
	say(r.Data, "alpha is data", "alpha is opacity")
	say(r.Trim, "trimmed", "not trimmed")
	say(r.Ignore, "not published", "published")
	say(r.Publish, "published unchanged", "")
	say(r.FollowLinks, "links are followed", "links are not followed")
	if r.Quality != nil {
		words = append(words, fmt.Sprintf("quality %d", *r.Quality))
	}
	if r.MinScore != nil && *r.MinScore == 0 {
		words = append(words, "any score")
	} else if r.MinScore != nil {
		words = append(words, fmt.Sprintf("score at least %g", *r.MinScore))
	}
	if r.MinPSNR != nil && *r.MinPSNR == 0 {
		words = append(words, "any PSNR")
	} else if r.MinPSNR != nil {
		words = append(words, fmt.Sprintf("at least %g dB", *r.MinPSNR))
	}
	if r.Anchor != nil {
		words = append(words, fmt.Sprintf("anchor at %g, %g", r.Anchor[0], r.Anchor[1]))
	}
	if r.Scale != nil {
		words = append(words, fmt.Sprintf("scaled by %g", *r.Scale))
	}
	if r.Tiles != nil {
		words = append(words, fmt.Sprintf("a footprint of %g", *r.Tiles))
	}
	if len(r.Points)+len(r.Boxes) > 0 {
		words = append(words, "has points or boxes")
	}
	if r.Keys()["dismiss"] != nil {
		words = append(words, "some warnings are dismissed")
	}
	if r.ShrinkTo != nil && *r.ShrinkTo == 0 {
		words = append(words, "never shrunk")
	} else if r.ShrinkTo != nil {
		words = append(words, fmt.Sprintf("shrunk to %d px", *r.ShrinkTo))
	}
	return strings.Join(words, " · ")
}

func (v *View) askRule() {
	var folders, labels []string
	for _, c := range v.host.Workspace().State().Library.Categories {
		folders = append(folders, c.Name)
		for _, z := range c.Zones {
			folders = append(folders, z.Folder)
		}
	}
	for _, t := range treatments {
		labels = append(labels, t.label)
	}
	folders = slices.Compact(slices.DeleteFunc(folders, func(name string) bool { return name == "" }))
	path := kit.NewCombo("", folders)
	what := kit.NewSelect(labels, nil)
	figure := kit.NewEntry("", "")
	path.PlaceHolder = "Choose a folder, or type a file or a pattern such as *_mask.png"
	box := kit.Sized(88, 0, figure)
	line := kit.Row(look.Gap, kit.Grow(kit.Outlined(what)), box)
	what.OnChanged = func(string) {
		kit.ShowIf(treatments[what.SelectedIndex()].value == nil, box)
		line.Refresh()
	}
	what.SetSelectedIndex(0)
	add := kit.Primary("Add", nil, func() {
		t := treatments[what.SelectedIndex()]
		name := path.Typed()
		var err error
		if t.value == nil {
			t.value, err = parseNumber(figure.Typed())
		}
		if err != nil {
			v.refuse(err)
			return
		}
		change := project.Change{List: "rules", Entry: name, Key: t.key, Value: t.value}
		if slices.Contains(folders, name) {
			// A folder from the list means that folder alone, and is never a pattern.
			change = project.SetRule(name, t.key, t.value)
		}
		v.save("Added a rule for "+name+".", change)
	})
	enableWhenFilled(path, add)
	ask.Dialog(v.host.Window(), "New rule", kit.Column(look.Wide, kit.Field("For", path), kit.Field("Treatment", line)), ask.Cancel(), add)
}

func enableWhenFilled(entry *kit.Entry, button *kit.PushButton) {
	button.Disable()
	entry.OnChanged = func(text string) { kit.EnableIf(strings.TrimSpace(text) != "", button) }
}

func (v *View) devices() fyne.CanvasObject {
	const none = "Add a phone or tablet that the game must run on, and it joins the usual ones in Budget."
	return v.table("Device", none, v.askDevice, func(s values) (lines []fyne.CanvasObject) {
		for i, d := range s.Devices {
			what := fmt.Sprintf("%g MB for art", d.CeilingMB)
			if d.CeilingMB == 0 {
				what = fmt.Sprintf("%g GB of memory", d.MemoryGB)
			}
			lines = append(lines, v.deletable(d.Name, what, s.DeleteDevice(i), v.deviceFormat(d)))
		}
		return lines
	})
}

func (v *View) askDevice() {
	name := kit.NewEntry("", "")
	ceiling := kit.NewEntry("", "")
	name.PlaceHolder = "Old iPad"
	ceiling.SetText("300")
	draws := newFormatMenu("")
	add := kit.Primary("Add", nil, func() {
		mb, err := parseNumber(ceiling.Typed())
		if err != nil {
			v.refuse(err)
			return
		}
		v.save("Added "+name.Typed()+".", setDevice(name.Typed(), "ceiling_mb", mb), setDevice(name.Typed(), "gpu", formatIn(draws)))
	})
	enableWhenFilled(name, add)
	body := kit.Column(look.Wide,
		kit.Row(look.Wide, kit.Grow(kit.Field("Name", name)), kit.Sized(160, 0, kit.Field("Memory for art, MB", ceiling))),
		row("GPU textures that it draws", "Phones and tablets draw ASTC, and computers BC7", kit.Sized(160, 0, kit.Outlined(draws))))
	ask.Dialog(v.host.Window(), "New device", body, ask.Cancel(), add)
}

func setDevice(name, key string, value any) project.Change {
	return project.Change{List: "devices", Entry: name, Key: key, Value: value}
}

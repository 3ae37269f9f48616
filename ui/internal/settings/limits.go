package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/budget/advice"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

func (v *View) limits() fyne.CanvasObject {
	const none = "A limit says how much a match may download or hold on a device. Going over it fails kiln check, and never stops a publish."
	return v.table("Limit", none, func() { v.askLimit(project.Limit{}) }, func(s values) (lines []fyne.CanvasObject) {
		for _, l := range s.Limits {
			edit := kit.Quiet("Edit…", nil, func() { v.askLimit(l) })
			lines = append(lines, v.deletable(l.Name, describeLimit(l), project.RemoveLimit(l.Name), edit))
		}
		return lines
	})
}

func describeLimit(l project.Limit) string {
	var words []string
	if l.DownloadMB != nil {
		words = append(words, fmt.Sprintf("at most %g MB of download", *l.DownloadMB))
	}
	if l.MemoryMB != nil {
		words = append(words, fmt.Sprintf("at most %g MB of memory", *l.MemoryMB))
	}
	if l.MinTier != nil {
		words = append(words, fmt.Sprintf("no copy under %s%% size", figureText(l.MinTier, percent)))
	}
	words = append(words, "on "+cmp.Or(strings.Join(l.Devices, ", "), "every device"))
	if names := slices.Concat(l.Match, l.Units); len(names) > 0 {
		words = append(words, "for "+strings.Join(names, ", "))
	}
	return strings.Join(words, " · ")
}

// percent is what a scale is multiplied by to be shown.
const percent = 100

// figureText rounds away what multiplying adds. It is empty for nil.
func figureText(figure *float64, factor float64) string {
	if figure == nil {
		return ""
	}
	return strconv.FormatFloat(*figure*factor, 'f', -1, 32)
}

// limitFigure is the field for one of a limit's keys. It shows the value times factor.
type limitFigure struct {
	key    string
	factor float64
	entry  *kit.Entry
}

func newLimitFigure(key string, value *float64, factor float64) limitFigure {
	return limitFigure{key, factor, kit.NewEntry(figureText(value, factor), "No limit")}
}

// value is nil for an empty field.
func (f limitFigure) value() (any, error) {
	if f.entry.Typed() == "" {
		return nil, nil
	}
	number, err := parseNumber(f.entry.Typed())
	if err != nil || f.factor == 1 {
		return number, err
	}
	shown, err := strconv.ParseFloat(f.entry.Typed(), 64)
	return shown / f.factor, err
}

// askLimit edits a limit, or adds one if it has no name. Keys that have no field stay as they are.
func (v *View) askLimit(l project.Limit) {
	var known []string
	for _, d := range advice.Devices(*v.shown) {
		known = append(known, d.Name)
	}
	name := kit.NewEntry(l.Name, "Phones")
	devices := kit.NewCombo("Every device", known)
	devices.SetText(strings.Join(l.Devices, ", "))
	match := kit.NewEntry(strings.Join(l.Match, ", "), "Every pairing")
	download := newLimitFigure("download_mb", l.DownloadMB, 1)
	memory := newLimitFigure("memory_mb", l.MemoryMB, 1)
	tier := newLimitFigure("min_tier", l.MinTier, percent)

	save := kit.Primary("Save", nil, func() {
		chosen := splitNames(devices.Typed())
		if slices.Contains(known, devices.Typed()) { // Its name may have a comma.
			chosen = []string{devices.Typed()}
		}
		lists := map[string][]string{"devices": chosen, "match": splitNames(match.Typed())}
		changes, err := limitChanges(name.Typed(), []limitFigure{download, memory, tier}, lists)
		taken := slices.ContainsFunc(v.shown.Limits, func(other project.Limit) bool { return other.Name == name.Typed() })
		switch {
		case err != nil:
			v.refuse(err)
		case taken && l.Name == "":
			v.refuse(problem.Problem{Text: "There is already a limit named " + name.Typed() + ".", Fix: "Edit that one, or choose another name."})
		default:
			v.save("Saved the limit "+name.Typed()+".", changes...)
		}
	})
	title := "Limit " + l.Name
	body := kit.Column(look.Wide)
	if l.Name == "" {
		title = "New limit"
		enableWhenFilled(name, save)
		body.Add(kit.Field("Name", name))
	}
	field := func(label string, control fyne.CanvasObject) fyne.CanvasObject {
		return kit.Grow(kit.Field(label, control))
	}
	body.Add(kit.Row(look.Wide, field("Download, MB", download.entry), field("Memory, MB", memory.entry), field("Smallest copy, % size", tier.entry)))
	body.Add(kit.Row(look.Wide, field("Devices", devices), field("Factions in the match", match)))
	ask.Dialog(v.host.Window(), title, body, ask.Cancel(), save)
}

// limitChanges sets keys before it takes any out, since a limit goes with its last key.
func limitChanges(name string, figures []limitFigure, lists map[string][]string) ([]project.Change, error) {
	var set, unset []project.Change
	for _, f := range figures {
		value, err := f.value()
		switch {
		case err != nil:
			return nil, err
		case value == nil:
			unset = append(unset, project.SetLimit(name, f.key, nil))
		default:
			set = append(set, project.SetLimit(name, f.key, value))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		if len(lists[key]) == 0 {
			unset = append(unset, project.SetLimit(name, key, nil))
		} else {
			set = append(set, project.SetLimit(name, key, lists[key]))
		}
	}
	if len(set) == 0 {
		return nil, problem.Problem{Text: "The limit says nothing.", Fix: "Give it a figure, such as a download of 20 MB."}
	}
	return append(set, unset...), nil
}
